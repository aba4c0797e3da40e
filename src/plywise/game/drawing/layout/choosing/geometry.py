"""The shape of a board: where each place lies, and whether it has squares, hexagons, or points and lines."""

import itertools
import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from plywise.game.drawing.layout.choosing import graphs
from plywise.game.drawing.layout.choosing.folding import folded
from plywise.game.drawing.layout.choosing.layers import MOST_PLACES, Candidate, Changes, family_of
from plywise.game.drawing.layout.choosing.readings import limits_of
from plywise.game.drawing.layout.choosing.study import Study, attribute_of, is_called
from plywise.game.drawing.layout.places import Reading, as_place, is_square, places_in, read
from plywise.game.drawing.layout.plain import Record, is_atom, items_of, parts_of, words
from plywise.game.drawing.layout.plan import Cell

LONGEST_ROW = 15
FAR = 40
"""A piece that is further than this from the middle has been taken off the board."""
SIDES = {(0, 1), (1, 0), (0, -1), (-1, 0)}
HEXAGONS = {1: SIDES | {(1, -1), (-1, 1)}, -1: SIDES | {(1, 1), (-1, -1)}}
"""The steps to a hexagon's neighbours, by its lean: 1 if each row starts further right than the last."""


@dataclass
class Geometry:
    """`cells` are not yet counted from 0. A place that is in use but has no cell is off the board."""

    cells: dict[Any, Cell]
    style: str = "squares"
    graph: graphs.Graph = field(default_factory=dict)
    walls: set[Any] = field(default_factory=set)

    @property
    def is_drawable(self) -> bool:
        """Whether it has a few cells, and no more rows and columns than a page can show."""
        return len(self.cells) > 2 and (self.style == "points" or bool(_box(self.cells.values())))

    def turn(self, rows: int = 1, is_transposed: bool = False) -> None:
        """Exchange the rows with the columns if asked, and then reverse the rows if `rows` is -1."""
        turned = {place: cell[::-1] if is_transposed else cell for place, cell in self.cells.items()}
        self.cells = {place: (rows * row, column) for place, (row, column) in turned.items()}

    def lean(self, lean: int) -> None:
        """Make the cells hexagons. A board that leans left is drawn upside down."""
        self.style = "rhombus"
        self.turn(lean)


def geometry_of(layers: list[Candidate], changes: Changes) -> Geometry | None:
    """The board under some layers of one family, of which the first is the largest. None if it is unknown."""
    first, study = layers[0], layers[0].study
    if first.family in ("heights", "edges"):
        return _tracks(study, layers) if first.family == "heights" else None
    places = set(first.places) if first.is_dense else _in_use(layers, changes)
    if not places or (not first.is_dense and (maze := _maze(study, places))):
        return maze if places else None
    active = {place for _, changed in changes for place in changed} & places or places
    graph = graphs.graph_of(study.clues, active)
    geometry = _grid(first, places.union(graph), changes)
    is_gridless = not geometry.cells or (first.family == "name" and not _is_full(geometry.cells.values()))
    if not graph and is_gridless:
        graph = graphs.graph_along(graphs.straight_lines(study.clues, active))
    if graph:
        return _on_graph(study, graph, geometry.cells, first.family == "int")
    for name, table in study.clues.constants.items():
        if is_called(words(name), "wall|obstacle|blocked"):
            geometry.walls |= set(map(as_place, items_of(table))) & geometry.cells.keys() - active
    return geometry if geometry.is_drawable else None


