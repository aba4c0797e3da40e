"""Finds bitboards that are kept for the player to move, and so change hands with every move."""

import itertools
from typing import Any

from plywise.game.drawing.layout.choosing.study import Study
from plywise.game.drawing.layout.plain import is_int, parts_of
from plywise.game.drawing.layout.plan import Swap, unswapped

LEAST_BITS = 6


def swap_in(study: Study) -> Swap | None:
    """The pair of ints that, once given to the players, changes least in a move, if that is much less."""
    if study.players != 2 or study.viewer is not None:
        return None
    names = [name for name in parts_of(study.series(())[0]) if _has_bits(study.series((name,)))]
    swaps = [Swap(*pair, is_all) for pair in itertools.permutations(names, 2) for is_all in (False, True)]
    trials = {swap: _bits_changed(study, swap) for swap in swaps if _is_consistent(study, swap)}
    best = min(trials, key=lambda swap: sum(trials[swap]), default=None)
    if best is None:
        return None
    own = study.series((best.own,))
    as_kept = sum((own[step.before] ^ own[step.after]).bit_count() for step in study.steps)
    return best if 1.5 * sum(trials[best]) < as_kept else None


def _has_bits(series: list[Any]) -> bool:
    are_masks = all(is_int(each) and each >= 0 for each in series)
    return are_masks and max(each.bit_count() for each in series) > 2 and max(series) >> LEAST_BITS > 0


def _is_consistent(study: Study, swap: Swap) -> bool:
    """Whether no place is ever both players'."""
    pairs = zip(study.series((swap.own,)), study.series((swap.other,)), strict=True)
    return all(not own & (~other if swap.is_all else other) for own, other in pairs)


def _bits_changed(study: Study, swap: Swap) -> list[int]:
    states = [unswapped(moment.sights[0], swap, moment.turn) for moment in study.moments]
    return [
        sum((states[step.before][name] ^ states[step.after][name]).bit_count() for name in swap[:2])
        for step in study.steps
    ]
