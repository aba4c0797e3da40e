"""Python's side of expectiminimax, expectimax and paranoid search. Max^n runs alike, from its own entry."""

import dataclasses
import functools
import math

from plywise.compiler.native import ordinal
from plywise.compiler.program import EntryPoint
from plywise.game import Game, LimitError, UnsupportedGameError
from plywise.rules import traits
from plywise.rules.valuation import Valuation
from plywise.runtime.compiled.amounts import EVEN_ODDS
from plywise.runtime.compiled.score import WIDE_SCORES
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT, LineTooLong
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.searches.core import root
from plywise.searches.core.deepening import Deepening
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.last_resort import HAS_CLOCK, solve_by_search
from plywise.searches.core.reports import TO_THE_END
from plywise.searches.core.request import SEARCH_CALLS, SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.expectimax.compiled.expectiminimax import search_by_expectimax
from plywise.searches.expectimax.compiled.nodes import NoMean
from plywise.searches.expectimax.compiled.values import AVERAGED_VALUES
from plywise.searches.expectimax.plan import deepen, take_sides, within_bounds
from plywise.searches.proof.graph_driver import REPEATS, solve_with_cycles


def search(
    request: SearchRequest,
    state: EngineState,
    entry: EntryPoint = search_by_expectimax,
    needs_depth: bool = True,
) -> Result:
    """Search ever deeper, until a limit is reached or the value is proven.

    Chance alone can make even the first depth too long, which is an error if it `needs_depth`.
    """
    if result := _from_tables(request, state):
        return result
    deepening = Deepening(request, state.threads, entry)
    try:
        deepen(deepening, functools.partial(_run, deepening, state, entry), needs_depth)
    except LineTooLong:
        raise LimitError(f"a line of play is longer than the limit of {MAX_PLY} moves") from None
    return deepening.answer(takes_leader=not request.exact)


def solve(request: SearchRequest, state: EngineState, entry: EntryPoint = search_by_expectimax) -> Result:
    """Search to the end of the game, or else iterate over its graph. A limit gives a short search."""
    if result := _from_tables(request, state):
        return result
    deepening = Deepening(request, state.threads, entry, TO_THE_END)
    short_search = functools.partial(search, entry=entry, needs_depth=False)
    try:
        within_bounds(deepening, functools.partial(_run, deepening, state, entry))
        cause = HAS_CLOCK if deepening.best and not deepening.best.proven else None
    except LineTooLong:
        position = request.position
        if entry is not search_by_expectimax:
            cause = f"{REPEATS}, its players each play for themselves"
        elif "draw_clock" in position.__anatomy__.hooks:
            cause = HAS_CLOCK
        else:
            proof = solve_with_cycles(short_search, request, state, parameters_for(position))
            return proof or short_search(request.as_search(False), state)
    if cause:
        return solve_by_search(short_search, request, state, deepening.answer(False).compiled, cause)
    if deepening.best is not None or request.position.is_over():
        return deepening.answer(takes_leader=False)
    return dataclasses.replace(short_search(request.as_search(False), state), proven=False)


def _from_tables(request: SearchRequest, state: EngineState) -> Result | None:
    """The tables' own answer, whose move makes progress where a search would see only equal values."""
    if request.endgames is None or request.lines > 1 or request.moves is not None:
        return None
    result = request.endgames.probe(request.position, state.interpreted)
    if result is not None and request.on_depth is not None:
        request.on_depth(result)
    return result


def _run(deepening: Deepening, state: EngineState, entry: EntryPoint, trusts_bounds: bool) -> None:
    request, to_the_end = deepening.request, deepening.last_depth == TO_THE_END
    model, parameters = request.model, parameters_for(request.position)
    modelled = frozenset(request.position.__anatomy__.policies)
    purpose = request.exact, request.selectivity, model and model._digest, to_the_end, trusts_bounds, modelled

    def job(kernel: Kernel) -> None:
        runners = state.runners(kernel, purpose, request.endgames)
        for runner in runners:
            set_up(runner, request, to_the_end)
            runner.worker.is_bounded &= trusts_bounds
        deepening.use(runners)
        deepening.run(0 if to_the_end else NO_LIMIT)

    try:
        state.run_job(request, entries_for(request, entry), job, calls=SEARCH_CALLS, parameters=parameters)
    except NoMean:
        problem = "a chance node has outcomes worth both inf and -inf, so it has no mean"
        raise UnsupportedGameError(problem) from None


def entries_for(request: SearchRequest, entry: EntryPoint = search_by_expectimax) -> list[EntryPoint]:
    """The entry points of the program."""
    return [entry, *request.beside_deepening]


def parameters_for(position: Game) -> frozenset[str]:
    """What the program has to be compiled with."""
    if not traits.is_averaged(position):
        return frozenset()
    is_even = not position.chance or type(position).probability is Game.probability
    return frozenset({AVERAGED_VALUES, WIDE_SCORES} | ({EVEN_ODDS} if is_even else set()))


def set_up(runner: Runner, request: SearchRequest, to_the_end: bool = False) -> None:
    """Fill in a worker for a request. A search `to_the_end` meets no estimates, whatever their range."""
    position, worker, even = request.position, runner.worker, float(runner.kernel.valuation.even)
    hooks = position.__anatomy__.hooks
    takes_first = request.exact or (to_the_end and request.algorithm == "maxn")
    runner.aim(by_length=not takes_first, uses_candidates=False)
    root.use_model(runner, request.model)
    worker.beam, worker.has_clock = min(request.selectivity.beam, 1 << 32), "draw_clock" in hooks
    take_sides(worker, position)
    has_estimates = request.model is not None or traits.has_evaluation(position)
    worker.ranks_by_priority = "priority" in hooks
    worker.ranks_by_estimate = has_estimates and "priority" not in hooks
    worker.is_plain &= not to_the_end
    worker.asks_depth = "depth_of" in hooks and not (request.exact or to_the_end)
    least, most = map(_as_float, runner.kernel.utility_span)
    worker.least_utility, worker.most_utility = least, most
    if traits.is_averaged(position):
        if request.exact and traits.has_evaluation(position):  # The textbook takes estimates as they are.
            runner.adopt(Valuation(even, even))
        is_duel = position.players == 1 or traits.has_two_opponents(position)
        worker.ceiling = ordinal(max(most, 0.0) if is_duel else math.inf)
        if not to_the_end:
            least, most = (-math.inf, math.inf) if has_estimates else (min(least, even), max(most, even))
        worker.least, worker.most = least, most
        worker.is_bounded = "bounds" in hooks or math.isfinite(most - least)


def _as_float(number: float) -> float:
    return float(number) if abs(number) < 1e300 else math.inf if number > 0 else -math.inf
