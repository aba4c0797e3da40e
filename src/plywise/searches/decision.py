"""The top of every search: a level, several methods in turn, or one. This is a plan: see `core/plans.py`."""

import dataclasses

from plywise.runtime.limits import Limits
from plywise.searches import proof_first
from plywise.searches.core.plans import Searches
from plywise.searches.core.result import Result
from plywise.searches.levels import choice
from plywise.searches.levels.ladder import Level


def decide(searches: Searches, limits: Limits, level: Level | None) -> Result:
    """The result of a level, of `proof_first` if that is allowed and due, or of the chosen method."""
    if level is not None:
        result = choice.search(searches, limits, level)
    elif searches.route.may_combine and proof_first.is_due(searches):
        result = proof_first.search(searches, limits)
    else:
        return searches.search(limits, searches.lines)
    return dataclasses.replace(result, nodes=searches.spending.nodes, seconds=searches.spending.seconds)
