"""Finds boards on which the edges between dots are filled, and perhaps the boxes between the edges.

They are drawn on a grid of twice the size. A dot has an even row and column, and a box has odd ones.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from plywise.game.drawing.layout.choosing.layers import Candidate
from plywise.game.drawing.layout.plan import BoardPlan, Cell, Layer
from plywise.game.drawing.parts import Piece

LINES = {(0, 1): "━", (1, 0): "┃"}
"""An edge, by the parity of its row and its column."""

Placings = dict[Candidate, dict[Any, Cell]]
"""The cell for each place of each layer."""


def lattice_of(layers: list[Candidate]) -> BoardPlan | None:
    """The board, if some layers have every edge of a rectangle between them."""
    for placings in _trials(layers):
        edges = sorted(cell for cells in placings.values() for cell in cells.values())
        height, width = (1 + max((cell[axis] for cell in edges), default=0) for axis in (0, 1))
        if len(edges) < 7 or 2 * len(edges) + 1 != height * width:
            continue
        parities = {
            cell: (cell[0] % 2, cell[1] % 2) for cell in itertools.product(range(height), range(width))
        }
        if edges != [cell for cell, parity in parities.items() if parity in LINES]:
            continue
        boxes = {(row // 2, column // 2): (row, column) for row, column in parities if row % 2 and column % 2}
        drawn = list(_edges(placings))
        for layer in layers:
            is_of_boxes = layer.places == boxes.keys() if layer.is_dense else layer.places <= boxes.keys()
            if is_of_boxes and layer not in placings:
                drawn.append(
                    Layer(layer.field, layer.reading, boxes, layer.legend, layer.is_dense, is_result=True)
                )
        return BoardPlan(
            "0", {cell: "●" * (parity == (0, 0)) for cell, parity in parities.items()}, tuple(drawn)
        )
    return None


def _trials(layers: list[Candidate]) -> Iterator[Placings]:
    """An edge is a pair of dots, or else a direction and the dot at which it starts."""
    for layer in layers:
        if layer.family == "edges" and all(len(edge) == 2 for edge in layer.places):
            yield {
                layer: {(one, other): (one[0] + other[0], one[1] + other[1]) for one, other in layer.places}
            }
    groups = [(layer, group) for layer in layers for group in _by_direction(layer)]
    for pair in itertools.permutations(groups, 2):
        placings: Placings = {layer: {} for layer, _ in pair}
        for (layer, group), (down, right) in zip(pair, LINES, strict=True):
            placings[layer] |= {place: (2 * place[-2] + down, 2 * place[-1] + right) for place in group}
        yield placings


def _by_direction(layer: Candidate) -> list[set[Any]]:
    if layer.family == "2 ints":
        return [layer.places]
    triples = [place for place in layer.places if layer.family in ("edges", "3 ints") and len(place) == 3]
    ways = sorted({place[0] for place in triples})
    return [{place for place in triples if place[0] == way} for way in ways if len(ways) == 2]


def _edges(placings: Placings) -> Iterator[Layer]:
    """A layer for each field and each direction that it has."""
    for (layer, cells), (parity, line) in itertools.product(placings.items(), LINES.items()):
        own = {place: cell if (cell[0] % 2, cell[1] % 2) == parity else None for place, cell in cells.items()}
        lines = {key: Piece(line, piece.player, "text") for key, piece in layer.legend.pieces.items()}
        if any(own.values()):
            yield Layer(
                layer.field,
                layer.reading,
                own,
                dataclasses.replace(layer.legend, pieces=lines),
                layer.is_dense,
            )
