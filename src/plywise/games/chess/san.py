"""Moves as text: UCI form, and standard algebraic notation with the spellings that people use."""

import re

from plywise.game import IllegalMoveError
from plywise.game.base import child_of, ends_naturally, legal_moves
from plywise.games.chess.board import Board, parts_of
from plywise.games.chess.squares import KING, LETTERS, NAMES, PAWN, bit

SPELLINGS = str.maketrans("♘♗♖♕♔♞♝♜♛♚0\u2013\u00d7:", "NBRQKNBRQKO-xx", "♙♟+#!? ")
CASTLINGS = {"O-O": 2, "OO": 2, "O-O-O": -2, "OOO": -2}
MOVE = (
    r"(?P<kind>[{}])?(?P<file>[a-h])?(?P<rank>[1-8])?(?P<x>[-x])?(?P<target>[a-h][1-8])"
    r"(?:[=/(]?(?P<new>[nbrqNBRQ])\)?)?"
)
READINGS = (
    (re.compile(MOVE.format("PNBRQK")), str),
    (re.compile(MOVE.format("pnrqk")), str.lower),
    (re.compile(MOVE.format("b")), str.lower),
)
"""The ways to read a move, which are tried in turn. Case matters only where `b` is a bishop or a file."""


def uci(move: int) -> str:
    """The two squares, and the letter of a promotion."""
    _, origin, target, promotion = parts_of(move)
    return NAMES[origin] + NAMES[target] + (LETTERS[promotion] if promotion else "")


def write(board: Board, move: int) -> str:
    """A legal move in standard algebraic notation."""
    kind, origin, target, promotion = parts_of(move)
    legal = legal_moves(board)
    after = child_of(board, move) if move in legal else board.after(move)
    suffix = ("#" if ends_naturally(after) else "+") if after.checkers else ""
    if kind == KING and abs(target - origin) == 2:
        return ("O-O" if target > origin else "O-O-O") + suffix
    start = NAMES[origin]
    if kind == PAWN:
        capture = f"{start[0]}x" if (origin ^ target) & 7 else ""
        return capture + NAMES[target] + (f"={LETTERS[promotion].upper()}" if promotion else "") + suffix
    rivals = [NAMES[p[1]] for p in map(parts_of, legal) if (p[0], p[2]) == (kind, target) and p[1] != origin]
    which = next(part for part in ("", *start, start) if not any(part in rival for rival in rivals))
    return LETTERS[kind].upper() + which + "x" * bool(board.occupied() & bit(target)) + NAMES[target] + suffix


def read(board: Board, text: str) -> int:
    """The legal move that `text` names."""
    legal, plain = legal_moves(board), text.strip().removesuffix("e.p.").translate(SPELLINGS)
    if not legal:
        raise IllegalMoveError(f"{text!r} cannot be played: the game is over")
    if step := CASTLINGS.get(plain.upper()):
        plain = "K" + NAMES[board.king_of(board.turn)] + NAMES[(4 + 56 * board.turn) + step]
        legal_here = [move for move in legal if abs(parts_of(move)[1] - parts_of(move)[2]) == 2]
    else:
        legal_here = legal
    for pattern, fold in READINGS:
        parts = pattern.fullmatch(fold(plain))
        found = [move for move in legal_here if _fits(board, move, parts)] if parts else []
        if len(found) == 1:
            return int(found[0])
        if found:
            raise IllegalMoveError(
                f"{text!r} could be any of: {' '.join(write(board, move) for move in found)}"
            )
    listed = " ".join(sorted(write(board, move) for move in legal))
    raise IllegalMoveError(f"{text!r} is not a legal move. The legal moves are: {listed}")


def _fits(board: Board, move: int, parts: re.Match[str]) -> bool:
    kind, origin, target, promotion = parts_of(move)
    file, rank = NAMES[origin][0], NAMES[origin][1]
    if (
        parts["target"] != NAMES[target]
        or parts["file"] not in (None, file)
        or parts["rank"] not in (None, rank)
    ):
        return False
    if parts["new"] and (not promotion or parts["new"].lower() != LETTERS[promotion]):
        return False
    is_capture = board.occupied() & bit(target) or (kind == PAWN and (origin ^ target) & 7)
    if parts["x"] == "x" and not is_capture:
        return False
    if parts["file"] and parts["rank"] and not parts["kind"]:
        return True
    if kind == PAWN and is_capture and not (parts["file"] or parts["x"]):
        return False
    return (parts["kind"] or "p").lower() == LETTERS[kind]
