"""Puts the layers that share their places on one board, and gives each layer marks of its own."""

import dataclasses
import itertools
from typing import Any

from plywise.game.drawing.layout.choosing.geometry import Geometry, geometry_of, in_a_row
from plywise.game.drawing.layout.choosing.lattices import lattice_of
from plywise.game.drawing.layout.choosing.layers import Candidate, changes_of
from plywise.game.drawing.layout.choosing.legends import BLOCK, MEN
from plywise.game.drawing.layout.choosing.naming import labelled
from plywise.game.drawing.layout.choosing.orientation import joined_edges, turn_to_fall
from plywise.game.drawing.layout.choosing.readings import candidate_for
from plywise.game.drawing.layout.choosing.study import Study, is_called, is_function, nearly_always
from plywise.game.drawing.layout.places import Reading
from plywise.game.drawing.layout.plan import BoardPlan, Cell, Field, Layer
from plywise.game.drawing.parts import Piece

MOST_BOARDS, MOST_KINDS, LONGEST_STRIP = 6, 24, 60
SURE_SAMPLES = 30


def choose_boards(study: Study, fields: list[Field]) -> tuple[list[BoardPlan], set[Field]]:
    """The boards, and the fields that they show. A field that only repeats a board counts as shown."""
    layers = sorted(filter(None, (candidate_for(study, field) for field in fields)), key=_precedence)
    layers = [layer for layer in layers if not any(_points_at(layer, other) for other in layers)]
    # A list of the moves so far is the board only if nothing else is.
    layers = [layer for layer in layers if not is_called(layer.field.name, "move")] or layers
    boards = list(filter(None, [lattice_of(layers)]))
    shown = {layer.field for board in boards for layer in board.layers}
    for first in layers:
        if first.field in shown or first.is_doubtful or len(boards) == MOST_BOARDS:
            continue
        if not first.is_dense and any(first.places <= board.named.keys() for board in boards):
            continue  # It would be a second board with the same cells under other names.
        others = [each for each in layers if each.field not in shown and each is not first]
        kin = [first, *(each for each in others if _lies_on(each, first))]
        geometry = geometry_of(kin, changes_of(kin))
        is_alone = all(board.layers[0].field.name == first.field.name for board in boards)
        if geometry is None and is_alone and _is_strip(first):
            geometry = in_a_row(first)
        if geometry is not None and geometry.is_drawable:
            boards.append(board_of(_distinct(kin), geometry, str(len(boards))))
            shown |= {layer.field for layer in kin}
    return boards, shown


def board_of(layers: list[Candidate], geometry: Geometry, name: str) -> BoardPlan:
    """The plan of a board whose layers and shape are known."""
    changes = changes_of(layers)
    is_grid = geometry.style in ("squares", "rhombus") and layers[0].family != "heights"
    edges = joined_edges(layers, geometry) if is_grid else ()
    falls = is_grid and geometry.style == "squares" and turn_to_fall(layers, geometry, changes)
    top, left = (min(axis) for axis in zip(*geometry.cells.values(), strict=True))
    cells = {place: (row - top, column - left) for place, (row, column) in geometry.cells.items()}
    lines = {(cells[one], cells[other]) for one, others in geometry.graph.items() for other in others}
    has_men = any(piece.symbol in set(MEN["k"]) for piece in layers[0].legend.pieces.values())
    board = BoardPlan(
        name,
        dict.fromkeys(sorted(cells.values()), ""),
        tuple(_layer(layer, layers, cells) for layer in layers),
        "chequered" if has_men and geometry.style == "squares" else geometry.style,
        lines=tuple(sorted(line for line in lines if line[0] < line[1])),
        walls=frozenset(cells[place] for place in geometry.walls),
        edges=edges,
        falls=falls,
    )
    return labelled(board, layers, cells, changes)


def _precedence(layer: Candidate) -> tuple[Any, ...]:
    is_short_list = layer.is_dense and layer.family == "int" and len(layer.places) < 9
    return is_short_list, not layer.is_dense, not layer.has_owners, -len(layer.places)


def _points_at(layer: Candidate, other: Candidate) -> bool:
    """Whether a field only keeps track of one piece on another's board, such as a king."""
    is_alike = layer.reading.kind == "place" and other.is_dense and layer.family == other.family
    return is_alike and layer.has_owners and other.has_owners and layer.lies_within(other)


def _is_strip(layer: Candidate) -> bool:
    """Whether a sequence is a row of cells, and not merely a list of numbers or of objects."""
    has_pieces = len(layer.legend.pieces) <= 4 or (layer.has_owners and not layer.legend.kept)
    is_sequence = layer.is_dense and layer.reading == Reading("nested") and len(set(layer.contents)) > 1
    return is_sequence and (layer.is_named or (has_pieces and len(layer.places) <= LONGEST_STRIP))


