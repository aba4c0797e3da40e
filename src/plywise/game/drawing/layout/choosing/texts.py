"""Finds a board in a game's own text, where its fields show none."""

import dataclasses
from collections import Counter

from plywise.game.drawing.layout.choosing.boards import board_of
from plywise.game.drawing.layout.choosing.geometry import Geometry
from plywise.game.drawing.layout.choosing.layers import Candidate, changes_of
from plywise.game.drawing.layout.choosing.study import Study, nearly_always
from plywise.game.drawing.layout.places import Reading
from plywise.game.drawing.layout.plan import BoardPlan, Field


def board_in_text(study: Study, field: Field) -> BoardPlan | None:
    """A board made of the characters that moves change, if they stand in rows and columns.

    Each character is one cell, so a board of numbers is left as text. So is one that turns round with
    each move.
    """
    layer = Candidate(study, field, Reading("lines"))
    changes = changes_of([layer])
    used = {place for _, places in changes for place in places}
    steady = set.intersection(*({place for place, _ in contents} for contents in set(layer.contents)))
    prose = {row for row, _ in used - steady}
    rows = sorted(
        row for row, count in Counter(row for row, _ in used).items() if count > 2 and row not in prose
    )
    columns = sorted({column for row, column in used if row in rows})
    cells = {(row, column): (rows.index(row), columns.index(column)) for row in rows for column in columns}
    is_calm = nearly_always((3 * len(places & cells.keys()) <= len(cells) for _, places in changes), 0.7)
    if (
        len(rows) < 3
        or len(cells.keys() & used) < 0.8 * len(cells)
        or not is_calm
        or not steady >= cells.keys()
    ):
        return None
    layer.contents = [frozenset(pair for pair in contents if pair[0] in cells) for contents in layer.contents]
    layer.is_dense = True
    if layer.has_numbers and not layer.has_owners:
        return None
    board = board_of([layer], Geometry(cells), "0")
    return dataclasses.replace(board, layers=(dataclasses.replace(board.layers[0], is_dense=False),))