def in_a_row(layer: Candidate) -> Geometry:
    """A sequence as it is. A long one is broken into rows, with a gap between them."""
    length = math.ceil(len(layer.places) / math.ceil(len(layer.places) / LONGEST_ROW))
    return Geometry({place: (2 * (place // length), place % length) for place in layer.places})


def _tracks(study: Study, layers: list[Candidate]) -> Geometry:
    limits = limits_of(study, [value for layer in layers for value in study.values(layer.field.path)])
    tracks = enumerate(sorted(limits.items()))
    return Geometry({(key, up): (-up, column) for column, (key, top) in tracks for up in range(1, top + 1)})


def _in_use(layers: list[Candidate], changes: Changes) -> set[Any]:
    """The places that were ever filled, and those that legal moves name, if moves name nothing else."""
    places, family = set().union(*(layer.places for layer in layers)) - {-1}, layers[0].family
    for axis in (0, 1) if family == "2 ints" else ():
        middle = statistics.median_low(place[axis] for place in places)
        places = {place for place in places if abs(place[axis] - middle) <= FAR}

    def named(moves: Iterable[Any]) -> set[Any]:
        return {place for move in moves for place in places_in(move) if family_of(place) == family}

    if family == "name" or not all(named([step.moment.move]) <= changed for step, changed in changes):
        return places
    played = named(step.moment.move for step in layers[0].study.own_steps)
    unplayed = named({move for step, _ in changes for move in step.moment.moves}) - played
    # A pass is often written as a place just beyond the board, or a negative one.
    if family == "int":
        return places | {place for place in unplayed if 0 <= place <= max(places, default=0)}
    return places | {place for place in unplayed if min(place) >= min(0, *map(min, places))}


def _grid(layer: Candidate, places: set[Any], changes: Changes) -> Geometry:
    """The board by the places themselves. It has no cells if they are not coordinates."""
    if layer.family == "int":
        return Geometry(folded(layer, places, changes))
    if layer.family == "2 ints":
        return _plane(layer, places)
    if layer.family == "name":
        cells = {place: (-int(place[1:]), ord(place[0])) for place in places if is_square(place)}
        if len(cells) < len(places) or layer.is_dense:
            return Geometry(cells if len(cells) == len(places) else {})
        return Geometry({f"{chr(column)}{-row}": (row, column) for row, column in _box(cells.values())})
    if layer.family == "3 ints" and len(set(map(sum, places))) == 1:  # These are cube coordinates.
        return Geometry({place: (place[1], place[0]) for place in places}, "rhombus")
    size = 1 + max(max(place[-2:]) for place in places)
    outer = {
        place: divmod(place[0], 2 if size > 3 else 3) if len(place) == 3 else place[:2] for place in places
    }
    return Geometry({place: _in_blocks(outer[place], place[-2:], size) for place in places if layer.is_dense})


def _plane(layer: Candidate, places: set[Cell]) -> Geometry:
    tables = [items_of(table) or parts_of(table).values() for table in layer.study.clues.tables()]
    side = math.isqrt(math.isqrt(len(places)))
    lines = {tuple(range(0, side * side, step)) for step in (side, side + 1)}
    if layer.is_dense and len(places) == side**4 > 16 and any(lines.issubset(table) for table in tables):
        # The rules list a small board's column and diagonal, so each row is such a board.
        return Geometry({at: _in_blocks(divmod(at[0], side), divmod(at[1], side), side) for at in places})
    if layer.is_dense and layer.reading == Reading("nested", 2) and _is_hexagon(layer):
        return Geometry({place: place for place in places}, "centred")
    lean = _lean_of(set(map(as_place, table)) for table in tables)
    geometry = Geometry(
        {place: place for place in (places if layer.is_dense else _around(layer, places, lean))}
    )
    if lean:
        geometry.lean(lean)
    elif _starts_with_x(layer):
        geometry.turn(is_transposed=True)
    return geometry


def _in_blocks(outer: Cell, inner: Cell, size: int) -> Cell:
    """Small boards side by side, with gaps between them."""
    return outer[0] * (size + 1) + inner[0], outer[1] * (size + 1) + inner[1]


def _box(cells: Iterable[Cell]) -> list[Cell]:
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return (
        list(itertools.product(rows, columns))
        if (rows.stop - rows.start) * (columns.stop - columns.start) <= MOST_PLACES
        else []
    )


def _is_full(cells: Iterable[Cell], share: float = 1) -> bool:
    taken = set(cells)
    return len(taken) >= share * len(_box(taken))


def _around(layer: Candidate, places: set[Cell], lean: int) -> Iterable[Cell]:
    """The board on which these places lie: a constant that lists them, or else the box around them."""
    constants = layer.study.clues.constants
    listed = [set(map(as_place, items_of(table) or parts_of(table))) for table in constants.values()]
    if boards := [each for each in listed if places <= each and set(map(family_of, each)) == {"2 ints"}]:
        return min(boards, key=len)
    low, high = min(map(min, places)), max(map(max, places))
    if lean and low < 0:  # Axial coordinates around the origin make a hexagon.
        thirds = {row + lean * column for row, column in places}
        return [cell for cell in _box(places) if cell[0] + lean * cell[1] in thirds]
    sizes = [value for name, value in constants.items() if words(name) in ("size", "board size")]
    size = next((size for size in sizes if low == 0 and size in range(high + 1, 2 * high + 1)), 0)
    return _box([*places, (0, 0), (size - 1, size - 1)] if size else places)


def _lean_of(neighbourhoods: Iterable[set[Any]]) -> int:
    """The lean of the first set of steps that is a hexagon's, or 0."""
    return next((lean for steps in neighbourhoods for lean in HEXAGONS if steps == HEXAGONS[lean]), 0)


def _is_hexagon(layer: Candidate) -> bool:
    """Whether the rows grow by one cell at a time, and then shrink again."""
    lengths = [len(row) for row in layer.study.values(layer.field.path)[0]]
    is_gradual = all(abs(one - other) == 1 for one, other in itertools.pairwise(lengths))
    return is_gradual and len(lengths) > 3 and lengths[0] > 1 and lengths == lengths[::-1]


def _starts_with_x(layer: Candidate) -> bool:
    """Whether the rules call the first coordinate `x` or `column`."""
    names = {*layer.study.clues.indices.get(attribute_of(layer.field), ()), *layer.reading.at[:1]}
    if not layer.is_dense:
        names |= {
            each[0] for lists in layer.study.clues.unpacked.values() for each in lists if len(each) == 2
        }
    for value in layer.study.values(layer.field.path)[-2:]:
        places = [value] if is_atom(value) or isinstance(value, Record) else value
        names |= {next(iter(each.parts)) for each in places if isinstance(each, Record) and as_place(each)}
    return bool(names & {"x", "col", "column"}) and not names & {"y", "row", "r"}


def _on_graph(study: Study, graph: graphs.Graph, cells: dict[Any, Cell], is_guessed: bool) -> Geometry | None:
    """A grid whose cells all have the same neighbours needs no lines. A guessed one must suit the lines."""
    if cells.keys() >= graph.keys():
        at = {point: complex(*cells[point]) for point in graph}
        steps = {at[other] - at[point] for point in graph for other in graph[point]}
        taken, geometry = set(at.values()), Geometry({point: cells[point] for point in graph})
        is_regular = all(len(graph[one]) == len(taken & {at[one] + step for step in steps}) for one in graph)
        if is_regular and (lean := _lean_of([{(step.real, step.imag) for step in steps}])):
            geometry.lean(lean)
            return geometry
        if is_regular and _is_full(geometry.cells.values(), 0.5):
            return geometry
        if not is_guessed or max(map(abs, steps)) < 2:
            return Geometry(geometry.cells, "points", graph)
    cells = graphs.placed(graph, study.clues)
    return Geometry(cells, "points", graph) if cells else None


def _maze(study: Study, places: set[Any]) -> Geometry | None:
    """A constant grid whose walls nothing was ever on. Its other marks may only be where things start."""
    for name, table in study.clues.constants.items():
        rows = tuple(table.strip("\n").splitlines()) if isinstance(table, str) else items_of(table)
        lengths = {len(row) if isinstance(row, tuple | str) else 0 for row in rows}
        if len(rows) < 3 or len(lengths) > 1 or (width := min(lengths)) < 3:
            continue
        marks = dict(read(Reading("nested", 2), rows))
        signs = ("#", "%", "X", 1) if is_called(words(name), "maze|wall|map|level") else ("#",)
        for cells in (
            {cell: cell for cell in marks},
            {cell[::-1]: cell for cell in marks},
            {cell[0] * width + cell[1]: cell for cell in marks},
        ):
            walls = {place for place, cell in cells.items() if marks[cell] in signs}
            if walls and places <= cells.keys() - walls:
                return Geometry(cells, walls=walls)
    return None
