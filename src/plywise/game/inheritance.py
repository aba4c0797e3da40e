"""What a subclass keeps of its parent's hooks and class keywords.

A hook is a claim about the rules of the class that has it. A subclass that overrides those rules, or a helper
or constant that they reach, may make the claim false, so the hook is left unused. A setting or a field's
default changes nothing here, since a constructor's keyword could change it too.
"""

import dataclasses
import dis
import functools
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from plywise.game.anatomy import MISSING, REQUIRED_METHODS, Anatomy, codes_in, names_in, plain_function
from plywise.game.annotations import annotations_of
from plywise.game.draws import DRAW_HOOKS
from plywise.game.hooks import HOOKS, PARTITION_HOOKS, SEARCH_HOOKS, Method
from plywise.game.state.values import ATOMS

RULES = (*REQUIRED_METHODS, "turn", "probability", *sorted(DRAW_HOOKS))
NOTATION = ("parse", "notation", "parse_move", "format_move", "after")
ENDGAME_HOOKS = ("endgame_materials", "endgame_material", "endgame_index", "set_up_endgame")

GROUNDS = {
    "allows": ("moves",),
    "bounds": RULES,
    "bucket": ("observation",),
    "candidates": RULES,
    "convention": ("moves",),
    "face_up": RULES,
    "hands": (*RULES, "observation"),
    "key": RULES,
    "max_length": RULES,
    "model": (*RULES, "evaluate", "features", "move_features", "outlook"),
    "move_label": ("format_move",),
    "outcomes": (*RULES, "features"),
    "playout": ("moves",),
    **dict.fromkeys(PARTITION_HOOKS, RULES),
    "revealed": RULES,
    "strategy": (*RULES, "observation", "bucket"),
}
"""For each hook, the methods that it makes a claim about. Overriding one of them may make it false."""
BUILT_IN_GROUNDS = GROUNDS | {
    **dict.fromkeys(("book", "null_move", "symmetries", *ENDGAME_HOOKS), RULES),
    "drawn": ("is_over", "utility"),
    "gain": ("evaluate",),
    "simplified": (*RULES, "features"),
}
"""Further such methods, for a built-in game. A user's game may mean these hooks for all its subclasses."""
MOVE_READERS = ("depth_of", "gain", "move_features", "prior", "priority")
"""The hooks that can be given any move that the parent's `play` accepts."""
STEERING = ("candidates", "forcing", "null_move", "playout", "sample", *ENDGAME_HOOKS)
"""The hooks that hand moves or positions to the rules, which trust them if they have no checks."""
LEFT_OUT = "__plywise_left_out__"

Unwrap = Callable[[Any], Any]


def leaves_out(*fields: str) -> Callable[[Method], Method]:
    """Mark a `key` that tells all positions apart but for these fields. It holds unless they are read."""

    def mark(key: Method) -> Method:
        setattr(key, LEFT_OUT, frozenset(fields))
        return key

    return mark


