"""Calls a game's methods from Python, and names what they return if the contract does not allow it."""

import enum
import inspect
import itertools
import math
import numbers
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from plywise.compiler.native import is_compiled
from plywise.game import CHANCE, Bitboard, Game, Random, RulesError, Simulation
from plywise.game.base import child_of, copy_position, ends_naturally, iterate_moves, rule_of, start_of
from plywise.game.blame import place_of_callable, placed
from plywise.game.breaches import breach, brief, move_repr, wrong_result
from plywise.game.draws import clock_of, key_of
from plywise.game.hooks import PARTITION_HOOKS
from plywise.game.state.analysis.effects import is_frozen
from plywise.game.state.values import is_array

MAX_MOVES = 1 << 18
"""The most moves that a position may have."""
MAX_OUTCOMES = 32
MAX_MOVE_FEATURES = 16
"""The most features that a move has for a model's policy."""
PLAIN_VALUES = "ints, strings, members of enums, None, or tuples of those"
EVERYTHING = -1
"""In partition search, the reason that has every item."""
CONTRADICTION = "the hooks contradict the rules"
BELIEVED_HOOKS: tuple[str, ...] = ("bounds", "candidates", "key", *PARTITION_HOOKS)
OF_A_PLAYER = ("utility", "evaluate", "banked")
ROUNDING = 1e-9
PROBABILITY_SLACK = 1e-6
ADAPTERS = {
    "agent_iter": "from_pettingzoo(env)",
    "new_initial_state": "from_openspiel(game)",
    "information_state_string": "from_openspiel(state)",
    "switch_player": "from_easyai(game)",
    "terminal_test": "from_aima(game)",
}
"""The adapter for each library's games, by a method that marks them."""


def moves_of(position: Game, method: str = "moves") -> list[Any]:
    """The moves of an unfinished game. An endless generator is cut off just past the engine's limit."""
    moves = list(itertools.islice(iterate_moves(position, method), MAX_MOVES + 1))
    if not moves and method == "moves" and position.is_over() is None:
        raise wrong_result(position, "is_over()", None, "there are no moves, so return True")
    if not moves:
        may_pass = method == "moves"
        advice = "end the game there, or give a move that passes" if may_pass else "give at least one"
        problem = f"{method}() gives no moves, but is_over() is false, in {brief(position)}: {advice}"
        raise breach(position, method, problem)
    return moves


def check_hashable(position: Game, moves: list[Any]) -> None:
    """Refuse moves such as lists."""
    for move in moves:
        if _is_a_container(move):
            problem = f"in moves(), the move {move!r:.80} is not hashable, in {brief(position)}"
            raise breach(position, "moves", f"{problem}: use an int, a string or a tuple")


def _is_a_container(move: Any) -> bool:
    if isinstance(move, tuple):
        return any(map(_is_a_container, move))
    return isinstance(move, list | dict | set | bytearray) or is_array(move)


def turn_of(position: Game) -> int:
    """Whose turn it is in an unfinished game."""
    turn = position.turn
    if turn in range(position.players) or (turn == CHANCE and position.chance):
        return int(turn)
    raise wrong_turn(position)


def wrong_turn(position: Game) -> RulesError:
    """The error for a turn that is nobody's. It blames `play`, unless that has not set it."""
    turn = position.turn
    allowed = ", ".join(map(str, range(position.players)))
    if callable(turn):
        return breach(position, "turn", "turn is a method: put @property above it")
    hint = " For a game of chance, set chance = True." if turn == CHANCE else ""
    problem = f"turn is {turn!r} in {brief(position)}, but the players are {allowed}.{hint}"
    is_field, played = "turn" in position.__anatomy__.fields, getattr(position, "_played", ())
    if is_field and (played or turn != start_of(position).turn):
        return breach(position, "play", f"after play(), {problem}")
    return breach(position, "turn", problem)


def value_of(position: Game, method: str, argument: Any) -> Any:
    """What `utility`, `evaluate` or `priority` returns, as one of Python's own numbers."""
    value = getattr(position, position.__anatomy__.estimator if method == "evaluate" else method)(argument)
    if type(value) is int or (type(value) is float and value == value):
        return value
    shown = argument if method in OF_A_PLAYER else move_repr(position, argument)
    return as_number(value, f"{method}({shown})", position)


