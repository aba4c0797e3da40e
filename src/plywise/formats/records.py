"""Reads and writes files of games: in a game's own format, as a table, or with one game on each line."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from plywise.formats.position_lines import PositionLines
from plywise.formats.record_tables import SAMPLE_ROWS, Table, named_table, unnamed_table
from plywise.game.base import Game, class_with_settings, moves_played, start_of
from plywise.game.errors import NotationError
from plywise.game.move_lists import after_moves, joined, line_names
from plywise.game.record import Record, record_of
from plywise.game.text import normalised

MOVES_FOLLOW = re.compile(r"(?<!\S)moves(?!\S)", re.IGNORECASE)
MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+(?![\d.])")
PLACE = re.compile(r"^game 1, line \d+: ")
"""The prefix of a reader's error for one cell of a table. The row's line number replaces it."""
RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}
SCORES = {text: score for score, text in RESULTS.items() if score is not None}


class NoGamesError(NotationError):
    """A text has nothing in it that could be taken for a game."""


Reader = Callable[[str], Iterable[Record | NotationError]]


def read_records(game: Any, text: str, positions_first: bool = False) -> Iterator[Record | NotationError]:
    """The games in the text of a file. One that cannot be read comes as an error, and the rest follow.

    With no `read_records` hook a line is a position, then perhaps `moves` and some moves, or only moves.
    With `positions_first`, a table's column of moves is read only if it has no column of positions.
    """
    text = normalised(text)
    if positions_first and (table := named_table(text)) and table.position is not None:
        return _or_an_error(_rows(game, None, text, replace(table, moves=None)))
    return read_with(game, game.read_records if "read_records" in game.__anatomy__.hooks else None, text)


def read_with(game: Any, reader: Reader | None, text: str) -> Iterator[Record | NotationError]:
    """The games of a table, or those that the reader of the game's format finds. To find none is an error."""
    text = normalised(text)
    table = named_table(text) or (reader and unnamed_table(text, lambda cell: _plies_in(game, reader, cell)))
    if table:
        return _or_an_error(_rows(game, reader, text, table))
    return _or_an_error(read_lines(game, text) if reader is None else _own_format(game, reader, text))


def _or_an_error(records: Iterator[Record | NotationError]) -> Iterator[Record | NotationError]:
    yield next(records, NoGamesError("there is no game on any line of the text"))
    yield from records


def _own_format(game: Any, reader: Reader, text: str) -> Iterator[Record | NotationError]:
    """The games in the game's own format. If the text has none, it is tried as one game a line."""
    records = iter(reader(text))
    first = next(records, None)
    if first is not None and not isinstance(first, NoGamesError):
        yield first
        yield from records
    elif any(getattr(each, "moves", ()) for each in itertools.islice(read_lines(game, text), SAMPLE_ROWS)):
        yield from read_lines(game, text)


def read_lines(game: Any, text: str, moves_first: bool = False) -> Iterator[Record | NotationError]:
    """A game from each line. No score follows it as in a test suite, so `4 2` is two moves.

    A line that can be read both as a position and as moves is the position, unless `moves_first` is set.
    """
    lines = PositionLines(game)
    for number, line in lines.numbered(text.split("\n")):
        try:
            yield _line(game, lines.without_note(lines.without_comment(line)), moves_first)
        except NotationError as error:
            yield NotationError(f"line {number}: {error}")


def _line(game: Any, line: str, moves_first: bool = False) -> Record:
    head, *tail = (part.strip() for part in MOVES_FOLLOW.split(line, maxsplit=1))
    if moves_first:
        with contextlib.suppress(NotationError):
            return _from_the_start(game, line)
    if not head:
        return _from_the_start(game, "".join(tail))
    try:
        position = game.parse(head)
    except NotationError as error:
        try:
            return _from_the_start(game, line)
        except NotationError as as_moves:
            raise as_moves if (moves_first or MOVE_NUMBER.match(line)) and not tail else error from None
    return _played_from(position, "".join(tail))


def _from_the_start(game: Any, moves: str) -> Record:
    try:
        start = game()
    except (TypeError, ValueError):
        raise NotationError(f"{game.__name__} has no start, so a game must begin with a position") from None
    return _played_from(start, moves)


