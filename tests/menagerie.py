"""A short game whose state has dicts, sets, deques, instances and built strings, not all annotated."""

import enum
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plywise import Game


class Suit(enum.Enum):
    CLUBS, HEARTS = "c", "h"


class Cell(NamedTuple):
    row: int
    col: int


@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit


class Piece:
    __slots__ = ("owner",)

    def __init__(self, owner):
        self.owner = owner


class King(Piece):
    __slots__ = ()


class Table:
    def __init__(self):
        self.squares = [[None, None], [0, Piece(0)]]
        self.heights = np.zeros((2, 2), np.int8)
        self.weight, self.mask, self.marks = 0.0, 1, "......"


class Menagerie(Game):
    stones: dict[Cell, int] = {}
    names: dict[str, list[int]] = defaultdict(list)
    counts: list[Counter] = [Counter(), Counter()]
    seen: set[frozenset[int]] = set()
    recent: deque = deque(maxlen=2)
    hand: list[Card] = [Card(1, Suit.CLUBS)]
    discards: set[Card] = set()
    dice: tuple[int, ...] = ()

    def __init__(self, length=4):
        super().__init__()
        self.table, self.left = Table(), length

    def moves(self):
        return range(3)

    def play(self, move):
        table, card = self.table, Card(move + self.left, Suit.HEARTS if self.turn else Suit.CLUBS)
        self.stones[Cell(move, self.left % 3)] = self.turn
        self.names[f"the name of {move}"].append(self.left)
        self.counts[self.turn][move] += 1
        self.seen.add(frozenset({move, self.left}))
        self.recent.append(move - 1)
        if move == 0 and self.hand:
            self.discards.add(self.hand.pop())
        else:
            self.hand.append(card)
        self.dice = (move, self.left) if move else ()
        table.squares[move % 2][self.turn] = King(self.turn) if move == 2 else Piece(self.turn)
        table.heights[move % 2, self.turn] += 1
        table.weight = table.weight / 2 + move
        table.mask = (table.mask << 19 | move) % (1 << 150)
        table.marks = table.marks[1:] + "xyz"[move]
        if move == 1:
            table.last = self.late = self.left
        self.left -= 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self, player):
        return (self.counts[0][1] + len(self.hand) - self.counts[1][2] - 2) * (1 - 2 * player)
