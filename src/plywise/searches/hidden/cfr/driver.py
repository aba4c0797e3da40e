"""Answers by CFR: finds or takes a strategy for the whole game, and draws the move from it."""

import dataclasses
import functools
import random
from typing import Any

from plywise.game import CHANCE, Game, LimitError, SettingError, UnsupportedGameError
from plywise.game.base import altered_constants, start_of
from plywise.game.blame import blamed
from plywise.game.playouts import playout
from plywise.game.quantities import check_amount
from plywise.rules import contract, traits
from plywise.rules.provenance import GameKey
from plywise.rules.stable_keys import stable_code
from plywise.rules.traits import Trait
from plywise.rules.valuation import Valuation, valuation_of
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.runtime.threads import SearchThreads
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.hidden import worlds
from plywise.searches.hidden.cfr import plan, stored
from plywise.searches.hidden.cfr.named_sets import EntryOf
from plywise.searches.hidden.cfr.sizing import Capacities, solver_for
from plywise.searches.hidden.cfr.solver import Solver
from plywise.searches.hidden.cfr.strategy import Strategy
from plywise.searches.hidden.cfr.strategy_files import Policy
from plywise.searches.hidden.results import unproven

SOLVE_TARGET, FINEST_TARGET = 1e-6, 1e-13
"""Exploitabilities, as shares of the most that a game can win or lose."""
EARLY_ITERATIONS = 400
"""`solve` aims at its finest target for so long, since a noisy strategy may meet a coarse one."""
LEAST_SHARE = 0.01
"""A move that is made less often than this may only be left over from the early iterations."""
SMALL: Capacities = {True: 500_000, False: 20_000}
"""CFR is the default for a tree of up to so many positions."""
PLAYOUTS = 200
"""The games by which a sampled strategy's value is estimated at a later chance node."""


def is_small(position: Game, interpreted: bool) -> bool:
    """Whether CFR suits the game, and would get far in a second."""
    if traits.objection(position, Trait.HIDDEN | Trait.CHANCE) or _start(position) is None:
        return False
    return not altered_constants(position) and _is_small(start_of(position), interpreted)


@functools.lru_cache(maxsize=64)
def _is_small(start: Game, interpreted: bool) -> bool:
    try:
        solver_for(start, SearchThreads(), interpreted, SMALL)
    except (LimitError, UnsupportedGameError):
        return False
    return True


def _start(position: Game) -> Game | None:
    start = start_of(position)
    return None if start is position else start


def answer(request: SearchRequest, state: EngineState, strategy: Strategy | None, is_solving: bool) -> Result:
    """The value and a move, by a strategy that is given or else found within the limits."""
    position, options = request.position, request.options
    target = options.get("exploitability")
    if altered := altered_constants(position):
        raise UnsupportedGameError(
            f"CFR solves the game that {type(position).__name__}() starts, and this position differs in "
            f"{altered}. Make what varies a ClassVar"
        )
    if strategy is not None:
        result = _result(request, state, strategy, strategy._sets.entry, compiled=False)
        return dataclasses.replace(result, _is_looked_up=True)
    if target is not None:
        check_amount("exploitability", target, "the game's units")
    if (start := _start(position)) is None:
        name = type(position).__name__
        raise UnsupportedGameError(
            f"CFR solves a game from its start, and {name}() gives none: give every field a default"
        )
    if request.algorithm == "mccfr":
        return _by_sampling(request, state, start, is_solving)
    if wants_sampling(options):
        raise SettingError("sampling and resume are for mccfr, and mean nothing to cfr")
    # A search does not count the building of the tree, just as it does not count compiling.
    builder = state.threads if is_solving else SearchThreads()
    try:
        solver = state.kept(
            ("cfr", GameKey(start).text), lambda: solver_for(start, builder, state.interpreted)
        )
    except LimitError:
        if target is not None or options.get("sampling") is not None or not is_solving:
            raise
    else:
        return _by_the_tree(request, state, start, solver, is_solving)
    return _by_sampling(request, state, start, is_solving)


def wants_sampling(options: dict[str, Any]) -> bool:
    """Whether the options of a call ask for sampling, however small the game is."""
    return bool(options.get("sampling")) or options.get("resume") is not None


