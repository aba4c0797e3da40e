"""Errors for a game that breaks the contract. Each names the file, line and method, and then the position."""

import functools
import inspect
import weakref
from collections.abc import Callable
from typing import Any

from plywise.game.anatomy import REQUIRED_METHODS
from plywise.game.annotations import signature_of
from plywise.game.blame import place_of_member, placed
from plywise.game.errors import RulesError
from plywise.game.hooks import PYTHON_HOOKS, SEARCH_HOOKS

LONGEST_POSITION, LONGEST_VALUE, LONGEST_FIELD = 200, 80, 32

PARAMETERS = {
    "play": "move",
    "utility": "player",
    "evaluate": "player",
    "probability": "move",
    "parse": "text",
    "parse_move": "text",
    "format_move": "move",
    **SEARCH_HOOKS,
    **PYTHON_HOOKS,
}
"""The parameters of each method of the contract. Those that are not listed have none."""
OPTIONAL_METHODS = ("evaluate", "parse", "notation", "parse_move", "format_move")
CLASS_METHODS = ("parse", "read_records")
WITH_VIEWER = ("draw_observation",)
"""These may have the player who is looking as one more parameter."""
CHANGERS = ("play", "null_move", "sample", "set_up_endgame")

_checked: weakref.WeakSet[type] = weakref.WeakSet()


def breach(position: Any, member: str, problem: str) -> RulesError:
    """The error for a `problem` with one member of a game. `position` may be the game's class."""
    game = position if isinstance(position, type) else type(position)
    return placed(RulesError, place_of_member(game, member), problem)


def wrong_result(position: Any, call: str, result: Any, advice: str) -> RulesError:
    """The error for a call, such as `utility(0)`, that has returned what it may not."""
    shown = _cut(repr(result), LONGEST_VALUE)
    return breach(position, call.partition("(")[0], f"{call} returned {shown} in {brief(position)}: {advice}")


def brief(position: Any) -> str:
    """A position's `repr`, cut down to a line or two."""
    try:
        text = repr(position)
    except Exception:  # The position may be too broken to show itself.
        return f"{type(position).__name__}(...)"
    if len(text) > LONGEST_POSITION and hasattr(position, "__anatomy__"):
        fields = {"turn": position.turn} | position._shown_parts()
        parts = (f"{name}={_cut(repr(value), LONGEST_FIELD)}" for name, value in fields.items())
        text = f"{type(position).__name__}({', '.join(parts)})"
    return _cut(text, LONGEST_POSITION)


def move_repr(position: Any, move: Any) -> str:
    """A move as errors and results show it: its `repr`, or its text if it is a built-in game's code."""
    for base in type(position).__mro__ if isinstance(move, int) else ():
        if base.__module__.startswith("plywise.games.") and "format_move" in vars(base):
            try:
                return str(vars(base)["format_move"](position, move))
            except (LookupError, ValueError):
                break
    return repr(move)


def check_methods(game: Any, unwrap: Callable[[Any], Any]) -> None:
    """Refuse a class with a method that cannot be called. `unwrap` gives one as it was written."""
    if game not in _checked:
        is_weighed = sum("probability" in vars(base) for base in game.__mro__) > 1
        chancy = ("probability",) if is_weighed and game.chance else ()
        for name in (*REQUIRED_METHODS, *OPTIONAL_METHODS, *chancy, *sorted(game.__anatomy__.hooks)):
            _check_method(game, name, unwrap(inspect.getattr_static(game, name)))
        if isinstance(inspect.getattr_static(game, "turn"), functools.cached_property):
            raise breach(game, "turn", "a cached turn would never change: write @property")
        _checked.add(game)


def _check_method(game: type, name: str, member: Any) -> None:
    parameters = [each for each in PARAMETERS.get(name, "").split(", ") if each]
    first = [] if isinstance(member, staticmethod) else ["cls" if name in CLASS_METHODS else "self"]
    advice = f"write def {name}({', '.join([*first, *parameters])})"
    if isinstance(member, property) or not (callable(member) or hasattr(member, "__get__")):
        raise breach(
            game, name, f"{name} must be a method, but its type is {type(member).__name__}: {advice}"
        )
    function = getattr(member, "__func__", member)
    if not inspect.isfunction(function):
        return
    least = len(first) + len(parameters)
    if name in CLASS_METHODS and function is member:
        if not takes(function, len(parameters)):
            raise breach(game, name, f"{name}() is called on the class: put @classmethod above it")
    elif not any(takes(function, count) for count in (least, least + (name in WITH_VIEWER))):
        declared = ", ".join(signature_of(function).parameters)
        raise breach(game, name, f"{name}() is declared as {name}({declared}): {advice}")
    if inspect.iscoroutinefunction(function) or (name in CHANGERS and inspect.isgeneratorfunction(function)):
        raise breach(game, name, f"{name}() does nothing when it is called: take out its `async` or `yield`")


def takes(function: Any, count: int) -> bool:
    """Whether a function can be called with so many arguments."""
    try:
        signature_of(function, follow_wrapped=False).bind(*[None] * count)
    except TypeError:
        return False
    return True


def _cut(text: str, longest: int) -> str:
    line = " ".join(text.split()) if "\n" in text else text
    return line if len(line) <= longest else f"{line[: longest - 3]}..."