def bounds_of(position: Any, player: int) -> tuple[Any, Any]:
    """What the `bounds` hook returns."""
    bounds, call = position.bounds(player), f"bounds({player})"
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise wrong_result(position, call, bounds, "return the least and the most")
    least, most = (as_number(bound, call, position) for bound in bounds)
    if least > most:
        raise wrong_result(position, call, bounds, "the least comes first")
    return least, most


def reason_of(position: Any, hook: str, *arguments: Any) -> int | None:
    """What `assured`, `reason_before` or `refutes` returns."""
    reason: int | None = getattr(position, hook)(*arguments)
    if not (_is_item_set(reason) or (reason is None and hook != "reason_before")):
        advice = "return a set of items as an int of 64 bits" + (
            "" if hook == "reason_before" else ", or None"
        )
        raise wrong_result(position, f"{hook}()", reason, advice)
    return reason


def check_partition_hooks(position: Any) -> None:
    """Call the hooks of partition search in an unfinished position, and check the kinds of their results."""
    hooks, outline, moves = position.__anatomy__.hooks, position.outline(), moves_of(position)
    if outline is not None and not (
        isinstance(outline, tuple) and len(outline) == 3 and all(map(_is_item_set, outline[1:]))
    ):
        raise wrong_result(position, "outline()", outline, "return a shape and two ints of 64 bits, or None")
    for player in range(2) if "banked" in hooks else ():
        if (banked := value_of(position, "banked", player)) % 1:
            raise wrong_result(position, f"banked({player})", banked, "return a whole number")
    for move in moves:
        reason_of(position, "reason_before", move, 0)
        if "refutes" in hooks and move is not moves[0]:
            reason_of(position, "refutes", moves[0], move, 0)


