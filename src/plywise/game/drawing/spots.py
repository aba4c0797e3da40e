"""The names of spots, and the one form of the contents that a part may be given in several."""

import enum
from collections.abc import Iterator

from plywise.game.drawing.parts import (
    Board,
    Card,
    Cell,
    Column,
    Content,
    Panel,
    Part,
    Piece,
    Row,
    Table,
    Track,
)

SUITS = "♠♥♦♣"
SYMBOLS = "XOABCD"
"""The players' pieces where there are only letters to draw them with."""


def spot_name(value: object) -> str:
    """A spot's name as text. A tuple has commas between its items, as a move has."""
    if isinstance(value, tuple):
        return ",".join([spot_name(item) for item in value])
    return str(value.value if isinstance(value, enum.Enum) and isinstance(value, int | str) else value)


def name_in(part_name: str, usual: object, given: object = None) -> str:
    """The name that a spot is `given`, or else its `usual` one within the part."""
    if given is not None:
        return spot_name(given)
    return f"{part_name},{spot_name(usual)}" if part_name else spot_name(usual)


def cell_of(content: Content) -> Cell:
    """What a board has in one place."""
    if isinstance(content, Cell):
        return content
    return Cell(label=content) if isinstance(content, str) else Cell(content)


def pieces_of(cell: Cell) -> list[Piece]:
    """The pieces in a cell."""
    if cell.pieces is None:
        return []
    return [cell.pieces] if isinstance(cell.pieces, Piece) else list(cell.pieces)


def card_of(card: Card | str | None) -> Card:
    """One of a row of cards."""
    return card if isinstance(card, Card) else Card(card or "")


def suit_of(face: str) -> str:
    """The suit at either end of a short face, if it has one."""
    ends = [end for end in (face[-1:], face[:1]) if end and end in SUITS]
    return ends[0] if ends and len(face) <= 3 else ""


def parts_in(part: Part | None) -> Iterator[Part]:
    """A part that has been read, and all those within it."""
    if part is None:
        return
    yield part
    if isinstance(part, Row | Column | Table):
        for inner in part.seats if isinstance(part, Table) else part.parts:
            yield from parts_in(inner)
    if isinstance(part, Panel | Board):
        yield from parts_in(part.part)
    if isinstance(part, Table | Track):
        yield from parts_in(part.centre)


def value_text(value: float | str) -> str:
    """The value of a score."""
    return f"{value:g}" if isinstance(value, float) else str(value)
