"""How the cost of a node grows with a board on which each move changes one square."""

import functools
from collections.abc import Iterator
from typing import Any

import plywise
from benchmarks.common import Row, timed

STEPS = (-3, -1, 1, 2, 5, 7)


class Grid:
    def __init__(self, side: int) -> None:
        self.cells = [[0] * side for _ in range(side)]


class Wander(plywise.Game):
    """Two players walk over a grid, and score for each square that they are the first to reach."""

    grid: Grid = Grid(8)
    at: list[int] = [0, 20]
    score: int = 0

    def moves(self) -> tuple[int, ...]:
        return STEPS

    def play(self, step: int) -> None:
        side = len(self.grid.cells)
        self.at[self.turn] = at = (self.at[self.turn] + step * (side + 1)) % side**2
        if not self.grid.cells[at // side][at % side]:
            self.grid.cells[at // side][at % side] = 1 + self.turn
            self.score += (at * 7 % 11) * (1 - 2 * self.turn)
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return False

    def utility(self, player: int) -> int:
        return 0

    def evaluate(self, player: int) -> int:
        return self.score * (1 - 2 * player)


def run(quick: bool) -> Iterator[Row]:
    nodes, smallest = 20_000 if quick else 3_000_000, None
    for side in (8, 19, 50, 200):
        search: Any = functools.partial(plywise.search, Wander(grid=Grid(side)), exact=True)
        search(nodes=100)
        result, _ = min(
            (timed(functools.partial(search, nodes=nodes)) for _ in range(3)), key=lambda run: run[1]
        )
        cost = result.seconds / result.nodes
        smallest = smallest or cost
        yield Row(
            f"a node on {side} by {side} squares",
            f"{cost * 1e9:.0f} ns",
            f"on 8 by 8: {smallest * 1e9:.0f} ns",
            f"{cost / smallest:.2g}x the time, for {side**2 / 64:.0f}x the squares",
        )
