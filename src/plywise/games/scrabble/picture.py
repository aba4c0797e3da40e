"""What a player of Scrabble knows, and its picture."""

from string import ascii_uppercase
from typing import NamedTuple

from plywise.game.drawing.parts import (
    AnyOrder,
    Buttons,
    Card,
    Cards,
    Cell,
    Choice,
    Grid,
    Panel,
    Part,
    Piece,
    Row,
    Score,
)
from plywise.games.scrabble.board import (
    CENTRE,
    PASS,
    PREMIUMS,
    SIZE,
    WIDTH,
    laid_by,
    parts_of,
    square_at,
    tiles_in,
)
from plywise.games.scrabble.tiles import BLANK, EMPTY, NAMES, POINTS, RACK_SIZE, from_rack, letter_of

COLUMNS = ascii_uppercase[:SIZE]
MARKS = {"l": ("2L", "cyan"), "L": ("3L", "blue"), "w": ("2W", "pink"), "W": ("3W", "red"), ".": ("", "")}
"""The label and the colour of the squares that double or triple a letter or a word."""
RACK, EXCHANGE_BUTTON, PASS_BUTTON = "rack", "Exchange", "Pass"


class Seen(NamedTuple):
    """A player's observation."""

    player: int
    mover: int
    board: list[int]
    rack: list[int]
    other_rack: list[int]
    """Each of its tiles is `EMPTY` until the game is over."""
    unseen: list[int]
    """How many of each tile the player has not seen."""
    bag_size: int
    scores: list[int]
    scoreless: int


def of_player(seen: Seen) -> Part:
    """The board, the player's rack, the scores, and the tiles that are still to come."""
    is_shown = any(tile != EMPTY for tile in seen.other_rack)
    unseen = " ".join(f"{NAMES[tile]}{count}" for tile, count in enumerate(seen.unseen) if count)
    return [
        _board(seen.board),
        Row([_rack(seen.rack, RACK), Buttons([EXCHANGE_BUTTON, PASS_BUTTON], width=2)]),
        _scores(seen),
        Panel("The other rack", _rack(seen.other_rack, "other")) if is_shown else None,
        f"Unseen: {unseen}" if unseen and not is_shown else None,
    ]


def of_both(seen: Seen, racks: list[list[int]]) -> Part:
    """The board, with both racks face up."""
    shown = [Panel(f"Player {player}", _rack(racks[player], f"{RACK} {player}"), player) for player in (0, 1)]
    return [_board(seen.board), Row(shown), _scores(seen)]


def clicks(move: int) -> list[object]:
    """Each tile and then its square, in any order. A blank asks for its letter."""
    if move == PASS:
        return [PASS_BUTTON]
    if not parts_of(move)[1]:
        return [EXCHANGE_BUTTON, AnyOrder([(RACK, NAMES[tile]) for tile in tiles_in(move)])]
    placings = []
    for square, tile in laid_by(move):
        steps: list[object] = [(RACK, NAMES[from_rack(tile)]), (square // WIDTH - 1, square % WIDTH - 1)]
        if tile > BLANK:
            steps.append(Choice(NAMES[letter_of(tile)]))
        placings.append(steps)
    return [AnyOrder(placings)]


def _board(board: list[int]) -> Grid:
    cells = [[_square(board, square_at(row, column)) for column in range(SIZE)] for row in range(SIZE)]
    return Grid(cells, COLUMNS, [str(row + 1) for row in range(SIZE)])


def _square(board: list[int], square: int) -> Cell:
    """A blank on the board is a small letter, as in the notation."""
    if board[square] != EMPTY:
        return Cell(Piece(NAMES[board[square]], shape="tile", note=_points(board[square])))
    label, colour = MARKS[PREMIUMS[square]]
    return Cell(label="★" if square == CENTRE else label, colour=colour)


def _rack(tiles: list[int], name: str) -> Cards:
    return Cards([Card(NAMES[tile], _points(tile)) for tile in tiles], "tiles", name, RACK_SIZE)


def _points(tile: int) -> str:
    return str(POINTS[tile]) if POINTS[tile] else ""


def _scores(seen: Seen) -> Row:
    scores = [Score(seen.scores[player], f"Player {player}", player) for player in (0, 1)]
    return Row([*scores, Score(seen.bag_size, "In the bag")])
