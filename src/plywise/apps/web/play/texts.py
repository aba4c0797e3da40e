"""Positions and records as the text that people load and save."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from plywise.apps.common.positions import position_from
from plywise.apps.web.play.headings import needs_heading, parted
from plywise.apps.web.play.sitting import Origin
from plywise.formats.records import in_own_format, line_from, read_lines, read_records, reread
from plywise.game import Game, NotationError, Record
from plywise.game.move_lists import line_names
from plywise.game.record import record_of
from plywise.game.text import normalised
from plywise.game.wording import counted

PERSON, ENGINE = "Person", "Plywise"


class Reading(NamedTuple):
    """The part of a text that can be played through."""

    record: Record
    earlier: int = 0
    """How many plies come before it, the last of which the rules do not have, as with a null move."""
    has_next: bool = False
    """Whether another game follows."""


def _read(game: type[Game], origin: Origin) -> Reading:
    """The game that a text describes. A position that is written as its moves keeps them."""
    heading, text = parted(normalised(origin.text), origin.number)
    game = heading.applied_to(game)
    if not origin.is_record:
        return Reading(record_of(position_from(game, text)))
    has_format = "read_records" in game.__anatomy__.hooks
    records = read_records(game, text) if has_format else read_lines(game, text, moves_first=True)
    found = list(itertools.islice(_joined(records), origin.number + 1))
    if len(found) < origin.number:
        problem = (
            f"the text has only {counted(len(found), 'game')}" if found else "there is no game in the text"
        )
        raise NotationError(problem)
    if isinstance(record := found[origin.number - 1], NotationError):
        raise record
    *_, (earlier, last) = record.stretches()
    return Reading(last, earlier, len(found) > origin.number)


def _joined(records: Iterable[Record | NotationError]) -> Iterator[Record | NotationError]:
    """A match that the page saved is one game again, though its format has a record for each part."""
    whole = None
    for record in records:
        if isinstance(whole, Record) and isinstance(record, Record) and _leads_to(whole, record):
            whole = dataclasses.replace(whole, moves=[*whole.moves, *record.moves], score=record.score)
            continue
        if whole is not None:
            yield whole
        whole = record
    if whole is not None:
        yield whole


def _leads_to(record: Record, following: Record) -> bool:
    if record.score is None or not record.moves or PERSON not in record.players or has_own_players(record):
        return False
    *_, end = record.positions()
    return record.players == following.players and not end.is_over() and end == following.start


read: Callable[[Any, Origin], Reading] = functools.lru_cache(maxsize=16)(_read)


def written(record: Record, heading: str = "", names: list[str] | None = None) -> str:
    """In the game's own format, or else as a line with no players, which a match would take for its own.

    Such a line comes after the `heading`. Giving the `names` of its moves saves a replay.
    """
    start = record.start
    if (text := in_own_format(record)) is not None:
        return text
    if start not in (type(start)(), reread(start)) and not needs_heading(start):
        raise NotationError("this game did not begin at the usual start, so only its position can be saved")
    return f"{heading}{line_from(start, line_names(start, record.moves) if names is None else names)}\n"


def players_for(seat: int | None, players: int) -> tuple[str, ...]:
    """The names in a record, by which loading it finds the person's side again."""
    return tuple(PERSON if seat in (None, each) else ENGINE for each in range(players))


def has_own_players(record: Record) -> bool:
    """Whether a record has names that the page did not give it."""
    return not {*record.players} <= {PERSON, ENGINE, "?", ""}
