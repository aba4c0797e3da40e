"""Plays a plan's games, in this process or in several."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Generator, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any

from plywise.arena.plan import Outcome, Plan
from plywise.arena.referee import Referee
from plywise.arena.seats import seat_for
from plywise.arena.seats.seat import Seat
from plywise.game import PlywiseError, RulesError, SettingError
from plywise.game.blame import blamed

CLOSING_SECONDS = 10


def play_games(plan: Plan, numbers: Sequence[int], jobs: int) -> Generator[Outcome, None, None]:
    """The outcomes, as the games end. Closing the generator ends every process.

    Outside engines are always run by a worker, which ends them even if this process is killed.
    """
    if jobs == 1 and not any(entrant.command for entrant in plan.entrants):
        with _seated(plan) as seats:
            for number in numbers:
                yield Referee(plan, seats, number).run()
        return
    waiting, workers = list(reversed(numbers)), dict[Any, Any]()
    try:
        for _ in range(min(jobs, len(numbers))):
            connection, workers[connection] = _start_worker(plan)
            connection.send(waiting.pop())
        busy = set(workers)
        while busy:
            ready: list[Any] = wait(busy)
            for connection in ready:
                outcome = _receive(connection, workers[connection])
                if waiting:
                    with contextlib.suppress(OSError):  # A worker that has died shows at the next wait.
                        connection.send(waiting.pop())
                else:
                    busy.remove(connection)
                yield outcome
    finally:
        _end(workers)


@contextlib.contextmanager
def _seated(plan: Plan) -> Iterator[list[Seat]]:
    with contextlib.ExitStack() as stack, blamed():
        yield [stack.enter_context(contextlib.closing(seat_for(entrant))) for entrant in plan.entrants]


def _start_worker(plan: Plan) -> tuple[Any, Any]:
    """A fork has the game's class, wherever it was defined, and its compiled code."""
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=[plan, theirs], daemon=True)
    try:
        with theirs, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            process.start()
    except (pickle.PicklingError, AttributeError):
        raise SettingError(
            "this system runs games in other processes only if their class can be imported"
        ) from None
    return ours, process


def _receive(connection: Any, process: Any) -> Outcome:
    try:
        answer = connection.recv()
    except (EOFError, OSError):
        process.join(CLOSING_SECONDS)
        raise PlywiseError(
            f"a process that was playing a game ended with status {process.exitcode}"
        ) from None
    if isinstance(answer, Outcome):
        return answer
    raise answer


def _end(workers: dict[Any, Any]) -> None:
    for process in workers.values():
        process.terminate()
    for connection, process in workers.items():
        process.join(CLOSING_SECONDS)
        process.kill()
        process.join()
        connection.close()


def _work(plan: Plan, connection: Any) -> None:
    """A worker's life. Ctrl-C is for its parent to hear."""
    signal.signal(signal.SIGINT, lambda *_: None)
    for number in _endings():
        signal.signal(number, _leave)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        with _seated(plan) as seats:
            try:
                while True:
                    connection.send(Referee(plan, seats, connection.recv()).run())
            finally:
                _ignore_endings()
    except Exception as error:
        with contextlib.suppress(OSError):
            connection.send(_portable(error))


def _endings() -> list[int]:
    return [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _ignore_endings() -> None:
    """So that nothing interrupts the closing of the engines."""
    for number in _endings():
        signal.signal(number, lambda *_: None)


def _leave(*_: object) -> None:
    _ignore_endings()
    raise SystemExit


def _leave_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _portable(error: Exception) -> Exception:
    """The error, or its message if another process could not rebuild it."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RulesError(f"{type(error).__name__}: {error}")
    return error
