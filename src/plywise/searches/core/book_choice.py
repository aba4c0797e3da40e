"""Draws one of a book's moves. This is a plan: see `plans.py`."""

from plywise.game.randomness import Random

SALT_MASK = 0xFFFF
"""So much of a position's key in the book makes one seed draw independently in different positions."""


def draw(weights: list[float], key: int, seed: int) -> int | None:
    """The index of a move, by its weight. One that weighs nothing is never drawn.

    The moves must be in the order of their children's keys, and where those are equal in that of `moves`.
    """
    point, chosen = Random(Random(seed).bits() ^ key & SALT_MASK).random() * sum(weights), None
    for index, weight in enumerate(weights):
        if weight > 0 and point >= 0:
            point, chosen = point - weight, index
    return chosen
