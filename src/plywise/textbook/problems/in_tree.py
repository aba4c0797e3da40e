"""A node of a typed-in tree."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import isfinite
from typing import Any

from plywise.game import SettingError
from plywise.game.text import shorten
from plywise.textbook.algorithms.node import CHANCE, MAX, MIN, Player, Value
from plywise.textbook.problems.place import Place, Setup, path_to
from plywise.textbook.problems.ranking import averageable, unranked
from plywise.textbook.trees.numerals import exact
from plywise.textbook.trees.tree import Tree

FORCING_MARK = "!"


class MissingEstimateError(SettingError):
    """A search stops at an inner node that has no value."""


class TreePlace(Place):
    """Players alternate unless the tree names them. Expectations are worked out in exact fractions."""

    __slots__ = ("next_player",)
    subject: Tree

    def __init__(
        self, tree: Tree, setup: Setup, due: Player, parent: TreePlace | None = None, index: int = 0
    ) -> None:
        super().__init__(tree, setup, parent, index)
        self.player = tree.player or due
        self.next_player: Player = due if self.player == CHANCE else MIN if self.player == MAX else MAX

    def is_terminal(self) -> bool:
        return not self.subject.children

    def moves(self) -> Sequence[int]:
        return range(len(self.subject.children))

    def probability(self, move: int, /) -> Value:
        given = self.subject.probabilities
        return Fraction(1, len(self.subject.children)) if given is None else exact(given[move])

    def child(self, move: int) -> TreePlace:
        return TreePlace(self.subject.children[move], self.setup, self.next_player, self, move)

    def worth(self) -> Value:
        value = self.subject.value
        if self.subject.children and self.setup.evaluate is not None:
            value = self.checked(self.setup.evaluate(self.subject, 0), "evaluate")
        if value is None:
            raise MissingEstimateError(
                f"the search needs an estimate of {self._mention()}, which has no value: "
                "give the inner nodes values, or search down to the leaves"
            )
        if self.setup.has_chance and isinstance(value, float):
            return exact(value) if isfinite(value) else averageable(value)
        return value

    def own_forcing_moves(self) -> Sequence[int]:
        return [
            move
            for move, child in enumerate(self.subject.children)
            if any(label and label.endswith(FORCING_MARK) for label in (self.label(move), child.name))
        ]

    def own_move(self, move: int) -> int:
        return move

    def label(self, move: int) -> str | None:
        return None if self.subject.moves is None else self.subject.moves[move]

    def plain(self, value: Value) -> Any:
        if type(value) is Fraction:
            return value.numerator if value.denominator == 1 else float(value)
        return unranked(value)

    def _mention(self) -> str:
        if self.subject.name is not None:
            return f"node {shorten(self.subject.name)}"
        return f"the node at {shorten(str(path_to(self)))}" if self.level else "the root"
