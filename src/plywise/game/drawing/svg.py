"""A position as SVG, for a notebook and for the nodes of a tree. It has no styles, ids or scripts."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from plywise.game.drawing.parts import Grid, Piece
from plywise.game.drawing.pictures import SYMBOLS, PositionPicture, picture_of
from plywise.game.text import shorten

CELL, LINE, LETTER, PADDING = 32, 18, 7.9, 4
MOST_LINES, LONGEST_LINE, MOST_CELLS = 60, 100, 100
PAPER, SQUARE, SHADED, RULE, INK, FAINT = "#ffffff", "#eef1f4", "#c3ccd6", "#aab4bf", "#1f2933", "#66727f"
COLOURS = ("#1f2933", "#cf3527", "#1a6fc4", "#0b7a53", "#8a3fc2", "#a86400")
DISCS = {"●": INK, "○": PAPER}
DISC_COLOURS = (INK, PAPER, *COLOURS[1:5])
FEW_CELLS = 25
"""On a board with more cells than this, a player's letters stand on discs, to be legible when small."""
WHITE_MEN, BLACK_MEN = "♔♕♖♗♘♙", "♚♛♜♝♞♟"
_SOLID_MEN = dict(zip(WHITE_MEN + BLACK_MEN, BLACK_MEN * 2, strict=True))
_AS_TEXT = "\N{VARIATION SELECTOR-15}"
"""Asks for a character's text form. Without it, some systems draw the black pawn as an emoji."""


@dataclass(frozen=True)
class Diagram:
    """SVG elements, and the size that they fill. Coordinates and faint labels have the class `faint`."""

    width: float
    height: float
    elements: str

    def to_svg(self) -> str:
        """A whole document, on white whatever the page behind it."""
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        view = f"0 0 {self.width:.0f} {self.height:.0f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view}" '
            f'font-family="Helvetica, Arial, sans-serif" text-anchor="middle" role="img">'
            f'<rect {size} rx="{PADDING}" fill="{PAPER}"/>{self.elements}</svg>'
        )


def diagram_of(position: Any, caption: str = "") -> Diagram:
    """The position's grids, its text, its other fields and the caption, one below another."""
    parts = list(_parts(picture_of(position)))
    if caption:
        parts.append(_lines([caption], FAINT))
    elements, top = [], float(PADDING)
    for part in parts:
        elements.append(f'<g transform="translate({PADDING} {top:g})">{part.elements}</g>')
        top += part.height + PADDING
    return Diagram(max((part.width for part in parts), default=0) + 2 * PADDING, top, "".join(elements))


def _parts(picture: PositionPicture) -> Iterator[Diagram]:
    for name, grid in picture.grids.items():
        if len(picture.grids) > 1:
            yield _lines([name], FAINT)
        yield _board(grid)
    lines = picture.uncoloured_text.expandtabs().splitlines()
    lines += [f"{name}: {fact}" for name, fact in picture.facts.items()]
    if lines:
        yield _lines(lines, INK)


def _lines(lines: list[str], colour: str) -> Diagram:
    shown = [shorten(line, LONGEST_LINE) for line in lines[:MOST_LINES]] + ["…"] * (len(lines) > MOST_LINES)
    style = f'font-family="monospace" font-size="13" text-anchor="start" fill="{colour}"'
    texts = [
        _text(0, LINE * number + 13, line.replace(" ", "\N{NO-BREAK SPACE}"), style)
        for number, line in enumerate(shown)
    ]
    return Diagram(LETTER * max(map(len, shown)), LINE * len(shown), "".join(texts))


def _board(grid: Grid) -> Diagram:
    """A grid's diagram. It is chequered if it has chessmen, and otherwise blank labels are shaded."""
    rows = [list(row)[:MOST_CELLS] for row in list(grid.cells)[:MOST_CELLS]]
    width, height = CELL * max(map(len, rows), default=0), CELL * len(rows)
    cells = [
        (CELL * across, CELL * down, cell) for down, row in enumerate(rows) for across, cell in enumerate(row)
    ]
    has_men = any(isinstance(cell, Piece) and cell.symbol in _SOLID_MEN for _, _, cell in cells)
    shaded = [(x, y) for x, y, cell in cells if ((x + y) // CELL % 2 if has_men else cell == " ")]
    squares = "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for x, y in shaded)
    rules = [f"M{x} 0v{height}" for x in range(0, width + 1, CELL)]
    rules += [f"M0 {y}h{width}" for y in range(0, height + 1, CELL)]
    elements = [
        f'<rect width="{width}" height="{height}" fill="{SQUARE}"/>',
        f'<path d="{squares}" fill="{SHADED}"/>' * bool(squares),
        f'<path d="{"".join(rules)}" stroke="{RULE}"/>',
        *(
            _cell(x + CELL // 2, y + CELL // 2, cell, len(cells) > FEW_CELLS)
            for x, y, cell in cells
            if cell is not None
        ),
        *_coordinates(grid, width, height),
    ]
    return Diagram(width, height, "".join(elements))


def _cell(x: int, y: int, cell: Piece | str, has_discs: bool) -> str:
    if not isinstance(cell, Piece):
        label = shorten(str(cell), 6).strip()
        return label and _text(x, y + 4, label, f'class="faint" font-size="10" fill="{FAINT}"')
    symbol = shorten(str(cell.symbol), 8)
    if symbol in DISCS:
        return _disc(x, y, DISCS[symbol], "")
    if symbol in _SOLID_MEN:
        style = f'font-size="30" fill="{PAPER if symbol in WHITE_MEN else INK}" stroke="{INK}"'
        return _text(x, y + 11, _SOLID_MEN[symbol] + _AS_TEXT, style)
    if has_discs and cell.player is not None and len(symbol) <= 2 and symbol.isalnum():
        fill = DISC_COLOURS[int(cell.player) % len(DISC_COLOURS)]
        return _disc(x, y, fill, "" if symbol == SYMBOLS[int(cell.player) % len(SYMBOLS)] else symbol)
    size = min(24, 46 // max(len(symbol), 1))
    colour = INK if cell.player is None else COLOURS[int(cell.player) % len(COLOURS)]
    return _text(x, y + round(size * 0.36), symbol, f'font-size="{size}" font-weight="bold" fill="{colour}"')


def _disc(x: int, y: int, fill: str, letters: str) -> str:
    disc = f'<circle cx="{x}" cy="{y}" r="12" fill="{fill}" stroke="{INK}" stroke-width="2"/>'
    style = f'font-size="14" font-weight="bold" fill="{INK if fill == PAPER else PAPER}"'
    return disc + (letters and _text(x, y + 5, letters, style))


def _coordinates(grid: Grid, width: int, height: int) -> Iterator[str]:
    """The labels of the columns and rows. They go in the corners of the edge squares, to take no room."""
    style = f'class="faint" font-size="8" fill="{FAINT}" text-anchor='
    for right, label in zip(range(CELL, width + 1, CELL), grid.columns, strict=False):
        yield _text(right - 1, height - 2, shorten(str(label), 6), f'{style}"end"')
    for top, label in zip(range(0, height, CELL), grid.rows, strict=False):
        yield _text(1, top + 8, shorten(str(label), 6), f'{style}"start"')


def _text(x: int, y: int, text: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(text, quote=False)}</text>'
