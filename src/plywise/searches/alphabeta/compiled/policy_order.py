"""A model's policy orders the quiet moves. It adds to their history, so unlikely ones are reduced more."""

import math

from plywise.compiler.native import inline, out_of_line
from plywise.searches.alphabeta.compiled.state import AlphaBetaWorker
from plywise.searches.core.compiled import estimates, ordering
from plywise.searches.core.compiled.model import accumulator, policy
from plywise.searches.core.compiled.model.policy import HAS_POLICY, has_policy

EVEN_LOGIT = 2.0
"""A move whose logit is this far below the best one's neither gains nor loses."""
LIMIT = float(ordering.NO_HISTORY // 2)
"""The most that a move gains or loses. With its history it still fits in the same bits."""


@inline
def rank(worker: AlphaBetaWorker, player: int, ply: int, start: int, at: int, end: int, depth: int) -> None:
    """Add the policy's opinion to the words from `at` to `end`, if the search is deep enough to gain."""
    is_due = depth >= worker.tuning.policy_depth and end - at > 1 and worker.tuning.policy_weight != 0
    if HAS_POLICY and is_due and estimates.uses_model(worker) and has_policy(worker):
        _add_logits(worker, player, ply, start, at, end)


@out_of_line
def _add_logits(worker: AlphaBetaWorker, player: int, ply: int, start: int, at: int, end: int) -> None:
    worker.path_length, best = ply, -math.inf
    position, order, units = worker.positions[ply], worker.order, accumulator.units(worker, ply, player)
    for place in range(at, end):
        logit = policy.logit(worker, units, position, worker.moves[start + ordering.index_in(order[place])])
        worker.logits[place - at], best = logit, max(best, logit)
    for place in range(at, end):
        gain = (worker.logits[place - at] - best + EVEN_LOGIT) * worker.tuning.policy_weight
        order[place] += int(max(-LIMIT, min(gain, LIMIT))) << ordering.HISTORY_AT
