"""What a program depends on beyond the rules: the shape of the root position, and the classes in it."""

import enum
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from types import MethodType, SimpleNamespace
from typing import Any

from plywise.compiler.contents import REPLACED, container_in, held_by
from plywise.compiler.fingerprint import is_fixed, walk_of_rules
from plywise.compiler.witness import Witness, remembered
from plywise.game import Game
from plywise.game.state.schema import Schema, schema_of
from plywise.game.state.values import ATOMS, attributes_of, is_array

BUILT_IN: tuple[type, ...] = (list, tuple, deque, set, frozenset, dict, defaultdict, Counter, OrderedDict)
BUILT_IN += (SimpleNamespace, *REPLACED)


@dataclass(frozen=True)
class Census:
    """The classes and functions that a position's rules and objects can reach, hashed and numbered."""

    rules: str
    digest: str
    numbers: Mapping[int, int]
    """See `layout.Format`."""
    names: Collection[str]
    """The attributes that were followed."""
    objects: Mapping[int, Any]
    """The inverse of `numbers`. Keeping the objects also stops their ids from being reused."""


def lengths_in(position: Game, boxed: Collection[str], growing: Collection[str]) -> list[object]:
    """The lengths of the lists that lie in place, but for those that grow, where one program serves all."""
    state, fields = vars(position), schema_of(position).fields
    return [_lengths(state.get(name), name in growing, set()) for name in fields if name not in boxed]


def _lengths(value: Any, is_varying: bool, met: set[int]) -> object:
    if is_array(value):
        return value.shape, value.dtype.str
    if type(value) is not list or id(value) in met:
        return None
    met.add(id(value))
    rows = [] if ATOMS.issuperset(map(type, value)) else [_lengths(item, is_varying, met) for item in value]
    rows = [row for row in rows if row is not None]
    return () if is_varying and not rows else (len(value), rows)


def census_of(position: Game, rules: str, methods: frozenset[str] = frozenset()) -> Census:
    """The census of a position whose fingerprint is `rules`. It also covers all that `methods` reach."""
    code = tuple({id(each): each for each in _code_among(parts_of(position, schema_of(position)))}.values())
    key = type(position), rules, frozenset(map(id, code)), methods
    # The very same fingerprint is only given again once its own witness has shown that nothing has changed.
    return remembered(
        key,
        lambda: _census(position, rules, code, methods),
        lambda known: not code and not methods and known.rules is rules,
    )


def _census(
    position: Game, rules: str, code: tuple[Any, ...], methods: frozenset[str]
) -> tuple[Census, Witness]:
    walk = walk_of_rules(position)
    walk.names |= methods
    if code:  # The classes that the game starts with count too, so that losing a piece changes nothing.
        walk.visit(type(position).__init__)
        starts = [field.default for field in position.__anatomy__.fields.values()]
        code += tuple(_code_among(reached(starts)))
    digest = walk.visit_unseen(sorted(code, key=_name_of))
    objects = dict(walk.seen.values()) | dict(enumerate(BUILT_IN, len(walk.seen)))
    numbers = {id(each): number for number, each in objects.items()}
    return Census(rules, digest, numbers, walk.names, objects), walk.watched()


def parts_of(position: Game, schema: Schema) -> Iterator[Any]:
    """All but the atoms that a position's state holds, once for each reference to it."""
    state = vars(position)
    return reached([state[name] for name in schema.fields if name in state])


def code_in(values: list[Any]) -> list[Any]:
    """The classes and functions among some values and their parts, in an order that every process shares."""
    return sorted({id(each): each for each in _code_among(reached(values))}.values(), key=_name_of)


def reached(waiting: list[Any]) -> Iterator[Any]:
    """Some values and all their parts, but for atoms and the insides of positions. It empties the list."""
    seen = set()
    while waiting:
        value = waiting.pop()
        if type(value) in ATOMS:
            continue
        yield value
        if isinstance(value, tuple) or id(value) not in seen:
            seen.add(id(value))
            inner = _inside(value)
            waiting += [] if ATOMS.issuperset(map(type, inner)) else inner


def _inside(value: Any) -> Collection[Any]:
    if container_in(type(value)):
        return held_by(value).values()
    if isinstance(value, dict):
        return [*value, *value.values(), getattr(value, "default_factory", None)]
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, list | tuple | set | frozenset | deque):
        return value
    is_opaque = isinstance(value, Game | enum.Enum | type) or is_fixed(type(value).__module__)
    return () if is_opaque and type(value) is not SimpleNamespace else attributes_of(value).values()


def _code_among(values: Iterator[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, MethodType):
            continue
        is_function = callable(value) and is_fixed(type(value).__module__)
        if is_function or isinstance(value, type) or type(value) is object:
            yield value
        elif not is_fixed(type(value).__module__) and not isinstance(value, Game):
            yield type(value)


def _name_of(code: Any) -> str:
    line = getattr(getattr(code, "__code__", None), "co_firstlineno", 0)
    return f"{getattr(code, '__module__', '')}.{getattr(code, '__qualname__', '')} {line}"
