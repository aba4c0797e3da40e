"""The methods for hidden information, and simulation, as `methods.py` calls them."""

import dataclasses
from typing import Any

from plywise.game import CHANCE, Game, SettingError, UnsupportedGameError
from plywise.game.blame import blamed
from plywise.game.views import has_hidden_information
from plywise.rules import contract, traits
from plywise.runtime.compiled.worker import NO_LIMIT
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.hidden import checks, conventions
from plywise.searches.hidden.cfr import driver as cfr
from plywise.searches.hidden.cfr import stored
from plywise.searches.hidden.results import unproven
from plywise.searches.hidden.sampling import face_up
from plywise.searches.hidden.sampling.determinized import Determinized
from plywise.searches.hidden.sampling.ismcts import Ismcts
from plywise.searches.hidden.sampling.simulation import Race

OPTIONS = ("strategy", "exploitability", "resume", "sampling")
wants_sampling = cfr.wants_sampling
SAMPLING: dict[str, type[Determinized | Ismcts | Race]]
SAMPLING = {"determinized": Determinized, "ismcts": Ismcts, "simulation": Race}


def choose(position: Game, needs_depth: bool, options: dict[str, Any], interpreted: bool = False) -> str:
    """A given strategy or the game's own, CFR for a small game, and otherwise a search of samples."""
    if (given := options.get("strategy")) is not None:
        return "mccfr" if stored.given(given, position)._is_sampled else "cfr"
    if any(options.get(name) is not None for name in OPTIONS):
        return "mccfr" if wants_sampling(options) else "cfr"
    if needs_depth:
        return "determinized"
    if (own := stored.own(position)) is not None:
        return "mccfr" if own._is_sampled else "cfr"
    is_small = "simulation" not in position.__anatomy__.hooks and cfr.is_small(position, interpreted)
    return "cfr" if is_small else _sampling_search(position)


def _sampling_search(position: Game) -> str:
    if "simulation" in position.__anatomy__.hooks:
        return "simulation"
    can_judge = traits.has_evaluation(position) or "face_up" in position.__anatomy__.hooks
    return "determinized" if can_judge else "ismcts"


def search(request: SearchRequest, state: EngineState) -> Result:
    """The answer of the request's method."""
    position, algorithm = request.position, request.algorithm
    if request.exact:
        raise SettingError(f"{type(position).__name__} has hidden information, so exact=True cannot be used")
    if algorithm in ("cfr", "mccfr"):
        return _by_strategy(request, state)
    for name in OPTIONS:
        if request.options.get(name) is not None:
            raise SettingError(f"{name} is for cfr, and means nothing to {algorithm}")
    is_hidden = has_hidden_information(position)
    if is_hidden and "sample" not in position.__anatomy__.hooks:
        raise UnsupportedGameError(f"{type(position).__name__} has no sample hook, which {algorithm} needs")
    if position.is_over():
        with blamed():
            value = contract.value_of(position, "utility", traits.viewer_of(position))
        return unproven(position, None, value, state, compiled=False)
    if is_hidden:
        with blamed():
            checks.vet(position)
            if result := conventions.answer(request, state):
                return result
    if algorithm == "determinized" and (result := face_up.search(request, state)):
        return result
    return SAMPLING[algorithm](request, state).run()


def _by_strategy(request: SearchRequest, state: EngineState) -> Result:
    """A search of samples takes over where a stored strategy has nothing."""
    position, algorithm = request.position, request.algorithm
    if request.names_model:
        raise SettingError(f"{algorithm} plays every game to its end, so a model means nothing to it")
    if position.__anatomy__.given_evaluate is not None:
        raise SettingError(f"{algorithm} plays every game to its end, so evaluate means nothing to it")
    is_own = all(request.options.get(name) is None for name in OPTIONS)
    strategy = stored.own(position) if is_own else stored.asked_for(position, request.options)
    if is_own and strategy is not None and strategy._is_sampled != (algorithm == "mccfr"):
        strategy = None
    if strategy is not None and strategy._is_sampled and "sample" in position.__anatomy__.hooks:
        with blamed():
            has_turn = not position.is_over() and contract.turn_of(position) != CHANCE
            is_lost = has_turn and strategy._sets.entry(position) is None
        # A level weakens a player by limiting its samples, which would not weaken a stored strategy.
        if is_lost or (is_own and request.samples != NO_LIMIT):
            other = "ismcts" if request.model else _sampling_search(position)
            result = search(dataclasses.replace(request, algorithm=other, options={}), state)
            return dataclasses.replace(result, algorithm=other)
    return cfr.answer(request, state, strategy, is_solving=False)


def solve(request: SearchRequest, state: EngineState) -> Result:
    """A strategy for the whole game, with its value in the request's position."""
    return cfr.answer(request, state, stored.asked_for(request.position, request.options), is_solving=True)
