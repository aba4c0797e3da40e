"""Optional methods that each unlock a technique. `docs/games.md` gives their contracts."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from plywise.game.errors import RulesError
from plywise.game.wording import did_you_mean

GIVEN_EVALUATE, GIVEN_POLICY = "_plywise_evaluate", "_plywise_policy"
"""No author writes these two. They call what a search is given: see `rules/substitutes.py`."""
SEARCH_HOOKS = {
    GIVEN_EVALUATE: "player",
    GIVEN_POLICY: "move",
    "assured": "player, utility",
    "banked": "player",
    "bounds": "player",
    "bucket": "player",
    "candidates": "",
    "depth_of": "move",
    "draw_clock": "",
    "drawn": "",
    "endgame_index": "",
    "endgame_material": "",
    "features": "player",
    "forcing": "",
    "gain": "move",
    "key": "",
    "move_features": "move",
    "null_move": "",
    "observation": "player",
    "outline": "",
    "outlook": "",
    "playout": "random",
    "prior": "move",
    "priority": "move",
    "reason_before": "move, reason",
    "refutes": "move, other, reason",
    "remaining": "",
    "sample": "player, random",
    "set_up_endgame": "material, index",
    "structures": "",
    "threatened": "",
    "worth": "chances",
}
"""The hooks that are compiled into the search, with their parameters."""
PYTHON_HOOKS = {
    "allows": "move",
    "announcement": "move, player",
    "book": "",
    "book_format": "",
    "cards_dealt": "move",
    "clicks": "move",
    "convention": "observation",
    "decision": "",
    "describe_strategy": "strategy",
    "draw": "",
    "draw_observation": "observation",
    "endgame_materials": "",
    "face_up": "",
    "face_up_utility": "value",
    "hands": "player",
    "max_length": "",
    "model": "",
    "monte_carlo": "",
    "move_label": "move",
    "outcomes": "",
    "player_name": "player",
    "position_in": "line",
    "read_records": "text",
    "revealed": "",
    "selectivity": "",
    "simplified": "",
    "simulation": "",
    "strategy": "",
    "strength": "player",
    "symmetries": "",
    "team": "player",
    "write_record": "record",
}
PARTITION_HOOKS = ("outline", "reason_before", "assured", "banked", "refutes")
"""Those of partition search, which needs the first two."""
HOOKS = tuple(sorted({*SEARCH_HOOKS, *PYTHON_HOOKS} - {GIVEN_EVALUATE, GIVEN_POLICY}))
MARK, FOLDED = "__plywise_hook__", "__plywise_folded__"

Method = TypeVar("Method", bound=Callable[..., Any])


def hook(method: Method) -> Method:
    """Mark a method of a game as one of Plywise's hooks. An unmarked method is never taken for one."""
    function = getattr(method, "__func__", method)
    if not callable(function):
        raise RulesError(f"@plywise.hook marks a method, not {method!r}")
    setattr(function, MARK, True)
    return method


def folded(function: Method) -> Method:
    """Cache a pure function, and have the compiler call it wherever its arguments are constants.

    The result is then a constant too, as are the attributes of an instance. Nothing may change them.
    """
    function.__dict__[FOLDED] = True
    return cast(Method, functools.cache(function))


def marked_hooks(game: type) -> frozenset[str]:
    """The hooks that `game` or its bases mark. A subclass switches one off by setting it to None."""
    names = {
        name
        for base in game.__mro__
        for name, member in vars(base).items()
        if getattr(getattr(member, "__func__", member), MARK, False) is True
    }
    for name in sorted(names.difference(HOOKS)):
        guess = did_you_mean(name, HOOKS)
        raise RulesError(f"{game.__name__}.{name} is not a hook.{guess} The hooks are {', '.join(HOOKS)}.")
    hooks = frozenset(name for name in names if getattr(game, name) is not None)
    if "outline" in hooks and "reason_before" not in hooks:
        raise RulesError(f"{game.__name__} has the outline hook, so it needs a reason_before hook too")
    if {"outline", "draw_clock"} <= hooks:
        raise RulesError(f"{game.__name__} has a draw_clock, so no outline can say what a position is worth")
    if "draw_clock" in hooks and "key" not in hooks:
        raise RulesError(
            f"{game.__name__} has a draw_clock, so it needs a key hook that leaves the clock out"
        )
    for name in sorted(hooks.intersection(("allows", "bucket", "draw_observation", "sample", "strategy"))):
        if "observation" not in hooks:
            raise RulesError(f"{game.__name__} has the {name} hook, so it needs an observation hook too")
    if {"allows", "revealed"} <= hooks:
        raise RulesError(
            f"{game.__name__} has the allows hook, so it cannot be revealed: a proof needs every move"
        )
    if "hands" in hooks and not hooks >= {"observation", "strength"}:
        raise RulesError(
            f"{game.__name__} has the hands hook, so it needs observation and strength hooks too"
        )
    for name in sorted(hooks.intersection(("outcomes", "simplified"))):
        if not {"outlook", "worth"} <= hooks:
            raise RulesError(f"{game.__name__} has the {name} hook, so it needs outlook and worth hooks too")
    return hooks
