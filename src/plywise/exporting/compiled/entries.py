"""What an exported program can be asked about the position after some moves."""

import math
from typing import Any

from plywise.compiler.native import Signal, allocate, heap_mark, out_of_line, plan, reading
from plywise.exporting.compiled.replay import list_moves, name_of, replay
from plywise.exporting.compiled.session import Session, put, write
from plywise.game import CHANCE, Game
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.score import LARGEST_WHOLE
from plywise.runtime.compiled.worker import MAX_PLY, Move
from plywise.searches.core.compiled import repetition
from plywise.searches.levels.ladder import LADDER
from plywise.searches.standalone.compiled.query import NO_DEPTH
from plywise.searches.standalone.compiled.workers import free_since

LEVELS = len(LADDER)


class BadTime(Signal):
    """The time must be a number of seconds above 0."""


class BadDepth(Signal):
    """The depth must be a whole number, from 0 to 1000."""


class BadNodes(Signal):
    """The number of nodes must be a whole number, from 1 to 2^53."""


class BadLevel(Signal):
    """The level must be a whole number, from 1 to 10."""


class BadSeed(Signal):
    """The seed must be a whole number, from 0 to 2^53."""


@plan
@reading("format_move")
def show(session: Session) -> None:
    """Give the legal moves, whose turn it is, and the utilities or the probabilities."""
    if not replay(session):
        return
    worker: Any = session.query[0].worker[0]
    root, count = worker.root[0], list_moves(worker)
    session.turn, session.number_count = int(root.turn), 0
    session.is_over = rules.has_ended(root) or repetition.is_over(worker, root, 0)
    for place in range(count):
        mark = heap_mark()
        write(session, name_of(worker, place))
        put(session, 0)
        if root.chance and session.turn == CHANCE and not session.is_over:
            is_even = type(root).probability is Game.probability
            _add(session, 1 / count if is_even else float(root.probability(worker.moves[place])))
        free_since(mark)
    for seat in range(worker.players if session.is_over else 0):
        # A game that is over and still has moves is drawn by rule.
        _add(session, 0.0 if count else float(root.utility(seat)))


@plan
@reading("format_move")
def pose(session: Session) -> None:
    """Make the query ready for the search's own entry point, which comes next."""
    _set_limits(session)
    replay(session)


@plan
@reading("format_move")
def tell(session: Session) -> None:
    """Give the search's move, if it has one, and its value."""
    query = session.query[0]
    session.value, session.is_proven = query.value, query.is_proven
    session.reached, session.searched = query.reached, query.searched
    if query.label >= 0:
        worker = query.worker[0]
        worker.moves = allocate(Move, worker.room)
        list_moves(worker)
        write(session, name_of(worker, query.label))
        put(session, 0)


def _add(session: Session, number: float) -> None:
    session.numbers[session.number_count] = number
    session.number_count += 1


@out_of_line
def _set_limits(session: Session) -> None:
    if session.time <= 0:
        raise BadTime
    if _is_bad(session.depth, 0, MAX_PLY):
        raise BadDepth
    if _is_bad(session.nodes, 1, LARGEST_WHOLE):
        raise BadNodes
    if _is_bad(session.level, 1, LEVELS):
        raise BadLevel
    if _is_bad(session.seed, 0, LARGEST_WHOLE):
        raise BadSeed
    query = session.query[0]
    query.seconds, query.depth = _given(session.time, 0.0), int(_given(session.depth, float(NO_DEPTH)))
    query.nodes, query.level = int(_given(session.nodes, 0.0)), int(_given(session.level, 0.0))
    is_timed = query.seconds > 0 or not (query.nodes or query.depth != NO_DEPTH)
    is_fresh = session.draws_seeds or query.level > 0 or (session.draws_seeds_with_time and is_timed)
    query.seed = int(_given(session.seed, session.fresh_seed if is_fresh else 0.0))


def _is_bad(count: float, least: float, most: float) -> bool:
    return not math.isnan(count) and not (least <= count <= most and count == int(count))


def _given(number: float, default: float) -> float:
    return default if math.isnan(number) else number
