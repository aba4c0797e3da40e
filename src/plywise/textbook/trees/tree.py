"""A typed-in game tree."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any

from plywise.game import LimitError, NotationError
from plywise.game.text import shorten
from plywise.game.wording import counted
from plywise.textbook.algorithms.node import CHANCE, MAX, MIN, Player
from plywise.textbook.limits import MAX_LEAVES, MAX_LEVELS, MAX_NODES
from plywise.textbook.wording import number_text

Number = int | float | Fraction
ROUNDING = Fraction(1, 1_000_000)
_is_draft = ContextVar("is_draft", default=False)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """A node with its `children`, which may be shared. It may have a `name`, and a root a `title`.

    `leaves` counts the leaves below it, a shared subtree's once for each use, and `height` the levels.
    """

    children: tuple[Tree, ...] = ()
    _: KW_ONLY
    value: Number | None = None
    """For MAX: a leaf's utility, or an inner node's estimate."""
    name: str | None = None
    player: Player | None = None
    """`"max"`, `"min"` or `"chance"`. None is the opponent of the last player to move."""
    probabilities: tuple[Number, ...] | None = None
    """At a chance node, one for each child. None makes them equally likely."""
    moves: tuple[str | None, ...] | None = None
    """Labels for the edges to the children."""
    title: str | None = None
    leaves: int = field(init=False)
    height: int = field(init=False)
    _size: int = field(init=False)
    _has_chance: bool = field(init=False)

    def __post_init__(self) -> None:
        children = tuple(self.children)
        leaves, size, height, has_chance = 0, 1, 0, self.player == CHANCE and bool(children)
        for child in children:
            leaves += child.leaves
            size += child._size
            height = height if height > child.height else child.height + 1
            has_chance = has_chance or child._has_chance
        put = object.__setattr__
        put(self, "children", children)
        put(self, "leaves", leaves or 1)
        put(self, "height", height)
        put(self, "_size", size)
        put(self, "_has_chance", has_chance)
        self._check()

    def _check(self) -> None:
        if self.children:
            check_size(self.leaves, self._size, self.height)
        elif self.value is None:
            raise NotationError(f"{self._mention()} is empty: give it children or a value")
        if self.value is not None and (not isinstance(self.value, Number) or self.value != self.value):
            raise NotationError(f"the value of {self._mention()} is {self.value!r}, which is not a number")
        if self.player not in (None, MAX, MIN, CHANCE):
            raise NotationError(f"the player is 'max', 'min' or 'chance', not {self.player!r}")
        if self.moves is not None or self.probabilities is not None:
            self._check_edges()

    def _check_edges(self) -> None:
        for kind, row in (("moves", self.moves), ("probabilities", self.probabilities)):
            if row is not None and len(row) != len(self.children):
                children = counted(len(self.children), "child", "children")
                raise NotationError(f"{self._mention()} has {children}, but its {kind} number {len(row)}")
        if self.probabilities is not None:
            self._check_probabilities(self.probabilities)

    def _check_probabilities(self, probabilities: tuple[Number, ...]) -> None:
        if self.player != CHANCE:
            raise NotationError(f"{self._mention()} has probabilities, but is not a chance node")
        for probability in probabilities:
            if not 0 <= probability <= 1:
                raise NotationError(
                    f"the probability {number_text(probability)} at {self._mention()} is not between 0 "
                    "and 1: an outcome is written (probability, subtree)"
                )
        if not (sums_to_one(probabilities) or _is_draft.get()):
            total = math.fsum(probabilities)
            hint = ". Write thirds and sixths as fractions, such as 1/3" if abs(total - 1) < 0.03 else ""
            raise NotationError(f"the probabilities at {self._mention()} sum to {total:.7g}, not 1{hint}")

    def _mention(self) -> str:
        return "this node" if self.name is None else f"node {shorten(self.name)}"

    def notation(self) -> str:
        """One line of JSON that reads back as this tree: nested lists, with objects for labelled nodes."""
        text = "".join(_spell(self))
        if self.title is None and (text[0] == "{" or not text.startswith("[{")):
            return text
        return f'{{"title": {json.dumps(self.title)}, "tree": {text}}}'

    def __eq__(self, other: object) -> bool:
        return self.notation() == other.notation() if isinstance(other, Tree) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.leaves, self.height, self.name))

    def __repr__(self) -> str:
        if self._size > 200:
            return f"<Tree of {counted(self.leaves, 'leaf', 'leaves')} on {counted(self.height, 'level')}>"
        return f"<Tree {self.notation()}>"


def sums_to_one(probabilities: Iterable[Number]) -> bool:
    """Whether probabilities are complete, but for rounding."""
    return abs(math.fsum(probabilities) - 1) <= ROUNDING


@contextlib.contextmanager
def drafting() -> Iterator[None]:
    """Let a tree's probabilities have any sum, for an editor in which they are typed one at a time."""
    token = _is_draft.set(True)
    try:
        yield
    finally:
        _is_draft.reset(token)


def check_size(leaves: int = 0, nodes: int = 0, levels: int = 0) -> None:
    """Refuse a tree that is past a limit."""
    if leaves > MAX_LEAVES:
        raise LimitError(f"the tree has more than the limit of {MAX_LEAVES:,} leaves")
    if nodes > MAX_NODES:
        raise LimitError(f"the tree has more than the limit of {MAX_NODES:,} nodes")
    if levels > MAX_LEVELS:
        raise LimitError(f"the tree has more than the limit of {MAX_LEVELS:,} levels")


def _spell(tree: Tree) -> Iterator[str]:
    waiting: list[Tree | str] = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
            continue
        facts = {
            key: fact
            for key in ("name", "player", "value", "probabilities", "moves")
            if (fact := getattr(item, key)) is not None
        }
        if item.player == CHANCE and item.children:
            facts.setdefault("probabilities", [Fraction(1, len(item.children))] * len(item.children))
        if not item.children:
            yield _json(facts if len(facts) > 1 else item.value)
            continue
        yield _json(facts)[:-1] + ', "children": [' if facts else "["
        waiting.append("]}" if facts else "]")
        for child in reversed(item.children):
            waiting += (child, ", ")
        waiting.pop()


def _json(data: Any) -> str:
    return json.dumps(data, default=lambda part: part.numerator if part.denominator == 1 else str(part))
