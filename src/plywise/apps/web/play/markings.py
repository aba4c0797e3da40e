"""The dead stones that the players have marked at the end of Go, into and out of a record."""

import dataclasses

from plywise.apps.web.play.sitting import Marking, Origin
from plywise.game import Game, Record
from plywise.games.go import Go, notation, scoring, sgf


def marking_in(origin: Origin | None, end: Game) -> Marking | None:
    """The count that a loaded SGF has, if it has one."""
    if origin is None or not (isinstance(end, Go) and end.is_over() and end.removes_dead):
        return None
    dead = sgf.dead_in(origin.text, origin.number, end)
    return None if dead is None else Marking(tuple(map(end.format_move, dead)), scoring.margin(end, dead))


def are_alike(marking: Marking | None, other: Marking | None) -> bool:
    """Whether both have the same dead stones, or neither has been made."""
    return marking == other or bool(marking and other and {*marking.dead} == {*other.dead})


def with_result(record: Record, marking: Marking) -> Record:
    """The record, with the players' count as its result."""
    tags = record.tags | {"RE": sgf.result_text(marking.lead)}
    return dataclasses.replace(record, score=marking.score, tags=tags)


def with_territories(text: str, end: Game, marking: Marking) -> str:
    """A written record, with the marks if it is an SGF."""
    if not (isinstance(end, Go) and text.startswith("(;")):
        return text
    return sgf.with_territories(text, end, [notation.named(end, name) for name in marking.dead])