def _by_the_tree(
    request: SearchRequest, state: EngineState, start: Game, solver: Solver, is_solving: bool
) -> Result:
    threads, target = state.threads, request.options.get("exploitability")
    if target is not None and target < FINEST_TARGET * solver.stake:
        raise SettingError(
            f"exploitability must be at least {FINEST_TARGET * solver.stake:g}: less is lost in rounding"
        )
    if target is None:
        target = plan.target_for(
            solver.stake, solver.size, SOLVE_TARGET if is_solving else plan.SEARCH_TARGET
        )
        if is_solving:
            early = min(EARLY_ITERATIONS, plan.SEARCH_WORK // solver.size)
            solver.improve(threads, solver.stake * SOLVE_TARGET, early)
    iterations = None if is_solving else plan.iterations_for(threads.limits, solver.size, request.samples)
    strategy = Strategy(start, *solver.improve(threads, float(target), iterations, is_counted=is_solving))
    return _result(request, state, strategy, solver.entry, solver.compiled)


def _by_sampling(request: SearchRequest, state: EngineState, start: Game, is_solving: bool) -> Result:
    """Sampling goes on from the engine's last strategy. `solve` measures the result if the game is small."""
    from plywise.searches.hidden.cfr import mccfr  # It needs NumPy, which is slow to import.

    position, target, name = request.position, request.options.get("exploitability"), type(start).__name__
    worlds.check_reached(position)
    judge = None
    if (is_solving or target is not None) and is_small(start, state.interpreted):
        judge = solver_for(start, SearchThreads(), state.interpreted)
    elif target is not None:
        raise SettingError(
            f"the exploitability of {name} cannot be measured: give time or nodes in its place"
        )
    last = state.kept(("mccfr", GameKey(start).text), list[Strategy])
    if (resumed := request.options.get("resume")) is not None:
        last[:] = [stored.given(resumed, position, "resume")]
    found, compiled = mccfr.solve(start, last[0] if last else None, state, request.samples, judge, target)
    last[:] = [found]
    return _result(request, state, found, found._sets.entry, compiled)


def _result(
    request: SearchRequest, state: EngineState, strategy: Strategy, entry_of: EntryOf, compiled: bool
) -> Result:
    position = request.position
    with blamed():
        if position.is_over():
            move, value = None, contract.value_of(position, "utility", traits.viewer_of(position))
        elif contract.turn_of(position) != CHANCE:
            entry = entry_of(position) or _even_entry(position)
            move, value = _drawn(request, entry), entry.value
        elif position == start_of(position):
            move, value = None, strategy.value
        elif strategy._is_sampled:
            move, value = None, _played_out(position, strategy)
        else:
            move, value = None, _expected(position, entry_of, valuation_of(position))
    result = dataclasses.replace(
        unproven(position, move, value, state, compiled),
        exploitability=strategy.exploitability,
        strategy=strategy,
        algorithm="mccfr" if strategy._is_sampled else "cfr",
    )
    if result.line and request.lines > 1:
        others = _mixed_with(request, entry, move)[: request.lines - 1]
        alternatives = [dataclasses.replace(result, move=each, line=[each]) for each in others]
        result = dataclasses.replace(result, alternatives=alternatives)
    if request.on_depth is not None:
        request.on_depth(result)
    return result


def _mixed_with(request: SearchRequest, entry: Policy, move: Any) -> list[Any]:
    """The other moves that the strategy makes, the likeliest first. In an equilibrium they have one value."""
    position = request.position
    moves = [each for each in request.moves or contract.moves_of(position) if each != move]
    shares = [(entry.moves[str(position.format_move(each))], each) for each in moves]
    return [each for share, each in sorted(shares, key=lambda pair: -pair[0]) if share >= LEAST_SHARE]


def _drawn(request: SearchRequest, entry: Policy) -> Any:
    """A move drawn from the strategy. Moves that have no stable code go by name."""
    position = request.position
    moves = {str(position.format_move(move)): move for move in request.moves or contract.moves_of(position)}
    names = sorted(moves)
    try:
        codes = [int(stable_code(moves[name]) >> 1) for name in names]
    except UnsupportedGameError:
        codes = [0] * len(names)
    shares = [entry.moves[name] for name in names]
    return moves[names[plan.drawn(shares, codes, worlds.seed_for(position, request.seed))]]


def _even_entry(position: Game) -> Policy:
    """What stands for a set that sampling never reached."""
    names = [str(position.format_move(move)) for move in contract.moves_of(position)]
    return Policy(dict.fromkeys(names, 1 / len(names)), float(valuation_of(position).even))


def _played_out(position: Game, strategy: Strategy) -> float:
    """For player 0: the mean result of games by the strategy, from positions that look the same to it."""

    def choose(reached: Game, rng: random.Random) -> Any:
        if reached.turn == CHANCE:
            return traits.random_move(reached, rng)
        entry, moves = strategy._sets.entry(reached) or _even_entry(reached), contract.moves_of(reached)
        return rng.choices(moves, [entry.moves[str(reached.format_move(move))] for move in moves])[0]

    total, has_sample = 0.0, "sample" in position.__anatomy__.hooks
    for seed in range(PLAYOUTS):
        world = contract.sample_of(position, 0, seed) if has_sample else position
        *_, end = playout(world, MAX_PLY, random.Random(seed), choose, in_place=True)
        total += float(contract.value_of(end, "utility" if end.is_over() else "evaluate", 0))
    return total / PLAYOUTS


def _expected(position: Game, entry_of: EntryOf, valuation: Valuation) -> float:
    """For player 0: the mean, over the outcomes of chance, of what the next player expects."""
    if position.is_over():
        return float(contract.value_of(position, "utility", 0))
    if contract.turn_of(position) != CHANCE:
        value = (entry_of(position) or _even_entry(position)).value
        return float(valuation.for_opponent(value)) if position.turn else value
    moves = contract.moves_of(position)
    shares = contract.probabilities_of(position, moves)
    return sum(
        share * _expected(position.after(move), entry_of, valuation)
        for move, share in zip(moves, shares, strict=True)
        if share
    )
