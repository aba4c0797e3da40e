"""Portable Game Notation. Any common form of it is read, and its export format is written."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Any

from plywise.formats import tagged
from plywise.formats.records import RESULTS
from plywise.formats.tagged_syntax import Dialect, GameText
from plywise.game import Game, NotationError, Record
from plywise.game.base import copy_position
from plywise.games.chess.fen import START

DIALECT = Dialect(
    tokens=r"""^[ \t]*(?:[%\#]|//).* | (?<=\s)\#[ \t]*[^\W\d].*  # Comments that end with their line.
      | (?P<number>\d++\s*+[.…]+ | [1-9]\d*+(?!\S)) | [.…,]+
      | \$\d+ | e\.p\. | [!?]+ | \+/?[-=] | [-=]/?\+ | [=±∓⩲⩱∞]  # Annotations.
      | (?P<word>[^\s(){};$,]+)""",
    move=r"\b[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]\b",
    result=rf"1[{tagged.DASHES}]0|0[{tagged.DASHES}]1|{tagged.DRAW}",
)
NULL_MOVES = ("--", "z0", "0000", "@@@@", "null", "pass")
STANDARD = ("standard", "chess", "classical", "normal", "from position", "")
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
"""With `Result`, the Seven Tag Roster that starts every game, and what each tag says when it is unknown."""
WRITTEN_BY_US = ("white", "black", "result", "fen", "setup")


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The main line of each game. Comments and variations are passed over."""
    return tagged.read(game, text, DIALECT, _replay)


def continued(text: str, number: int, record: Record, count: int) -> str:
    """A file with the last `count` moves of a record added to its game of that number."""
    return tagged.continued(text, number, DIALECT, record, count)


def _replay(game: type[Game], written: GameText) -> Record:
    if written.tag("Variant").casefold() not in STANDARD:
        raise written.error(f"it is {written.tag('Variant')!r}, not standard chess")
    start = written.start(game, START)
    position: Any = copy_position(start)
    parts = [Record(start, [])]
    for line, word in written.moves:
        try:
            if word.rstrip("!?").casefold() in NULL_MOVES:
                position = _after_null_move(position, word)
                parts.append(Record(copy_position(position), []))
            else:
                parts[-1].moves.append(position.parse_move(word))
                position.play(parts[-1].moves[-1])
        except NotationError as error:
            raise written.error(
                f"move {position.number}{'...' if position.turn else '.'} {error}", line
            ) from None
    sequel = None
    for part in parts[:0:-1]:
        sequel = dataclasses.replace(part, sequel=sequel)
    players = written.tag("White", "?"), written.tag("Black", "?")
    others = {name: value for name, value in written.tags.items() if name.casefold() not in WRITTEN_BY_US}
    score = tagged.score_in(written.tag("Result", written.result or "*"))
    return Record(start, parts[0].moves, players, score, others, sequel=sequel)


def _after_null_move(position: Any, word: str) -> Game:
    """A new start, with the other side to move. Nothing before it counts as a repetition."""
    if position.checkers:
        raise NotationError(f"{word!r} is a null move, which cannot be played in check")
    passed = copy_position(position)
    passed.clock += 1
    passed.pass_turn()
    start: Game = type(position).parse(passed.notation())
    return start


def write(record: Record) -> str:
    """One game, with a blank line after it."""
    start: Any = record.start
    fen, result = start.notation(), RESULTS[record.score]
    tags = ROSTER | {"Result": result} | ({} if fen == START else {"FEN": fen, "SetUp": "1"})
    for name, text in (record.tags | dict(zip(("White", "Black"), record.players, strict=False))).items():
        # Few readers of PGN undo its escapes.
        tags[re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "Tag"] = text.replace("\\", "/").replace(
            '"', "'"
        )
    names: list[str] = []
    for earlier, part in record.stretches():
        names += NULL_MOVES[: bool(earlier)]
        names += map(type(start).san, part.positions(), part.moves)
    header = tagged.tag_pairs(tags | {"Result": result})
    return f"{header}\n{tagged.movetext(names, result, start.turn, start.number)}"
