"""Runs the search that a query describes."""

import contextlib
import itertools
from typing import Any, NamedTuple

from plywise.apps.web.lab.bodies import Query
from plywise.apps.web.lab.fitting import Fit
from plywise.apps.web.lab.typed_trees import readings_of, tree_in
from plywise.apps.web.lab.verdicts import index_of
from plywise.apps.web.menu import Rules
from plywise.game import Game, LimitError
from plywise.textbook import Trace, explain
from plywise.textbook.problems.in_tree import MissingEstimateError
from plywise.textbook.stepper.script import SIBLINGS

MOST_POSITIONS = 5_000
POSITIONS_UNASKED = {2: 2_000, 3: 60, 4: 60}
"""With no depth given, a game is searched to the last of these depths whose tree is no larger."""
FEWEST_LEAVES, LEAVES_PER_MOVE = 16, 3
"""A game's picture has room for each of the root's moves, and for the replies to one of them."""


class Search(NamedTuple):
    """A trace, with the settings that it had to do without, and the leaves to which its picture folds."""

    trace: Trace
    set_aside: dict[str, str]
    max_leaves: int | None = None


def search_for(query: Query, rules: Rules | None) -> Search:
    """The search of a typed-in tree, or with `rules` of a position."""
    return _in_tree(query) if rules is None else _in_game(query, rules.position(query.position, query.moves))


def _in_tree(query: Query) -> Search:
    readings = readings_of(query)
    tree = tree_in(query, readings)
    fit = Fit(query, tree)
    if readings[query.number - 1].ignores_branching:
        fit.drop("branching", "this tree is not a flat row of leaves that fits it")
    while True:
        try:
            trace = explain(tree, fit.query.depth, min_root=fit.query.min_root, **_options(fit.query))
            return Search(trace, fit.set_aside)
        except MissingEstimateError:
            if not fit.do_without_estimates():
                raise


def _in_game(query: Query, position: Game) -> Search:
    fit = Fit(query, position)
    trace = _within(MOST_POSITIONS, position, 1 if query.depth is None else query.depth, fit.query)
    with contextlib.suppress(LimitError):
        for depth, positions in POSITIONS_UNASKED.items() if query.depth is None else ():
            deeper = _within(positions, position, depth, fit.query)
            if len(deeper.nodes) > positions:
                break
            trace = deeper
    trace._featured = None if query.played is None else index_of(position, query.played)
    room = max(FEWEST_LEAVES, LEAVES_PER_MOVE * min(len(trace.nodes[0].children), SIBLINGS))
    return Search(trace, fit.set_aside, None if query.unfold else room)


def _within(positions: int, position: Game, depth: int, query: Query) -> Trace:
    """A trace of at most so many positions. Counting the saved leaves uses up the same allowance."""
    count = itertools.count()

    def never_cut_off(_: Game, __: int) -> bool:
        if next(count) > positions:
            raise LimitError(
                f"this search passes the lab's limit of {positions:,} positions: give a smaller Depth"
            )
        return False

    trace = explain(position, depth, cutoff=never_cut_off, **_options(query))
    _ = trace.nodes
    return trace


def _options(query: Query) -> dict[str, Any]:
    return {name: getattr(query, name) for name in ("algorithm", "order", "strict", "fail_hard", "width")}
