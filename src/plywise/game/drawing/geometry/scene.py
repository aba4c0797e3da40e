"""A whole picture: drawings in groups, which a page lays out to suit its screen, or else `flattened` does."""

import re
from dataclasses import dataclass, field

from plywise.game.drawing import parts
from plywise.game.drawing.geometry import boards, cards, counters
from plywise.game.drawing.geometry.marks import (
    Drawing,
    circle,
    path,
    read_out,
    rounded,
    text,
    width_of,
    wrapped,
)
from plywise.game.drawing.paints import paint_of

ROOM, SIDE_ROOM, WIDEST_ROW = 860, 360, 1800
"""How wide a row of cards may be, usually and at the side of a table, and how wide a flattened row."""
GAP, PADDING, TITLE, LINE = 20, 20, 44, 44
MOST_LINES = 60


@dataclass
class Group:
    """`kind` is "row", "column", "across" for a row that never wraps, "panel", "table", "text" or "lines".

    The last two have only their `text`, which is also a panel's title.
    """

    kind: str
    children: list["Group | Drawing"] = field(default_factory=list)
    align: str = "centre"
    text: str = ""
    player: int | None = None
    active: bool = False


Scene = Group | Drawing


def scene_of(part: parts.Part | None, room: float = ROOM) -> Scene:
    """The shapes of a part that has been read. An `Amount` has none, since it is shown with the buttons."""
    if isinstance(part, str):
        words = re.sub("\x1b\\[[0-9;]*m", "", part).strip("\n")
        return Group("lines" if "\n" in part else "text", text=words)
    if isinstance(part, parts.Row | parts.Column):
        kind = "row" if isinstance(part, parts.Row) else "column"
        return _group(kind, [scene_of(each, room) for each in part.parts], part.align)
    if isinstance(part, parts.Panel):
        return Group("panel", [scene_of(part.part, room)], "centre", part.title, part.player, part.active)
    if isinstance(part, parts.Board):
        return _backed(flattened(scene_of(part.part), is_rigid=True), "board")
    if isinstance(part, parts.Table):
        return _table(part)
    return _drawing(part, room) or Group("column")


def _drawing(part: parts.Part | None, room: float) -> Drawing | None:
    match part:
        case parts.Grid():
            return boards.grid_drawing(part)
        case parts.HexGrid():
            return boards.hex_drawing(part)
        case parts.Points():
            return boards.points_drawing(part)
        case parts.Track():
            return boards.track_drawing(part, flattened(scene_of(part.centre), ROOM))
        case parts.Cards():
            return cards.cards_drawing(part, room)
        case parts.Dice():
            return counters.dice_drawing(part)
        case parts.Score():
            return counters.score_drawing(part)
        case parts.Pile():
            return counters.pile_drawing(part)
        case parts.Shape():
            return counters.shape_drawing(part)
        case parts.Buttons():
            return counters.buttons_drawing(part)
        case parts.TextTable():
            return counters.text_table_drawing(part)
    return None


def _is_empty(scene: Scene) -> bool:
    return (
        not (scene.width and scene.height)
        if isinstance(scene, Drawing)
        else not (scene.children or scene.text)
    )


def _group(kind: str, children: list[Scene], align: str = "centre") -> Group:
    return Group(kind, [child for child in children if not _is_empty(child)], align)


def _table(table: parts.Table) -> Group:
    """The first seat is at the bottom. Of three or more others, some sit at each side."""
    others = list(table.seats[1:])
    beside = (len(others) + 1) // 4
    left, top, right = others[:beside], others[beside : len(others) - beside], others[len(others) - beside :]
    sides = [_group("column", [scene_of(seat, SIDE_ROOM) for seat in seats]) for seats in (left[::-1], right)]
    rows: list[Scene] = [
        _group("row", [scene_of(seat) for seat in top], "start"),
        _group("across", [sides[0], scene_of(table.centre), sides[1]]),
    ]
    return _group("table", rows + [scene_of(seat) for seat in table.seats[:1]])


def drawings_of(scene: Scene) -> list[Drawing]:
    """The drawings of a scene, in reading order."""
    if isinstance(scene, Drawing):
        return [scene]
    return [drawing for child in scene.children for drawing in drawings_of(child)]


