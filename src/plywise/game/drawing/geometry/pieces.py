"""The look of a piece, drawn about (0, 0) to suit a square of a board."""

import math

from plywise.game.drawing.geometry.marks import Mark, circle, moved, path, rounded, text
from plywise.game.drawing.paints import paint_of
from plywise.game.drawing.parts import Piece
from plywise.game.drawing.spots import SYMBOLS

WHITE_MEN, BLACK_MEN = "♔♕♖♗♘♙", "♚♛♜♝♞♟"
SOLID_MEN = dict(zip(WHITE_MEN + BLACK_MEN, BLACK_MEN * 2, strict=True))
PLAIN_SYMBOLS = {"": "disc", "●": "disc", "○": "ring", "■": "block", "█": "block"}
"""The symbols that stand for a shape, and so are not written on it."""
PAWN = "M-28 38Q-28 22 -10 -6A19 19 0 1 1 10 -6Q28 22 28 38z"
HOUSE = "M-30 34V-4L0 -34L30 -4V34z"
MOST_TOGETHER = 9


def shape_of(piece: Piece, is_small_board: bool = False) -> str:
    """A player's letters stand on a disc, to be legible when small, but noughts and crosses do not."""
    if piece.shape or piece.symbol in PLAIN_SYMBOLS:
        return piece.shape or PLAIN_SYMBOLS[piece.symbol]
    is_lettered = piece.player is not None and len(piece.symbol) <= 2 and piece.symbol.isalnum()
    return "disc" if is_lettered and not (is_small_board and piece.symbol in "XOxo") else "text"


def piece_marks(piece: Piece, is_small_board: bool = False) -> list[Mark]:
    """One piece at its full size."""
    shape, symbol = shape_of(piece, is_small_board), piece.symbol
    unowned = {"tile": "tile", "house": "green", "text": "ink", "ring": "black"}.get(shape, "grey")
    paint = paint_of(piece.player, piece.colour, "black" if symbol == "●" else unowned)
    ink = f"{paint}/text" if shape == "text" else "black" if shape == "ring" else f"{paint}/ink"
    marks = _body(shape, paint)
    is_usual = piece.player is not None and symbol == SYMBOLS[piece.player % len(SYMBOLS)] and not piece.shape
    if shape == "text" and symbol in SOLID_MEN:
        man = text(0, 2, SOLID_MEN[symbol], 96, piece.colour or ("white" if symbol in WHITE_MEN else "black"))
        outline = "black" if symbol in WHITE_MEN else "black/edge"
        marks.append(Mark("text", man.attributes | {"stroke": outline, "stroke-width": 2.5}, man.text))
    elif shape == "text":
        marks.append(text(0, 0, symbol, 62, ink, "bold", 86))
    elif symbol not in PLAIN_SYMBOLS and not is_usual:
        is_narrow = shape in ("pawn", "house", "dot")
        y, size, room = (16, 30, 40) if is_narrow else (0, 56, 70) if shape == "tile" else (0, 42, 62)
        marks.append(text(-3 if piece.note else 0, y, symbol, size, ink, "bold", room))
    if piece.note:
        marks.append(text(29, 30, piece.note, 24, ink, room=28))
    return marks


def _body(shape: str, paint: str) -> list[Mark]:
    edge = f"{paint}/edge"
    if shape == "disc":
        return [circle(1, 4, 38, "shadow"), circle(0, 0, 37, paint, edge, 3)]
    if shape == "ring":
        return [
            circle(1, 4, 38, "shadow"),
            circle(0, 0, 37, "white" if paint == "black" else f"{paint}/wash", edge, 3),
            circle(0, 0, 32, "", paint, 7),
        ]
    if shape == "dot":
        return [circle(0, 0, 12, paint, edge)]
    if shape in ("block", "tile"):
        return [path(rounded(0, 0, 92, 92, 10), paint, edge, 3)]
    if shape in ("pawn", "house"):
        return [path(PAWN if shape == "pawn" else HOUSE, paint, edge, 4)]
    return []


def crowd_marks(pieces: list[Piece], is_small_board: bool = False) -> list[Mark]:
    """The pieces of one cell, smaller the more they are. Of too many, each kind is drawn once and counted."""
    figures = [piece_marks(piece, is_small_board) for piece in pieces]
    if len(pieces) > MOST_TOGETHER:
        figures = [
            [*piece_marks(kind), *counter(26, 26, pieces.count(kind))] for kind in dict.fromkeys(pieces)
        ]
    if len(figures) < 2:
        return figures[0] if figures else []
    across = math.ceil(math.sqrt(len(figures)))
    step, rows = 88 / across, math.ceil(len(figures) / across)
    marks = []
    for index, figure in enumerate(figures):
        row, column = divmod(index, across)
        in_row = min(across, len(figures) - row * across)
        marks.append(
            moved(figure, step * (column - (in_row - 1) / 2), step * (row - (rows - 1) / 2), step / 78)
        )
    return marks


def counter(x: float, y: float, count: int) -> list[Mark]:
    """A number on a plate."""
    plate = path(rounded(x, y, max(44, 22 * len(str(count)) + 14), 44, 22), "paper", "line")
    return [plate, text(x, y, str(count), 30, "ink", "bold")]


def piece_title(piece: Piece) -> str:
    """A piece in words. A player is a number in braces, for whoever knows the players' names."""
    owner = piece.colour if piece.player is None else f"{{{piece.player}}}"
    return f"{owner} {shape_of(piece) if piece.symbol in PLAIN_SYMBOLS else piece.symbol}".strip()
