"""Stored keys are the same compiled and interpreted, and in every release."""

import enum
from fractions import Fraction

import numpy as np
import pytest

import plywise
from plywise import Bitboard, Game, UnsupportedGameError
from plywise.engine.tablebases.keys import stable_key


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Size(enum.IntEnum):
    SMALL = 5
    LARGE = 9


class Medley(Game):
    """Has every kind of field that compiles."""

    left: int = 4
    bits: Bitboard = Bitboard(1 << 63)
    share: float = 1.0
    is_odd: bool = False
    last: int | None = None
    mark: str = ""
    colour: Colour = Colour.RED
    size: Size = Size.SMALL
    pair: tuple[int, str] = (-1, "x")
    rows: list[list[int]] = [[0, 0], [0, 0, 0]]
    taken: list[int] = []
    grid: np.ndarray = np.zeros((2, 2), np.int8)

    def moves(self):
        return range(2)

    def play(self, move):
        self.left -= 1
        self.bits |= 1 << self.left + move
        self.share *= 0.5 if move else 2.0
        self.is_odd, self.last = move == 1, move or None
        self.mark = "X" if move else "none"
        self.colour, self.size = (Colour.BLUE, Size.LARGE) if move else (Colour.RED, Size.SMALL)
        self.pair = (move, "y")
        self.rows[move][1] += 1
        self.taken.append(move)
        self.grid[move, 1] -= 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self, player):
        return self.share if player else -self.share


def unfinished(position):
    if not position.is_over():
        yield position
        for move in position.moves():
            yield from unfinished(position.after(move))


def test_compiled_keys_are_pythons():
    (table,) = plywise.build_endgames(Medley()).tables
    assert table._contents.keys.tolist() == sorted(map(stable_key, unfinished(Medley())))


def test_keys_never_change():
    assert stable_key(Medley().after(0).after(1)) == 0x5D4DF6530F56A17A
    assert stable_key(Holder(held={"a": {1, 2}, "b": (1 << 70, Fraction(1, 3))})) == 0xBC24570817F148E1


class Holder(Medley):
    held: object = None


def test_equal_states_have_one_key_and_others_do_not():
    def key(held):
        return stable_key(Holder(held=held))

    assert key({"a": 1, "b": 2}) == key({"b": 2.0, "a": True})
    unlike = [None, 0, "", "0", 48, [0], [0, 0], [[0], 0], [0, [0]], 1 << 64, 0.5, {0, 1}, {0: 1}, {1: 0}]
    assert len(set(map(key, unlike))) == len(unlike)
    with pytest.raises(UnsupportedGameError, match="give the game a key hook"):
        key(object())
