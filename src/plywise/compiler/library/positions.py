"""Copying and hashing positions and their parts."""

from typing import Any

from plywise.compiler.library import arrays
from plywise.compiler.library.support import (
    axes,
    by_type,
    can_resize,
    copied_position,
    dtype_of,
    identity,
    independent_position,
    is_flat,
    is_list,
    is_position,
    refuse,
    shape_of,
    shares_rows,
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


def shallow_copy(value: Any, /) -> Any:
    """A position's copy has its own lists, since `Game` defines it so."""
    if is_list(value):
        return list(value)
    return value if isinstance(value, tuple) else deep_copy(value)


def checked_deep_copy(value: Any, /) -> Any:
    """`copy.deepcopy` keeps the rows of `[[0] * 3] * 3` one list, which `deep_copy` does not."""
    if shares_rows(value):
        _check_unshared(value, [])
    return deep_copy(value)


def _check_unshared(value: Any, met: list[int]) -> None:
    if is_list(value) or axes(value):
        if identity(value) in met:
            raise ValueError("deepcopy() meets the same list twice")
        met.append(identity(value))
    if isinstance(value, list | tuple):
        for item in value:
            if not is_flat(item):
                _check_unshared(item, met)


def deep_copy(value: Any, /) -> Any:
    return by_type(_copy_of_option, value)


def _copy_of_option(value: Any) -> Any:
    if is_position(value):
        return independent_position(value)
    if is_list(value):
        return [deep_copy(item) for item in value]
    if is_flat(value):
        return value
    if type(value) is tuple:
        return tuple(deep_copy(item) for item in value)
    if not axes(value):
        refuse("this value cannot be copied", "copy only positions, lists and arrays")
    return arrays.copy(value)


def refill(field: Any, source: Any) -> None:
    """Put the list or array that `play` left in a field back into the position's own memory."""
    if axes(field):
        if axes(source) != axes(field) or dtype_of(source) != dtype_of(field):
            refuse("an array field is replaced by another kind of value", "assign to field[:] instead")
        if shape_of(source) != shape_of(field):
            raise ValueError("play() changes the shape of an array field")
        arrays.assign(field, source)
        return
    if can_resize(field) and is_list(source):
        field[:] = source
        return
    if type(source) is not type(field) or len(source) != len(field):
        raise ValueError("play() changes the length of a list field")
    for place, item in enumerate(source):
        if not is_flat(field[place]):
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
