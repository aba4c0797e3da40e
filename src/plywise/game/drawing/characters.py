"""A picture in characters, for a terminal or as plain text."""

import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from plywise.game.drawing import parts
from plywise.game.drawing.geometry.boards import indent_of, is_deed, track_steps
from plywise.game.drawing.spots import SUITS, SYMBOLS, card_of, cell_of, pieces_of, suit_of, value_text
from plywise.game.text import printable

COLOURS = ("red", "yellow", "cyan", "green", "magenta", "blue")
EMPTY = "\N{MIDDLE DOT}"
SPELT_OUT_COLOUR = re.compile(r"\\x1b(\[[0-9;]*m)")
SUIT_LETTERS = str.maketrans(SUITS, "SHDC")
SHAPE_SYMBOLS = {"dot": "*", "house": "^", "ring": "o"}
PLAIN_WIDTH = 80
WIDEST_POINTS = 18
"""The most columns and rows on which a board of points is laid out. A larger one is listed."""


def player_style(player: int | None) -> str:
    """The colour of a player's pieces and name."""
    return "bold" if player is None else f"bold {COLOURS[int(player) % len(COLOURS)]}"


def plain_text(part: parts.Part) -> str:
    """A part that has been read, with no colours."""
    page = io.StringIO()
    console = Console(
        file=page, width=PLAIN_WIDTH, color_system=None, force_jupyter=False, legacy_windows=False
    )
    console.print(Typist(PLAIN_WIDTH, lambda _: True, has_colours=False).shown(part) or "")
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


