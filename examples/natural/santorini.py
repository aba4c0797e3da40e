"""Santorini without gods, from a fixed placement of the workers."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import plywise
from plywise import parts


class Cell(NamedTuple):
    row: int
    col: int

    def neighbours(self):
        for dr, dc in product((-1, 0, 1), repeat=2):
            if (dr or dc) and 0 <= self.row + dr < 5 and 0 <= self.col + dc < 5:
                yield Cell(self.row + dr, self.col + dc)


def name_of(cell):
    return f"{'abcde'[cell.col]}{5 - cell.row}"


@dataclass
class Worker:
    owner: int
    at: Cell


@dataclass(frozen=True)
class Move:
    worker: int
    to: Cell
    build: Cell | None  # None for the winning climb.


class Santorini(plywise.Game):
    height: list[list[int]] = [[0] * 5 for _ in range(5)]
    workers: list[Worker] = [
        Worker(0, Cell(1, 2)),
        Worker(0, Cell(3, 2)),
        Worker(1, Cell(2, 1)),
        Worker(1, Cell(2, 3)),
    ]
    winner: int | None = None

    def level(self, cell):
        return self.height[cell.row][cell.col]

    def moves(self):
        for index, worker in enumerate(self.workers):
            if worker.owner != self.turn:
                continue
            others = {w.at for w in self.workers if w is not worker}
            for to in worker.at.neighbours():
                if to in others or self.level(to) > min(3, self.level(worker.at) + 1):
                    continue
                if self.level(to) == 3:
                    yield Move(index, to, None)
                    continue
                for site in to.neighbours():
                    if site not in others and self.level(site) < 4:
                        yield Move(index, to, site)

    def play(self, move):
        self.workers[move.worker].at = move.to
        if move.build is None:
            self.winner = self.turn
        else:
            self.height[move.build.row][move.build.col] += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.winner is not None or next(self.moves(), None) is None

    def utility(self, player):
        return -1 if player == self.turn else 1

    def evaluate(self, player):
        return sum(self.level(w.at) * (1 if w.owner == player else -1) for w in self.workers)

    @plywise.hook
    def move_label(self, move):
        step = f"{name_of(self.workers[move.worker].at)}-{name_of(move.to)}"
        return step if move.build is None else f"{step}, build on {name_of(move.build)}"

    @plywise.hook
    def draw(self):
        cells = [[self.site(Cell(row, col)) for col in range(5)] for row in range(5)]
        return parts.Grid(cells, columns="abcde", rows="54321")

    def site(self, cell):
        if self.level(cell) == 4:
            return parts.Cell(parts.Piece(colour="grey"), level=4)  # A dome.
        workers = [parts.Piece(player=w.owner, shape="pawn") for w in self.workers if w.at == cell]
        return parts.Cell(workers, level=self.level(cell))

    @plywise.hook
    def clicks(self, move):
        steps = [self.workers[move.worker].at, move.to]
        return steps if move.build is None else [*steps, move.build]
