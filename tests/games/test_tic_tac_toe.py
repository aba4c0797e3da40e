import plywise
from plywise.games import TicTacToe


def test_perft_gives_the_known_counts():
    counts = [9, 72, 504, 3024, 15_120, 54_720, 148_176, 200_448, 127_872, 0]
    assert [plywise.perft(TicTacToe(), depth) for depth in range(1, 11)] == counts


def test_only_the_centre_draws_against_a_corner():
    values = {reply: plywise.solve(TicTacToe.parse(f"1{reply}")).value for reply in range(2, 10)}
    assert plywise.solve(TicTacToe()).value == 0
    assert values == {reply: 0 if reply == 5 else 1 for reply in range(2, 10)}


def test_the_notation_round_trips():
    assert TicTacToe.parse("1 5, 9").notation() == "159"