@dataclass(frozen=True)
class Typist:
    """Draws parts for a screen of this `width`, whose encoding `can_show` only some characters."""

    width: int
    can_show: Callable[[str], bool]
    has_colours: bool
    shared: frozenset[str] = frozenset()
    """The symbols on the board in hand that need their owner's letter, for want of colours."""

    def shown(self, part: parts.Part | None, title: str = "") -> RenderableType | None:
        """A part, with a board's `title` in its frame. Buttons and amounts are left to the list of moves."""
        match part:
            case str():
                return Text.from_ansi(_colours_only(part.strip("\n"))) if part else None
            case parts.Grid() | parts.HexGrid():
                return _framed(title, self._for(itertools.chain(*part.cells))._grid(part))
            case parts.Points():
                return _framed(title, self._for(part.cells.values())._points(part))
            case parts.Track():
                return _stacked([self._for(part.cells)._track(part), self.shown(part.centre)])
            case parts.Cards():
                return self._cards(part)
            case parts.Dice():
                faces = [f"[{'?' if face is None else printable(str(face))}]" for face in part.faces]
                return Text(" ".join(faces), player_style(part.player))
            case parts.Score():
                value = (printable(value_text(part.value)), player_style(part.player))
                return _labelled(part.label, Text.assemble(value, f" of {part.goal:g}" if part.goal else ""))
            case parts.Pile():
                return _labelled(part.label, Text(f"{part.count:<2}", player_style(part.player)))
            case parts.Shape():
                return _shape(part)
            case parts.TextTable():
                return self._text_table(part)
            case parts.Panel():
                return self._panel(part)
            case parts.Row():
                return self._row(part)
            case parts.Column():
                return _stacked(map(self.shown, part.parts))
            case parts.Board():
                return _framed(title, [self.shown(part.part) or ""])
            case parts.Table():
                return _stacked(map(self.shown, (*part.seats[1:], part.centre, *part.seats[:1])))
        return None

    def _for(self, cells: Iterable[parts.Content]) -> "Typist":
        """The typist for a board with these cells."""
        if self.has_colours:
            return self
        owned = {(piece.symbol, piece.player) for cell in cells for piece in pieces_of(cell_of(cell))}
        owners = Counter(symbol for symbol, player in owned if symbol and player is not None)
        return replace(self, shared=frozenset(symbol for symbol, count in owners.items() if count > 1))

    def _row(self, row: parts.Row) -> RenderableType | None:
        shown = [each for each in map(self.shown, row.parts) if each is not None]
        lines = _single_lines(shown)
        if len(shown) > 1 and len(lines) == len(shown):
            is_short = sum(line.cell_len + 3 for line in lines) < self.width
            return Text("   ").join(lines) if is_short else Group(*lines)
        if len(shown) < 2:
            return _stacked(shown)
        measure = Console(width=self.width).measure
        if sum(measure(each).maximum + 2 for each in shown) > self.width - 4:
            return Columns(shown, padding=(0, 2))
        table = Table.grid(padding=(0, 2))
        for _ in shown:
            table.add_column(vertical="bottom" if row.align == "end" else "top")
        table.add_row(*shown)
        return table

    def _panel(self, panel: parts.Panel) -> RenderableType | None:
        """A board has the title in its frame, and single lines follow it on one."""
        if isinstance(panel.part, parts.Grid | parts.HexGrid | parts.Points | parts.Board):
            return self.shown(panel.part, panel.title)
        style = "dim" if panel.player is None else player_style(panel.player)
        title = Text.assemble((printable(panel.title) + "*" * panel.active, style))
        held = panel.part.parts if isinstance(panel.part, parts.Column) else [panel.part]
        shown = [each for each in map(self.shown, held) if each is not None]
        if shown and len(lines := _single_lines(shown)) == len(shown):
            return Text.assemble(title, (": ", "dim"), Text("   ").join(lines))
        return _stacked([title, *shown])

    def _grid(self, grid: parts.Grid | parts.HexGrid) -> list[Text]:
        """Rows of hexagons are indented by half cells, and their columns are named above them."""
        rows = [[self._cell(cell) for cell in row] for row in grid.cells]
        columns, labels = (
            [Text(printable(label), "dim") for label in each] for each in (grid.columns, grid.rows)
        )
        width = max((cell.cell_len for row in (*rows, columns) for cell in row), default=1)
        margin = max((label.cell_len for label in labels), default=0)

        def line(row: int, cells: list[Text], gap: int, indent: int = 0) -> Text:
            label = [_right_aligned(labels[row] if 0 <= row < len(labels) else Text(), margin)] * bool(labels)
            aligned = Text(" " * gap).join([*label, *(_right_aligned(cell, width) for cell in cells)])
            return Text(" " * (indent * (width + gap) // 2)) + aligned

        if isinstance(grid, parts.HexGrid):
            gap = 2 + width % 2
            lines = [line(number, row, gap, indent_of(grid, number)) for number, row in enumerate(rows)]
            return [line(-1, columns, gap)] * bool(columns) + lines
        gap = 2 if (width + 2) * max(map(len, [*rows, columns])) + margin + 4 <= self.width else 1
        return [line(number, row, gap) for number, row in enumerate(rows)] + [line(-1, columns, gap)] * bool(
            columns
        )

    def _points(self, points: parts.Points) -> list[Text]:
        """An empty point shows its name. Only the lines that run straight across or down are drawn."""
        places = {name: (round(x, 3), round(y, 3)) for name, (x, y) in (points.places or {}).items()}
        xs, ys = (sorted({place[axis] for place in places.values()}) for axis in (0, 1))
        if max(len(xs), len(ys)) > WIDEST_POINTS:
            return [Text("  ").join(_labelled(name, self._cell(each)) for name, each in points.cells.items())]
        cells = {name: self._cell(content, name) for name, content in points.cells.items()}
        at = {name: (2 * xs.index(x), 2 * ys.index(y)) for name, (x, y) in places.items()}
        width = max((cell.cell_len for cell in cells.values()), default=1)
        across, down = ("─", "│") if self.can_show("─│") else ("-", "|")
        canvas = [[Text(" " * width)] * (2 * len(xs) - 1) for _ in range(2 * len(ys) - 1)]
        for one, other in (pair for line in points.lines for pair in itertools.pairwise(line)):
            (left, top), (right, bottom) = sorted((at[one], at[other]))
            for x in range(left, right) if top == bottom else ():
                canvas[top][x] = Text(across * width, "dim")
            for y in range(top, bottom) if left == right else ():
                canvas[y][left] = Text(down.rjust(width), "dim")
        for name, (x, y) in at.items():
            canvas[y][x] = _right_aligned(cells[name], width)
        return [Text().join(row) for row in canvas]

    def _track(self, track: parts.Track) -> RenderableType:
        """Cells with long names are listed. Others keep their places."""
        cells = [cell_of(content) for content in track.cells]
        if any(map(is_deed, cells)):
            return Columns(map(self._deed, cells), padding=(0, 2), column_first=True)
        by_step = dict(zip(track_steps(track), cells, strict=True))
        xs, ys = (sorted({step[axis] for step in by_step}) for axis in (0, 1))
        return Text("\n").join(self._grid(parts.Grid([[by_step.get((x, y), " ") for x in xs] for y in ys])))

    def _deed(self, cell: parts.Cell) -> Text:
        owner = "" if cell.player is None else f"p{cell.player}"
        details = ", ".join(filter(None, ("" if cell.band.startswith("#") else cell.band, cell.note, owner)))
        name = (printable(cell.label), "" if cell.player is None else player_style(cell.player))
        pieces = Text().join(map(self._piece, pieces_of(cell)))
        return Text.assemble(name, (f" ({printable(details)})" if details else "", "dim"), " ", pieces)

    def _cards(self, cards: parts.Cards) -> Text:
        held = [card_of(card) for card in cards.cards]
        faces = [
            self._face(card.face, "" if cards.style == "tiles" else card.note) for card in held if card.face
        ]
        if cards.style == "stack" and held and held[-1].face:
            return Text.assemble(faces[-1], (f" on a stack of {len(held)}", "dim"))
        hidden = [Text(f"{len(held) - len(faces)} face down", "dim")] * (len(faces) < len(held))
        gap = ", " if any(" " in face.plain for face in faces) or hidden else " "
        empty = [Text(" ".join("_" * (cards.slots - len(held))), "dim")] * (cards.slots > len(held))
        return Text(gap).join([*faces, *hidden, *empty]) or Text("none", "dim")

    def _face(self, face: str, note: str = "") -> Text:
        shown = printable(face if self.can_show(SUITS) else face.translate(SUIT_LETTERS))
        style = "bold red" if suit_of(face) in ("♥", "♦") else "bold"
        return Text.assemble((shown, style), (f" ({printable(note)})" if note else "", "dim"))

    def _text_table(self, text_table: parts.TextTable) -> Table:
        table = Table.grid(padding=(0, 2))
        if text_table.headings:
            table.add_row(*(Text(printable(heading), "dim") for heading in text_table.headings))
        for row in text_table.rows:
            table.add_row(*map(self._face, row))
        return table

    def _cell(self, content: parts.Content, name: str = "") -> Text:
        """A cell's level and pieces, or else its label, or else a sign of what it is."""
        cell = cell_of(content)
        level = Text(str(cell.level or ""), "dim")
        if pieces := pieces_of(cell):
            return Text().join([level, *map(self._piece, pieces)])
        if cell.player is not None and not cell.label:
            return Text(SYMBOLS[cell.player % len(SYMBOLS)].lower(), player_style(cell.player))
        sign = {"none": " ", "": EMPTY}.get(cell.colour, "#")
        label = printable(level.plain or cell.label or name or sign)
        return Text(label if self.can_show(label) else ".", "dim")

    def _piece(self, piece: parts.Piece) -> Text:
        symbol = printable(piece.symbol) or SHAPE_SYMBOLS.get(piece.shape, "")
        if not symbol or not self.can_show(symbol):
            unowned = "#" if piece.symbol else "@"
            symbol = unowned if piece.player is None else SYMBOLS[piece.player % len(SYMBOLS)]
        elif piece.symbol in self.shared and piece.player is not None:
            symbol = SYMBOLS[piece.player % len(SYMBOLS)] + symbol
        return Text(symbol, player_style(piece.player))


def _colours_only(text: str) -> str:
    """Make a game's `__str__` safe to print. It keeps its colours, but no other command to the terminal."""
    return SPELT_OUT_COLOUR.sub("\x1b\\1", "\n".join(printable(line) for line in text.split("\n")))


def _stacked(shown: Iterable[RenderableType | None]) -> RenderableType | None:
    kept = [each for each in shown if each is not None]
    return None if not kept else kept[0] if len(kept) == 1 else Group(*kept)


def _single_lines(shown: list[RenderableType]) -> list[Text]:
    return [each for each in shown if isinstance(each, Text) and "\n" not in each.plain]


def _labelled(label: str, value: Text) -> Text:
    return Text.assemble((f"{printable(label)}: ", "dim"), value) if label else value


def _framed(title: str, lines: Sequence[RenderableType]) -> Panel:
    heading = Text(printable(title), "dim") if title else None
    return Panel(Group(*lines), box.ROUNDED, title=heading, expand=False, border_style="blue")


def _shape(shape: parts.Shape) -> Text:
    rows, columns = ([square[axis] for square in shape.squares] or [0] for axis in (0, 1))
    across = range(min(columns), max(columns) + 1)
    lines = [
        "".join("#" if (row, column) in shape.squares else " " for column in across)
        for row in range(min(rows), max(rows) + 1)
    ]
    name = "" if shape.spot is None else f"{printable(str(shape.spot))}\n"
    return Text.assemble((name, "dim"), ("\n".join(lines), player_style(shape.player)))


def _right_aligned(cell: Text, width: int) -> Text:
    return Text(" " * (width - cell.cell_len)) + cell
