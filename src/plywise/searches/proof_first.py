"""The default search where MCTS is due. A search to a depth has a turn too, since MCTS overlooks short wins.

A game with no evaluation first gets an attempt at a proof, which goes on if the end looks within reach. The
move of MCTS is then searched to a depth, and gives way to its runners-up if it loses by force. This is a
plan: see `core/plans.py`.
"""

import dataclasses
from typing import Any

from plywise.runtime.limits import Limits
from plywise.searches.core.plans import Searches
from plywise.searches.core.result import Result, with_lines

PROOF_SHARE, VETO_SHARE = 0.2, 0.14
"""The shares of a limit that go on the first attempt at a proof, and on checking the move of MCTS."""
REACH = 0.6
"""The attempt goes on if its depth is at least this share of the mean length of a few random games."""
SLOW_GROWTH, LEAST_DEPTH = 16, 12
"""It also goes on if twice the depth took only `SLOW_GROWTH` times the nodes, so that positions are few."""
RUNNERS_UP = 5


def is_due(searches: Searches) -> bool:
    """Whether MCTS is the method, or a search to a depth would have nothing to go by but finished games."""
    return can_look_over(searches) if searches.route.is_mcts else bool(searches.route.has_only_ends)


def can_look_over(searches: Searches) -> bool:
    """Whether MCTS has a move to be checked, in a game that allows it."""
    return not searches.is_chance_next and searches.looks_ahead()


def search(searches: Searches, limits: Limits) -> Result:
    """The answer of whichever method has the better one."""
    if not searches.route.is_mcts:
        return _prove_first(searches, limits)
    sampled = searches.sample(limits.share(1 - 2 * VETO_SHARE), RUNNERS_UP)
    return looked_over(searches, limits, sampled, limits.share(1 - VETO_SHARE))


def _prove_first(searches: Searches, limits: Limits) -> Result:
    """For a game with no evaluation: try a proof, and turn to MCTS if that is out of reach."""
    trial = searches.search(limits.share(PROOF_SHARE), searches.lines)
    if trial.proven or searches.is_stopped():
        return trial
    is_narrow = trial.depth >= LEAST_DEPTH and trial._growth <= SLOW_GROWTH
    if trial._outranks_estimates or is_narrow or searches.ends_within(int(trial.depth / REACH)):
        result = searches.search(limits, searches.lines)
        return result if result.depth >= trial.depth or result.proven else trial
    if searches.is_chance_next:
        return searches.sample(limits, 0)
    return _vetted(searches, limits, searches.sample(limits.share(1 - VETO_SHARE), RUNNERS_UP), trial)


def looked_over(searches: Searches, limits: Limits, sampled: Result, trial_limits: Limits) -> Result:
    """The answer of MCTS, unless a search to a depth shows that it misses a forced win or loss.

    The search for a win runs within `trial_limits`, and the rest of the `limits` go on seeking a loss.
    """
    if sampled.proven or searches.is_stopped():
        return _vetted(searches, limits, sampled, None)
    if (trial := searches.look_ahead(trial_limits, None)) is None:
        return with_lines(sampled, searches.lines)
    if _is_forced(trial) and trial._lead > 0:
        return searches.announce(_with_samples(trial, sampled))
    return _vetted(searches, limits, sampled, trial)


def _vetted(searches: Searches, limits: Limits, sampled: Result, trial: Result | None) -> Result:
    """The move of MCTS unless a search to a depth refutes it, or else another that it does not."""
    if sampled.proven:
        return with_lines(sampled, searches.lines)
    choices = [sampled, *sampled.alternatives]
    refuted, survivor = _refute(searches, searches.overtime(limits), [each.move for each in choices], trial)
    if survivor is None and not refuted:
        return with_lines(sampled, searches.lines)
    best = sampled
    if survivor is not None:
        is_won = _is_forced(survivor) and survivor._lead > 0
        best = next((each for each in choices if each.move == survivor.move and not is_won), survivor)
    is_sure = survivor is not None and (not refuted or survivor.depth >= refuted[0].depth)
    if not is_sure and trial is not None and trial.depth >= refuted[0].depth:
        best = trial
    taken = [best.move, *(each.move for each in refuted)]
    others = [each for each in choices if each.move not in taken]
    others += [each for each in refuted if each.move != best.move]
    result = dataclasses.replace(_with_samples(best, sampled), alternatives=others, proven=False)
    result = with_lines(result, searches.lines)
    return result if best is sampled else searches.announce(result)


def _with_samples(result: Result, sampled: Result) -> Result:
    return dataclasses.replace(result, playouts=sampled.playouts, visits=sampled.visits)


def _refute(
    searches: Searches, limits: Limits, moves: list[Any], trial: Result | None
) -> tuple[list[Result], Result | None]:
    """Search moves one at a time: the results of those that lose, and of the first that does not.

    The best defence is often the opponent's own move, so the moves of each refutation are tried next.
    """
    refuted: list[Result] = []
    while moves:
        if (found := searches.look_ahead(limits, moves[:1])) is None:
            return [], None
        if not _is_refuted(found, trial):
            return refuted, found
        refuted.append(found)
        tried = [each.move for each in refuted]
        moves = [each for each in searches.allowed(found.line[1::2]) + moves if each not in tried]
    return refuted, None


def _is_forced(result: Result) -> bool:
    return result.proven or result._outranks_estimates


def _is_refuted(found: Result, trial: Result | None) -> bool:
    """Whether a move loses by force, and the best move is not known to lose as much, as soon."""
    if not _is_forced(found) or found._lead >= 0:
        return False
    if trial is None or not _is_forced(trial):
        return True
    return (found._lead, found.ends_in or 0) < (trial._lead, trial.ends_in or 0)
