"""A game that was played, as the `read_records` and `write_record` hooks exchange it."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from plywise.game.base import Game, copy_position, moves_played, start_of
from plywise.game.errors import NotationError
from plywise.game.move_lists import after_moves, joined, line_names
from plywise.game.position_lines import PositionLines
from plywise.game.text_files import normalised

MOVES_FOLLOW = re.compile(r"(?<!\S)moves(?!\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    """A start position, the legal moves played from it, and what else its file says."""

    start: Game
    moves: list[Any]
    players: tuple[str, ...] = ()
    """Their names, player 0 first."""
    score: float | None = None
    """For player 0: 1, 0.5 or 0, or None if the game has no result."""
    tags: dict[str, str] = field(default_factory=dict)

    def positions(self) -> Iterator[Game]:
        """The start, and the position after each move."""
        position = copy_position(self.start)
        yield position
        for move in self.moves:
            position = copy_position(position)
            position.play(move)
            yield position


def record_of(position: Game, later: Iterable[Any] = ()) -> Record:
    """From the game's start, if the moves that were played lead here from there. Otherwise from here."""
    if earlier := list(moves_played(position)):
        with contextlib.suppress(TypeError, ValueError):
            first = end = start_of(position)
            for move in earlier:
                end = end.after(move)
            if end == position:
                return Record(first, [*earlier, *later])
    return Record(position, list(later))


def read_records(game: Any, text: str) -> Iterator[Record | NotationError]:
    """The games in the text of a file. One that cannot be read comes as an error, and the rest follow.

    With no `read_records` hook a game is a line: a position, and then perhaps `moves` and some moves.
    No score follows it as in a test suite, so `4 2` is two moves.
    """
    if "read_records" in game.__anatomy__.hooks:
        yield from game.read_records(text)
        return
    lines = PositionLines(game)
    for number, line in lines.numbered(normalised(text).split("\n")):
        head, *tail = MOVES_FOLLOW.split(lines.without_note(lines.without_comment(line)), maxsplit=1)
        try:
            position = game.parse(head.strip())
            later = moves_played(after_moves(position, "".join(tail)))[len(moves_played(position)) :]
            yield record_of(position, later)
        except NotationError as error:
            yield NotationError(f"line {number}: {error}")


def write_record(record: Record) -> str:
    """The text that `read_records` reads back, ending in a line break."""
    start: Any = record.start
    if "write_record" in start.__anatomy__.hooks:
        return str(start.write_record(record))
    result = "" if record.score is None else f" {record.score:g}-{1 - record.score:g}"
    comment = " ".join(f"{' v '.join(record.players)}{result}".split())
    return f"{_line_of(record)}  # {comment}\n" if comment else f"{_line_of(record)}\n"


def _line_of(record: Record) -> str:
    """The last position, if its notation is the moves so far. If it is a board, the first and the moves."""
    *_, end = record.positions()
    with contextlib.suppress(NotationError):
        if moves_played(type(end).parse(end.notation())) == moves_played(end):
            return str(end.notation())
    return f"{record.start.notation()} moves {joined(line_names(record.start, record.moves))}".strip()
