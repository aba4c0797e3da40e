"""Othello as text: squares, boards of 64 squares and the side to move, and transcripts."""

import re

from plywise.game import Bitboard, IllegalMoveError, NotationError
from plywise.game.base import AnyGame, copy_position, legal_moves
from plywise.games.othello.board import PASS, SIDE, SQUARES

COLUMNS = "abcdefgh"
NAMES = (*(f"{column}{row + 1}" for row in range(SIDE) for column in COLUMNS), "pass")
MOVES = {name: move for move, name in enumerate(NAMES)} | dict.fromkeys(("pa", "ps", "--", "@@"), PASS)
BLACK, WHITE, EMPTY = "X*B●", "O0W○", "-._"
SIDES = dict.fromkeys((*BLACK, "BLACK"), 0) | dict.fromkeys((*WHITE, "WHITE"), 1)

MOVE = r"pass|p[as]|--|@@|[a-h][1-8](?!\d(?!\d?\.))"
MOVE_IN_TRANSCRIPT = re.compile(rf"\d+\.+|({MOVE}|[^\s,]\w{{0,12}})", re.IGNORECASE)
STARTS_TRANSCRIPT = re.compile(r"\s*([1-9]|[a-z][1-9]|pass|$)", re.IGNORECASE)
BOARD_AND_SIDE = re.compile(
    rf"([{re.escape(BLACK + WHITE + EMPTY)}][\s/,]*){{{SQUARES}}}(black|white|[{BLACK}{WHITE}])(?![^\s,])",
    re.IGNORECASE,
)
SCORES = re.compile(r"(?<![\s,])[\s,]+[-+\N{MINUS SIGN}]?\d+([-.:]\d+)?(?![^\s,])(?!.*[a-h][1-8]).*", re.I)


def is_transcript(text: str) -> bool:
    """Whether a position is written as moves, and not as a board."""
    return STARTS_TRANSCRIPT.match(text) is not None


def parse_board(text: str) -> tuple[Bitboard, Bitboard, int]:
    """Black's discs, White's discs and the player to move."""
    marks = re.sub(r"[\s/,]", "", text.partition(";")[0]).upper().replace("BLACK", "X").replace("WHITE", "O")
    for mark in marks:
        if mark not in BLACK + WHITE + EMPTY:
            raise NotationError(
                f"{mark!r} is not X, O or -. A position is 64 squares and the side to move, "
                "or moves such as f5d6c3"
            )
    if len(marks) == SQUARES and len(text.split()[-1]) > 1:
        raise NotationError("the side to move is missing: put X or O after the 64 squares")
    if len(marks) != SQUARES + 1:
        raise NotationError(f"a board has 64 squares before the side to move, not {max(len(marks) - 1, 0)}")
    if marks[-1] not in SIDES:
        raise NotationError(f"the side to move is X or O, not {marks[-1]!r}")
    black, white = (
        Bitboard(sum(1 << square for square in range(SQUARES) if marks[square] in colour))
        for colour in (BLACK, WHITE)
    )
    return black, white, SIDES[marks[-1]]


def format_board(black: Bitboard, white: Bitboard, turn: int) -> str:
    """What `parse_board` reads."""
    marks = ("X" if black >> square & 1 else "O" if white >> square & 1 else "-" for square in range(SQUARES))
    return f"{''.join(marks)} {'XO'[turn]}"


def moves_in(transcript: str) -> list[str]:
    """The names in a transcript, which may run together or have spaces, commas and move numbers."""
    return list(filter(None, MOVE_IN_TRANSCRIPT.findall(transcript)))


def play_named(position: AnyGame, name: str) -> None:
    """Play one move of a transcript, after the pass that it leaves out, if any."""
    if MOVES.get(name.lower()) != PASS and legal_moves(position) == [PASS]:
        position.play(PASS)
    position.play(position.parse_move(name))


def after_transcript(start: AnyGame, transcript: str) -> AnyGame:
    """A new position: `start` after the moves of a transcript."""
    position = copy_position(start)
    for number, name in enumerate(moves_in(transcript), 1):
        try:
            play_named(position, name)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}: {error}") from None
    return position


def position_in(line: str) -> str:
    """The position on a line of a file. Anything may follow a board, and a score may follow a transcript."""
    line = line.partition(";")[0].strip()
    if is_transcript(line):
        return SCORES.sub("", line)
    board = BOARD_AND_SIDE.match(line)
    return board[0] if board else line
