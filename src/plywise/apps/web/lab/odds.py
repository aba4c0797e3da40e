"""A chance node's probabilities, as they are edited. They need not sum to 1 until the last one is typed."""

from collections.abc import Iterable
from fractions import Fraction

from plywise.textbook import Tree
from plywise.textbook.trees.numerals import exact
from plywise.textbook.trees.tree import Number, sums_to_one


def odds_of(node: Tree) -> tuple[Number, ...]:
    """The probability of each child."""
    return node.probabilities or even_odds(len(node.children))


def even_odds(count: int) -> tuple[Fraction, ...]:
    """The probabilities of equally likely outcomes."""
    return (Fraction(1, count),) * count


def is_even(node: Tree) -> bool:
    """Whether there are several outcomes, all equally likely."""
    return len(node.children) > 1 and tuple(map(exact, odds_of(node))) == even_odds(len(node.children))


def is_unfinished(node: Tree) -> bool:
    """Whether a node has probabilities that do not sum to 1."""
    return node.probabilities is not None and not sums_to_one(node.probabilities)


def total_of(odds: Iterable[Number]) -> Fraction:
    """The exact sum."""
    return sum(map(exact, odds), Fraction(0))


def rest_for(node: Tree, index: int) -> Fraction:
    """What the other outcomes leave for this one. It is negative if they pass 1."""
    odds = odds_of(node)
    return 1 - total_of(odds) + exact(odds[index])
