"""Portable Draughts Notation, for English checkers. `1-0` is a win for Black, who moves first."""

import re
from collections.abc import Iterator

from plywise.formats import tagged
from plywise.formats.records import RESULTS
from plywise.formats.tagged_syntax import Dialect, GameText
from plywise.game import Game, NotationError, Record
from plywise.game.base import copy_position, legal_moves, moves_played
from plywise.games.checkers import notation
from plywise.games.checkers.board import NUMBERS
from plywise.games.checkers.routes import outcome_of

DIALECT = Dialect(
    tagged.TOKENS,
    move=rf"(?<![\w:-])\d\d?(?:{notation.JOINT}\d\d?)+(?![\w-])",
    result=rf"[012] ?[{tagged.DASHES}] ?0|0 ?[{tagged.DASHES}] ?[12]|1-1|{tagged.DRAW}",
)
MAX_READINGS = 64
ENGLISH = "21"
GAME_TYPE = re.compile(rf"({ENGLISH}(,[BW](,8(,8(,N\d?(,0)?)?)?)?)?)?", re.IGNORECASE)
VARIANT = re.compile(r"(english|american|standard|from position)?\s*(checkers|draughts)?", re.IGNORECASE)


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The games of a file. One that cannot be read comes as an error, and the rest follow."""
    return tagged.read(game, text, DIALECT, _replay)


def write(record: Record) -> str:
    """A game with every square of its captures, so that none is ambiguous."""
    fen = tagged.fen_of(record)
    tags = {"GameType": ENGLISH, "SetUp": "1" if fen else "", "FEN": fen}
    moves = [notation.format_move(move) for move in record.moves]
    return tagged.write(record, tags, moves, RESULTS[record.score])


def continued(text: str, number: int, record: Record, count: int) -> str:
    """A file with the last `count` moves of a record added to its game of that number."""
    return tagged.continued(text, number, DIALECT, record, count)


def _replay(game: type[Game], written: GameText) -> Record:
    if not GAME_TYPE.fullmatch("".join(written.tag("GameType").split())):
        raise written.error(
            f"GameType {written.tag('GameType')} is another variant: English checkers is {ENGLISH}"
        )
    if not VARIANT.fullmatch(written.tag("Variant")):
        raise written.error(f"the variant is {written.tag('Variant')!r}, not English checkers")
    start = written.start(game)
    return tagged.record_for(written, start, _moves(start, written))


def _moves(start: Game, written: GameText) -> list[int]:
    """A game's moves. An ambiguous short capture is read in every way, until a later move rules some out.

    A reading is a position, and the error for the last ambiguous move on the way to it.
    """
    readings: list[tuple[Game, NotationError | None]] = [(copy_position(start), None)]
    for ply, (line, name) in enumerate(written.moves, start.turn):
        earlier, readings, errors = readings, [], list[NotationError]()
        for position, doubt in earlier:
            try:
                position.play(position.parse_move(name))
                readings.append((position, doubt))
            except NotationError as error:
                place = f"{notation.COLOURS[position.turn]}'s move {ply // 2 + 1}"
                errors.append(written.error(f"{place}: {_other_variant(name) or error}", line))
                named = {outcome_of(move): move for move in notation.moves_named(name, legal_moves(position))}
                readings += [(position.after(move), errors[-1]) for move in named.values()]
        if not 0 < len(readings) <= MAX_READINGS:
            raise errors[0]
    (position, doubt), *others = readings
    if others and doubt:
        raise doubt
    return list(moves_played(position))


def _other_variant(name: str) -> str | None:
    if notation.MOVE.fullmatch(name) and max(map(int, re.findall(r"\d+", name))) > NUMBERS[-1]:
        return f"{name!r} is off the board of 32 squares, so the game may be of another variant"
    if re.fullmatch(r"[a-h][1-8]([-x:]?[a-h][1-8])+", name):
        return f"{name!r} is not numeric, so the game may be of another variant"
    return None
