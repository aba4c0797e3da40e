"""The engine's moves and hints, with news while it thinks."""

import contextlib
import functools
import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from plywise.engine import Engine, Result, methods
from plywise.engine.books import Book
from plywise.front.loading import usual_book
from plywise.game import Game
from plywise.game.views import has_hidden_information
from plywise.web.play import candidates
from plywise.web.play.actions import check_turn
from plywise.web.play.discretion import discreetly
from plywise.web.play.levels import GENTLEST, Level
from plywise.web.play.replay import Replay
from plywise.web.play.sitting import Shown, Sitting
from plywise.web.play.views import shown
from plywise.web.workers.process import is_stop_asked, report

TICK_SECONDS, QUIET_SECONDS = 0.1, 0.5
FEW_MOVES, BEST_OF_MANY = 12, 5
"""So few moves all get a value. Of more, the best few do."""
SURVEY_SHARE = 0.4

_book_of: Callable[[Any], Book | None] = functools.cache(usual_book)


def prepare(sitting: Sitting) -> dict[str, Any]:
    """Compile the rules, so that the wait and any fault in them come before the engine's first move."""
    with discreetly(sitting.rules) as notes:
        if (now := Replay(sitting).now).moves:
            _Thought(now.position, _engine(None), is_secret=True).warm_up()
    return {"notes": notes}


def move(sitting: Sitting, level: Level) -> Shown:
    """The engine's turn. Where information is hidden, what it thinks would give its hand away."""
    with discreetly(sitting.rules) as notes:
        replay = Replay(sitting)
        check_turn(replay, is_persons=False)
        position, is_forced = replay.now.position, len(replay.now.moves) == 1 and not replay.is_hidden
        engine = _engine(object() if replay.is_hidden else (sitting.rules, level))
        thought = _Thought(position, engine, is_secret=replay.is_hidden)
        replay.play(thought.best(GENTLEST if is_forced else level, len(replay.now.moves)).move)
        answer = shown(replay)
    answer.view["notes"] += notes
    return answer


def hint(sitting: Sitting, level: Level) -> dict[str, Any]:
    """The person's best moves, at full strength and from only what the person knows. They come as news."""
    with discreetly(sitting.rules) as notes:
        replay = Replay(sitting)
        check_turn(replay, is_persons=True)
        thought = _Thought(replay.now.position, _engine(object()), is_secret=False)
        thought.best(Level(level.title, level.seconds), len(replay.now.moves))
    return {"notes": notes}


@functools.lru_cache(maxsize=1)
def _engine(purpose: Hashable) -> Engine:
    """One that remembers only this purpose's searches: a hint must not make a gentle level stronger."""
    return Engine()


class _Thought:
    """One decision. A search for several lines is weaker, so it has only the first part of the time."""

    def __init__(self, position: Game, engine: Engine, is_secret: bool) -> None:
        self._position, self._engine, self._is_secret = position, engine, is_secret
        self._results: list[Result] = []
        self._nodes, self._seconds = 0, 0.0

    def warm_up(self) -> None:
        self._search(nodes=1)

    def best(self, level: Level, choices: int) -> Result:
        lines = 1 if self._is_secret else choices if choices <= FEW_MOVES else BEST_OF_MANY
        if has_hidden_information(self._position):
            return self._search(time=level.seconds, nodes=level.nodes, lines=lines)
        has_depth = methods.METHODS[methods.choose(self._position, False, {}, False)].has_depth
        if has_depth and level.depth is not None:
            return self._search(time=level.seconds, depth=level.depth, lines=lines)
        survey = self._search(time=level.seconds * SURVEY_SHARE, nodes=level.nodes, lines=lines)
        if survey.proven or is_stop_asked():
            return survey
        book = _book_of(type(self._position)) if level.nodes is None else None
        return self._search(time=level.seconds * (1 - SURVEY_SHARE), nodes=level.nodes, book=book)

    def _search(self, **options: Any) -> Result:
        """An earlier search's result stands if this one is stopped before it has got as far."""
        earlier = self._results[0] if self._results else None

        def is_behind(result: Result) -> bool:
            if earlier is None or result.proven or result.from_book or result.algorithm != earlier.algorithm:
                return False
            return result.playouts < earlier.playouts if result.playouts else result.depth < earlier.depth

        def note(result: Result) -> None:
            if not is_behind(result):
                self._note(result)

        with self._watched():
            result = self._engine.search(self._position, on_depth=note, seed=secrets.randbits(32), **options)
        is_cut_short = is_behind(result) and (is_stop_asked() or not result.playouts)
        if not is_cut_short:
            self._note(result)
        self._nodes, self._seconds = self._nodes + result.nodes, self._seconds + result.seconds
        self._tell(self._results, self._nodes, self._seconds)
        return self._results[0]

    def _note(self, result: Result) -> None:
        """A single line goes before the survey's others. Another method's values would not compare."""
        others = [each for each in self._results if each.move != result.move]
        is_comparable = all(each.algorithm == result.algorithm for each in others)
        self._results = [result, *(result.alternatives or (others if is_comparable else []))]

    def _tell(self, results: list[Result] | None, nodes: int, seconds: float) -> None:
        news: dict[str, Any] = {"activity": "thinking"}
        if not self._is_secret:
            news["progress"] = candidates.progress(nodes, seconds)
            if results:
                news["candidates"] = candidates.listed(self._position, results)
        report(news)

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=[done], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, done: threading.Event) -> None:
        """Until the engine has played a move, it is getting the rules ready."""
        began = idle_until = time.monotonic()
        told = self._results
        while not done.wait(TICK_SECONDS):
            if is_stop_asked():
                self._engine.stop()
            now, results = time.monotonic(), self._results
            if nodes := self._engine.nodes:
                seconds = self._seconds + now - idle_until
                self._tell(None if results is told else results, self._nodes + nodes, seconds)
                told = results
            else:
                idle_until = now
                if now - began >= QUIET_SECONDS:
                    report({"activity": "compiling"})
