"""Random trees with a wanted amount of pruning, as a blank sheet and its solution."""

import dataclasses
import math
import numbers
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plywise.game import LimitError, SettingError
from plywise.game.quantities import check_count
from plywise.textbook.arranging import Arranger, Dice
from plywise.textbook.picture import Picture
from plywise.textbook.pictures.figure import Figure
from plywise.textbook.stepper.questions import without_reasons
from plywise.textbook.stepper.script import without_search
from plywise.textbook.trace import Trace, explain
from plywise.textbook.trees.reading import parse_tree
from plywise.textbook.trees.rows import checked_branching
from plywise.textbook.trees.tree import Tree
from plywise.textbook.wording import TASK

MOST_LEAVES, MOST_LEVELS = 256, 8
DEFAULT_DEPTH = 3
HIGHEST_LEAVES = (20, 99, 999)


@dataclass(frozen=True)
class Exercise:
    """A `tree` to work by hand, and the `Trace` that is its `solution`."""

    tree: Tree
    sheet: Picture
    """The tree with only its leaves filled in."""
    solution: Trace
    seed: int
    """With the same shape and pruning, it makes this exercise again."""


def make_exercise(
    branching: int | Sequence[int] = 3,
    depth: int | None = None,
    *,
    pruning: float | None = None,
    seed: int | None = None,
    min_root: bool = False,
) -> Exercise:
    """Make an `Exercise` from `seed`, in which alpha-beta saves about the share `pruning` of the leaves.

    `branching` is one number, with a `depth` of 3 by default, or one number for each level. By default the
    search saves two thirds of what the best order would. `min_root` has MIN move first.
    """
    widths = _shape(branching, depth)
    seed = random.SystemRandom().randrange(1_000_000) if seed is None else check_count("seed", seed, least=0)
    dice = Dice(seed)
    ranks = Arranger(widths, dice).arranged(_leaves_to_save(widths, pruning))
    highest = next(highest for highest in HIGHEST_LEAVES if highest >= len(ranks))
    values = sorted(dice.shuffled(list(range(1, highest + 1)))[: len(ranks)], reverse=min_root)
    tree = parse_tree([values[rank] for rank in ranks], branching=widths)
    tree = dataclasses.replace(tree, player="min") if min_root else tree
    solution = explain(tree)
    return Exercise(tree, Sheet(solution, TASK, "Exercise"), solution, seed)


class Sheet(Picture):
    """A tree to work by hand, above the words of its `task`. Its page marks answers, and gives none away."""

    def __init__(self, solution: Trace, task: str, title: str) -> None:
        self._solution, self._task, self._title = solution, task, title

    def _figure(self, max_leaves: int | None) -> Figure:
        solved = self._solution._figure(None)
        solved.root.erase_search()
        return Figure(solved.root, solved.title, self._task, has_blanks=True)

    def _script(self, max_leaves: int | None) -> dict[str, Any]:
        script = self._solution._script(None)
        practice = without_reasons(script["practice"])
        return without_search(script) | {"title": self._title, "mode": "practice", "practice": practice}


def _shape(branching: int | Sequence[int], depth: int | None) -> tuple[int, ...]:
    widths = checked_branching(branching)
    levels = len(widths) if len(widths) > 1 else DEFAULT_DEPTH
    levels = levels if depth is None else check_count("depth", depth, least=1)
    if len(widths) not in (1, levels):
        raise SettingError(f"depth is {levels}, but branching has numbers for {len(widths)} levels")
    if levels > MOST_LEVELS or math.prod(widths := widths * (levels // len(widths))) > MOST_LEAVES:
        raise LimitError(f"an exercise has at most {MOST_LEAVES} leaves and {MOST_LEVELS} levels")
    return widths


def _leaves_to_save(widths: tuple[int, ...], pruning: float | None) -> int:
    """How many leaves a share of pruning means. At most, all are saved but those of the minimal tree."""
    leaves = math.prod(widths)
    most = leaves - (math.prod(widths[::2]) + math.prod(widths[1::2]) - 1)
    if pruning is None:
        return round(most * 2 / 3)
    if isinstance(pruning, bool) or not isinstance(pruning, numbers.Real) or not 0 <= pruning <= 1:
        raise SettingError(f"pruning is the share of leaves to save, from 0 to 1, not {pruning!r}")
    if round(pruning * leaves) > most:
        raise SettingError(
            f"pruning is {pruning:g}, but no tree of this shape saves more than {most} of its {leaves} "
            f"leaves, which is {most / leaves:.3f}"
        )
    return round(pruning * leaves)
