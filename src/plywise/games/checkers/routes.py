"""Moves, as the routes that pieces take.

From its lowest bits up, a move holds the square that it starts on, how many pieces it captures, and the
direction of each hop, first hop first. A plain step captures none and has one direction.
"""

from collections.abc import Iterator

from plywise.game import Bitboard
from plywise.games.checkers.board import STEPS

CAPTURES_AT, DIRECTIONS_AT, DIRECTION_BITS = 6, 10, 2


def move_of(origin: int, captures: int, directions: int) -> int:
    """A move from its parts."""
    return origin | captures << CAPTURES_AT | directions << DIRECTIONS_AT


def origin_of(move: int) -> int:
    """The square that a move starts on."""
    return move & ((1 << CAPTURES_AT) - 1)


def captures_of(move: int) -> int:
    """How many pieces a move takes."""
    return (move & ((1 << DIRECTIONS_AT) - 1)) >> CAPTURES_AT


def step_of(move: int, hop: int) -> int:
    """The direction of one of a move's hops, as a difference of squares."""
    return STEPS[move >> (DIRECTIONS_AT + DIRECTION_BITS * hop) & (len(STEPS) - 1)]


def outcome_of(move: int) -> tuple[int, Bitboard]:
    """The square that a move ends on, and the pieces that it takes."""
    square, taken = origin_of(move), Bitboard(0)
    if not captures_of(move):
        return square + step_of(move, 0), taken
    for hop in range(captures_of(move)):
        taken |= Bitboard(1) << (square + step_of(move, hop))
        square += 2 * step_of(move, hop)
    return square, taken


def squares_of(move: int) -> list[int]:
    """Where the piece starts, and each square that it lands on."""
    squares = [origin_of(move)]
    for hop in range(captures_of(move) or 1):
        squares.append(squares[-1] + step_of(move, hop) * (2 if captures_of(move) else 1))
    return squares


def captures_from(origin: int, first: int, end: int, prey: Bitboard, empty: Bitboard) -> Iterator[int]:
    """Every whole capture by a piece that has the directions from `first` up to `end`.

    It is a depth-first search whose stack is the directions so far. A man that reaches the far row has no
    square ahead of it, so crowning ends its move.
    """
    empty |= Bitboard(1) << origin
    square, hops, directions, direction, is_dead_end = origin, 0, 0, first, False
    while hops or direction < end:
        if direction < end:
            over, beyond = square + STEPS[direction], square + 2 * STEPS[direction]
            if prey >> over & 1 and empty >> beyond & 1:
                prey ^= Bitboard(1) << over
                directions |= direction << DIRECTION_BITS * hops
                square, hops, direction, is_dead_end = beyond, hops + 1, first, True
            else:
                direction += 1
            continue
        if is_dead_end:
            yield move_of(origin, hops, directions)
        hops -= 1
        direction = directions >> DIRECTION_BITS * hops
        directions ^= direction << DIRECTION_BITS * hops
        prey |= Bitboard(1) << (square - STEPS[direction])
        square, direction, is_dead_end = square - 2 * STEPS[direction], direction + 1, False
