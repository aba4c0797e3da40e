"""The methods of search: which suits a game, and which would be unsound for it.

A method is a module with `search(request, state)`. It may also have `solve(request, state)`, and
`OPTIONS`, the names of the keywords that only it takes.
"""

import dataclasses
import importlib
import random
from collections.abc import Iterable
from typing import Any, NamedTuple

from plywise.game import Game, SettingError, UnsupportedGameError
from plywise.game.wording import one_of
from plywise.rules.substitutes import RANDOM, Opponents
from plywise.rules.traits import Trait, has_two_sides, objection, traits_of
from plywise.runtime.limits import Limits
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.core.selectivity import TECHNIQUES
from plywise.searches.core.style import Style


class Method(NamedTuple):
    """Where a method is, and the games that it is sound for."""

    module: str
    title: str
    allows: Trait
    has_depth: bool = True
    """Whether it looks a number of moves ahead. If not, it samples."""
    techniques: tuple[str, ...] = ()
    """The fields of `Selectivity` that it heeds."""

    @property
    def code(self) -> Any:
        """Its module, which is imported on first use."""
        return importlib.import_module(f"plywise.searches.{self.module}")


VISIBLE = ~Trait.HIDDEN
METHODS = {
    "alpha-beta": Method("alphabeta.driver", "alpha-beta", Trait(0), techniques=TECHNIQUES),
    "expectiminimax": Method(
        "expectimax.driver", "expectiminimax", Trait.CHANCE | Trait.ONE_PLAYER, techniques=("beam",)
    ),
    "expectimax": Method("expectimax.driver", "expectimax", VISIBLE, techniques=("beam",)),
    "maxn": Method("maxn.driver", "max^n", VISIBLE, techniques=("beam",)),
    "paranoid": Method("expectimax.driver", "paranoid search", VISIBLE, techniques=("beam",)),
    "mcts": Method("mcts.driver", "Monte Carlo tree search", VISIBLE, has_depth=False),
    "simulation": Method("hidden.driver", "simulation", ~Trait(0), has_depth=False),
    "determinized": Method("hidden.driver", "determinized search", ~Trait(0)),
    "ismcts": Method("hidden.driver", "information-set MCTS", ~Trait(0), has_depth=False),
    "cfr": Method("hidden.driver", "CFR", Trait.CHANCE | Trait.HIDDEN, has_depth=False),
    "mccfr": Method("hidden.driver", "sampling CFR", ~Trait(0), has_depth=False),
}
MIXED = ("cfr", "mccfr")
"""The methods that draw their moves from a mixed strategy."""
WITH_OPPONENTS = ("expectimax", "mcts")
"""The methods that can model the opponents."""
UNSUGGESTED = ("expectimax", "simulation")
"""One answers another question, and the other is only as good as the game's `playout` hook."""


def checked(position: Game, name: object) -> str:
    """A method's usual name. Refuses one that is unknown, or unsound for a game."""
    algorithm = one_of("algorithm", name, METHODS)
    method = METHODS[algorithm]
    if position.__anatomy__.policies and algorithm not in WITH_OPPONENTS:
        raise SettingError(f"{algorithm} cannot model the opponents: use {' or '.join(WITH_OPPONENTS)}")
    if cause := _objection(position, method):
        others = (name for name in METHODS if name not in UNSUGGESTED)
        fitting = " or ".join(name for name in others if not _objection(position, METHODS[name]))
        raise UnsupportedGameError(f"{cause}. Use {fitting}" if fitting else cause)
    return algorithm


def opponents_for(algorithm: object, opponents: Opponents | None) -> Opponents | None:
    """The opponents that were given. For expectimax they are random by default."""
    is_expectimax = algorithm is not None and one_of("algorithm", algorithm, METHODS) == "expectimax"
    return RANDOM if opponents is None and is_expectimax else opponents


def _objection(position: Game, method: Method) -> str | None:
    if cause := objection(position, method.allows):
        return f"{cause}, for which {method.title} is unsound"
    needs_secrets = Trait.HIDDEN in method.allows and method is not METHODS["simulation"]
    if needs_secrets and Trait.HIDDEN not in traits_of(position):
        return f"{type(position).__name__} has no observation hook, which {method.title} needs"
    return None


