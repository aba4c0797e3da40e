"""The priors of PUCT, from a model's policy."""

from plywise.compiler.native import Buffer, inline
from plywise.searches.core.compiled import estimates
from plywise.searches.core.compiled.model import odds, policy
from plywise.searches.core.compiled.model.policy import HAS_POLICY
from plywise.searches.mcts.compiled.records import Walk

TIE_BREAK = 1e-4
"""Priors are lowered by up to this share, so that equal moves are tried in a random order."""


@inline
def has_policy(walk: Walk) -> bool:
    """Whether the search has a model with a policy."""
    return HAS_POLICY and estimates.uses_model(walk.worker[0]) and policy.has_policy(walk.worker[0])


def rank(walk: Walk, player: int, count: int) -> None:
    """Put the softmax of the listed moves' logits in `walk.shares`, and their order in `worker.order`."""
    worker, shares = walk.worker[0], walk.shares
    odds.weigh(worker, 0, player, 0, count, shares)
    for index in range(count):
        shares[index] *= 1 - TIE_BREAK * walk.random[0].random()
        worker.order[index] = index
    _sort(worker.order, shares, count)


@inline
def _sort(order: Buffer[int], shares: Buffer[float], count: int) -> None:
    """Shellsort, with the greatest share first. It allocates nothing, as `sorted` would."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 3 else 1
        for end in range(gap, count):
            index, at = order[end], end
            while at >= gap and shares[order[at - gap]] < shares[index]:
                order[at] = order[at - gap]
                at -= gap
            order[at] = index
