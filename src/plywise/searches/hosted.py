"""Python's side of the plans: each search that they ask for is a request to a method's driver."""

import contextlib
import dataclasses
import itertools
from typing import Any

from plywise.game import CHANCE, Game, LimitError
from plywise.game.base import legal_move, legal_moves, moves_played
from plywise.game.blame import blamed
from plywise.game.views import has_hidden_information
from plywise.rules import traits
from plywise.runtime.kernel import Kernel
from plywise.runtime.limits import Limits
from plywise.runtime.runner import Runner
from plywise.searches import methods
from plywise.searches.core import root as roots
from plywise.searches.core.compiled.random_games import play_at_random
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.plans import Route, Searches
from plywise.searches.core.request import SEARCH_CALLS, SearchRequest
from plywise.searches.core.result import Result, with_lines
from plywise.searches.decision import decide
from plywise.searches.hidden import worlds
from plywise.searches.levels import choice
from plywise.searches.levels.gauge import styles_for
from plywise.searches.levels.ladder import Level, Style

OVERTIME_SHARE, LONGEST_OVERTIME = 0.1, 0.03
"""After `stop`, the move of MCTS is still searched: for a share of the time so far, up to so many seconds."""

_spare: list[EngineState] = []
"""The memory of the last search at a level, since getting it anew takes longer than most of them do."""


def search(request: SearchRequest, engine: EngineState, may_combine: bool, level: Level | None) -> Result:
    """The answer to a request, at a level if it has one."""
    if level is None:
        return _decided(request, engine, may_combine, None)
    state = state_for_levels(engine)
    request = dataclasses.replace(
        request, samples=level.samples, seed=_seed_for(request.position, request.seed)
    )
    result = _decided(request, state, may_combine, level)
    state.clear()
    _spare[:] = [state]
    return result


def _decided(request: SearchRequest, state: EngineState, may_combine: bool, level: Level | None) -> Result:
    """A search that starts again makes its reports again, and `on_depth` hears each only once."""
    on_depth, heard = request.on_depth, 0

    def attempt() -> Result:
        numbers = itertools.count()

        def tell(result: Result) -> None:
            nonlocal heard
            if on_depth is not None and next(numbers) == heard:
                heard += 1
                on_depth(result)

        told = request if on_depth is None else dataclasses.replace(request, on_depth=tell)
        return decide(HostedSearches(told, state, may_combine), state.threads.limits, level)

    return state.repeatably(attempt)


def state_for_levels(engine: EngineState) -> EngineState:
    """An empty state for the engine's call. It shares the call's clock, so `stop` and `nodes` work."""
    state = EngineState(1, choice.TABLE_MB, engine.interpreted)
    with contextlib.suppress(IndexError):
        state.inherit(_spare.pop())
    state.threads, state.game = engine.threads, engine.game
    return state


def route_of(request: SearchRequest, may_combine: bool) -> Route:
    """What the plans need to know of a request's method."""
    position, has_depth = request.position, methods.METHODS[request.algorithm].has_depth
    has_evaluation = request.model is not None or traits.has_evaluation(position)
    has_more = has_evaluation or not position.__anatomy__.hooks.isdisjoint(("observation", "remaining"))
    return Route(request.algorithm == "mcts", has_depth, may_combine, has_depth and not has_more)


def _seed_for(position: Game, seed: int) -> int:
    """A level's seed for one move. It gives no secret away."""
    if has_hidden_information(position):
        with blamed():
            return worlds.seed_for(position, seed)
    return choice.seed_for(seed, len(moves_played(position)))


class HostedSearches(Searches):
    """They run on the threads of an engine's state, and tell `on_depth` what they find."""

    def __init__(self, request: SearchRequest, state: EngineState, may_combine: bool) -> None:
        self._request, self._state, self._threads, root = request, state, state.threads, request.position
        self.route, self.spending = route_of(request, may_combine), state.threads
        self.lines, self.seed = request.lines, request.seed
        self.has_chance, self.is_chance_next = bool(root.chance), root.turn == CHANCE
        self._reached = 0

    def search(self, limits: Limits, lines: int) -> Result:
        """`on_depth` hears of no more lines than were asked for, and of no depth that it heard of before."""
        request, reached = self._request, self._reached
        if (on_depth := request.on_depth) is not None:

            def tell(result: Result) -> None:
                if not reached or result.depth > reached or result.proven:
                    on_depth(with_lines(result, self.lines) if lines > self.lines else result)

            request = dataclasses.replace(request, on_depth=tell)
        result = self._run(
            request if lines == self.lines else dataclasses.replace(request, lines=lines), limits
        )
        self._reached = result.depth
        return result

    def sample(self, limits: Limits, runners_up: int) -> Result:
        """It grows the state's tree."""
        return self._run(dataclasses.replace(self._request, algorithm="mcts", runners_up=runners_up), limits)

    def look_ahead(self, limits: Limits, moves: list[Any] | None) -> Result | None:
        """`on_depth` does not hear of it."""
        request = self._request
        request = dataclasses.replace(request, algorithm=methods.to_a_depth(request.position), on_depth=None)
        if moves is not None:
            own = [legal_move(request.position, move) for move in moves]
            request = dataclasses.replace(request, moves=own, lines=1)
        try:
            return self._run(request, limits)
        except LimitError:
            return None

    def looks_ahead(self) -> bool:
        """The hook is asked about the root."""
        return bool(methods.METHODS["mcts"].code.settings_of(self._request.position).looks_ahead)

    def ends_within(self, plies: int) -> bool:
        """The games are played by the program that has just searched the root."""
        request, code = self._request, methods.METHODS[self._request.algorithm].code

        def job(kernel: Kernel) -> bool:
            runner = Runner(kernel)
            roots.recall_past(runner, request.position)
            runner.worker.depth = plies
            return self._threads.call(runner, play_at_random) and bool(runner.worker.settled)

        entries, parameters = code.entries_for(request), code.parameters_for(request.position)
        return self._state.run_job(request, entries, job, calls=SEARCH_CALLS, parameters=parameters)

    def allowed(self, moves: list[Any]) -> list[Any]:
        """A move that holds objects of its own position equals none of the root's."""
        legal = self._request.moves or legal_moves(self._request.position)
        return [each for each in moves if each in legal]

    def style(self, level: int) -> Style:
        """The first call for a game measures it."""
        return styles_for(self._request, self._state)[level - 1]

    def is_stopped(self) -> bool:
        """Whether `Engine.stop` has been called."""
        return self._threads.is_stopped

    def overtime(self, limits: Limits) -> Limits:
        """The stop is taken back, so that the threads run again."""
        if not self._threads.is_stopped:
            return limits
        self._threads.is_stopped, seconds = False, self._threads.seconds
        return Limits(seconds + min(seconds * OVERTIME_SHARE, LONGEST_OVERTIME), None, limits.nodes)

    def announce(self, result: Result) -> Result:
        """It goes to `on_depth`."""
        if self._request.on_depth is not None:
            self._request.on_depth(result)
        return result

    def _run(self, request: SearchRequest, limits: Limits) -> Result:
        with self._threads.within(limits):
            return methods.search(request, self._state)
