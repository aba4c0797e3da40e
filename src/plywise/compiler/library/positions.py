"""Copying and hashing positions and their parts."""

from typing import Any

from plywise.compiler.library import arrays
from plywise.compiler.library.support import (
    axes,
    copied_position,
    dtype_of,
    is_list,
    is_position,
    refuse,
    shape_of,
)
from plywise.compiler.native import apply_move, digest
from plywise.game import Bitboard

ODD_FACTORS = 0xD6E8FEB86659FD93, 0x9E3779B97F4A7C15


def after(position: Any, move: Any, /) -> Any:
    if position.is_over() or move not in position.moves():
        raise ValueError("a move is not legal")
    child = copied_position(position)
    apply_move(child, move)
    return child


def deep_copy(value: Any, /) -> Any:
    if is_position(value):
        return copied_position(value)
    if is_list(value):
        return [deep_copy(item) for item in value]
    return arrays.copy(value) if axes(value) else value


def refill(field: Any, source: Any) -> None:
    """Put the list or array that `play` left in a field back into the position's own memory."""
    if axes(field):
        if axes(source) != axes(field) or dtype_of(source) != dtype_of(field):
            refuse("an array field is replaced by another kind of value", "assign to field[:] instead")
        if shape_of(source) != shape_of(field):
            raise ValueError("play() changes the shape of an array field")
        arrays.assign(field, source)
        return
    if not is_list(source) or len(source) != len(field):
        raise ValueError("play() changes the length of a list field")
    for place, item in enumerate(source):
        if is_list(field[place]):
            refill(field[place], item)
        else:
            field[place] = item


def scramble(bits: Bitboard) -> Bitboard:
    """A one-to-one mapping in which every bit of the result depends on every bit given."""
    bits = (bits ^ bits >> 32) * ODD_FACTORS[0]
    bits = (bits ^ bits >> 32) * ODD_FACTORS[1]
    return bits ^ bits >> 32


def blend(first: Bitboard, second: Bitboard) -> Bitboard:
    return scramble(first + (second ^ second >> 32) * ODD_FACTORS[1])


def digest_items(items: Any) -> Bitboard:
    total = Bitboard(len(items) + 1)
    for item in items:
        total = scramble(scramble(total) + digest(item))
    return total