def _is_item_set(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and -(1 << 63) <= value < 1 << 64


def probabilities_of(position: Game, moves: list[Any]) -> list[Any]:
    """The probability of each outcome of a chance node."""
    if type(position).probability is Game.probability:
        return [1 / len(moves)] * len(moves)
    shares = [value_of(position, "probability", move) for move in moves]
    if min(shares) < 0 or not abs(sum(shares) - 1) <= PROBABILITY_SLACK:
        flaw = f"include {min(shares)!r}" if min(shares) < 0 else f"add up to {sum(shares)!r}, not 1,"
        problem = f"in probability(), the probabilities {flaw} in {brief(position)}"
        raise breach(position, "probability", problem)
    return shares


def weight_of(position: Game, move: Any) -> float:
    """What the policy of the player to move gives a move."""
    weight = position.__anatomy__.policies[position.turn](position, move)
    number = weight.item() if getattr(weight, "ndim", None) == 0 else weight
    if isinstance(number, int | float | numbers.Real) and 0 <= (nearest := nearest_float(number)) < math.inf:
        return nearest
    problem = f"gives {move_repr(position, move)} the weight {weight!r:.80}"
    raise _bad_policy(position, problem, "return a finite number, 0 or more")


def shares_by_policy(position: Game, moves: list[Any]) -> list[float]:
    """The probability of each move of a player who follows a policy."""
    weights = [weight_of(position, move) for move in moves]
    *_, total = itertools.accumulate(weights)  # `sum` would not round as compiled code does.
    if not 0 < total < math.inf:
        advice = "their sum must be finite" if total else "give some move a weight above 0"
        raise _bad_policy(position, f"gives weights that add up to {total:g}", advice)
    return [weight / total for weight in weights]


def _bad_policy(position: Game, problem: str, advice: str) -> RulesError:
    message = f"the policy of player {position.turn} {problem} in {brief(position)}: {advice}"
    place = place_of_callable(position.__anatomy__.policies[position.turn])
    return placed(RulesError, place, message) if place else RulesError(message)


def resumed(state: int) -> Random:
    """A generator that goes on from a state, such as one that compiled code has left."""
    random = Random.__new__(Random)
    random._state = Bitboard(state)
    return random


def sample_of(position: Game, player: int, state: int) -> Game:
    """A new position from the `sample` hook, with no record of the moves that led to the true one."""
    world: Any = copy_position(position)
    world._played = world._past = ()
    if isinstance(returned := world.sample(player, resumed(state)), Game) and returned is not world:
        advice = "it must change the one that it is called on"
        raise breach(position, "sample", f"sample() returned a new position: {advice}")
    return world  # type: ignore[no-any-return]


def world_of(position: Game, player: int, state: int) -> Game:
    """`sample_of`, or the position itself in a game that has nothing to sample."""
    return sample_of(position, player, state) if "sample" in position.__anatomy__.hooks else position


def is_revealed(position: Any) -> bool:
    """What the `revealed` hook says of an unfinished position. It is refused where it is plainly wrong."""
    if "revealed" not in position.__anatomy__.hooks or position.is_over() or not position.revealed():
        return False
    worlds = (world_of(position, player, player) for player in range(position.players))
    if position.turn == CHANCE or any(world != position for world in worlds):
        cause = "chance is to move" if position.turn == CHANCE else "sample() changes it"
        raise breach(position, "revealed", f"revealed() is true in {brief(position)}, but {cause}")
    return True


def simulation_of(position: Any) -> Simulation:
    """What the `simulation` hook gives, or the defaults."""
    settings = position.simulation() if "simulation" in position.__anatomy__.hooks else Simulation()
    if not isinstance(settings, Simulation):
        raise wrong_result(position, "simulation()", settings, "return a plywise.Simulation")
    return settings


def max_length_of(start: Any) -> int:
    """What the `max_length` hook gives, or 0 without it."""
    length = start.max_length() if "max_length" in start.__anatomy__.hooks else 0
    if isinstance(length, bool) or not isinstance(length, numbers.Integral) or length < 0:
        raise wrong_result(start, "max_length()", length, "return a whole number of moves")
    return int(length)


def check_playout(position: Game, move: Any, legal: Sequence[Any]) -> None:
    """Refuse an answer of the `playout` hook that is not a legal move."""
    if move not in legal:
        problem = f"{move_repr(position, move)}, which is not a legal move in {brief(position)}"
        raise breach(position, "playout", f"playout() returned {problem}")


def prior_of(position: Game, move: Any) -> Any:
    """What the `prior` hook returns."""
    if not 0 <= (prior := value_of(position, "prior", move)) <= 1:
        call = f"prior({move_repr(position, move)})"
        raise wrong_result(position, call, prior, "return a number from 0 to 1")
    return prior


def move_features_of(position: Any, move: Any) -> tuple[Any, ...]:
    """What the `move_features` hook returns."""
    values = position.move_features(move)
    if isinstance(values, tuple) and len(values) <= MAX_MOVE_FEATURES and _is_plain(values):
        return values
    advice = f"return a tuple of up to {MAX_MOVE_FEATURES} {PLAIN_VALUES}"
    raise wrong_result(position, f"move_features({move_repr(position, move)})", values, advice)


def structures_of(position: Any) -> tuple[Any, ...]:
    """What the `structures` hook returns."""
    values = position.structures()
    if isinstance(values, tuple) and _is_plain(values):
        return values
    raise wrong_result(position, "structures()", values, f"return a tuple of {PLAIN_VALUES}")


def depth_of(position: Any, move: Any) -> int:
    """What the `depth_of` hook returns."""
    if not isinstance(depth := value_of(position, "depth_of", move), int) or not 0 <= depth < 1 << 63:
        call = f"depth_of({move_repr(position, move)})"
        raise wrong_result(position, call, depth, "return a whole number from 0")
    return depth


def decision_of(position: Any) -> tuple[str, float]:
    """What the `decision` hook returns."""
    given = position.decision()
    is_pair = isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str)
    if is_pair and 0 < (unit := nearest_float(as_number(given[1], "decision()", position))) < math.inf:
        return given[0], unit
    raise wrong_result(position, "decision()", given, "return the name of its kind, and a unit above 0")


