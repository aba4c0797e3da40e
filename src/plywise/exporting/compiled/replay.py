"""Plays the moves that a session is given, by finding each among the texts of the legal moves."""

from typing import Any

from plywise.compiler import native
from plywise.compiler.native import has_hook, heap_mark, out_of_line
from plywise.exporting.compiled.session import Session, as_bytes, put, read, write
from plywise.game.base import MOVES_LISTED
from plywise.game.move_text import loosely
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.worker import NO_MOVE, Move, Position, Worker
from plywise.searches.core.compiled.state import MAX_PAST, SearchWorker
from plywise.searches.standalone.compiled.hidden import keep_start
from plywise.searches.standalone.compiled.workers import free_since

AMBIGUOUS = -2


@out_of_line
def replay(session: Session) -> bool:
    """Play the moves on the worker's root. If one is illegal, say so and return False."""
    keep_start(session.query[0])
    worker: Any = session.query[0].worker[0]
    root, child, place = worker.root[0], native.allocate(Position, 1)[0], 0
    worker.moves = native.allocate(Move, worker.room)
    session.text_bytes, session.is_illegal = 0, False
    for number in range(1, session.given_count + 1):
        mark, text = heap_mark(), read(session, place)
        _note_key(worker)
        count = list_moves(worker)
        found = _find(worker, count, text, False)
        if found == NO_MOVE and session.is_lenient and text.isascii():
            found = _find(worker, count, text, True)
        if found < 0:
            _refuse(session, number, text, count)
            return False
        native.copy_into(child, root)
        native.apply_move(child, native.relocated(worker.moves[found]))
        native.copy_into(root, child)
        _extend_past(worker)
        session.query[0].plies += 1
        place += len(text) + 1
        free_since(mark)
    _note_key(worker)
    _note_repeats(worker)
    return True


def _note_key(worker: SearchWorker) -> None:
    if has_hook(worker.root[0], "draw_clock"):
        worker.trail[worker.past] = rules.repetition_key(worker.root[0])


def _extend_past(worker: SearchWorker) -> None:
    """The last root joins the past, which drops what can no longer be repeated, as in `draws.remember`."""
    if has_hook(worker.root[0], "draw_clock"):
        kept = max(0, min(worker.past + 1, int(worker.root[0].draw_clock()[0]), MAX_PAST))
        for place in range(kept):
            worker.trail[place] = worker.trail[worker.past + 1 - kept + place]
        worker.past = kept


def _note_repeats(worker: SearchWorker) -> None:
    worker.past_repeats = False
    for later in range(worker.past + 1):
        for earlier in range(later):
            worker.past_repeats |= worker.trail[earlier] == worker.trail[later]


@out_of_line
def list_moves(worker: Worker) -> int:
    """Put the root's moves on the stack, and count them. Play may go on past a draw by rule."""
    return 0 if worker.root[0].is_over() else rules.generate(worker, worker.root[0], 0, is_root=True)


@out_of_line
def name_of(worker: Worker, place: int) -> str:
    """The bytes of a listed move's text."""
    return as_bytes(worker.root[0].format_move(worker.moves[place]))


@out_of_line
def _find(worker: Worker, count: int, text: str, is_loose: bool) -> int:
    """The place of the move that a text names, as `Game.parse_move` finds it."""
    found, wanted = NO_MOVE, _simplified(text, is_loose)
    for place in range(count):
        mark = heap_mark()
        is_named = _simplified(name_of(worker, place), is_loose) == wanted
        free_since(mark)
        if is_named and found == NO_MOVE:
            found = place
        elif is_named and native.value_digest(worker.moves[place]) != native.value_digest(
            worker.moves[found]
        ):
            return AMBIGUOUS
    return found


@out_of_line
def _simplified(text: str, is_loose: bool) -> str:
    if not text.isascii():  # Its bytes are no characters, so they are neither spaces nor letters.
        return text
    return loosely(text) if is_loose else text.strip()


@out_of_line
def _refuse(session: Session, number: int, text: str, count: int) -> None:
    session.is_illegal = True
    write(session, f"move {number}: '{text}' ")
    write(
        session,
        "is not a legal move. The legal moves are:" if count else "cannot be played: the game is over",
    )
    for place in range(min(count, MOVES_LISTED)):
        put(session, ord(" "))
        write(session, name_of(session.query[0].worker[0], place))
    if count > MOVES_LISTED:
        write(session, f" and {count - MOVES_LISTED} more")
    put(session, 0)
