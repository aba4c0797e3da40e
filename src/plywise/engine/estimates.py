"""Where the search gets an estimate: from the game's `evaluate`, or from a model. Compiled."""

import math

from plywise.compiler.native import bits_float, has_hook, inline
from plywise.engine.learned import sums
from plywise.engine.learned.records import CORRECTS, EITHER, LEARNED, MAX_SCORE
from plywise.engine.score import Score, as_number, estimate_near, estimated
from plywise.engine.worker import Move, Position, Worker


@inline
def uses_model(worker: Worker) -> bool:
    """A model builds on the position before, so it must see each position that the search goes through."""
    return LEARNED and (not EITHER or worker.uses_model)


@inline
def prepare(worker: Worker) -> None:
    """Get ready to estimate the root."""
    if LEARNED:
        sums.allocate_frames(worker)
        sums.start(worker)


@inline
def estimate(worker: Worker, ply: int, mover: int) -> Score:
    """The score of the unfinished position at `ply`, for the player to move."""
    if not uses_model(worker):
        return own_estimate(worker, ply, mover)
    score = sums.evaluate(worker, ply, mover)
    if CORRECTS:
        score += as_number(own_estimate(worker, ply, mover)) * bits_float(worker.model[0].gain)
    return estimate_near(float(int(max(-MAX_SCORE, min(score, MAX_SCORE)))))


@inline
def own_estimate(worker: Worker, ply: int, mover: int) -> Score:
    """`estimate`, by the game's `evaluate`."""
    return estimated(worker.positions[ply].evaluate(mover))


@inline
def gain_of(worker: Worker, position: Position, move: Move) -> float:
    """What the `gain` hook says, in the units of the estimates. Without it, a move might win anything."""
    if not has_hook(position, "gain"):
        return math.inf
    return float(position.gain(move)) * (
        bits_float(worker.model[0].resolution) if uses_model(worker) else 1.0
    )


@inline
def pass_through(worker: Worker, ply: int, mover: int) -> None:
    """In place of `estimate`, for a position whose own score is not needed."""
    if uses_model(worker):
        sums.evaluate(worker, ply, mover)