def _played_from(position: Game, moves: str) -> Record:
    """The record of some moves from a position. Move numbers are skipped, unless they parse as moves."""
    try:
        end = after_moves(position, moves)
    except NotationError:
        end = after_moves(position, MOVE_NUMBER.sub(" ", moves))
    return record_of(position, moves_played(end)[len(moves_played(position)) :])


def _rows(game: Any, reader: Reader | None, text: str, table: Table) -> Iterator[Record | NotationError]:
    """A record for each row of a table. The cells that hold neither moves nor a position are its tags."""
    for line, cells in table.rows(text):
        read = table.moves, table.position
        moves, position = (dict(enumerate(cells)).get(-1 if at is None else at, "") for at in read)
        try:
            record = _row(game, reader, moves, position)
        except NotationError as error:
            yield NotationError(f"line {line}: {PLACE.sub('', str(error))}")
            continue
        named = enumerate(zip(table.heading[1], cells, strict=False))
        tags = {name: cell for at, (name, cell) in named if name and cell and at not in read}
        result = next((cell for name, cell in tags.items() if name.casefold() == "result"), "")
        yield replace(record, tags=tags | record.tags, score=SCORES.get(result, record.score))


def _row(game: Any, reader: Reader | None, moves: str, position: str) -> Record:
    """One row's record. Its position is where its moves start, or else where they lead from the start."""
    if not position:
        return _cell(game, reader, moves)
    given = game.parse(position)
    try:
        return _played_from(given, moves)
    except NotationError:
        with contextlib.suppress(NotationError):
            record = _cell(game, reader, moves)
            *_, end = record.positions()
            if _board_of(end) == _board_of(given):
                return record
        raise


def _board_of(position: Any) -> object:
    """What to compare of a parsed position: its key if it has one, since EPD leaves the counters out."""
    return (position.turn, position.key()) if "key" in position.__anatomy__.hooks else position


def _cell(game: Any, reader: Reader | None, moves: str) -> Record:
    if not moves:
        raise NotationError("the row has no moves")
    records = [] if reader is None else [each for each in reader(moves) if not isinstance(each, NoGamesError)]
    if len(records) > 1:
        raise NotationError(f"the row has {len(records)} games")
    if records and isinstance(records[0], Record):
        return records[0]
    try:
        return _line(game, moves)
    except NotationError as error:
        raise records[0] if records and isinstance(records[0], NotationError) else error from None


def _plies_in(game: Any, reader: Reader, cell: str) -> int:
    try:
        return len(_cell(game, reader, cell).moves)
    except NotationError:
        return 0


def write_record(record: Record) -> str:
    """The text that `read_records` reads back, ending in a line break."""
    if (text := in_own_format(record)) is not None:
        return text
    result = "" if record.score is None else f" {record.score:g}-{1 - record.score:g}"
    comment = " ".join(f"{' v '.join(record.players)}{result}".split())
    return f"{_line_of(record)}  # {comment}\n" if comment else f"{_line_of(record)}\n"


def in_own_format(record: Record) -> str | None:
    """What the `write_record` hook makes of a record. None without the hook, or if it cannot write this."""
    start: Any = record.start
    text = start.write_record(record) if "write_record" in start.__anatomy__.hooks else None
    return None if text is None else str(text)


def _line_of(record: Record) -> str:
    """A record as one line: the last position if it is written as moves, or else the start and the moves."""
    *_, end = record.positions()
    again = reread(end)
    if again is not None and moves_played(end) and moves_played(again) == moves_played(end):
        return str(end.notation())
    return line_from(record.start, line_names(record.start, record.moves))


def line_from(start: Game, names: list[str]) -> str:
    """A start and the names of the moves from it, as one line."""
    head = "" if reread(start) is None and start == start_of(start) else start.notation()
    return f"{head} moves {joined(names)}".strip()


def reread(position: Game) -> Game | None:
    """What `parse` makes of a position's notation. None if it fails, as when a game has only one of them."""
    with contextlib.suppress(Exception):
        return class_with_settings(position).parse(position.notation())
    return None
