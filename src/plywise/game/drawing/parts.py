"""The parts of a picture, which the `draw` hook returns, and the steps that the `clicks` hook returns.

They only describe. A *spot* is a place in a picture that can be clicked. Its name is a string, a number, an
enum or a tuple of those, and names are compared as text, so that `(2, 3)` is `"2,3"`.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Piece:
    """A `symbol` on a board, shown in the colour of `player`. With no symbol it is a plain disc.

    `shape` is "disc", "ring", "dot", "block" (which fills its cell), "tile", "pawn", "house" or "text". By
    default it follows from the symbol. `colour` is a name such as "white", or is like "#c0ffee", and takes
    the place of the player's. `note` is small print in a corner, such as the value of a tile.
    """

    symbol: str = ""
    player: int | None = None
    shape: str = ""
    colour: str = ""
    note: str = ""


@dataclass(frozen=True)
class Cell:
    """A place on a board that needs more than its `pieces`, which are a `Piece`, a list of them or None.

    `label` names it and `note` is smaller, as a price is. `colour` fills it, and "none" leaves a hole in the
    board. `band` is the colour of a stripe along its top, `player` owns it, and `level` is how many storeys
    stand on it. `spot` renames it for clicks, and several cells may share one name.
    """

    pieces: Piece | Sequence[Piece] | None = None
    label: str = ""
    note: str = ""
    colour: str = ""
    band: str = ""
    player: int | None = None
    level: int = 0
    spot: Hashable = None


Content: TypeAlias = Cell | Piece | Sequence[Piece] | str | None
"""What a board has in one place. A string is a faint label."""


@dataclass(frozen=True)
class Grid:
    """A rectangular board to draw, whose `columns` and `rows` may have labels.

    `cells` has the top row first. A cell is a `Piece`, a list of them, a `Cell`, a string for a faint label,
    or None when it is empty. `style` is "squares", "chequered", or "lines" for stones on the crossings.
    A cell's spot is `(row, column)`, counted from 0 at the top left, or `(name, row, column)` given a `name`.
    """

    cells: Sequence[Sequence[Content]]
    columns: Sequence[str] = ()
    rows: Sequence[str] = ()
    style: str = "squares"
    name: str = ""


@dataclass(frozen=True)
class HexGrid:
    """A board of hexagons. Its `cells`, `columns`, `rows`, `name` and spots are as in a `Grid`.

    `style` is "rhombus", in which each row starts half a cell further right, "staggered", in which every
    other row does, or "centred", for rows of different lengths. `edges` are the player who owns the top and
    bottom edges and the player who owns the left and right ones, as in Hex.
    """

    cells: Sequence[Sequence[Content]]
    columns: Sequence[str] = ()
    rows: Sequence[str] = ()
    style: str = "rhombus"
    name: str = ""
    edges: Sequence[int] = ()


@dataclass(frozen=True)
class Points:
    """A board of points and lines. `cells` gives each point's name, which is its spot, and what is on it.

    Each of the `lines` lists the points that it runs through. `places` gives each point's `(x, y)` in any
    unit, with y running down. It is not needed if the names are like "a1" or are `(row, column)`.
    """

    cells: Mapping[Any, Content]
    lines: Sequence[Sequence[Hashable]] = ()
    places: Mapping[Any, tuple[float, float]] | None = None


@dataclass(frozen=True)
class Track:
    """A line of `cells`, each as in a `Grid`. A cell's spot is its index, or `(name, index)` given a `name`.

    `style` is "right", "up", "snake", which winds upwards in rows of `width`, or "ring", which runs clockwise
    from the bottom right corner round the part in its `centre`.
    """

    cells: Sequence[Content]
    style: str = "right"
    name: str = ""
    width: int = 10
    centre: "Part | None" = None


@dataclass(frozen=True)
class Card:
    """A card that needs more than its `face`, such as "10♥" or "Baron". An empty face is a card's back.

    `note` is smaller print, `colour` is that of the face's text, and `player` is whose card it is, as in a
    trick. `spot` renames it for clicks.
    """

    face: str = ""
    note: str = ""
    colour: str = ""
    player: int | None = None
    spot: Hashable = None


@dataclass(frozen=True)
class Cards:
    """A row of `cards`. Each is its face, such as "A♠", or a `Card`, or None if it lies face down.

    `style` is "hand", in which they overlap, "row", "tiles", or "stack", which shows the last one and how
    many there are. Empty outlines fill a row up to `slots`. A card's spot is its face, or `(name, face)`
    given a `name`. A stack's spot is its `name`.
    """

    cards: Sequence[Card | str | None]
    style: str = "hand"
    name: str = ""
    slots: int = 0


@dataclass(frozen=True)
class Dice:
    """Dice that show these `faces`, in the colour of `player`. A die's spot is made of `name` and its index.

    A face from 1 to 6 has pips, None is not yet rolled, and any other is written.
    """

    faces: Sequence[int | str | None]
    player: int | None = None
    name: str = "die"


@dataclass(frozen=True)
class Score:
    """A `value`, which is a number or a word, with its `label`, in the colour of `player`.

    A bar shows how near a `goal` it is. It can be clicked if it has a `spot`.
    """

    value: float | str
    label: str = ""
    player: int | None = None
    goal: float = 0
    spot: Hashable = None


@dataclass(frozen=True)
class Pile:
    """A pit with `count` seeds, chips or men in the colour of `player`, and a `label`.

    It can be clicked if it has a `spot`. A `tall` pit is twice as high, as a store in mancala is.
    """

    count: int
    label: str = ""
    player: int | None = None
    spot: Hashable = None
    tall: bool = False


@dataclass(frozen=True)
class Shape:
    """A piece of several `squares`, each a `(row, column)`, that `player` has yet to put on a board.

    It can be clicked if it has a `spot`.
    """

    squares: Sequence[tuple[int, int]]
    player: int | None = None
    spot: Hashable = None


@dataclass(frozen=True)
class Buttons:
    """Buttons with these `labels`, in rows of `width`, such as a bidding box.

    Each one's spot is its label, unless `spots` lists them. A button is dimmed while it is of no use.
    """

    labels: Sequence[str]
    spots: Sequence[Hashable] = ()
    width: int = 7


@dataclass(frozen=True)
class TextTable:
    """Some `rows` of short texts under their `headings`, such as the calls of an auction."""

    rows: Sequence[Sequence[str]]
    headings: Sequence[str] = ()


@dataclass(frozen=True)
class Amount:
    """A slider for a move with a number in it. `move` is its text with `{}` for the number, as in "raise {}".

    The number goes from `least` to `most`, by `step`. The move is played as if it were typed, so it may be
    one that only the `allows` hook admits. It may be anywhere in a picture, or be what `clicks` returns.
    """

    move: str
    least: int
    most: int
    step: int = 1


@dataclass(frozen=True)
class Row:
    """Some `parts` side by side. They wrap on a narrow screen. `align` is "centre", "start" or "end"."""

    parts: Sequence["Part | None"]
    align: str = "centre"


@dataclass(frozen=True)
class Column:
    """Some `parts` one below another, as a plain list also is. `align` is "centre", "start" or "end"."""

    parts: Sequence["Part | None"]
    align: str = "centre"


@dataclass(frozen=True)
class Panel:
    """A `part` under a `title`, marked with the colour of the `player` who owns it.

    An `active` one stands out, as the hand that is to play should.
    """

    title: str
    part: "Part"
    player: int | None = None
    active: bool = False


@dataclass(frozen=True)
class Board:
    """A `part` on one board, whose rows shrink together and never wrap."""

    part: "Part"


@dataclass(frozen=True)
class Table:
    """A card table, with `seats` clockwise from the bottom, round the part in its `centre`."""

    seats: Sequence["Part"]
    centre: "Part | None" = None


Figure: TypeAlias = (
    Grid | HexGrid | Points | Track | Cards | Dice | Score | Pile | Shape | Buttons | TextTable
)
Group: TypeAlias = Row | Column | Panel | Board | Table
Part: TypeAlias = Figure | Group | Amount | str | list[Any] | dict[str, Any]
"""The type of any part, for annotations. A string is a sentence, or preformatted text if it has several
lines. A list is a `Column`, and a dict gives its parts titles."""


@dataclass(frozen=True)
class AnyOrder:
    """The `steps` of a move that may be taken in any order. A set of spots means the same.

    Each is a spot, or a list of steps that go together.
    """

    steps: Sequence[Any]


@dataclass(frozen=True)
class OneOf:
    """Several `steps`, of which any one will do. Each is a spot, or a list of steps that go together."""

    steps: Sequence[Any]


@dataclass(frozen=True)
class Choice:
    """A step of a move that has no spot, such as what a pawn becomes. The page asks when it is reached.

    The answer is a button with this `label`, and with any picture `part`. A move that is only a choice has an
    ordinary button, in these words.
    """

    label: str
    part: Figure | None = None