def outcomes_of(position: Any) -> tuple[float, ...]:
    """What the `outcomes` hook returns."""
    if (
        position.players != 2
        or not position.zero_sum
        or not position.chance
        or "observation" in position.__anatomy__.hooks
    ):
        raise breach(position, "outcomes", "outcomes() is for two opponents with chance, who hide nothing")
    given = position.outcomes()
    listed = given if isinstance(given, tuple | list) else ()
    values = [nearest_float(as_number(each, "outcomes()", position)) for each in listed]
    if not 2 <= len(values) <= MAX_OUTCOMES or values != sorted(filter(math.isfinite, set(values))):
        advice = f"return from 2 to {MAX_OUTCOMES} finite utilities, in rising order"
        raise wrong_result(position, "outcomes()", given, advice)
    if not all(
        is_about(own + other, values[0] + values[-1]) for own, other in zip(values, values[::-1], strict=True)
    ):
        raise wrong_result(
            position, "outcomes()", given, "with each utility, list what it leaves the opponent"
        )
    return tuple(values)


def check_outcome(end: Game) -> None:
    """Refuse a finished game whose utility the `outcomes` hook does not list."""
    if nearest_float(utility := value_of(end, "utility", 0)) not in outcomes_of(end):
        raise breach(end, "outcomes", f"outcomes() lacks {utility!r}, which utility(0) is in {brief(end)}")


def outlook_of(position: Any) -> tuple[Any, ...]:
    """What the `outlook` hook returns."""
    seen = position.outlook()
    if isinstance(seen, tuple) and seen and not is_array(seen[0]) and seen[0] in (0, 1):
        return seen
    raise wrong_result(position, "outlook()", seen, "return a tuple of a player and then the features")


def worth_of(position: Any, chances: list[float]) -> float:
    """What the `worth` hook returns."""
    worth = nearest_float(as_number(position.worth(chances), "worth()", position))
    if not math.isfinite(worth):
        raise wrong_result(position, "worth()", worth, "return a finite number")
    return worth


def simplified_of(position: Any) -> Game | None:
    """What the `simplified` hook returns, if there is one."""
    simpler = position.simplified() if "simplified" in position.__anatomy__.hooks else None
    if simpler is None or (isinstance(simpler, Game) and "outcomes" in simpler.__anatomy__.hooks):
        return simpler
    raise wrong_result(
        position, "simplified()", simpler, "return a position of a game that has outcomes, or None"
    )


