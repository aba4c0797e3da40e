"""Finds the fields that say what is where, and how each one says it."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

from plywise.game.bitboard import Bitboard
from plywise.game.drawing.layout.choosing.layers import MOST_PLACES, Candidate, changes_of
from plywise.game.drawing.layout.choosing.study import Study, attribute_of, is_called, nearly_always
from plywise.game.drawing.layout.places import Reading, as_place, is_square
from plywise.game.drawing.layout.plain import (
    Record,
    Table,
    is_atom,
    is_int,
    items_of,
    parts_of,
    text_of,
    words,
)
from plywise.game.drawing.layout.plan import Field

MOST_BITS_CHANGED = 12
"""An int in which a usual move changes more bits than this is a hash."""
MOST_WORDS = 8
"""A string that is always one of so few words, such as a phase, is no row of cells."""
MOST_PAIRED = 4
"""Pairs with more different numbers than this may be coordinates, and not the rows of a narrow board."""
LONGEST_CELL, HIGHEST_TRACK = 16, 30
PLACE_WORDS = "pos|position|loc|location|at|cell|square|sq|coord"
PIECE_WORDS = "pawn|king|queen|worker|token|piece|stone"
COUNT_WORDS = "count|number|num|left|remaining|total|piece|stone|token"
BOARD_WORDS = "board|grid|tile|taken|occupied|filled|mark|move|shot|trail"
ASIDE_WORDS = "history|log|last|prev|previous|legal|valid|cache|hash|offset|direction|delta"
"""The places in such a field have nothing on them."""
COORDINATES = (("row", "col"), ("row", "column"), ("r", "c"), ("x", "y"), ("q", "r"), ("rank", "file"))


def candidate_for(study: Study, field: Field) -> Candidate | None:
    """The first reading of a field that its form, its name or the moves bear out."""
    values = [value for value in study.values(field.path) if value is not None]
    if not values or is_called(field.name, ASIDE_WORDS):
        return None
    for reading in _readings(study, values):
        layer = Candidate(study, field, reading)
        misses_changes = len(values) > 1 and len(set(layer.contents)) == 1
        is_possible = layer.family and len(layer.places) <= MOST_PLACES and not misses_changes
        if is_possible and _TESTS.get(reading.kind, _are_places)(layer, values):
            return layer
    return None


def limits_of(study: Study, values: list[Any]) -> Table:
    """A constant that says how high each key's count can go, if these dicts keep to one. It may be empty."""
    pairs = {pair for value in values for pair in value.items()}
    counts = {count for _, count in pairs}
    if len(dict(pairs)) < 3 or not all(map(is_int, counts)) or max(counts) < study.players:
        return Table()  # The values may be the players who own the keys.
    for table in study.clues.constants.values():
        tops: list[Any] = [*table, *table.values()] if isinstance(table, Table) else [None]
        are_limits = all(is_int(each) and each <= HIGHEST_TRACK for each in tops)
        if are_limits and all(0 <= count <= table.get(key, -1) for key, count in pairs):
            return Table(table)
    return Table()


def _readings(study: Study, values: list[Any]) -> Iterator[Reading]:
    if all(map(is_int, values)):
        yield Reading("bits")
    if all(as_place(value) is not None for value in values):
        yield Reading("place")
    are_lines = all(isinstance(value, str) and "\n" not in value for value in values)
    if are_lines and (len(values) > MOST_WORDS or not all(map(str.isidentifier, values))):
        yield Reading("nested")
    items = [item for value in values for item in items_of(value) or parts_of(value).values()]
    if not items:
        return
    if all(map(is_int, items)) and max(items) >> 16 and _depth(values):
        yield Reading("planes")
    yield Reading("edges")
    if all(isinstance(value, Table) for value in values):
        if limits_of(study, values):
            yield Reading("heights")
        yield from (Reading("keys"), Reading("values"))
    yield Reading("members")
    piece = min((item for item in items if item is not None), key=text_of, default=None)
    yield from (Reading("holders", at=at) for at in _where_held(piece))
    if depth := _depth(values):
        yield Reading("nested", depth)
    if depth == 1:
        yield Reading("nested", 2)


def _depth(values: list[Any]) -> int:
    """How many levels of sequences have the same lengths in every value. Strings may be the last."""
    levels = [[value] for value in values]
    for depth in range(4):
        items = [item for level in levels for item in level]
        are_strings = all(isinstance(item, str) and len(item) > 2 for item in items)
        are_rows = are_strings and not all(item.isidentifier() for item in items)
        if not items or not (are_rows or all(isinstance(item, tuple) for item in items)):
            return depth
        if len({tuple(map(len, level)) for level in levels}) > 1:
            return depth
        levels = [[part for item in level for part in item] for level in levels]
    return 4


def _where_held(piece: Any) -> Iterator[tuple[Any, ...]]:
    """The parts of a piece that could be its place."""
    parts = parts_of(piece)
    if isinstance(piece, Record):
        yield from (pair for pair in COORDINATES if parts.keys() >= set(pair))
        yield from ((name,) for name in parts if is_called(words(name), f"{PLACE_WORDS}|point"))
    if isinstance(piece, Record) or 2 <= len(parts) <= 4:
        yield from ((key,) for key, part in parts.items() if isinstance(as_place(part), tuple))
    if isinstance(piece, tuple) and len(piece) == 3:
        yield from ((0, 1), (1, 2))


