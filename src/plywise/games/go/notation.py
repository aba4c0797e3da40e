"""Points as letters and numbers, and positions as the stones set up and the moves played."""

import re

from plywise.game import IllegalMoveError
from plywise.games.go.board import BLACK, EMPTY, PASS, WHITE, Board, is_suicide, points, repeats

COLUMNS = "ABCDEFGHJKLMNOPQRST"
COLOURS = {BLACK: "black", WHITE: "white"}
POINT = re.compile(r"([A-HJ-Z])([0-9]{1,2})")


def point_at(board: Board, column: int, row: int) -> int:
    """Columns count from 0 on the left, and rows from 0 at the bottom."""
    return (row + 1) * (board.size + 1) + column + 1


def place_of(board: Board, point: int) -> tuple[int, int]:
    """The inverse of `point_at`."""
    row, column = divmod(point, board.size + 1)
    return column - 1, row - 1


def name_of(board: Board, move: int) -> str:
    """`E5` or `pass`."""
    column, row = place_of(board, move)
    return "pass" if move == PASS else f"{COLUMNS[column]}{row + 1}"


def named(board: Board, text: str) -> int:
    """The point or the pass that `text` names, legal or not."""
    if text.strip().casefold() == "pass":
        return PASS
    size, found = board.size, POINT.fullmatch(text.strip().upper())
    if not found or found[1] not in COLUMNS[:size] or not 1 <= int(found[2]) <= size:
        span = f"A1 to {COLUMNS[size - 1]}{size}{', with no I' if size > COLUMNS.index('H') + 1 else ''}"
        raise IllegalMoveError(f"{text!r} is neither pass nor a point of the {size}x{size} board: {span}")
    return point_at(board, COLUMNS.index(found[1]), int(found[2]) - 1)


def check_legal(board: Board, move: int, colour: int) -> None:
    """Refuse a move by its cause."""
    if move == PASS:
        return
    if board.cells[move] != EMPTY:
        cause = "the point is occupied"
    elif is_suicide(board, move, colour):
        cause = "the stone would have no liberty"
    elif repeats(board, move, colour):
        cause = "it would repeat an earlier board (ko)"
    else:
        return
    raise IllegalMoveError(f"{name_of(board, move)} is not a legal move for {COLOURS[colour]}: {cause}")


def stones_in(board: Board, cells: list[int], colour: int) -> list[int]:
    """The points of one colour, in a board's `cells` or its `origin`."""
    return [point for point in points(board) if cells[point] == colour]
