"""A game's layout, as plain data. It says which part of the state goes where, and holds no code."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from plywise.game.drawing.layout.places import Reading
from plywise.game.drawing.layout.plain import Path, Record, Table, is_int
from plywise.game.drawing.parts import Piece

OWN_TEXT = "__str__"
"""The key under which a game's own text lies beside its attributes."""
UNNAMED = "seen"
"""The key of an observation whose parts have no names."""

Cell = tuple[int, int]
"""A row and a column of a board as it is drawn."""


class Field(NamedTuple):
    """A part of the state that is shown as one thing. `owner` is the player whose it is."""

    path: Path
    name: str
    owner: int | None = None


@dataclass(frozen=True)
class Legend:
    """What the values on a board stand for."""

    blanks: frozenset[Any] = frozenset()
    kept: tuple[Any, ...] = ()
    """The attributes that tell objects apart. An object is looked up by the tuple of their values."""
    pieces: dict[Any, Piece] = dataclasses.field(default_factory=dict)
    """A value that is not here is written as it is."""
    implied: dict[Any, dict[str, Any]] = dataclasses.field(default_factory=dict)
    """The other attributes that each of those objects was always seen with. One that differs is written."""


@dataclass(frozen=True)
class Layer:
    """A field that puts things on a board. `cells` has each place's cell, or None if it is off the board."""

    field: Field
    reading: Reading
    cells: Mapping[Any, Cell | None]
    legend: Legend
    is_dense: bool = False
    """Whether the field always has a value for each of the places."""
    is_ground: bool = False
    """Whether its values are levels, on which the pieces of the other layers stand."""
    is_result: bool = False
    """Whether it only follows from the moves, and is never clicked."""


@dataclass(frozen=True)
class BoardPlan:
    """A board. `style` is `points`, or a style of `Grid` or of `HexGrid`."""

    name: str
    labels: dict[Cell, str]
    """Every cell, with its faint label."""
    layers: tuple[Layer, ...] = ()
    style: str = "squares"
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    lines: tuple[tuple[Cell, Cell], ...] = ()
    walls: frozenset[Cell] = frozenset()
    edges: tuple[int, ...] = ()
    """The player who joins the top to the bottom, and the one who joins the sides."""
    named: dict[Any, Cell] = dataclasses.field(default_factory=dict)
    """The cell that each place in a move stands for."""
    reads_text: bool = False
    """Whether those places are in the move's text, and not in its value."""
    strays: frozenset[tuple[int, int]] = frozenset()
    """What only looks like a place, as a piece's size may: how many a move has, and which of them it is."""
    shifts: bool = False
    """Whether moves slide or turn the pieces, so that only the cells that a move names are its own."""
    falls: bool = False
    """Whether pieces fall down the columns, so that a whole column is one spot."""


class Pit(NamedTuple):
    """A count of seeds or counters. `picks` are the players and the parts of moves that take from it."""

    path: Path
    label: str
    owner: int | None = None
    picks: tuple[tuple[int, Any], ...] = ()


@dataclass(frozen=True)
class PitsPlan:
    """One row of heaps, or the two sides of a mancala board. Each side is listed in the order of sowing."""

    fields: tuple[Field, ...]
    sides: tuple[tuple[Pit, ...], ...]
    stores: tuple[Pit, ...] = ()
    slot: Path = ()
    """The part of a move that picks a pit."""
    others: tuple[Field, ...] = ()
    """The items of those fields that are not pits."""


@dataclass(frozen=True)
class CardsPlan:
    """A row of cards, or one card."""

    field: Field
    is_single: bool = False
    has_players: bool = False
    """Whether each item is a pair of a player and a card, as in a trick."""
    picked_by: str = ""
    """How a move picks one of them: by its `value`, by its `index`, or not at all."""
    slot: Path = ()
    """The part of the move that does so."""
    pickers: frozenset[int] = frozenset()
    sign: Path = ()
    idle: frozenset[Any] = frozenset()
    """A move picks no card where the pair of the state and the move has one of these at the path `sign`."""


@dataclass(frozen=True)
class Faces:
    """How the cards of a game are written."""

    has_suits: bool = False
    has_courts: bool = False
    """Whether the ranks from 11 up are the jack, queen, king and ace."""
    suits: dict[Any, int] = dataclasses.field(default_factory=dict)
    """The number of each card's suit, where cards are numbers and only the play shows their suits."""


@dataclass(frozen=True)
class Fact:
    """A field that is shown under its name. `style` is `text`, `dice` or `player`."""

    field: Field
    style: str = "text"
    names: dict[Any, str] = dataclasses.field(default_factory=dict)
    """The names that the rules give its values."""
    goal: int = 0
    usual: tuple[Any, ...] = ()
    """A value that goes without saying, such as that of a constant. The field is shown once it differs."""


@dataclass(frozen=True)
class MoveWords:
    """The words that the rules have for their moves."""

    constants: dict[int, str] = dataclasses.field(default_factory=dict)
    parts: dict[int, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    """The names of the items of a tuple, by its length."""


class Swap(NamedTuple):
    """The names of two ints: the bits of the player to move, and the other's, or else `is_all` both's."""

    own: str
    other: str
    is_all: bool = False


@dataclass(frozen=True)
class Layout:
    """All that is known of how to show a game. With nothing in it, each attribute is shown as text."""

    boards: tuple[BoardPlan, ...] = ()
    pits: PitsPlan | None = None
    cards: tuple[CardsPlan, ...] = ()
    faces: Faces = Faces()
    facts: tuple[Fact, ...] = ()
    opened: dict[Path, frozenset[Any]] = dataclasses.field(default_factory=lambda: {(): frozenset()})
    """The records and containers that were split into fields, with the keys that those account for."""
    swap: Swap | None = None
    """The rest of the layout is for the state that `unswapped` gives."""


def unswapped(state: Table, swap: Swap | None, turn: int) -> Table:
    """The state with each player's bits always under the same one of the two names."""
    if swap is None or not all(is_int(state.get(name)) for name in swap[:2]):
        return state
    own = state[swap.own]
    other = state[swap.other] ^ own if swap.is_all else state[swap.other]
    return Table(state | dict(zip(swap[:2], (other, own) if turn else (own, other), strict=True)))


def key_of(legend: Legend, value: Any) -> Any:
    """What a value is looked up by in a legend. Among the attributes, the empty name stands for the class."""
    if not isinstance(value, Record):
        return value
    return tuple(value.parts.get(name) if name != "" else value.kind for name in legend.kept)
