"""Files of Othello games: tagged like PGN, as exports of WTHOR are, GGF, or a transcript a line."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from plywise.formats import tagged
from plywise.formats.records import RESULTS, read_with
from plywise.formats.tagged_syntax import Dialect, GameText
from plywise.game import Game, NotationError, Record
from plywise.game.base import copy_position, moves_played
from plywise.games.othello import ggf, notation
from plywise.games.othello.board import SIDE

IS_TAGGED = re.compile(r"^\W?[ \t]*(\[|2\.)", re.MULTILINE)
VARIANTS = ("", "othello", "reversi", "standard")


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The games of a file. One that cannot be read comes as an error, and the rest follow."""
    return read_with(game, functools.partial(_games_in, game), text)


def write(record: Record) -> str:
    """A tagged game. Passes are written, and the result of a finished game is its discs."""
    end: Any
    *_, end = record.positions()
    result, squares = RESULTS[record.score], end.size**2
    if end.is_over():
        black = (squares + int(end.utility(0))) // 2
        discs = f"{black}-{squares - black}"
        result = discs if record.score in (None, tagged.score_in(discs)) else result
    names = [notation.names_on(end.size)[move] for move in record.moves]
    tags = {"FEN": tagged.fen_of(record)} | ({} if end.size == SIDE else {"Size": str(end.size)})
    return tagged.write(record, tags, names, result)


def continued(text: str, number: int, record: Record, count: int) -> str:
    """A file with the last `count` moves of a record added to its game of that number."""
    start: Any = record.start
    return tagged.continued(text, number, _dialect(start.size), record, count)


@functools.cache
def _dialect(side: int) -> Dialect:
    discs = rf"\d{{1,{len(str(side * side))}}}"
    result = rf"{discs}[{tagged.DASHES}]{discs}|{tagged.DRAW}"
    return Dialect(tagged.TOKENS, move=rf"(?<![a-z]){notation.square_on(side)}", result=result)


def _games_in(game: Any, text: str) -> Iterator[Record | NotationError]:
    if ggf.START.search(text):
        return ggf.read(game, text)
    if not IS_TAGGED.search(text):
        text = "\n".join(_with_result(line, game.size) for line in text.split("\n"))
    return tagged.games_in(game, text, _dialect(game.size), _replay)


def _with_result(line: str, side: int) -> str:
    """A line as a whole game of a tagged file."""
    line = re.split("[#;]", line)[0].strip()
    if not _dialect(side).move.search(line):
        return ""
    if line.endswith("*") or _dialect(side).result.fullmatch(line.replace(",", " ").split()[-1]):
        return line
    return f"{notation.position_in(line, side)} *"


def _replay(game: Any, written: GameText) -> Record:
    if written.tag("Variant").casefold() not in VARIANTS:
        raise written.error(f"the variant is {written.tag('Variant')!r}, not Othello")
    if (size := written.tag("Size")).isdecimal() and size != str(game.size):
        raise written.error(f"the board's size is {size[:20]}, not {game.size}: set size to read this game")
    start = game.parse(written.start(game).notation())  # The tag may be a line of moves.
    position = copy_position(start)
    names = ((line, name) for line, word in written.moves for name in notation.moves_in(word, game.size))
    for number, (line, name) in enumerate(names, 1):
        try:
            notation.play_named(position, name)
        except NotationError as error:
            raise written.error(f"move {number}: {error}", line) from None
    return tagged.record_for(written, start, list(moves_played(position)))
