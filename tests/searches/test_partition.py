"""Partition search, its hooks and their checks, on Hex. `games/test_double_dummy.py` has more."""

import functools
import random
from pathlib import Path

import pytest
from support import Nim, Pig, load_module

import plywise
from plywise.checking import Checker, checker
from plywise.games import TicTacToe

Hex = load_module(Path(__file__).parents[2] / "examples" / "hex.py").Hex


@functools.cache
def minimax(position):
    if position.is_over():
        return position.utility(position.turn)
    return 1 if any(minimax(position.after(move)) < 0 for move in position.moves()) else -1


def openings(count, plies):
    rng = random.Random(0)
    for _ in range(count):
        position = Hex()
        for _ in range(plies):
            position = position if position.is_over() else position.after(rng.choice(position.moves()))
        yield position


@pytest.mark.parametrize("engine", [{}, {"table_mb": 0.001}, {"table_mb": 0.05, "threads": 3}])
def test_values_are_those_of_minimax_whatever_the_table_holds(engine):
    solver = plywise.Engine(**engine)
    for position in openings(40, 9):
        result = solver.solve(position)
        assert (result.value, result.proven, result.compiled) == (minimax(position), True, True)
        assert functools.reduce(Hex.after, result.line, position).utility(position.turn) == result.value


def test_the_winning_openings_are_the_short_diagonal():
    result = plywise.solve(Hex(), lines=16)
    values = {each.move: each.value for each in (result, *result.alternatives)}
    assert values == {cell: 1 if cell in (3, 7, 11, 15) else -1 for cell in Hex().moves()}
    assert result.nodes < 100_000


def test_a_search_gives_the_proof():
    seen = []
    result = plywise.search(
        Hex(), algorithm="alpha-beta", nodes=100_000, moves=[0, 7], lines=2, on_depth=seen.append
    )
    assert [(each.move, each.value, each.proven) for each in (result, *result.alternatives)] == [
        (7, 1, True),
        (0, -1, True),
    ]
    assert [each.move for each in seen] == [7]


def test_solve_ranks_the_lines_of_any_game_of_two_opponents():
    result = plywise.solve(TicTacToe.parse("1425"), lines=3)
    lines = [(each.move, each.value, each.line[0]) for each in (result, *result.alternatives)]
    assert (lines[:2], lines[2][1], result.ends_in) == ([(3, 1, 3), (6, 0, 6)], -1, 1)
    with pytest.raises(plywise.SettingError, match="two opponents"):
        plywise.solve(Pig(), lines=2)
    with pytest.raises(plywise.SettingError, match="lines"):
        plywise.solve(Nim(), lines=0)


def test_a_variant_keeps_none_of_the_hooks():
    class Misere(Hex):
        def utility(self, player):
            return -super().utility(player)

    class Counted(Hex):
        passes: int = 0

    kept = {"priority", "draw", "move_label", "player_name"}
    assert Misere.__anatomy__.hooks == Counted.__anatomy__.hooks == kept


def test_an_outline_needs_its_reasons():
    with pytest.raises(plywise.RulesError, match="needs a reason_before hook"):

        class Unreasoned(Hex):
            reason_before = None


def test_more_than_64_items_are_refused():
    with pytest.raises(plywise.RulesError, match="64 bits"):
        plywise.solve(Hex(size=8, stones=[1 << 70, 1]), nodes=1000)


class Forgetful(Hex):
    @plywise.hook
    def reason_before(self, cell, reason):
        return reason & ~(1 << cell)


class Boastful(Hex):
    @plywise.hook
    def assured(self, player, utility):
        return 0 if player == self.turn else None


class Hasty(Hex):
    @plywise.hook
    def refutes(self, cell, other, reason):
        return reason


class Shapeless(Hex):
    @plywise.hook
    def outline(self):
        return self.stones[0], self.stones[1]


def test_check_passes_true_hooks_and_catches_a_reason_that_is_too_small(monkeypatch):
    monkeypatch.setattr(checker, "Comparison", lambda start: None)
    assert Checker(Hex(), games=4, time=1000).run().problems == {}
    assert list(Checker(Forgetful(), games=4, time=1000).run().problems) == ["outline"]


@pytest.mark.parametrize(
    ("game", "kind"), [(Boastful, "wrong assured"), (Hasty, "wrong refutes"), (Shapeless, "outline")]
)
def test_check_catches_a_false_claim(game, kind, monkeypatch):
    monkeypatch.setattr(Checker, "_compile", lambda self: None)
    assert list(Checker(game(), games=4, time=1000).run().problems) == [kind]