def inherited(game: Any, root: type, unwrap: Unwrap) -> Anatomy:
    """The anatomy of a class, less what it has made false.

    `root` is `Game`, and `unwrap` gives a method as its author wrote it.
    """
    anatomy: Anatomy = game.__anatomy__
    marked = anatomy.hooks

    @functools.cache
    def changes_since(declarer: type) -> _Changes:
        """The changes since a base, or if that has no rules, since the first whole game derived from it."""
        heirs = (base for base in reversed(game.__mro__) if issubclass(base, declarer))
        is_whole = functools.partial(_is_whole, root=root, unwrap=unwrap)
        return _Changes(game, next(filter(is_whole, heirs), game), root, unwrap)

    def stated(keyword: str) -> tuple[bool | None, _Changes]:
        """The value of a class keyword, and what has changed since the class that gave it."""
        for base in game.__mro__:
            if issubclass(base, root) and keyword in (keywords := vars(base)["__anatomy__"].keywords):
                return keywords[keyword], changes_since(base)
        return None, changes_since(game)

    changes = {name: changes_since(next(c for c in game.__mro__ if name in vars(c))) for name in marked}
    hooks = {name for name in marked if changes[name].allow(name)}
    if hooks.intersection(ENDGAME_HOOKS):  # They only work together.
        hooks |= marked.intersection(ENDGAME_HOOKS)
    if not hooks >= marked.intersection(PARTITION_HOOKS):  # One that is left out makes the others false.
        hooks.difference_update(PARTITION_HOOKS)
    stale = {name for name in marked if changes[name].spoil(name)}
    checks, since = stated("checks")
    checked = since.needing_checks(hooks) if checks is not None and not checks else None
    ranks, since = stated("rank_by_length")
    ranks = ranks is None or bool(ranks) or since.touch(*RULES)
    estimates, since = stated("estimates_utility")
    return dataclasses.replace(
        anatomy,
        hooks=frozenset(hooks),
        stale=frozenset(stale),
        checks=checked is None,
        checked=checked or (),
        rank_by_length=ranks and "outline" not in hooks,
        estimates_utility=None if since.touch("evaluate", "utility") else estimates,
    )


def only_legal(forcing: Callable[[Any], Iterable[Any]]) -> Callable[[Any], Iterator[Any]]:
    """A `forcing` hook for a subclass with other moves."""

    def legal_forcing(self: Any) -> Iterator[Any]:
        moves = list(self.moves())
        for move in forcing(self):
            if move in moves:
                yield move

    return legal_forcing


def _is_whole(game: type, root: type, unwrap: Unwrap) -> bool:
    return issubclass(game, root) and all(
        unwrap(getattr(game, name)) is not getattr(root, name) for name in REQUIRED_METHODS
    )