def _sounds_placed(layer: Candidate) -> bool:
    return is_called(layer.field.name, f"{PLACE_WORDS}|{PIECE_WORDS}")


def _are_places(layer: Candidate, values: list[Any]) -> bool:
    """Coordinates in a set or a dict are places. A list of them, or plain ints, need more to show for it."""
    if layer.family in ("heights", "edges") or all(map(is_square, layer.places)):
        return True
    if isinstance(values[0], tuple) and _depth(values):
        has_repeats = not nearly_always((len(set(value)) == len(value) for value in values), 0.8)
        if has_repeats or layer.family not in ("int", "name", "2 ints"):
            return False  # They are the cells or the rows of a board.
        if layer.family == "2 ints" and _are_walkers(layer, values):
            return True
    changes = layer.study.changes(layer.field.path)
    if isinstance(values[0], tuple) and all(items_of(new)[:-1] == old for _, old, new in changes):
        # A list that each move adds itself to may be of bids.
        return layer.is_named and (_sounds_placed(layer) or is_called(layer.field.name, BOARD_WORDS))
    is_keyed = layer.reading.kind == "keys" or isinstance(values[0], frozenset)
    return (is_keyed and layer.family in ("2 ints", "3 ints")) or _sounds_placed(layer) or layer.is_named


def _are_walkers(layer: Candidate, values: list[Any]) -> bool:
    """Pairs that move one at a time and never meet are pieces, if the rules look for a place among them."""
    is_searched = any(attribute_of(layer.field) in names for names in layer.study.clues.equated.values())
    are_apart = all(len(set(value)) == len(value) for value in values)
    return is_searched and are_apart and nearly_always(len(places) == 2 for _, places in changes_of([layer]))


def _are_bits(layer: Candidate, values: list[Any]) -> bool:
    masked, field = layer.study.clues.bitwise, layer.field
    is_declared = type(values[0]) is Bitboard or is_called(field.name, "board|bitboard|mask|bit")
    is_mask = is_declared or attribute_of(field) in masked or (bool(masked) and layer.is_named)
    counts = [len(places) for _, places in changes_of([layer])]
    return is_mask and max(layer.places) >= 7 and statistics.median(counts or [0]) <= MOST_BITS_CHANGED


def _is_one_place(layer: Candidate, values: list[Any]) -> bool:
    """Numbers that only rise or only fall are counts. A pair that one player changes may be a piece."""
    if all(map(is_square, layer.places)) or isinstance(values[0], Record):
        return True
    changes = layer.study.changes(layer.field.path)
    if layer.family == "name":
        return layer.is_named and len({step.mover for step, *_ in changes}) == 1
    moved = [
        (items_of(old) or [old], items_of(new) or [new])
        for _, old, new in changes
        if old is not None and new is not None
    ]
    rises = {
        to > at
        for old, new in moved
        for at, to in zip(old, new, strict=False)
        if is_int(at) and is_int(to) and to != at
    }
    is_count = len(rises) < 2 and (layer.family == "int" or not is_called(layer.field.name, PLACE_WORDS))
    if is_count or layer.family not in ("int", "2 ints"):
        return False
    if layer.family == "int":
        return _sounds_placed(layer) and not is_called(layer.field.name, COUNT_WORDS)
    if layer.field.owner is None and len({step.mover for step, *_ in changes}) > 1:
        return _sounds_placed(layer) and not layer.field.name.endswith("s")
    layer.is_doubtful = not (layer.is_named or _sounds_placed(layer))
    return True


def _are_holders(layer: Candidate, values: list[Any]) -> bool:
    is_by_name = isinstance(layer.reading.at[0], str)
    return is_by_name or layer.is_named or (_sounds_placed(layer) and _depth(values) < 2)


def _are_cells(layer: Candidate, values: list[Any]) -> bool:
    """Rows whose lengths change are a board only if they are stacks, on which a move puts one piece."""
    cells = {value for contents in set(layer.contents) for _, value in contents}
    if any(
        isinstance(cell, Table) or (is_atom(cell) and len(text_of(cell)) > LONGEST_CELL) for cell in cells
    ):
        return False
    if not layer.is_dense:
        is_stacked = layer.reading.depth == 2 and all(map(is_atom, cells))
        is_gradual = all(len(places) <= 2 for _, places in changes_of([layer]))
        return is_stacked and is_gradual and len(values[0]) > max(2, layer.study.players)
    are_pairs = layer.reading.depth == 2 and all(len(row) == 2 for row in values[0])
    if are_pairs and len(cells) > MOST_PAIRED and all(map(is_int, cells)):
        return layer.is_named or is_called(layer.field.name, BOARD_WORDS)
    has_lists = layer.reading.depth == 1 and any(isinstance(cell, tuple) for cell in cells)
    return len(layer.places) >= (9 if has_lists else 3)


_TESTS: dict[str, Callable[[Candidate, list[Any]], bool]] = {
    "bits": _are_bits,
    "planes": _are_bits,
    "place": _is_one_place,
    "holders": _are_holders,
    "nested": _are_cells,
}
