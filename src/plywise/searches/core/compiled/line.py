"""The best line from each ply: its length, and then the labels of its moves."""

from plywise.compiler import native
from plywise.compiler.native import inline, unoptimised
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.score import INTERPRETED, WIDE, Score, estimated
from plywise.runtime.compiled.worker import FORCING, MAX_PLY, Move
from plywise.searches.core.compiled import repetition
from plywise.searches.core.compiled.model.records import LEARNED
from plywise.searches.core.compiled.state import DepthFirstWorker, Line

LINE_WORDS = MAX_PLY + 2


def prepare(worker: DepthFirstWorker) -> None:
    """Make room for the lines."""
    worker.lines = native.allocate(int, (MAX_PLY + 1) * LINE_WORDS)
    clear(worker, 0)


@inline
def clear(worker: DepthFirstWorker, ply: int) -> None:
    """No move from the position at `ply` is known to be best."""
    worker.lines[ply * LINE_WORDS] = 0


def extend(worker: DepthFirstWorker, ply: int, label: int) -> None:
    """The best line from `ply` is this move, and then the best line of the child."""
    lines, here = worker.lines, ply * LINE_WORDS
    length = lines[here + LINE_WORDS]
    lines[here], lines[here + 1] = length + 1, label
    for place in range(1, length + 1):
        lines[here + 1 + place] = lines[here + LINE_WORDS + place]


@unoptimised
def report(worker: DepthFirstWorker, found: Line, score: Score, is_settled: bool) -> None:
    """Keep the root's line. It only means something if the root's score is exact."""
    found.score, found.length = score, worker.lines[0]
    found.is_settled = found.is_proven = is_settled
    found.is_proof = found.is_spelt_out = False
    for place in range(found.length):
        found.labels[place] = worker.lines[place + 1]


@unoptimised
def list_moves(worker: DepthFirstWorker, ply: int, is_root: bool) -> int:
    """Put the moves of the position at `ply` at the bottom of the stack, and return how many there are."""
    worker.path_length = ply
    return rules.generate(worker, worker.positions[ply], 0, is_root)


@inline
def follow(worker: DepthFirstWorker, ply: int, label: int) -> Move:
    """Make the position at the next ply by a line's label, and return the move. It counts as no node."""
    return follow_from(worker, ply, label, ply == 0)


@unoptimised
def follow_from(worker: DepthFirstWorker, ply: int, label: int, is_root: bool) -> Move:
    """`follow`, where `is_root` says that the label counts among all the moves, and not the candidates."""
    position, worker.path_length = worker.positions[ply], ply
    if not INTERPRETED and label >= FORCING:
        rules.generate_forcing(worker, position, 0)
    else:
        list_moves(worker, ply, is_root)
    move = label if INTERPRETED else worker.moves[label % FORCING]
    rules.follow(worker, ply, move, label)
    native.copy_into(worker.positions[ply + 1], position)
    native.apply_move(worker.positions[ply + 1], native.relocated(move))
    return move


@unoptimised
def spell_out(worker: DepthFirstWorker, found: Line) -> bool:
    """Write a line's moves themselves, and return whether that is all that Python needs.

    It is if they are ints and lead to a zero-sum estimate, or to a repetition that does not yet end the game.
    Replaying a line in Python can take as long as a short search.
    """
    if INTERPRETED or WIDE or not native.is_plain_int(worker.moves[0]):
        return False
    for ply in range(found.length):
        found.moves[ply] = follow(worker, ply, found.labels[ply])
        if repetition.is_over(worker, worker.positions[ply + 1], ply + 1):
            return False
    end = worker.positions[found.length]
    if rules.has_ended(end):
        return False
    return LEARNED or estimated(rules.estimate_of(end, 0)) == -estimated(rules.estimate_of(end, 1))
