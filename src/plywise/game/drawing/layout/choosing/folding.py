"""Finds the rows and columns of a board whose places are single ints: a flat list, or a number's bits."""

import math
from collections.abc import Iterator
from typing import Any

from plywise.game.drawing.layout.choosing.layers import MOST_PLACES, Candidate, Changes
from plywise.game.drawing.layout.choosing.readings import BOARD_WORDS
from plywise.game.drawing.layout.choosing.study import is_called, is_function, nearly_always
from plywise.game.drawing.layout.places import places_in
from plywise.game.drawing.layout.plain import words
from plywise.game.drawing.layout.plan import Cell

WIDEST = 40


def folded(layer: Candidate, places: set[int], changes: Changes) -> dict[Any, Cell]:
    """The cell of each place, or none without evidence. Places may count from 0 or from 1.

    Unless the layer is dense, a row may have spare places at its end, and a few cells may be unused.
    """
    if not places or min(places) < 0 or max(places) > MOST_PLACES:
        return {}
    share = 1 if layer.is_dense or min(places) == 1 else 0.8
    for first in (0, 1) if min(places) == 1 else (0,):
        if cells := _on_dark_squares(places, first, changes):
            return cells
        boards = [_folded_at(places, first, width) for width in range(2, min(WIDEST, max(places)) + 1)]
        boards = [cells for cells in boards if len(places) >= share * len(cells)]
        if cells := next(_by_moves(boards, changes), {}) or next(_by_constants(layer, boards, changes), {}):
            return cells
    return {}


def _folded_at(places: set[int], first: int, width: int) -> dict[Any, Cell]:
    rows, columns = map(set, zip(*(divmod(place - first, width) for place in places), strict=True))
    return {first + row * width + column: (row, column) for row in rows for column in columns}


def _on_dark_squares(places: set[int], first: int, changes: Changes) -> dict[Any, Cell]:
    """Only every other square is numbered, if that makes all the moves diagonal."""
    half = math.isqrt(len(places) // 2)
    if half < 3 or places != set(range(first, first + 2 * half * half)):
        return {}
    paths = [[each for each in places_in(step.moment.move) if each in changed] for step, changed in changes]
    for parity in (0, 1):
        halves = {place: divmod(place - first, half) for place in places}
        cells = {place: (row, 2 * at + (row + parity) % 2) for place, (row, at) in halves.items()}
        hops = [(cells[path[0]], cells[path[-1]]) for path in paths if len(set(path)) > 1]
        if nearly_always(abs(one[0] - other[0]) == abs(one[1] - other[1]) for one, other in hops):
            return cells
    return {}


def _by_moves(boards: list[dict[Any, Cell]], changes: Changes) -> Iterator[dict[Any, Cell]]:
    """A move may give the row and the column of a place that it changes, or only one of them."""
    named = [(set(places_in(step.moment.move)), changed) for step, changed in changes]
    for cells in boards:
        for order in (1, -1):
            turned = {place: cell[::order] for place, cell in cells.items()}
            if nearly_always(tokens & set(map(turned.get, changed)) for tokens, changed in named):
                yield cells
    drops = {(step.moment.move, min(changed)) for step, changed in changes}
    if any(len(changed) > 1 for _, changed in changes) or is_function(drops):
        return
    for cells in boards:
        for axis in (0, 1):
            lines = {(move, cells.get(place, (-1, -1))[axis]) for move, place in drops}
            if is_function(lines) and len({line for _, line in lines}) == len(lines) > 2:
                yield cells


def _by_constants(
    layer: Candidate, boards: list[dict[Any, Cell]], changes: Changes
) -> Iterator[dict[Any, Cell]]:
    """The rules must mention the size, and the moves must not keep to neighbouring places, as in a strip."""
    if 0 < max((max(changed) - min(changed) for _, changed in changes), default=0) < 3:
        return
    if layer.has_numbers and not (
        layer.has_owners or layer.is_named or is_called(layer.field.name, BOARD_WORDS + "|cell")
    ):
        return
    clues = layer.study.clues
    numbers = clues.numbers() | ({math.isqrt(len(layer.places))} if "grid" in layer.field.path else set())
    widths = [
        value for name, value in clues.constants.items() if is_called(words(name), "width|w|col|column")
    ]
    shapes = []
    for cells in sorted(boards, key=len):
        rows, columns = (len(set(axis)) for axis in zip(*cells.values(), strict=True))
        if rows > 1 and rows in numbers and max(cells) - min(cells) < rows * (columns + 3):
            shapes.append((cells, rows, columns))
    yield from (cells for cells, _, columns in shapes if columns in widths)
    yield from (cells for cells, rows, columns in shapes if rows == columns > 2)