def check_request(
    position: Game, algorithm: str, depth: int | None, exact: bool, switches: dict[str, Any]
) -> None:
    """Refuse a limit or a technique that a method would have to ignore."""
    method = METHODS[algorithm]
    if not method.has_depth and (depth is not None or exact):
        asked = "exact" if exact else "depth"
        raise SettingError(f"{algorithm} samples games, so {asked} means nothing to it: give time or nodes")
    for name in ("strategy", "exploitability", "resume", "sampling"):
        if name in switches and Trait.HIDDEN not in method.allows:
            raise SettingError(
                f"{name} is for games with hidden information, and {type(position).__name__} has none"
            )
    for name in TECHNIQUES:
        if switches.get(name) and name not in method.techniques:
            raise SettingError(f"{algorithm} cannot use {name}")


def exhaustive(position: Game) -> str:
    """The method that gives a game's true value, if it is given long enough."""
    traits = traits_of(position)
    if Trait.HIDDEN in traits:
        return "cfr"
    if position.__anatomy__.policies:
        return "expectimax"
    if traits & (Trait.MANY_PLAYERS | Trait.GENERAL_SUM):
        return "maxn"
    return "expectiminimax" if traits else "alpha-beta"


def to_solve(position: Game, options: dict[str, Any]) -> str:
    """The method that `solve` starts with."""
    algorithm = exhaustive(position)
    return "mccfr" if algorithm == "cfr" and METHODS["cfr"].code.wants_sampling(options) else algorithm


def choose(position: Game, needs_depth: bool, options: dict[str, Any], interpreted: bool) -> str:
    """The method that suits a game. `needs_depth` says that the caller has asked for minimax or the like."""
    anatomy = position.__anatomy__
    if Trait.HIDDEN in traits_of(position):
        return str(METHODS["cfr"].code.choose(position, needs_depth, options, interpreted))
    if "simulation" in anatomy.hooks and not (needs_depth or anatomy.policies or any(options.values())):
        return "simulation"
    if not needs_depth and is_made_for_mcts(position):
        return "mcts"
    return to_a_depth(position)


def for_model(algorithm: str, style: Style) -> str:
    """The method for a model, where `algorithm` would be chosen otherwise. CFR has no use for one."""
    if Trait.HIDDEN not in METHODS[algorithm].allows:
        return "mcts" if style.samples else algorithm
    return algorithm if algorithm in (*MIXED, "simulation") else "ismcts"


def may_reveal(algorithm: object, options: dict[str, Any]) -> bool:
    """Whether the caller has left a `revealed` position free to be searched as one of perfect information."""
    if algorithm is not None:
        return Trait.HIDDEN not in METHODS[one_of("algorithm", algorithm, METHODS)].allows
    return all(value is None or name in TECHNIQUES for name, value in options.items())


def is_made_for_mcts(position: Game) -> bool:
    """Whether a game has a hook that only Monte Carlo tree search calls."""
    return bool(position.__anatomy__.hooks & {"monte_carlo", "playout", "prior"})


def to_a_depth(position: Game) -> str:
    """The method that suits a game with nothing hidden, of those that look a number of moves ahead."""
    is_between_teams = position.players > 2 and has_two_sides(position)
    return "paranoid" if is_between_teams and not position.__anatomy__.policies else exhaustive(position)


def fresh_seed(algorithm: str, limits: Limits, has_level: bool) -> int:
    """The seed of a search that is given none. A level always draws afresh."""
    is_fresh = has_level or is_secret(algorithm, limits.time is not None)
    return random.SystemRandom().getrandbits(62) if is_fresh else 0


def is_secret(algorithm: str, has_time: bool) -> bool:
    """Where something is hidden, predictable play is exploitable, so a search draws a fresh seed.

    A mixed strategy always does. Any other search with no limit of time is repeatable.
    """
    return Trait.HIDDEN in METHODS[algorithm].allows and (algorithm in MIXED or has_time)


def options_of(algorithm: str) -> Iterable[str]:
    """The keywords that only this method takes."""
    return getattr(METHODS[algorithm].code, "OPTIONS", ())


def name_for(result: Result, algorithm: str) -> str:
    """The method that a result is by. CFR may hand over to another, which the result then names."""
    is_named = algorithm in MIXED and result.algorithm != "alpha-beta"
    return result.algorithm if is_named else algorithm


def search(request: SearchRequest, state: EngineState) -> Result:
    """The answer of the request's method."""
    algorithm, on_depth = request.algorithm, request.on_depth

    def named(result: Result) -> Result:
        others = [named(other) for other in result.alternatives]
        return dataclasses.replace(result, algorithm=name_for(result, algorithm), alternatives=others)

    if on_depth is not None and algorithm != "alpha-beta":
        request = dataclasses.replace(request, on_depth=lambda result: on_depth(named(result)))
    result: Result = METHODS[algorithm].code.search(request, state)
    return result if result.algorithm == algorithm else named(result)
