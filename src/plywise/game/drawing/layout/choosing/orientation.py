"""What the play shows of a board's shape: that pieces fall, or that players join its edges."""

import itertools

from plywise.game.drawing.layout.choosing import graphs
from plywise.game.drawing.layout.choosing.geometry import HEXAGONS, SIDES, Geometry
from plywise.game.drawing.layout.choosing.layers import Candidate, Changes
from plywise.game.drawing.layout.plan import Cell


def turn_to_fall(layers: list[Candidate], geometry: Geometry, changes: Changes) -> bool:
    """Whether every piece always rests on another or on one edge. If so, that edge is put at the bottom."""
    board = set(geometry.cells.values())
    if len(changes) < 10 or min(len(set(axis)) for axis in zip(*board, strict=True)) < 3:
        return False
    filled = [_filled(layers, geometry, step.after) for step, _ in changes]
    falls = [
        (down, right)
        for down, right in SIDES
        if all({(row + down, column + right) for row, column in cells} & board <= cells for cells in filled)
    ]
    if len(falls) != 1:
        return False
    [(down, right)] = falls
    geometry.turn(down + right, is_transposed=not down)
    return True


def joined_edges(layers: list[Candidate], geometry: Geometry) -> tuple[int, ...]:
    """Who joins the top to the bottom and who the sides, if games end just when a chain of hexagons does.

    That also shows that the cells are hexagons, where no constant says so.
    """
    study = layers[0].study
    ends = [step for step in study.steps if study.moments[step.after].is_over]
    if study.players != 2 or len(ends) < 3 or len({step.mover for step in ends}) < 2:
        return ()
    chains = [
        (step.mover, _filled(layers, geometry, at, step.mover), at == step.after)
        for step in ends
        for at in (step.before, step.after)
    ]
    for lean, owners in itertools.product(HEXAGONS if geometry.style == "squares" else [1], ((0, 1), (1, 0))):
        if all(_joins(geometry, own, lean, owners.index(mover)) == has_won for mover, own, has_won in chains):
            geometry.lean(lean)
            return owners
    return ()


def _filled(layers: list[Candidate], geometry: Geometry, at: int, player: int | None = None) -> set[Cell]:
    """The cells with a piece in a sampled position, or with a piece of one player."""
    pieces = [pair for layer in layers for pair in layer.pieces[at].items() if pair[0] in geometry.cells]
    return {geometry.cells[place] for place, piece in pieces if player in (None, piece.player)}


def _joins(geometry: Geometry, own: set[Cell], lean: int, axis: int) -> bool:
    lines = {cell[axis] for cell in geometry.cells.values()}
    graph: graphs.Graph = {None: {cell for cell in own if cell[axis] == min(lines)}}
    for row, column in own:
        graph[row, column] = own & {(row + down, column + right) for down, right in HEXAGONS[lean]}
    return any(cell and cell[axis] == max(lines) for cell in graphs.distances(graph, None))