class _Changes:
    """How `game` differs from its base `parent`."""

    def __init__(self, game: Any, parent: Any, root: type, unwrap: Unwrap) -> None:
        self._game, self._parent, self._root, self._unwrap = game, parent, root, unwrap
        self._added = [base for base in game.__mro__ if base not in parent.__mro__]
        self._is_built_in = parent.__module__.startswith("plywise.games.")
        names = {name for base in self._added for name in vars(base) if not name.startswith("_abc_")}
        if names:
            kept = parent.__anatomy__.fields.keys() & game.__anatomy__.fields  # `turn` may become a property.
            names -= {*kept, *parent.__anatomy__.settings}
        self._new = {name for name in names if self._member(game, name) is not self._member(parent, name)}
        self._overridden = {
            name
            for name in self._new
            if (name in game.__anatomy__.hooks or self._member(parent, name) is not MISSING)
            and not (name.startswith("__") or name in NOTATION)
        }
        self._reached: dict[str, set[str]] = {}

    def touch(self, *methods: str) -> bool:
        """Whether any of these methods is overridden, or reaches something that is."""
        if not self._overridden or not methods:
            return False
        if self._overridden.intersection(methods) or any(self._overridden & self._reach(m) for m in methods):
            return True
        # A helper that no method is seen to reach may be reached by any, as through `getattr`.
        entries = (*RULES, *HOOKS, *NOTATION, "evaluate")
        helpers = self._overridden.difference(entries)
        return bool(helpers and helpers.difference(*map(self._reach, entries)))

    def allow(self, hook: str) -> bool:
        """Whether the engine may use an inherited hook."""
        if hook == "key" and self._keep_a_plain_key():
            return True
        if hook in ("key", "outline") and self._add_state():
            return False
        if hook in MOVE_READERS and self.touch("moves") and self.touch("play"):
            return False
        if hook == "bounds" and self.touch("evaluate") and self._parent.chance:
            return False  # With chance they bound the estimates too.
        return not self.touch(*(BUILT_IN_GROUNDS if self._is_built_in else GROUNDS).get(hook, ()))

    def spoil(self, hook: str) -> bool:
        """Whether an inherited hook is among `Anatomy.stale`."""
        if hook == "key":
            return not self._keep_a_plain_key() and (self._add_state() or self.touch(*RULES, "evaluate"))
        if hook == "selectivity":
            return self._is_built_in and self.touch(*RULES, "evaluate")
        return hook == "forcing" and self.touch("moves")

    def needing_checks(self, hooks: set[str]) -> tuple[str, ...] | None:
        """The methods that run code which the parent's author never saw. None stands for all."""
        if self.touch(*RULES, *hooks.intersection(STEERING)):
            return None
        names = tuple(
            name for name in ("evaluate", *sorted(hooks.intersection(SEARCH_HOOKS))) if self.touch(name)
        )
        is_plain = all(isinstance(self._member(self._game, name), types.FunctionType) for name in names)
        return names if is_plain else None

    def _member(self, game: type, name: str) -> Any:
        return self._unwrap(next((vars(base)[name] for base in game.__mro__ if name in vars(base)), MISSING))

    def _reach(self, method: str) -> set[str]:
        """The names that one of the parent's methods may read, through any chain of calls."""
        if method not in self._reached:
            bases = [base for base in self._parent.__mro__ if base not in self._root.__mro__]
            codes = _codes_from([vars(base).get(method) for base in bases], bases, built_in=True)
            self._reached[method] = {name for code in codes for name in names_in(code)}
        return self._reached[method]

    @functools.cached_property
    def _new_code(self) -> list[types.CodeType]:
        """The code of the subclass's rules and evaluation, its other overrides, and its constructor."""
        names = self._overridden.difference(HOOKS) | {"__init__", *DRAW_HOOKS}
        members = [vars(base).get(name) for base in self._added for name in names & self._new]
        return _codes_from(members, self._added, built_in=False)

    def _add_state(self) -> bool:
        """Whether a position may hold more than the parent's fields."""
        if not self._added:
            return False
        known = self._parent.__anatomy__.fields.keys()
        annotated = {name for base in self._added for name in annotations_of(base)}
        if annotated.intersection(self._game.__anatomy__.fields).difference(known):
            return True
        if not self.touch(*RULES):
            return False
        data = [self._member(self._game, name) for name in self._new if not name.startswith("__")]
        stored = {name for code in self._new_code for name in _stored_by(code)}
        is_constant = all(
            type(each) in ATOMS or type(each) is tuple or hasattr(each, "__get__") for each in data
        )
        return not is_constant or not stored <= known

    def _keep_a_plain_key(self) -> bool:
        left_out = getattr(self._member(self._game, "key"), LEFT_OUT, None)
        if left_out is None or self._add_state():
            return False
        names = {name for code in self._new_code for name in names_in(code)}
        return names.isdisjoint({*left_out, "draw_clock", "notation", "getattr", "vars"})


def _codes_from(members: list[Any], bases: list[type], built_in: bool) -> list[types.CodeType]:
    """The code of some methods and of all that they may call, in built-in games too if `built_in`."""
    waiting, seen, looked_up = list(members), dict[types.FunctionType, None](), set[str]()
    while waiting:
        function = plain_function(waiting.pop())
        if function is None or function in seen or not _is_followed(str(function.__module__), built_in):
            continue
        seen[function] = None
        names = set(names_in(function.__code__))
        found = [function.__globals__.get(name) for name in names]
        spaces = [vars(each) for each in found if isinstance(each, types.ModuleType | type)]
        waiting += [*found, *(space.get(name) for space in spaces for name in names)]
        waiting += [vars(base).get(name) for base in bases for name in names - looked_up]
        looked_up |= names
    return [function.__code__ for function in seen]


def _is_followed(module: str, built_in: bool) -> bool:
    package = module.partition(".")[0]
    if package == "plywise":
        return built_in and module.startswith("plywise.games.")
    return package != "numpy" and package not in sys.stdlib_module_names


def _stored_by(code: types.CodeType) -> Iterator[str]:
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return (step.argval for step in steps if step.opname == "STORE_ATTR")
