"""`BookMove`: a book's move in a given position, how one is chosen, and the result that it makes."""

import collections
from dataclasses import dataclass
from typing import Any

from plywise.books.nodes import BookNode, merged_entries
from plywise.game import Game
from plywise.game.base import child_of, legal_moves
from plywise.game.move_lists import repr_with_names, with_names
from plywise.rules.book_keys import key_of
from plywise.rules.valuation import valuation_of
from plywise.searches.core.book_choice import draw
from plywise.searches.core.result import Result


@dataclass(frozen=True, kw_only=True)
class BookMove:
    """A `move` that a book has for a position, with the `depth` and `ends_in` of the search behind it."""

    move: Any
    weight: float
    """The move is chosen in proportion to this, and never if it is 0."""
    value: Any = None
    """For the player who makes it, or None if it was not searched."""
    proven: bool = False
    """Whether the solver proved `value`."""
    ends_in: int | None = None
    depth: int = 0
    games: int = 0
    """How many of the records that were read play it."""

    __repr__ = repr_with_names


def chosen_from(moves: list[BookMove], position: Game, seed: int) -> BookMove | None:
    """A seeded choice by weight. A move that weighs nothing is never chosen."""
    if len(moves) > 1:
        legal = legal_moves(position)
        moves = sorted(
            moves, key=lambda each: (key_of(child_of(position, each.move)), legal.index(each.move))
        )
    index = draw([float(each.weight) for each in moves], key_of(position), seed) if moves else None
    return None if index is None else moves[index]


def moves_in(position: Game, node: BookNode) -> list[BookMove]:
    """The moves that a node has for a position, which may be a mirror image of the node's own.

    In a game with a draw clock none counts as proven, since a proof depends on the moves that led there.
    """
    leading_to = collections.defaultdict[int, list[Any]](list)
    for move in legal_moves(position):
        leading_to[key_of(child_of(position, move))].append(move)
    is_proven = node.is_proven and "draw_clock" not in position.__anatomy__.hooks
    found = []
    for entry in merged_entries(node):
        moves, weight = leading_to[entry.child], entry.weight
        facts = {"value": entry.value, "ends_in": entry.ends_in, "depth": entry.depth, "games": entry.games}
        share = weight / len(moves) if len(moves) > 1 else weight
        found += [BookMove(move=move, weight=share, proven=is_proven, **facts) for move in moves]
    return [with_names(each, position, "move") for each in found]


def result_for(position: Game, chosen: BookMove, known: list[BookMove]) -> Result:
    """The result of playing `chosen`. A move that is proven second best leaves the position unproven."""
    value, valuation = chosen.value, valuation_of(position)
    if value is None:
        value = valuation.value_of(position, int(position.turn))
    return Result(
        move=chosen.move,
        value=value,
        proven=chosen.proven and value == max(each.value for each in known),
        ends_in=chosen.ends_in,
        line=[chosen.move],
        depth=chosen.depth,
        nodes=0,
        seconds=0.0,
        compiled=False,
        from_book=True,
        _even=valuation.even_estimate if chosen.ends_in is None and not chosen.proven else valuation.even,
        _is_plain=valuation.is_plain,
    )
