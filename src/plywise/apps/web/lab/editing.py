"""Changes one node of a tree. Whatever else has to change with it is told to the user."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from plywise.apps.web.lab import odds
from plywise.apps.web.lab.bodies import Edit
from plywise.apps.web.lab.rewriting import rewritten
from plywise.apps.web.lab.typed_trees import checked, readings_of, tree_in
from plywise.game import NotationError, SettingError
from plywise.game.text import shorten
from plywise.textbook import Tree
from plywise.textbook.algorithms.node import CHANCE
from plywise.textbook.trees.numerals import exact
from plywise.textbook.trees.shapes import PLAYERS, number_for
from plywise.textbook.trees.tree import Number, drafting
from plywise.textbook.wording import number_text

Change = Callable[[Tree, Edit], Tree]


@drafting()
def edited(edit: Edit) -> dict[str, Any]:
    """The text and its branching after `edit`, with a note of anything else that has changed."""
    readings = readings_of(edit)
    line = _line_to(tree_in(edit, readings), edit.path)
    if edit.action in _OF_THE_NODE:
        change, path = _OF_THE_NODE[edit.action], edit.path
    elif edit.path:
        change, path = _OF_ITS_PARENT[edit.action], edit.path[:-1]
    else:
        raise SettingError("the root has no parent, so it has no probability, and cannot be moved or removed")
    changed = change(line[len(path)], edit)
    note = _note_on(line[len(path)], changed)
    for parent, index in reversed(list(zip(line, path, strict=False))):
        changed = replace(parent, children=(*parent.children[:index], changed, *parent.children[index + 1 :]))
    typed = rewritten(edit, readings, checked(changed))
    return {"tree": typed.tree, "branching": typed.branching, "note": note}


def _note_on(before: Tree, after: Tree) -> str:
    if before.children and not after.children:
        return f"Its parent is now a leaf, worth {number_text(after.value)}."
    if before.player == CHANCE and after.player != CHANCE:
        return "Its children no longer have probabilities."
    if before.player == CHANCE and odds.is_even(before) and len(before.children) != len(after.children):
        return f"The outcomes are still equally likely: {number_text(odds.odds_of(after)[0])} each."
    return ""


def _line_to(tree: Tree, path: Sequence[int]) -> list[Tree]:
    line = [tree]
    for index in path:
        if index not in range(len(line[-1].children)):
            raise SettingError(f"the tree has no node at {shorten(str(path))}")
        line.append(line[-1].children[index])
    return line


def _set_value(node: Tree, edit: Edit) -> Tree:
    is_cleared = node.children and not edit.text.strip()
    return replace(node, value=None if is_cleared else number_for("a value", edit.text))


def _set_name(node: Tree, edit: Edit) -> Tree:
    return replace(node, name=edit.text.strip() or None)


def _set_player(node: Tree, edit: Edit) -> Tree:
    if edit.text and edit.text not in PLAYERS:
        raise NotationError(f"the player is max, min or chance, not {shorten(repr(edit.text))}")
    player = PLAYERS.get(edit.text)
    return replace(node, player=player, probabilities=node.probabilities if player == CHANCE else None)


def _add_child(node: Tree, _: Edit) -> Tree:
    """Add a child to a node. A leaf hands its value down to it, so that the tree's value stays the same."""
    if not node.children:
        return replace(node, children=(Tree(value=node.value),), value=None, moves=None, probabilities=None)
    chances = None if odds.is_even(node) else node.probabilities and (*node.probabilities, 0)
    moves = node.moves and (*node.moves, None)
    return replace(node, children=(*node.children, Tree(value=0)), moves=moves, probabilities=chances)


def _remove_child(parent: Tree, edit: Edit) -> Tree:
    """A node that loses its last child becomes a leaf, worth its estimate or else what that child showed."""
    if len(parent.children) == 1:
        value = parent.children[0].value or 0 if parent.value is None else parent.value
        return Tree(value=value, name=parent.name, title=parent.title)
    return _with_children(parent, [index for index in range(len(parent.children)) if index != edit.path[-1]])


def _move_child(parent: Tree, edit: Edit) -> Tree:
    order = list(range(len(parent.children)))
    if edit.to not in order:
        raise SettingError(f"a child's index here is from 0 to {order[-1]}, not {edit.to}")
    order.insert(edit.to, order.pop(edit.path[-1]))
    return _with_children(parent, order)


def _set_probability(parent: Tree, edit: Edit) -> Tree:
    return _with_probability(parent, edit.path[-1], number_for("a probability", edit.text))


def _take_rest(parent: Tree, edit: Edit) -> Tree:
    return _with_probability(parent, edit.path[-1], odds.rest_for(parent, edit.path[-1]))


def _scale(node: Tree, _: Edit) -> Tree:
    given = node.probabilities or ()
    total = odds.total_of(given)
    return replace(node, probabilities=tuple(exact(each) / total for each in given) if total else None)


def _with_probability(node: Tree, index: int, chosen: Number) -> Tree:
    if not 0 <= chosen <= 1:
        raise NotationError(f"a probability is between 0 and 1, unlike {shorten(number_text(chosen))}")
    given = odds.odds_of(node)
    return replace(node, probabilities=(*given[:index], chosen, *given[index + 1 :]))


def _with_children(node: Tree, kept: Sequence[int]) -> Tree:
    chances, moves = None if odds.is_even(node) else node.probabilities, node.moves
    return replace(
        node,
        children=tuple(node.children[index] for index in kept),
        moves=moves and tuple(moves[index] for index in kept),
        probabilities=chances and tuple(chances[index] for index in kept),
    )


_OF_THE_NODE: dict[str, Change] = {
    "value": _set_value,
    "name": _set_name,
    "player": _set_player,
    "add": _add_child,
    "scale": _scale,
}
_OF_ITS_PARENT: dict[str, Change] = {
    "remove": _remove_child,
    "move": _move_child,
    "probability": _set_probability,
    "rest": _take_rest,
}
