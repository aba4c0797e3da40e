"""Nine men's morris: an enum, a named tuple for moves, tables of lines, and many small methods."""

import enum
from collections.abc import Iterator
from typing import NamedTuple

from plywise import Game

RINGS = [[8 * ring + (2 * side + step) % 8 for step in range(3)] for ring in range(3) for side in range(4)]
SPOKES = [[point, point + 8, point + 16] for point in (1, 3, 5, 7)]
MILLS = RINGS + SPOKES
MILLS_THROUGH = {point: [mill for mill in MILLS if point in mill] for point in range(24)}
NEIGHBOURS = {
    point: [other for mill in mills for other in mill if abs(mill.index(other) - mill.index(point)) == 1]
    for point, mills in MILLS_THROUGH.items()
}


class Man(enum.Enum):
    NONE = enum.auto()
    WHITE = enum.auto()
    BLACK = enum.auto()


class Move(NamedTuple):
    source: int | None
    target: int
    taken: int | None


class Morris(Game):
    points: list[Man] = [Man.NONE] * 24
    in_hand: list[int] = [9, 9]

    @property
    def mine(self) -> Man:
        return Man.BLACK if self.turn else Man.WHITE

    @property
    def theirs(self) -> Man:
        return Man.WHITE if self.turn else Man.BLACK

    def points_of(self, man: Man) -> list[int]:
        return [point for point, each in enumerate(self.points) if each is man]

    def is_in_mill(self, point: int, man: Man, vacated: int | None = None) -> bool:
        return any(
            all(each == point or (each != vacated and self.points[each] is man) for each in mill)
            for mill in MILLS_THROUGH[point]
        )

    def steps(self) -> Iterator[tuple[int | None, int]]:
        if self.in_hand[self.turn]:
            for target in self.points_of(Man.NONE):
                yield None, target
            return
        for source in self.points_of(self.mine):
            for target in NEIGHBOURS[source]:
                if self.points[target] is Man.NONE:
                    yield source, target

    def victims(self) -> list[int]:
        men = self.points_of(self.theirs)
        return [point for point in men if not self.is_in_mill(point, self.theirs)] or men

    def moves(self) -> Iterator[Move]:
        for source, target in self.steps():
            if self.is_in_mill(target, self.mine, vacated=source):
                for taken in self.victims():
                    yield Move(source, target, taken)
            else:
                yield Move(source, target, None)

    def play(self, move: Move) -> None:
        if move.source is None:
            self.in_hand[self.turn] -= 1
        else:
            self.points[move.source] = Man.NONE
        self.points[move.target] = self.mine
        if move.taken is not None:
            self.points[move.taken] = Man.NONE
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return self.points.count(self.mine) + self.in_hand[self.turn] < 3 or next(self.steps(), None) is None

    def utility(self, player: int) -> int:
        return -1 if player == self.turn else 1
