"""Against the real easyAI and its bundled games."""

import copy
import random
import warnings

import pytest

import plywise
from plywise.adapters import easyai_player, from_easyai

with warnings.catch_warnings(action="ignore"):
    easyai = pytest.importorskip("easyAI")
    games = pytest.importorskip("easyAI.games")
    games.Hexapawn = pytest.importorskip("easyAI.games.Hexapawn").Hexapawn
    games.Reversi = pytest.importorskip("easyAI.games.Reversi").Reversi


def players():
    return [easyai.AI_Player(easyai.Negamax(2, tt=easyai.TranspositionTable())) for _ in range(2)]


def negamax(game, depth):
    """On the game itself. A finished game outranks an estimate."""
    if game.is_over() or depth == 0:
        value = game.scoring() if hasattr(game, "scoring") else -game.lose()
        return (int(value > 0) - int(value < 0)) * bool(game.is_over()), value
    ranks = []
    for move in game.possible_moves():
        child = copy.deepcopy(game)
        child.play_move(move)
        ranks.append(tuple(-part for part in negamax(child, depth - 1)))
    return max(ranks)


@pytest.mark.parametrize(
    "name", ["TicTacToe", "ConnectFour", "Nim", "Knights", "Hexapawn", "Cram", "Reversi", "AweleTactical"]
)
def test_search_and_explain_give_negamaxs_value_on_the_bundled_games(name):
    game, rng = getattr(games, name)(players()), random.Random(name)
    for _ in range(6):
        if game.is_over():
            break
        position, before = from_easyai(game), copy.deepcopy(game).possible_moves()
        result = plywise.search(position, depth=2, exact=True)
        assert result.value == plywise.explain(position, depth=2).value == negamax(game, 2)[1]
        assert game.possible_moves() == before
        game.play_move(rng.choice(before))


def test_solve_gives_the_known_values():
    assert plywise.solve(from_easyai(games.TicTacToe(players()))).value == 0
    values = [
        plywise.solve(from_easyai(games.Nim(players(), piles=piles))).value
        for piles in ([1, 2, 3], [2, 3, 4])
    ]
    assert values == [-100, 100]


def test_a_player_who_moves_twice_is_scored_for_their_own_side():
    class Again(easyai.TwoPlayerGame):
        """Whoever takes the last stone wins, and taking two gives another turn."""

        def __init__(self):
            self.players, self.current_player, self.stones, self.last = players(), 1, 3, None

        def possible_moves(self):
            return [[take] for take in (1, 2) if take <= self.stones]

        def make_move(self, move):
            assert type(move) is list
            self.stones, self.last = self.stones - move[0], self.current_player
            if move == [2]:
                self.switch_player()

        def is_over(self):
            return self.stones == 0

        def win(self):
            return self.is_over() and self.last == self.current_player

        def lose(self):
            return self.is_over() and not self.win()

    assert plywise.solve(from_easyai(Again())).line == [(2,), (1,)]
    assert easyai_player(depth=3).ask_move(Again()) == [2]


@pytest.mark.parametrize("seat", [0, 1])
def test_plywise_beats_a_shallow_negamax_inside_easyai(seat):
    seats = players()
    seats[seat] = easyai_player(depth=12)
    game = games.Nim(seats, piles=[1, 2, 3] if seat else [2, 3, 4])
    game.play(verbose=False)
    assert game.win()
    assert game.current_player == seat + 1


def test_a_game_with_no_players():
    assert plywise.solve(from_easyai(games.GameOfBones())).value > 0
