import random

import pytest
from oracle import end_of, minimax
from support import FourInARow

import plywise
from plywise.engine.own_book import OwnBook
from plywise.games import ConnectFour


class Unaided(ConnectFour):
    bounds = candidates = key = priority = None


def random_games(count, seed):
    """Games in which nobody takes a win or gives one away if they can help it, so that they last."""
    rng = random.Random(seed)
    for _ in range(count):
        positions = [ConnectFour()]
        while not positions[-1].is_over():
            positions.append(positions[-1].after(rng.choice(list(positions[-1].candidates()))))
        yield positions


def test_perft_gives_the_known_counts():
    assert [plywise.perft(ConnectFour(), depth) for depth in (1, 7, 8)] == [7, 823_536, 5_673_234]


def test_the_rules_agree_with_a_board_of_lists():
    for positions in random_games(40, seed=1):
        plain = FourInARow()
        for position, column in zip(positions, positions[-1].notation(), strict=False):
            assert [move - 1 for move in position.moves()] == sorted(plain.moves())
            plain = plain.after(int(column) - 1)
        stones = (len(positions[-1].notation()) + 1) // 2
        assert plain.is_over()
        assert positions[-1].utility(0) == plain.utility(0) * (22 - stones)


def test_the_hooks_change_no_value():
    engine, bare, checked = plywise.Engine(), plywise.Engine(), 0
    for positions in random_games(120, seed=2):
        for position in positions[25:-1]:
            value = bare.solve(Unaided.parse(position.notation())).value
            least, most = position.bounds(position.turn)
            assert least <= value <= most, position.notation()
            assert engine.solve(position, book=False).value == value, position.notation()
            checked += 1
    assert checked > 500


def test_mirror_images_share_a_key():
    assert (
        ConnectFour.parse("1243").key() == ConnectFour.parse("7645").key() != ConnectFour.parse("2134").key()
    )


def test_solve_gives_the_value_of_minimax_and_a_line_to_it():
    engines, values = [plywise.Engine(threads=threads) for threads in (1, 2)], set()
    for root in [positions[34] for positions in random_games(100, seed=4) if len(positions) > 35]:
        (_, value, _), _ = minimax(root)
        for result in [engine.solve(root, book=False) for engine in engines]:
            assert (result.value, result.proven, result.compiled) == (value, True, True), root.notation()
            assert end_of(root, result.line).utility(root.turn) == value
        values.add(value)
    assert {-1, 0, 1} < values


def test_a_full_column_is_refused_with_its_place():
    with pytest.raises(plywise.IllegalMoveError, match="move 7: '4' is not a legal move"):
        ConnectFour.parse("4444444")


def test_the_book_has_the_published_values_of_the_first_moves():
    opening = plywise.solve(ConnectFour(), book=True)
    assert (opening.move, opening.value, opening.proven, opening.from_book) == (4, 1, True, True)
    replies = [plywise.solve(ConnectFour().after(column), book=True).value for column in range(1, 8)]
    assert replies == [2, 1, 0, -1, 0, 1, 2]


def test_the_empty_board_is_answered_from_the_book_by_default():
    heard = []
    result = plywise.search(ConnectFour(), on_depth=heard.append)
    assert (result.move, result.value, result.proven, result.from_book, result.nodes) == (4, 1, True, True, 0)
    assert heard == [result]


@pytest.mark.parametrize(("moves", "value"), [("", 1), ("1", 2), ("4", -1), ("3", 0), ("41", 4)])
def test_a_solution_from_the_book_has_a_line_to_the_end(moves, value):
    position = root = ConnectFour.parse(moves)
    result = plywise.solve(root)
    for move in result.line:
        position = position.after(move)
    assert result.from_book and result.proven and result.ends_in == result.depth == len(result.line)
    assert position.is_over() and position.utility(root.turn) == result.value == value


def test_the_solver_takes_over_where_the_book_runs_out(monkeypatch):
    monkeypatch.setattr("plywise.runtime.limits.DEFAULT_TIME", 600)
    position = ConnectFour.parse("44444664352123")
    result, solution = plywise.search(position), plywise.solve(position)
    assert result.proven and not result.from_book
    assert (result.value, result.nodes) == (solution.value, solution.nodes)


def test_whatever_asks_for_a_search_gets_one(monkeypatch):
    monkeypatch.setattr("plywise.runtime.limits.DEFAULT_TIME", 0.01)
    limits = [{"time": 0.01}, {"depth": 2}, {"nodes": 100}, {"level": 1}]
    others = [{"book": False}, {"lines": 2}, {"moves": [1, 4]}, {"algorithm": "alpha-beta"}, {"futility": 0}]
    for options in limits + others:
        assert not plywise.search(ConnectFour(), **options).from_book, options
    assert not plywise.solve(ConnectFour(), nodes=100).proven
    assert OwnBook.of(ConnectFour(columns=6)) is OwnBook.of(type("Mine", (ConnectFour,), {})()) is None
    monkeypatch.setattr(OwnBook, "proof", lambda *_: pytest.fail("a match's player has opened the book"))
    assert plywise.match(ConnectFour(), "plywise", "random", games=2, random_plies=0, max_plies=1).games == 2


def test_the_book_answers_any_play_for_14_plies_as_the_solver_would():
    rng, book = random.Random(3), plywise.Book.load(ConnectFour.book(), ConnectFour())
    for side in (0, 1) * 5:
        position = ConnectFour()
        for ply in range(14):
            if position.is_over():
                break
            if position.turn != side:
                position = position.after(rng.choice(list(position.candidates())))
                continue
            entry = book.moves(position)[-1]
            assert entry.proven and (ply < 12 or entry.value == plywise.solve(position, book=False).value)
            position = position.after(entry.move)


@pytest.mark.parametrize("table_mb", [0.05, 16])
def test_threads_that_divide_a_proof_get_the_value_and_a_line_to_it(table_mb):
    alone, together, nodes = plywise.Engine(), plywise.Engine(threads=3, table_mb=table_mb), 0
    for position in [positions[13] for positions in random_games(12, seed=3) if len(positions) > 14]:
        result = together.solve(position, book=False)
        assert result.proven
        assert result.value == alone.solve(position, book=False).value
        assert end_of(position, result.line).utility(position.turn) == result.value
        nodes += result.nodes
    assert nodes > 1_000_000  # Only large proofs make the threads meet.
