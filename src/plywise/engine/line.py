"""The best line from each ply: its length, and then the labels of its moves. Compiled."""

from plywise.compiler.native import allocate, inline
from plywise.engine.worker import MAX_PLY, Worker

LINE_WORDS = MAX_PLY + 2


def prepare(worker: Worker) -> None:
    """Make room for the lines."""
    worker.lines = allocate(int, (MAX_PLY + 1) * LINE_WORDS)
    clear(worker, 0)


@inline
def clear(worker: Worker, ply: int) -> None:
    """No move from the position at `ply` is known to be best."""
    worker.lines[ply * LINE_WORDS] = 0


def extend(worker: Worker, ply: int, label: int) -> None:
    """The best line from `ply` is this move, and then the best line of the child."""
    lines, here = worker.lines, ply * LINE_WORDS
    length = lines[here + LINE_WORDS]
    lines[here], lines[here + 1] = length + 1, label
    for place in range(1, length + 1):
        lines[here + 1 + place] = lines[here + LINE_WORDS + place]


def report(worker: Worker) -> None:
    """Hand the root's line to Python."""
    worker.line_length = worker.lines[0]
    for place in range(worker.line_length):
        worker.line[place] = worker.lines[place + 1]
