"""Reads results from the tree, while other threads may be growing it. This is a plan: see `core/plans.py`."""

import abc
import dataclasses
import math
from typing import Any, NamedTuple

from plywise.compiler.native import Buffer
from plywise.game import CHANCE
from plywise.searches.core.result import Result, Spending, Valued, result_with
from plywise.searches.mcts.compiled.priors import TIE_BREAK
from plywise.searches.mcts.compiled.records import EXCLUDED, ROOT, UNSOLVED, Node, Tree, result_for

TRUSTED_VISITS = 16
"""A line goes on as long as its moves have had this many visits, or are solved."""


class Rival(NamedTuple):
    """A child as it was when its ranking began."""

    place: int
    plies: int
    least: float
    most: float
    """What it is worth to the side that chooses. They are equal if it is solved."""
    standing: tuple[int, float, float, float]
    """What ranks those that are not, the visits first."""


def children_of(nodes: Buffer[Node], place: int) -> list[int]:
    """The places of those that the search may choose."""
    first = nodes[place].first
    end = first + nodes[first].siblings if first else first
    return [child for child in range(first, end) if nodes[child].prior != EXCLUDED]


class Reader(abc.ABC):
    """A node is known by its place. Once it is solved it stays so, which is why that is always read first."""

    def __init__(
        self, tree: Tree, nodes: Buffer[Node], kernel: Valued, spending: Spending, player: int
    ) -> None:
        """`player` is the root's turn."""
        self._tree, self._nodes, self._kernel, self._spending = tree, nodes, kernel, spending
        self._player, self._is_duel = player, bool(tree.is_duel)

    def result(self, lines: int, runners_up: int, playouts: int) -> Result:
        """The best move, with as many alternatives as the lines or the runners-up call for."""
        root = self._nodes[ROOT]
        if self._player == CHANCE:
            if self._is_solved(ROOT):
                return self._result([], self.exact(root.exact), True, root.plies, playouts)
            return self._result([], self._mean(self._expectation()), False, None, playouts)
        is_solved = self._is_solved(ROOT)
        best, *others = self._ranked(ROOT, self._player, max(lines, 1 + runners_up))
        if lines == 1 and self._tree.has_priors:
            best = self._natural_or(best)
        result = self._of_move(best, is_solved or self._is_unbeaten(best), playouts)
        return dataclasses.replace(
            result, alternatives=[self._of_move(each, True, playouts) for each in others]
        )

    @abc.abstractmethod
    def moves_to(self, line: list[int]) -> list[Any]:
        """The moves that lead from the root through some nodes."""

    @abc.abstractmethod
    def estimate(self) -> float:
        """The root's own value."""

    @abc.abstractmethod
    def exact(self, lead: float) -> Any:
        """The utility that a solved node's value stands for."""

    def _of_move(self, child: int, may_prove: bool, playouts: int) -> Result:
        is_solved, value = self._is_solved(child), self._value_of(child, self._player)
        line = self.moves_to(self._line_from(child))
        if value is None or not is_solved:
            return self._result(line, self._mean(value), False, None, playouts)
        return self._result(line, self.exact(value), may_prove, self._nodes[child].plies + 1, playouts)

    def _result(
        self, line: list[Any], value: Any, proven: bool, ends_in: int | None, playouts: int
    ) -> Result:
        result = result_with(
            self._kernel, value, ends_in, line, self._spending, depth=len(line), proven=proven
        )
        return dataclasses.replace(result, playouts=playouts)

    def _mean(self, mean: float | None) -> float:
        """A mean of the tree in the game's units, or the root's own estimate if there has been no playout."""
        return self.estimate() if mean is None else mean + self._tree.even

    def _is_solved(self, place: int) -> bool:
        return self._nodes[place].plies != UNSOLVED

    def _is_unbeaten(self, best: int) -> bool:
        """Whether a move is proven best at a root that stays open for the sake of other lines."""
        root, side = self._nodes[ROOT], self._side_of(self._player)
        return self._is_solved(best) and side * self._nodes[best].exact >= (
            root.most if side > 0 else -root.least
        )

    def _side_of(self, player: int) -> int:
        """1 if the player wants the most for the viewer, -1 if the least, and 0 if neither is sure."""
        return 1 if player == self._tree.viewer else -1 if self._is_duel and player != CHANCE else 0

    def _value_of(self, place: int, player: int) -> float | None:
        """What a move is worth to the player who makes it, if anything is known."""
        child, side = self._nodes[place], self._side_of(max(player, 0))
        if child.plies != UNSOLVED and side:
            return side * child.exact + 0.0
        if not child.visits:
            return None
        least, most = _bounds(child, side)
        return min(
            max(child.total / child.visits, result_for(self._tree, least)), result_for(self._tree, most)
        )

    def _ranked(self, place: int, player: int, count: int) -> list[int]:
        """The best children, best first."""
        is_solved, side = self._is_solved(place), self._side_of(player)
        left = [_rival(self._nodes[child], child, side) for child in children_of(self._nodes, place)]
        ranked: list[int] = []
        while left and len(ranked) < count:
            best = self._best(left, player, is_solved and not ranked)
            ranked.append(best)
            left = [each for each in left if each.place != best]
        return ranked

    def _best(self, rivals: list[Rival], player: int, is_solved: bool) -> int:
        """The most visited child, unless one that is solved is better."""
        if not self._side_of(player):
            return max(rivals, key=lambda each: (each.plies if is_solved else 0, each.standing[0])).place
        floor = max(each.least for each in rivals)
        must_win = self._is_duel and not self._tree.has_chance and floor > 0  # That outranks every estimate.
        solved = [each for each in rivals if each.plies != UNSOLVED]
        unsolved = [each for each in rivals if each.plies == UNSOLVED and each.most >= floor]
        unsolved = [each for each in unsolved if each.least > 0] if must_win else unsolved
        likeliest = max(unsolved or rivals, key=lambda each: each.standing).place
        if not solved:
            return likeliest
        surest = max(solved, key=lambda each: (each.least, -each.plies if each.least > 0 else each.plies))
        if is_solved or not unsolved:
            return surest.place
        sure, mean = result_for(self._tree, surest.least), self._value_of(likeliest, player)
        is_better = sure >= 0 if mean is None else sure > mean or sure == mean >= 0
        return surest.place if is_better else likeliest

    def _natural_or(self, best: int) -> int:
        """The move whose prior is 1 if the game is decided, as `MonteCarlo.decided` says, or else `best`."""
        nodes, decided, is_root_solved = self._nodes, self._tree.decided, self._is_solved(ROOT)
        natural = max(children_of(nodes, ROOT), key=lambda each: nodes[each].prior)
        is_solved = self._is_solved(natural)
        value, other = self._value_of(best, self._player), self._value_of(natural, self._player)
        if value is None or other is None or nodes[natural].prior < 1 - TIE_BREAK:
            return best
        if is_root_solved:
            return natural if is_solved and other == value and abs(value) >= decided else best
        is_trusted = is_solved or nodes[natural].visits >= TRUSTED_VISITS
        return natural if value <= -decided or (other >= decided and is_trusted) else best

    def _line_from(self, child: int) -> list[int]:
        """The nodes that play is expected to pass through, starting with a child of the root."""
        line = [child]
        while self._nodes[child].first:
            child = self._ranked(child, self._nodes[child].turn, 1)[0]
            if not self._is_solved(child) and self._nodes[child].visits < TRUSTED_VISITS:
                break
            line.append(child)
        return line

    def _expectation(self) -> float | None:
        """The value for player 0 of a root at which chance moves."""
        total = weight = 0.0
        for child in children_of(self._nodes, ROOT):
            if (value := self._value_of(child, CHANCE)) is not None:
                total, weight = total + self._nodes[child].prior * value, weight + self._nodes[child].prior
        return total / weight if weight else None


def _bounds(child: Node, side: int) -> tuple[float, float]:
    """The least and the most that a move is worth to a side."""
    if not side:
        return -math.inf, math.inf
    least, most = (child.exact, child.exact) if child.plies != UNSOLVED else (child.least, child.most)
    return (least, most) if side > 0 else (-most, -least)


def _rival(child: Node, place: int, side: int) -> Rival:
    plies, (least, most) = child.plies, _bounds(child, side)
    return Rival(place, plies, least, most, (child.visits, child.total, child.share, child.prior))