def _is_plain(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    if value is None or isinstance(value, int | str | enum.Enum):
        return True
    return not is_array(value) and getattr(getattr(value, "dtype", None), "kind", "") in ("b", "i", "u")


def symmetries_of(position: Any) -> list[list[int]]:
    """What the `symmetries` hook gives, if there is one."""
    given = position.symmetries() if "symmetries" in position.__anatomy__.hooks else ()
    symmetries = []
    for symmetry in given if isinstance(given, Iterable) else [given]:
        images: list[Any] = list(symmetry) if isinstance(symmetry, Iterable) else [None]
        if set(images) != set(range(len(images))):
            problem = f"symmetries() gives {symmetry!r}: each must list the squares from 0, in a new order"
            raise breach(position, "symmetries", problem)
        symmetries.append(images)
    return symmetries


def is_about(one: Any, other: Any) -> bool:
    """Whether two values are equal, but for the rounding of floats."""
    is_float = isinstance(one, float) or isinstance(other, float)
    return bool(one == other or (is_float and math.isclose(one, other, rel_tol=ROUNDING, abs_tol=ROUNDING)))


def nearest_float(value: Any) -> float:
    """A number as a float. One that is too large becomes an infinity."""
    if is_compiled():  # There a handler would slow the rules, and no number is too large.
        return float(value)
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def exercise(position: Any, methods: Sequence[str]) -> None:
    """Make the calls that the search makes on one position, so that any error in them is raised."""
    hooks = position.__anatomy__.hooks.intersection(methods)
    players = range(position.players)
    if ends_naturally(position):
        for player in players if "utility" in methods else ():
            value_of(position, "utility", player)
        return
    turn_of(position)
    for player in players:
        if "evaluate" in methods or "remaining" in hooks:
            value_of(position, "evaluate", player)
        if "bounds" in hooks:
            bounds_of(position, player)
    for name in hooks.intersection(("drawn", "remaining", "threatened")):
        getattr(position, name)()
    if "structures" in hooks:
        structures_of(position)
    _check_key_and_clock(position, hooks)
    if "outline" in hooks:
        check_partition_hooks(position)
    if "forcing" in hooks and not ("threatened" in hooks and position.threatened()):
        list(iterate_moves(position, "forcing"))
    if "candidates" in hooks:
        moves_of(position, "candidates")
    moves = moves_of(position)
    if position.turn == CHANCE:
        probabilities_of(position, moves)
        return
    if "bucket" in hooks:
        position.bucket(position.turn)
    if position.turn in position.__anatomy__.policies:
        shares_by_policy(position, moves)
    for move in moves:
        for name in sorted(hooks.intersection(("gain", "priority"))):
            value_of(position, name, move)
        if "prior" in hooks:
            prior_of(position, move)
        if "move_features" in hooks:
            move_features_of(position, move)
        if "depth_of" in hooks:
            depth_of(position, move)


def check_play(position: Game) -> None:
    """Refuse a `play` that returns the next position, or a `key` that returns nothing.

    Neither would fault: to a search, all positions would be alike.
    """
    child: Any = copy_position(position)
    over = rule_of(type(child).is_over)(child)
    if callable(over) or inspect.isgenerator(over) or (is_array(over) and over.size != 1):
        raise wrong_result(position, "is_over()", over, "return True or False")
    if not over:
        _check_key_and_clock(child, child.__anatomy__.hooks)
    for move in () if child.is_over() else list(itertools.islice(iterate_moves(child), MAX_MOVES + 1))[:1]:
        if isinstance(result := child.play(move), Game) and result is not child:
            problem = "play() returned a new position: it must change the one that it is called on"
            raise breach(position, "play", problem)
        if not isinstance(result, Game | bool | None) and all(
            child_of(position, each) == position for each in moves_of(position)
        ):
            raise wrong_result(position, "play()", result, "it must change the position that it is called on")


def contradiction(position: Game, problem: str) -> RulesError:
    """The error for answers that cannot all be true. It names the hooks that a proof believes."""
    hooks = [name for name in BELIEVED_HOOKS if name in position.__anatomy__.hooks]
    suspects = " or ".join(f"{name}()" for name in hooks or ["play"])
    advice = "`plywise check` may find the cause"
    return breach(position, [*hooks, "play"][0], f"{suspects} may be wrong: {problem}. {advice}")


def check_position(position: object) -> None:
    """Refuse what is not a position."""
    if isinstance(position, type) and issubclass(position, Game):
        raise TypeError(f"give a position, not a class: write {position.__name__}()")
    if not isinstance(position, Game):
        problem = f"a position is an instance of a subclass of plywise.Game, not {brief(position)}"
        raise TypeError(f"{problem}. Adapt it with plywise.adapters.{_adapter_for(position)}")


def _adapter_for(game: object) -> str:
    """The call that makes a position of something that is not one."""
    for mark, call in ADAPTERS.items():
        if hasattr(game, mark):
            return call
    is_value = type(game).__module__ in ("builtins", "numpy") and not isinstance(game, type)
    if is_value or isinstance(game, tuple) or is_frozen(type(game)):
        return "from_functions(state, turn=..., moves=..., result=..., is_over=..., utility=...)"
    call = "from_object(board, turn=..., moves=..., play=..., is_over=..., utility=...)"
    return f"{call}, or with from_functions if a move returns a new state"


def _check_key_and_clock(position: Game, hooks: frozenset[str]) -> None:
    if "key" in hooks:
        key_of(position)
    if "draw_clock" in hooks:
        clock_of(position)


def as_number(value: Any, call: str, position: Game) -> Any:
    """What a call returned, as one of Python's own numbers."""
    if hasattr(value, "dtype") and getattr(value, "ndim", 1) == 0:
        value = value.item()
    if isinstance(value, numbers.Real) and value == value:
        return (
            int(value) if isinstance(value, int) else value if isinstance(value, Fraction) else float(value)
        )
    raise wrong_result(position, call, value, "return an int or a float")