def spot_names(scene: Scene) -> dict[str, str]:
    """The title of each spot that can be clicked, by its name."""
    return {spot.name: spot.title for each in drawings_of(scene) for spot in each.spots if spot.name}


def flattened(scene: Scene, widest: float = WIDEST_ROW, is_rigid: bool = False) -> Drawing:
    """A scene as one drawing. On a board, which `is_rigid`, rows never wrap and panels have no frames."""
    if isinstance(scene, Drawing):
        return scene
    if scene.kind in ("text", "lines"):
        return _text(scene, widest)
    children = [flattened(child, widest, is_rigid) for child in scene.children]
    if scene.kind == "panel":
        return _panel(scene, children[0], is_rigid)
    if scene.kind in ("row", "across"):
        lines = [children] if is_rigid or scene.kind == "across" else _broken_into_lines(children, widest)
        return _stacked(
            [_side_by_side(line, scene.align, GAP / 2 if is_rigid else GAP) for line in lines], "centre"
        )
    column = _stacked(children, scene.align)
    return _backed(column, "felt") if scene.kind == "table" else column


def _offset(slack: float, align: str) -> float:
    return slack * {"start": 0, "centre": 0.5, "end": 1}[align]


def _broken_into_lines(drawings: list[Drawing], widest: float) -> list[list[Drawing]]:
    lines: list[list[Drawing]] = []
    for drawing in drawings:
        if not lines or sum([each.width + GAP for each in lines[-1]]) + drawing.width > widest:
            lines.append([])
        lines[-1].append(drawing)
    return lines


def _side_by_side(drawings: list[Drawing], align: str, gap: float) -> Drawing:
    row = Drawing("Board", 0, max([0, *[each.height for each in drawings]]))
    for number, drawing in enumerate(drawings):
        row.width += gap * (number > 0)
        row.insert(drawing, row.width, _offset(row.height - drawing.height, align))
        row.width += drawing.width
    return row


def _stacked(drawings: list[Drawing], align: str, gap: float = GAP) -> Drawing:
    if len(drawings) == 1:
        return drawings[0]
    column = Drawing("Board", max([0, *[each.width for each in drawings]]), 0)
    for number, drawing in enumerate(drawings):
        column.height += gap * (number > 0)
        column.insert(drawing, _offset(column.width - drawing.width, align), column.height)
        column.height += drawing.height
    return column


def _backed(inner: Drawing, fill: str, stroke: str = "", weight: float = 2) -> Drawing:
    width, height = inner.width + 2 * PADDING, inner.height + 2 * PADDING
    backing = path(rounded(width / 2, height / 2, width - 4, height - 4, 26), fill, stroke, weight)
    drawing = Drawing(inner.title, width, height, [backing])
    drawing.insert(inner, PADDING, PADDING)
    return drawing


def _panel(panel: Group, inner: Drawing, is_bare: bool) -> Drawing:
    indent, paint = 0 if panel.player is None else 32, paint_of(panel.player, otherwise="accent")
    title = Drawing(panel.text, indent + width_of(panel.text, 28), TITLE - 8, [], read_out(panel.text))
    title.ground.append(
        text((title.width + indent) / 2, 16, panel.text, 27, "ink" if is_bare else "faint", "bold")
    )
    if panel.player is not None:
        title.ground.append(circle(12, 16, 10, paint, f"{paint}/edge"))
    whole = _stacked([title, inner], "centre", 6)
    return (
        whole if is_bare else _backed(whole, "paper", paint if panel.active else "line", 2 + 2 * panel.active)
    )


def _text(scene: Group, widest: float) -> Drawing:
    is_prose = scene.kind == "text"
    size = 32 if is_prose else 36
    letters = int(min(widest, 1400) / width_of("m", size))
    is_long = is_prose and len(scene.text) > letters
    lines = wrapped(scene.text, letters) if is_long else scene.text.splitlines()
    lines = lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES)
    width = max([0, *[width_of(line, size) for line in lines]])
    x, style = (width / 2, "") if is_prose else (0, "mono")
    marks = [text(x, LINE * (number + 0.5), line, size, "ink", style) for number, line in enumerate(lines)]
    return Drawing(scene.text, width, LINE * len(lines), marks, read_out(scene.text))
