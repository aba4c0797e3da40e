"""Forward pruning can hide a short win, as in zugzwang. Searches at full width, for nothing else, find it.

Whatever they report is proven.
"""

import contextlib

from plywise.compiler.native import inline, unoptimised
from plywise.runtime.compiled import clock
from plywise.runtime.compiled.score import infinity, is_estimate, win
from plywise.runtime.compiled.worker import NO_MOVE, Stopped
from plywise.searches.alphabeta.compiled import negamax
from plywise.searches.alphabeta.compiled.state import AlphaBetaWorker
from plywise.searches.core.compiled import deepening

SOUGHT_PLIES, SHARE = ((50_000, 3), (400_000, 5)), 3
"""A search of so many nodes lends a third as many, after each depth, to seeking a win that short."""
VERIFIED_PLIES = 9
"""After pruning has found an end this near, a sooner one is sought."""
FULL_WIDTH_SALT = 0x2545F4914F6CDD1D
"""Keeps these searches' entries apart from those that pruning made."""


@unoptimised
def take_turn(worker: AlphaBetaWorker) -> bool:
    """Go on with the search for a win, and return whether there is one."""
    sought = 0
    for nodes, plies in SOUGHT_PLIES:
        sought = plies if worker.nodes >= nodes else sought
    if not _is_needed(worker) or worker.ruled_out >= sought:
        return False
    limit = clock.ration(worker, worker.nodes // SHARE)
    is_won = _seek(worker, sought, True)
    clock.set_limit(worker, limit)
    if is_won:
        deepening.report(worker)
    return is_won


@unoptimised
def seek_sooner_end(worker: AlphaBetaWorker) -> None:
    """After a win or a loss has been proven, see whether it can be forced in fewer plies."""
    best, worker.ruled_out = worker.deepening.best[0][0], 0
    is_near = not is_estimate(best.score) and best.length <= VERIFIED_PLIES
    if _is_needed(worker) and is_near and _seek(worker, best.length - 1, best.score > 0):
        deepening.report(worker)


@inline
def switch_to_full_width(worker: AlphaBetaWorker) -> None:
    """Switch every technique off. Python runs this too."""
    worker.quiescence = worker.extensions = worker.null_move = worker.reductions = worker.uses_probcut = False
    worker.futility, worker.beam, worker.needs_standing = 0.0, 0, False
    worker.table.salt ^= FULL_WIDTH_SALT


@inline
def _is_needed(worker: AlphaBetaWorker) -> bool:
    return worker.prunes and worker.number == 0 and worker.deepening.line_count == 1


@unoptimised
def _seek(worker: AlphaBetaWorker, plies: int, is_win: bool) -> bool:
    """Search ever deeper with every technique off, until `plies` are ruled out or a limit is reached."""
    switches = worker.quiescence, worker.extensions, worker.null_move, worker.reductions, worker.uses_probcut
    futility, beam, needs_standing = worker.futility, worker.beam, worker.needs_standing
    switch_to_full_width(worker)
    alpha, beta = (win() - 1, infinity()) if is_win else (-infinity(), 1 - win())
    found, is_proven = worker.deepening.found[0][0], False
    with contextlib.suppress(Stopped):
        while worker.ruled_out < plies and not is_proven:
            worker.depth = worker.ruled_out + 1
            is_proven = alpha < negamax.search_root(worker, found, alpha, beta) < beta and found.is_proven
            worker.ruled_out += 1
    worker.quiescence, worker.extensions, worker.null_move, worker.reductions, worker.uses_probcut = switches
    worker.futility, worker.beam, worker.needs_standing = futility, beam, needs_standing
    worker.leader = NO_MOVE
    worker.table.salt ^= FULL_WIDTH_SALT
    return is_proven
