"""Sets aside the settings that a tree or a game has no use for, such as those left from the tree before."""

from dataclasses import replace

from plywise.apps.web.lab.bodies import Query
from plywise.game import Game
from plywise.textbook import Tree
from plywise.textbook.algorithms.node import MAX
from plywise.textbook.methods import ALGORITHMS
from plywise.textbook.problems.place import Setup
from plywise.textbook.problems.roots import root_of
from plywise.textbook.tracing.record import SORTED_ORDERS

_NO_ESTIMATE = "an inner node of this tree has no estimate. Select a node to give it one"
_CONTROLS = {
    "branching": "Branching",
    "depth": "Depth",
    "fail_hard": "Fail-hard",
    "min_root": "MIN first",
    "strict": "No cut on a tie",
}
_MENUS = ("algorithm", "order")


class Fit:
    """A `query` that suits its subject, and for each setting that is `set_aside`, the reason in words."""

    def __init__(self, query: Query, subject: Tree | Game) -> None:
        self.query = query
        self.set_aside: dict[str, str] = {}
        if isinstance(subject, Tree) and subject.player == MAX:
            self.drop("min_root", "the tree says that its root is MAX")
        if root_of(subject, Setup()).setup.has_chance:
            self._allow_for_chance()
        elif query.algorithm == "quiescence" and _lacks_forcing(subject):
            self.drop("algorithm", "this game does not say which of its moves are forcing")

    def drop(self, name: str, reason: str) -> None:
        """Go back to a setting's default, if it is not there already."""
        chosen, usual = getattr(self.query, name), getattr(Query(), name)
        if chosen == usual:
            return
        words = chosen.replace("-", " ").replace("alpha beta", "alpha-beta") if name in _MENUS else None
        self.set_aside[name] = f"“{words.capitalize() if words else _CONTROLS[name]}” is set aside: {reason}."
        self.query = replace(self.query, **{name: usual})
        if name == "algorithm":
            self.query = replace(self.query, width=None)

    def do_without_estimates(self) -> bool:
        """Drop one more setting that needs estimates. False if none is left."""
        needs = {
            "algorithm": self.query.algorithm in ("iterative-deepening", "beam"),
            "order": self.query.order == "by-estimate",
            "depth": self.query.depth is not None,
        }
        name = next(filter(needs.get, needs), None)
        if name is not None:
            self.drop(name, _NO_ESTIMATE)
        return name is not None

    def _allow_for_chance(self) -> None:
        reason = "chance needs expectiminimax, which reads every leaf"
        if self.query.algorithm in set(ALGORITHMS) - {"expectiminimax"}:
            self.drop("algorithm", reason)
        if self.query.order in SORTED_ORDERS:
            self.drop("order", reason)
        self.drop("strict", reason)
        self.drop("fail_hard", reason)


def _lacks_forcing(subject: Tree | Game) -> bool:
    return isinstance(subject, Game) and "forcing" not in subject.__anatomy__.hooks