def _lies_on(layer: Candidate, first: Candidate) -> bool:
    """Two whole grids of one size are separate boards if players have pieces at the same place in both."""
    if layer.family != first.family or (layer.is_dense and layer.places != first.places):
        return False
    if (
        layer.family == "int"
        and layer.reading.kind in ("members", "keys")
        and not _changes_with(layer, first)
    ):
        return False  # Its ints are of another kind, such as the pieces that are left.
    if not layer.is_dense:
        shared = len(layer.places & first.places) / len(layer.places)
        return shared >= (1 if first.is_dense else 0.5 if layer.is_doubtful else 0)
    if len(layer.legend.pieces) > MOST_KINDS:
        return False
    are_rivals = layer.has_owners and first.has_owners and layer.overlaps(first)
    return first.is_dense and (not are_rivals or _repeats(layer, [first]))


def _changes_with(layer: Candidate, other: Candidate) -> bool:
    """Whether the moves that change both layers change them in the same places."""
    pairs = ((places, other.changed(step)) for step, places in changes_of([layer]))
    trials = [ours & theirs for ours, theirs in pairs if theirs]
    return not trials or nearly_always(trials, 0.5) or (layer.has_owners and other.has_owners)


def _repeats(layer: Candidate, others: list[Candidate]) -> bool:
    """Whether what a layer has in a place follows from what the others have, as a list of free cells does."""
    places = layer.places.union(*(other.places for other in others if layer.overlaps(other)))
    is_sampled = len(layer.pieces) >= SURE_SAMPLES and len(set(layer.contents)) > 1
    return is_sampled and is_function(
        (tuple(other.pieces[at].get(place) for other in others), pieces.get(place))
        for at, pieces in enumerate(layer.pieces)
        for place in places
    )


def _distinct(layers: list[Candidate]) -> list[Candidate]:
    """The layers that add something. Those with owners are kept first."""
    kept: list[Candidate] = []
    for layer in sorted(layers, key=lambda each: not each.has_owners):
        if not kept or not _repeats(layer, kept):
            kept.append(layer)
    return kept


def _layer(layer: Candidate, layers: list[Candidate], cells: dict[Any, Cell]) -> Layer:
    others = [each for each in layers if each is not layer]
    are_levels = all(key in range(1, 7) for key in layer.legend.pieces) and not layer.has_owners
    is_ground = are_levels and is_called(layer.field.name, "height|level|tower|floor|building")
    pieces = {key: _marked(piece, layer, others) for key, piece in layer.legend.pieces.items()}
    places = layer.places
    if layer.family == "2 ints" and layer.reading.kind == "holders" and not places <= cells.keys():
        # A piece that is taken off the board may keep one of its coordinates.
        places = set(itertools.product(*map(set, zip(*places, strict=True))))
    return Layer(
        layer.field,
        layer.reading,
        dict.fromkeys(places) | cells,
        dataclasses.replace(layer.legend, pieces=pieces),
        layer.is_dense,
        is_ground and bool(others),
        is_result=layer.family == "heights",
    )


def _marked(piece: Piece, layer: Candidate, others: list[Candidate]) -> Piece:
    """A piece as it looks beside those of the other layers. A key explains the marks that have no owner."""
    is_only_kind = len(layer.legend.pieces) == 1
    if is_only_kind and any(other.has_owners and layer.lies_within(other) for other in others):
        return Piece(_initial(layer, others))  # It marks some of their pieces, as a set of kings does.
    counts = list(map(len, layer.pieces))
    if layer.has_owners:
        growth = [counts[step.after] - counts[step.before] for step, _ in changes_of([layer])]
        lays_shapes = nearly_always((added > 1 for added in growth), 0.7)
        return dataclasses.replace(piece, shape="block") if lays_shapes else piece
    if not is_only_kind or piece != BLOCK:
        return piece
    if not all(other.has_owners for other in others):
        return Piece(_initial(layer, others))
    if layer.reading.kind in ("place", "heights") or len(set(counts)) == 1:
        return Piece(shape="ring")
    is_walked_on = any(map(layer.overlaps, others)) or (others and 2 * counts[0] > len(layer.places))
    return Piece(shape="dot") if is_walked_on else BLOCK


def _initial(layer: Candidate, others: list[Candidate]) -> str:
    """The initials of a field's name, or as much of it as tells it from the others."""
    names = [
        each.field.name.title()
        for each in (layer, *others)
        if each is layer or each.field.name != layer.field.name
    ]
    for shorten in (
        lambda name: name[:1],
        lambda name: "".join(filter(str.isupper, name)),
        lambda name: name[:3],
    ):
        if shorten(names[0]) not in map(shorten, names[1:]):
            return str(shorten(names[0]))
    return names[0]
