"""A search at a level: the game's usual method on a small budget, and then a fallible choice of move.

The search itself is honest, and only the choice among its lines is noisy, so a proof is always a true one.
It runs on one thread with an empty table of its own. So it neither gains from an engine's earlier calls nor
changes what they found, and a seed gives the same move on any engine. This is a plan: see `core/plans.py`.
"""

import dataclasses

from plywise.game.randomness import Random
from plywise.rules import contract
from plywise.runtime.limits import Limits
from plywise.searches import proof_first
from plywise.searches.core.plans import Route, Searches
from plywise.searches.core.result import Result, with_lines
from plywise.searches.levels.ladder import LADDER, LEAST_DEPTH, Level, horizon, pick

TABLE_MB = 8
LOOK_AHEAD_SHARE = 0.1
"""After its playouts, a level may spend this share of its nodes on finding forced wins and losses."""


def seed_for(seed: int, plies: int) -> int:
    """A seed for the move after so many plies, so that a game can be played with one `seed`."""
    return int(Random(seed).bits() >> 2) + plies


def search(searches: Searches, limits: Limits, level: Level) -> Result:
    """The level's move."""
    if samples(searches.route):
        return _sampled(searches, limits, level)
    if searches.route.has_depth:
        return _misjudged(searches, limits, level)
    return searches.search(_within(searches, limits, None, level.nodes), searches.lines)


def samples(route: Route) -> bool:
    """Whether a level plays by MCTS. Where it may, that takes over from a method with no evaluation."""
    return bool(route.is_mcts or (route.may_combine and route.has_only_ends))


def is_decided(result: Result) -> bool:
    """Whether a line ends in a win or a loss."""
    return result.ends_in is not None and result._lead != 0


def _misjudged(searches: Searches, limits: Limits, level: Level) -> Result:
    """One of the best few lines. A win that the level sees is taken, and a loss that it sees is avoided."""
    depth, breadth, reach = searches.style(level.number)
    best = _looked_ahead(searches, limits, max(searches.lines, breadth), depth, level.nodes)
    lines = [dataclasses.replace(best, alternatives=[]), *best.alternatives]
    choices = [line for line in lines[:breadth] if not is_decided(line)]
    if best.proven or is_decided(best):
        choices = [line for line in lines if (line.value, line.ends_in) == (best.value, best.ends_in)]
    chosen = choices[pick([contract.nearest_float(line.value) for line in choices], reach, searches.seed)]
    others = [line for line in lines if line is not chosen]
    result = dataclasses.replace(chosen, proven=chosen.proven and best.proven, alternatives=others)
    return with_lines(result, searches.lines)


def _sampled(searches: Searches, limits: Limits, level: Level) -> Result:
    """The move of a few playouts, unless there is a win within the level's horizon, or that move loses."""
    sampled = searches.sample(_within(searches, limits, None, level.nodes), proof_first.RUNNERS_UP)
    if not proof_first.can_look_over(searches):
        return with_lines(sampled, searches.lines)
    depth = horizon(level.depth, searches.has_chance, searches.seed)
    nodes = max(LADDER[0].nodes, int(level.nodes * LOOK_AHEAD_SHARE))
    trial_limits = _within(searches, limits, depth, nodes // 2)
    return proof_first.looked_over(searches, _within(searches, limits, depth, nodes), sampled, trial_limits)


def _looked_ahead(searches: Searches, limits: Limits, lines: int, depth: float, nodes: int) -> Result:
    """However many nodes it takes, every level sees as far as the lowest does."""
    plies, least = (
        horizon(depth, searches.has_chance, searches.seed),
        horizon(LEAST_DEPTH, searches.has_chance),
    )
    found = searches.search(_within(searches, limits, plies, nodes), lines)
    if found.depth >= least or found.proven or searches.spending.nodes < nodes:
        return found
    deeper = searches.search(limits.capped(least, None), lines)
    return deeper if deeper.depth > found.depth else found


def _within(searches: Searches, limits: Limits, depth: int | None, nodes: int) -> Limits:
    """A depth and so many more nodes. The caller's own limits hold too."""
    return limits.capped(depth, searches.spending.nodes + nodes)
