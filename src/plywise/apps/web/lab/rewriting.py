"""Puts a changed tree back into its text, and leaves as much of that as it can as it was typed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from plywise.apps.web.lab.bodies import Typed
from plywise.apps.web.lab.typed_trees import Reading, readings_of
from plywise.game import NotationError
from plywise.game.text import normalised
from plywise.textbook import Tree
from plywise.textbook.trees.reading import passage_of


def rewritten(typed: Typed, readings: Sequence[Reading], changed: Tree) -> Typed:
    """A text that holds the same trees but for one. Each way of writing it is read back before it is used."""
    wanted = _sound_trees(readings)
    wanted[typed.number - 1] = changed
    for text in _texts(normalised(typed.tree), wanted, typed.number - 1):
        for branching in dict.fromkeys(("", typed.branching)):
            candidate = Typed(tree=text, branching=branching, number=typed.number)
            if _sound_trees(readings_of(candidate)) == wanted:
                return candidate
    if None in wanted:
        raise NotationError(f"mend tree {wanted.index(None) + 1} first: this change would rewrite it too")
    raise NotationError("the text cannot hold this change, so it has not been made")


def _sound_trees(readings: Sequence[Reading]) -> list[Tree | None]:
    return [tree if isinstance(tree, Tree) else None for tree, _ in readings]


def _texts(text: str, trees: Sequence[Tree | None], index: int) -> Iterator[str]:
    """Texts for `trees`, from the least changed to the most. A title may be standing outside its passage."""
    for span, held in (passage_of(text, index), (slice(0, len(text)), slice(None))):
        sound = [tree for tree in trees[held] if tree is not None]
        if len(sound) == len(trees[held]):
            for spelt in ([replace(tree, title=None) for tree in sound], sound):
                yield text[: span.start] + "\n".join(map(Tree.notation, spelt)) + text[span.stop :]
