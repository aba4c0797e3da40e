"""A small maze game in the manner of Pac-Man: eat all the dots before a ghost catches you.

plywise best examples/pacman.py --depth 9 --opponents random
plywise best examples/pacman.py --depth 9 --opponents examples/pacman.py:chase
"""

from collections.abc import Iterator
from typing import ClassVar

import plywise
from plywise.parts import Cell, Grid, Part, Piece, Score, picture_text

MAZE = (
    "#########",
    "#P..#..G#",
    "#.#...#.#",
    "#...#..G#",
    "#########",
)
WIDTH, CELLS = len(MAZE[0]), "".join(MAZE)
STEPS = {"north": -WIDTH, "east": 1, "south": WIDTH, "west": -1}
DOT, CLEARED, CAUGHT = 10, 500, -500
NAMES, COLOURS = ("Pacman", "Ghost 1", "Ghost 2"), ("yellow", "red", "cyan")


def distance(one: int, other: int) -> int:
    """The steps between two cells if there were no walls."""
    return abs(one // WIDTH - other // WIDTH) + abs(one % WIDTH - other % WIDTH)


class Pacman(plywise.Game, estimates_utility=True):
    """Player 0 is Pacman, and the others are ghosts. Each of his steps costs a point."""

    players: ClassVar[int] = 3
    zero_sum: ClassVar[bool] = False

    cells: list[int] = [CELLS.index("P"), CELLS.index("G"), CELLS.rindex("G")]
    dots: int = sum(1 << cell for cell, mark in enumerate(CELLS) if mark == ".")
    score: int = 0

    def moves(self) -> Iterator[str]:
        for name, step in STEPS.items():
            if CELLS[self.cells[self.turn] + step] != "#":
                yield name

    def play(self, move: str) -> None:
        self.cells[self.turn] += STEPS[move]
        if self.turn == 0:
            self.score += DOT * (self.dots >> self.cells[0] & 1) - 1
            self.dots &= ~(1 << self.cells[0])
        self.turn = (self.turn + 1) % self.players

    def is_caught(self) -> bool:
        return self.cells.count(self.cells[0]) > 1

    def is_over(self) -> bool:
        return self.is_caught() or not self.dots

    def utility(self, player: int) -> int:
        points = self.score + (CAUGHT if self.is_caught() else CLEARED)
        return points if player == 0 else -points

    def evaluate(self, player: int) -> int:
        return self.score if player == 0 else -self.score

    @plywise.hook
    def player_name(self, player: int) -> str:
        return NAMES[player]

    @plywise.hook
    def draw(self) -> Part:
        rows = [[self.square(start + step) for step in range(WIDTH)] for start in range(0, len(CELLS), WIDTH)]
        return [Grid(rows), Score(self.score, "Score")]

    def square(self, cell: int) -> Cell:
        if CELLS[cell] == "#":
            return Cell(colour="black")
        pieces = [
            Piece(NAMES[who][0], who, colour=COLOURS[who]) for who, at in enumerate(self.cells) if at == cell
        ]
        if not pieces and self.dots >> cell & 1:
            pieces.append(Piece(shape="dot", colour="orange"))
        return Cell(pieces, spot=cell)

    @plywise.hook
    def clicks(self, move: str) -> int:
        return self.cells[self.turn] + STEPS[move]

    __str__ = picture_text


def chase(position: Pacman, move: str) -> int:
    """A ghost's policy: a step towards Pacman is four times as likely as one away from him."""
    pacman, ghost = position.cells[0], position.cells[position.turn]
    return 4 if distance(ghost + STEPS[move], pacman) < distance(ghost, pacman) else 1


def hungry(position: Pacman, player: int) -> int:
    """An evaluation that also draws Pacman towards the nearest dot."""
    dots = (cell for cell in range(len(CELLS)) if position.dots >> cell & 1)
    nearest = min((distance(position.cells[0], cell) for cell in dots), default=0)
    return position.evaluate(player) - (nearest if player == 0 else -nearest)
