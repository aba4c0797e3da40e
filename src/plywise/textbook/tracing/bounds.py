"""What is known for certain of a node's true value, and which ancestor's knowledge justifies a cut."""

import itertools
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from plywise.textbook.algorithms.node import CHANCE, MAX, Value, worst_for
from plywise.textbook.tracing.data import Bound
from plywise.textbook.tracing.record import Recorded


class Range:
    """The least and the most that the best of a node's finished children can be worth to MAX."""

    __slots__ = ("least", "most", "node")

    def __init__(self, node: Recorded) -> None:
        self.node = node
        self.least = self.most = worst_for(node.player)

    def include(self, least: Value, most: Value) -> None:
        """Take in one more choice of the player."""
        best = max if self.node.player == MAX else min
        self.least, self.most = best(self.least, least), best(self.most, most)

    def leave_open(self) -> None:
        """Allow for children that were never searched."""
        self.include(-inf, inf)

    def secured(self) -> Value:
        """What the player at this node can already make sure of."""
        return self.least if self.node.player == MAX else self.most

    def bound(self, value: Value) -> Bound:
        """What a returned `value` says of the true one."""
        if self.node.player == CHANCE or self.least == self.most == value:
            return "exact"
        return "upper" if value >= self.most else "lower"


class Cause(NamedTuple):
    """The ancestor behind a cut."""

    ancestor: Range
    is_deep: bool


def cause_of_cut(cutter: Range, ancestors: Sequence[Range], strict: bool) -> Cause | None:
    """The nearest ancestor whose player has something at least as good elsewhere."""
    player, value = cutter.node.player, cutter.secured()
    players = [player]
    for ancestor in reversed(ancestors):
        players.append(ancestor.node.player)
        if ancestor.node.player == player:
            continue
        other = ancestor.secured()
        is_tie = value == other and not strict and other not in (inf, -inf)
        if is_tie or (value > other if player == MAX else value < other):
            return Cause(ancestor, len(list(itertools.groupby(players))) > 2)
    return None
