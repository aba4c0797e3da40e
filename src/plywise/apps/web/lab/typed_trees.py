"""Reads and makes the lab's trees, and refuses any that it could not draw whole."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from plywise.apps.web.lab.bodies import Shape, Typed
from plywise.game import LimitError, PlywiseError, SettingError
from plywise.game.text import shorten
from plywise.textbook import Tree, exercises
from plywise.textbook.pictures.folding import LEVELS_DRAWN, WHOLE_UP_TO
from plywise.textbook.trees.reading import each_tree
from plywise.textbook.trees.rows import BRANCHING_ADVICE, branching_of, checked_branching
from plywise.textbook.trees.tree import drafting

MOST_CHARACTERS, MOST_TREES, MOST_NODES = 100_000, 200, 1_000
_WIDTHS = "a whole number from 2 up, or one for each level, as in 3,2,2"


class Reading(NamedTuple):
    """One tree of a text, or the mistake in its place."""

    tree: Tree | PlywiseError
    ignores_branching: bool = False


def contents_of(typed: Typed) -> list[dict[str, Any]]:
    """The title of each tree in a text, or what is wrong with it."""
    return [
        {"title": shorten(tree.title or "", 60), "problem": None}
        if isinstance(tree, Tree)
        else {"title": "", "problem": str(tree)}
        for tree, _ in readings_of(typed)
    ]


def tree_in(typed: Typed, readings: Sequence[Reading]) -> Tree:
    """The tree that is meant."""
    if not 1 <= typed.number <= len(readings):
        raise SettingError(f"there is no tree {typed.number}: the text has {len(readings)}")
    tree = readings[typed.number - 1].tree
    if isinstance(tree, PlywiseError):
        raise tree
    return checked(tree)


def random_tree(shape: Shape) -> str:
    """The notation of a new exercise."""
    levels = exercises.MOST_LEVELS
    try:
        tree = exercises.make_exercise(branching_of(shape.branching), shape.depth).tree
    except SettingError:
        raise SettingError(f'beside Random, "wide" takes {_WIDTHS}, and "deep" 1 to {levels}') from None
    except LimitError:
        limits = f"{exercises.MOST_LEAVES} leaves and {levels} levels"
        raise LimitError(f"a random tree has at most {limits}: make it less wide or less deep") from None
    return checked(tree).notation()


def readings_of(typed: Typed) -> list[Reading]:
    """The trees of a text. One that the branching does not fit is read without it, if it can be."""
    _check(len(typed.tree), MOST_CHARACTERS, "characters")
    plain = _trees_in(typed.tree, None)
    if not typed.branching.strip():
        return [Reading(tree) for tree in plain]
    try:
        widths = checked_branching(branching_of(typed.branching))
    except SettingError:
        raise SettingError(f"Branching takes {_WIDTHS}, not {shorten(repr(typed.branching))}") from None
    grouped = _trees_in(typed.tree, widths)
    if len(grouped) != len(plain):
        return [Reading(tree) for tree in grouped]
    return [
        Reading(other, True) if isinstance(other, Tree) and not isinstance(tree, Tree) else Reading(tree)
        for tree, other in zip(grouped, plain, strict=True)
    ]


def checked(tree: Tree) -> Tree:
    """A tree, unless it is too large for the lab."""
    _check(tree.leaves, WHOLE_UP_TO, "leaves")
    _check(tree.height, LEVELS_DRAWN, "levels")
    _check(tree._size, MOST_NODES, "nodes")
    return tree


def _trees_in(text: str, branching: Sequence[int] | None) -> list[Tree | PlywiseError]:
    with drafting():
        trees = list(itertools.islice(each_tree(text, branching), MOST_TREES + 1))
    if len(trees) > MOST_TREES:
        raise LimitError(f"the lab takes at most {MOST_TREES} trees at a time: paste fewer")
    return [tree if isinstance(tree, Tree) else _reworded(tree) for tree in trees]


def _reworded(error: PlywiseError) -> PlywiseError:
    return type(error)(str(error).replace(BRANCHING_ADVICE, "such as 2 in the Branching box"))


def _check(count: int, most: int, what: str) -> None:
    if count > most:
        raise LimitError(f"the tree has {count:,} {what}, and the lab takes at most {most:,}")
