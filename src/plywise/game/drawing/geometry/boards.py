"""The shapes of boards: square and hexagonal grids, points and lines, and tracks."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from plywise.game.drawing.geometry.marks import (
    UNIT,
    Drawing,
    Mark,
    Spot,
    circle,
    moved,
    paragraph,
    path,
    polyline,
    rounded,
    text,
)
from plywise.game.drawing.geometry.pieces import SOLID_MEN, crowd_marks, piece_marks, piece_title, shape_of
from plywise.game.drawing.paints import paint_of
from plywise.game.drawing.parts import Cell, Grid, HexGrid, Piece, Points, Track
from plywise.game.drawing.spots import cell_of, name_in, pieces_of

RIM, LABELLED_RIM, CORNER = 16, 52, 20
FEW_CELLS, MOST_STOREYS = 25, 4
HEX_RADIUS = UNIT / math.sqrt(3)
HEX_CORNERS = [(math.sin(k * math.pi / 3), -math.cos(k * math.pi / 3)) for k in range(6)]
"""Clockwise from the top."""
DEED = 128
"""The side of a cell that has a name, a price and pieces all to show."""
WIDEST_POINTS, LONGEST_ROW = 30 * UNIT, 16


@dataclass(frozen=True)
class Place:
    """A cell with its centre, the name of its spot, and what people call it."""

    cell: Cell
    x: float
    y: float
    name: str
    title: str
    paint: str = "cell"


def grid_drawing(grid: Grid) -> Drawing:
    """A grid is chequered if it has chessmen, and a blank label shades its square."""
    rim = LABELLED_RIM if grid.columns or grid.rows else RIM
    cells = [[cell_of(content) for content in row] for row in grid.cells]
    has_men = any(piece.symbol in SOLID_MEN for row in cells for cell in row for piece in pieces_of(cell))
    places = []
    for row, line in enumerate(cells):
        for column, cell in enumerate(line):
            is_shaded = (row + column) % 2 if has_men or grid.style == "chequered" else cell.label == " "
            x, y = rim + UNIT * (column + 0.5), rim + UNIT * (row + 0.5)
            places.append(_grid_place(grid, cell, row, column, x, y, "shade" if is_shaded else "cell"))
    width, height = UNIT * max([0, *map(len, cells)]), UNIT * len(cells)
    drawing = _board(grid.name, width + 2 * rim, height + 2 * rim)
    if grid.style == "lines":
        near, right, bottom = rim + UNIT // 2, rim + width - UNIT // 2, rim + height - UNIT // 2
        rules = [f"M{x} {near}V{bottom}" for x in range(near, right + 1, UNIT)]
        rules += [f"M{near} {y}H{right}" for y in range(near, bottom + 1, UNIT)]
        drawing.ground.append(path("".join(rules), "", "rule", 3))
    _fill(drawing, places, "crossing" if grid.style == "lines" else "square")
    for column, label in enumerate(grid.columns[: width // UNIT]):
        drawing.ground.append(_coordinate(rim + UNIT * (column + 0.5), height + 1.5 * rim, label, UNIT))
    for row, label in enumerate(grid.rows[: len(cells)]):
        drawing.ground.append(_coordinate(rim / 2, rim + UNIT * (row + 0.5), label, rim - 8))
    return drawing


def hex_drawing(grid: HexGrid) -> Drawing:
    """Hexagons with a corner at the top. The labels of the columns follow the top row."""
    rim = LABELLED_RIM + 18 if grid.columns or grid.rows else RIM + 10
    rows = []
    for row, line in enumerate(grid.cells):
        left, y = rim + UNIT * (indent_of(grid, row) + 1) / 2, rim + HEX_RADIUS * (1 + 1.5 * row)
        rows.append(
            [_grid_place(grid, cell_of(each), row, n, left + UNIT * n, y) for n, each in enumerate(line)]
        )
    places = [place for line in rows for place in line]
    width = max([0, *[place.x for place in places]]) + UNIT / 2 + rim
    drawing = Drawing(grid.name or "Board", width, 2 * rim + HEX_RADIUS * (0.5 + 1.5 * len(rows)))
    backing = [_hexagon(place.x, place.y, HEX_RADIUS) for place in places if place.cell.colour != "none"]
    drawing.ground.append(path("".join(backing), "board", "board", 44 if grid.edges else 20))
    if grid.edges and rows and all(rows):
        drawing.ground += _hex_edges(rows, grid.edges)
    _fill(drawing, places, "hexagon")
    for place, label in zip(rows[0] if rows else [], grid.columns, strict=False):
        drawing.ground.append(_coordinate(place.x - 20, place.y - HEX_RADIUS - 44, label, UNIT, "faint"))
    for members, label in zip(rows, grid.rows, strict=False):
        for first in members[:1]:
            drawing.ground.append(_coordinate(first.x - 98, first.y, label, 44, "faint"))
    return drawing


def indent_of(grid: HexGrid, row: int) -> int:
    """How many half cells to the right a row starts."""
    if grid.style == "centred":
        return max([len(line) for line in grid.cells]) - len(grid.cells[row])
    return row if grid.style == "rhombus" else row % 2


def _hex_edges(rows: list[list[Place]], players: Sequence[int]) -> list[Mark]:
    def side(places: list[Place], corners: list[int]) -> str:
        offsets = [HEX_CORNERS[corner] for corner in corners]
        outlines = [[(at.x + HEX_RADIUS * x, at.y + HEX_RADIUS * y) for x, y in offsets] for at in places]
        return "".join([polyline(outline) for outline in outlines])

    ends = side(rows[0], [5, 0, 1]) + side(rows[-1], [4, 3, 2])
    flanks = side([row[0] for row in rows], [5, 4, 3]) + side([row[-1] for row in rows], [0, 1, 2])
    edges = [(ends, paint_of(players[0])), (flanks, paint_of(players[1]))]
    rims = [path(outline, "", f"{paint}/edge", 31) for outline, paint in edges]
    bands = [path(outline, "", paint, 26) for outline, paint in edges]
    cover = "".join([_hexagon(at.x, at.y, HEX_RADIUS) for row in rows for at in row])
    return [*rims, *bands, path(cover, "board", "board", 4)]


def points_drawing(points: Points) -> Drawing:
    """The two nearest points are a little over a square apart. Each has its name beside it."""
    given = dict(points.places or {})
    xs, ys = [x for x, _ in given.values()] or [0], [y for _, y in given.values()] or [0]
    nearest = min([math.dist(one, other) for one, other in itertools.combinations(given.values(), 2)] or [1])
    left, top, span = min(xs), min(ys), max(max(xs) - min(xs), max(ys) - min(ys), nearest)
    scale, rim = min(1.2 * UNIT / nearest, WIDEST_POINTS / span), 76
    centres = {name: (rim + (x - left) * scale, rim + (y - top) * scale) for name, (x, y) in given.items()}
    drawing = _board("", (max(xs) - left) * scale + 2 * rim, (max(ys) - top) * scale + 2 * rim)
    lines = "".join([polyline([centres[name] for name in line]) for line in points.lines])
    drawing.ground.append(path(lines, "", "rule", 5))
    places = []
    for name, content in points.cells.items():
        cell, (x, y) = cell_of(content), centres[name]
        places.append(Place(cell, x, y, name_in("", name, cell.spot), name))
        if not cell.label or pieces_of(cell):
            drawing.ground.append(text(x + 29, y + 54, name, 24, "rule", "faint", 60))
    _fill(drawing, places, "point")
    return drawing


def track_drawing(track: Track, centre: Drawing | None) -> Drawing:
    """A track, with the `centre` of a ring made to fit it."""
    cells = [cell_of(content) for content in track.cells]
    size = DEED if any(is_deed(cell) for cell in cells) else UNIT
    steps = track_steps(track)
    left, top = min([0, *[x for x, _ in steps]]), min([0, *[y for _, y in steps]])
    width, height = size * (max([0, *[x for x, _ in steps]]) - left + 1), size * (1 - top)
    if track.style == "right":
        height = size * (max([0, *[y for _, y in steps]]) + 1)
    drawing = _board(track.name or "Track", width + 2 * RIM, height + 2 * RIM)
    places = []
    for index, (cell, (column, row)) in enumerate(zip(cells, steps, strict=True)):
        x, y = RIM + size * (column - left + 0.5), RIM + size * (row - top + 0.5)
        title = "" if cell.label.strip() else f"{track.name} {index}".strip()
        places.append(Place(cell, x, y, name_in(track.name, index, cell.spot), title))
    _fill(drawing, places, "square", size)
    if centre is not None and centre.width and centre.height:
        across, down = width - 2 * size - 2 * RIM, height - 2 * size - 2 * RIM
        scale = min(1.6, across / centre.width, down / centre.height)
        x, y = (drawing.width - centre.width * scale) / 2, (drawing.height - centre.height * scale) / 2
        drawing.insert(centre, x, y, scale)
    return drawing


def track_steps(track: Track) -> list[tuple[int, int]]:
    """The column and row of each cell, counted from the first."""
    count = len(track.cells)
    if track.style == "up":
        return [(0, -index) for index in range(count)]
    if track.style == "right":
        width = count if count <= LONGEST_ROW else track.width
        return [(index % width, index // width) for index in range(count)]
    if track.style == "snake":
        turns = [divmod(index, track.width) for index in range(count)]
        return [(track.width - 1 - along if row % 2 else along, -row) for row, along in turns]
    half = max(4, math.ceil(count / 2))
    across, down = half - half // 2, half // 2
    ring = [(-step, 0) for step in range(across)] + [(-across, -step) for step in range(down)]
    return (ring + [(-across - x, -down - y) for x, y in ring])[:count]


def _board(title: str, width: float, height: float) -> Drawing:
    frame = path(rounded(width / 2, height / 2, width, height, CORNER), "board")
    return Drawing(title or "Board", width, height, [frame])


def _coordinate(x: float, y: float, label: str, room: float, paint: str = "rule") -> Mark:
    return text(x, y, label, 32, paint, "faint", room)


def _grid_place(
    grid: Grid | HexGrid, cell: Cell, row: int, column: int, x: float, y: float, paint: str = "cell"
) -> Place:
    across = grid.columns[column] if column < len(grid.columns) else str(column)
    down = grid.rows[row] if row < len(grid.rows) else str(row)
    title = across + down if across.isalpha() and down.isdigit() else f"row {down}, column {across}"
    return Place(cell, x, y, name_in(grid.name, (row, column), cell.spot), title, paint)


def _hexagon(x: float, y: float, radius: float) -> str:
    return polyline([(x + radius * across, y + radius * down) for across, down in HEX_CORNERS]) + "z"


def is_deed(cell: Cell) -> bool:
    """Whether a cell of a track needs room for its name."""
    return bool(cell.band) or len(cell.label) > 4


def _fill(drawing: Drawing, places: list[Place], form: str, size: int = UNIT) -> None:
    """Draw the cells of any board, and make them its spots. Those of one colour share a path."""
    floors: dict[str, list[str]] = {}
    furniture: list[Mark] = []
    is_round = form in ("point", "crossing")
    outline = (
        _hexagon(0, 0, HEX_RADIUS - 3)
        if form == "hexagon"
        else rounded(0, 0, size - 5, size - 5, 50 if is_round else 9)
    )
    for place in places:
        cell, x, y = place.cell, place.x, place.y
        if cell.colour == "none":
            continue
        paint = _floor_paint(cell, place.paint)
        if form == "hexagon":
            floors.setdefault(paint, []).append(_hexagon(x, y, HEX_RADIUS - 10))
        elif form == "square":
            side = size - 19
            floors.setdefault(paint, []).append(
                f"M{x - side / 2:.1f} {y - side / 2:.1f}h{side}v{side}h-{side}z"
            )
        elif paint != "cell" or cell.label.strip():
            furniture.append(circle(x, y, 30, "board" if paint == "cell" and form == "crossing" else paint))
        elif form == "point":
            furniture.append(circle(x, y, 13, "rule"))
        ink = f"{paint}/ink" if cell.colour else "ink" if size == DEED else "rule"
        marks, figure = _deed(cell, ink) if size == DEED else _contents(cell, ink, len(places) <= FEW_CELLS)
        if marks:
            furniture.append(moved(marks, x, y))
        drawing.spots.append(
            Spot(
                place.name,
                "point" if is_round else "cell",
                _title(place),
                x,
                y,
                outline,
                figure,
                1,
                size == DEED,
            )
        )
    drawing.ground += [path("".join(outlines), paint, paint, 14) for paint, outlines in floors.items()]
    drawing.ground += furniture


def _floor_paint(cell: Cell, usual: str) -> str:
    if cell.colour:
        is_solid = cell.colour in ("black", "white") or cell.colour.startswith("#")
        return cell.colour if is_solid else f"{cell.colour}/wash"
    return usual if cell.player is None else f"{paint_of(cell.player)}/tint"


def _contents(cell: Cell, ink: str, is_small_board: bool) -> tuple[list[Mark], list[Mark]]:
    """What stays in a cell, and what can move. The label makes way for pieces."""
    marks, pieces, label = [], pieces_of(cell), cell.label.strip()
    for storey in range(min(cell.level, MOST_STOREYS)):
        side = 88 - 17 * storey
        marks += [
            path(rounded(1, 3, side, side, 8), "shadow"),
            path(rounded(0, 0, side, side, 8), "white", "grey"),
        ]
    if cell.band:
        marks.append(path(rounded(0, -37, 95, 21, 9), cell.band))
    if label and not pieces:
        marks += paragraph(0, label, 36, "black" if cell.level else ink, "faint", 84)
    elif label:
        marks.append(text(-32, -35, label, 20, ink, "faint", 28))
    if cell.note:
        marks.append(text(0, 36, cell.note, 20, ink, "faint", 84))
    figure = crowd_marks(pieces, is_small_board)
    if cell.level:
        marks += [circle(34, 34, 13, "black"), text(34, 34, str(cell.level), 19, "white", "bold", 24)]
        figure = [moved(figure, 0, 0, 0.72)] if figure else []
    return marks, figure


def _deed(cell: Cell, ink: str) -> tuple[list[Mark], list[Mark]]:
    """As `_contents`, with the name always in view. Houses stand on the band, and other pieces below."""
    marks, pieces = [], pieces_of(cell)
    if cell.player is not None:
        marks.append(path(rounded(0, 0, DEED - 11, DEED - 11, 7), "", paint_of(cell.player), 7))
    if cell.band:
        marks.append(path(rounded(0, -47, DEED - 5, 29, 8), cell.band))
    marks += paragraph(-6 if cell.band else -14, cell.label, 22, ink, "", DEED - 12)
    tokens = [piece for piece in pieces if shape_of(piece) != "house"]
    if cell.note and not tokens:
        marks.append(text(0, 42, cell.note, 21, ink, "faint", DEED - 20))
    marks += _lined_up([piece for piece in pieces if shape_of(piece) == "house"], -47, 26)
    return marks, _lined_up(tokens, 36, 50)


def _lined_up(pieces: list[Piece], y: float, size: float) -> list[Mark]:
    step = min(size, (DEED - 16) / max(1, len(pieces)))
    left = -step * (len(pieces) - 1) / 2
    return [moved(piece_marks(piece), left + step * n, y, size / 80) for n, piece in enumerate(pieces)]


def _title(place: Place) -> str:
    cell = place.cell
    owner = "" if cell.player is None else f"owned by {{{cell.player}}}"
    pieces = [piece_title(piece) for piece in pieces_of(cell)]
    counted = [
        each if pieces.count(each) == 1 else f"{each} ({pieces.count(each)})"
        for each in dict.fromkeys(pieces)
    ]
    level = f"level {cell.level}" if cell.level else ""
    words = [place.title, cell.label.strip(), cell.note, owner, level, *counted]
    return ", ".join([each for each in words if each])
