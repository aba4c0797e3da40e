"""FEN and EPD, and the refusal of positions on which the rules cannot run."""

import re
import warnings

from plywise.game import NotationError, NotationWarning
from plywise.game.blame import caller_level
from plywise.games.chess import squares as s
from plywise.games.chess.board import CORNERS, Board
from plywise.games.chess.placement import worth
from plywise.games.chess.squares import KING, LETTERS, NAMES, NONE, PAWN, ROOK, bit

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SIDE_NAMES = ("White", "Black")
ROOKS = {"K": 7, "Q": 0, "k": 63, "q": 56}
BY_FILE = str.maketrans("HAha", "KQkq")
"""Some programs name a castling right by its rook's file."""
MAX_COUNT = 1_000_000


def read(board: Board, text: str) -> None:
    """Set up a board from FEN, or from EPD, whose operations are ignored except for the two counters."""
    head, _, operations = (START if text.strip().casefold() == "startpos" else text).partition(";")
    words = head.split()
    if len(words) < 2:
        raise NotationError(
            f"{text.strip()!r} is not FEN: it needs a board and a side to move, as in {START}"
        )
    placement, side, castling, passant = [*words, "-", "-"][:4]
    if side.casefold() not in ("w", "b"):
        raise NotationError(f"the side to move must be w or b, not {side!r}")
    _place(board, placement)
    board.turn = "wb".index(side.casefold())
    board.clock, board.number = _counters(words[4:], operations)
    if not re.fullmatch(r"-|[KQkqHAha]{1,4}", castling):
        raise NotationError(
            f"castling must be - or some of KQkq, not {castling!r}. Chess960 is not supported"
        )
    if passant.casefold() not in ("-", *NAMES):
        raise NotationError(f"the en passant square must be - or a square, not {passant!r}")
    board.castling = NONE | sum({1 << ROOKS[letter] for letter in castling.strip("-").translate(BY_FILE)})
    board.passant = NONE if passant == "-" else bit(NAMES.index(passant.casefold()))
    settle(board)


def write(board: Board) -> str:
    """FEN. It has an en passant square only where the capture is legal."""
    ranks = (
        "".join(letter_at(board, 8 * rank + file) or "1" for file in range(8)) for rank in range(7, -1, -1)
    )
    placement = re.sub("1+", lambda run: str(len(run[0])), "/".join(ranks))
    castling = "".join(letter for letter, rook in ROOKS.items() if board.castling & bit(rook)) or "-"
    passant = NAMES[board.passant.lowest()] if board.passant else "-"
    return f"{placement} {'wb'[board.turn]} {castling} {passant} {board.clock} {board.number}"


def letter_at(board: Board, square: int) -> str:
    """A piece's letter, a capital for White, or nothing for an empty square."""
    letter = LETTERS[board.kind_at(square)] if board.occupied() & bit(square) else ""
    return letter.upper() if board.sides[0] & bit(square) else letter


def settle(board: Board) -> None:
    """Refuse an impossible position, mend its rights where the meaning is plain, and derive the rest."""
    _refuse_the_impossible(board)
    _mend_castling(board)
    _mend_passant(board)
    board.find_checks_and_pins()
    board.balance = sum(
        worth(side, kind, square)
        for side, ours in enumerate(board.sides)
        for kind, pieces in enumerate(board.pieces)
        for square in (ours & pieces).squares()
    )


def _place(board: Board, placement: str) -> None:
    ranks = placement.removesuffix("/").split("/")
    if len(ranks) != 8:
        raise NotationError(
            f"a FEN board has 8 ranks with / between them, and {placement!r} has {len(ranks)}"
        )
    board.pieces, board.sides = [NONE] * 6, [NONE] * 2
    for rank, text in zip(range(7, -1, -1), ranks, strict=True):
        if odd := re.search(r"[^1-8pnbrqkPNBRQK]", text):
            raise NotationError(f"{odd[0]!r} in rank {rank + 1} is neither a piece nor a number of squares")
        letters = re.sub(r"\d", lambda digit: " " * int(digit[0]), text)
        if len(letters) != 8:
            raise NotationError(f"rank {rank + 1}, {text!r}, has {len(letters)} squares and not 8")
        for file, letter in enumerate(letters):
            if letter != " ":
                board.pieces[LETTERS.index(letter.lower())] |= bit(8 * rank + file)
                board.sides[letter.islower()] |= bit(8 * rank + file)


def _counters(words: list[str], operations: str) -> tuple[int, int]:
    counts: list[str] = []
    while words and len(counts) < 2 and not words[0][0].isalpha() and words[0][0] != "#":
        counts.append(words.pop(0))
    if words[:1] == ["moves"]:
        raise NotationError("a position cannot be followed by moves: give them separately")
    named = dict(re.findall(r"(?:^|;)\s*(hmvc|fmvn)\s+([^;\s]+)", f"{' '.join(words)};{operations}"))
    clock, number = counts + [named.get("hmvc", "0"), named.get("fmvn", "1")][len(counts) :]
    for name, count in (("halfmove clock", clock), ("move number", number)):
        if not re.fullmatch(r"[0-9]{1,7}", count) or int(count) > MAX_COUNT:
            raise NotationError(f"the {name} must be a whole number from 0 to {MAX_COUNT:,}, not {count!r}")
    return int(clock), max(int(number), 1)


def _refuse_the_impossible(board: Board) -> None:
    has_shape = (len(board.pieces), len(board.sides)) == (6, 2) and board.turn in (0, 1)
    counts = [sum(map(int.bit_count, boards)) for boards in (board.pieces, board.sides)]
    if not has_shape or counts != [board.occupied().bit_count()] * 2 or sum(board.pieces) != board.occupied():
        raise NotationError("the fields do not describe a chess board: use Chess.parse with a FEN")
    for name, ours in zip(SIDE_NAMES, board.sides, strict=True):
        if (kings := (board.pieces[KING] & ours).bit_count()) != 1:
            raise NotationError(f"{name} has {f'{kings} kings' if kings else 'no king'}")
    if stranded := board.pieces[PAWN] & s.BACK_RANKS:
        raise NotationError(f"there is a pawn on {NAMES[stranded.lowest()]}, on the first or last rank")
    if board.attackers(board.king_of(1 - board.turn), board.turn, board.occupied()):
        raise NotationError(
            f"{SIDE_NAMES[1 - board.turn]} is in check, but it is {SIDE_NAMES[board.turn]}'s move"
        )


def _mend_castling(board: Board) -> None:
    board.castling &= CORNERS
    for letter, rook in ROOKS.items():
        side = int(letter.islower())
        is_home = board.pieces[ROOK] & board.sides[side] & bit(rook) and board.king_of(side) == 4 + 56 * side
        if board.castling & bit(rook) and not is_home:
            board.castling ^= bit(rook)
            _warn(
                f"the castling right {letter} is dropped: it needs the king and a rook on their first squares"
            )


def _mend_passant(board: Board) -> None:
    square, side = board.passant, board.turn
    if not square:
        return
    has_pawn = s.forward(square, 1 - side) & board.pieces[PAWN] & board.sides[1 - side]
    is_clear = not (square | s.forward(square, side)) & board.occupied()
    if not (square.bit_count() == 1 and square & (s.RANK_3 if side else s.RANK_6) and has_pawn and is_clear):
        board.passant = NONE
        _warn(f"the en passant square {NAMES[square.lowest()]} is dropped: no pawn can just have passed it")
    elif not board.passant_capturers(square):
        board.passant = NONE


def _warn(message: str) -> None:
    warnings.warn(NotationWarning(message), stacklevel=caller_level())
