"""Looking things up in constant dicts, sets and strings."""

import functools
from typing import Any

from plywise.compiler.library import sequences as library
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.comparison import compare
from plywise.compiler.lowering.constants import as_signed, operands
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.convert import materialise
from plywise.compiler.lowering.flow import boolean, branch, dispatch
from plywise.compiler.lowering.inference import join, runtime, type_of
from plywise.compiler.lowering.numbers import integer, plain
from plywise.compiler.lowering.sequences import get_item, remember

ABSENT = -1
MAX_SWITCH = 256
MAX_SEARCHED_TEXT = 100
MULTIPLIERS = (8, 32, 1024, 0x2545F4914F6CDD1D)
"""A tuple's items are combined by the first that keeps the keys apart. Small ones give jump tables."""


def find(cx: Context, container: Any, key: t.Value) -> t.Value:
    """The place of `key` in a constant dict or set, or `ABSENT`."""
    keys = remember(cx, "keys", container, lambda: tuple(container))
    return dispatch(cx, key, lambda option: _find(cx, keys, option))


def contains(cx: Context, container: Any, key: t.Value) -> t.Value:
    """`key in container`, for a constant dict, set or string."""
    if isinstance(container, str):
        if len(container) > MAX_SEARCHED_TEXT:
            cx.refuse("this string is too long to search", "search a set of its characters")
        text, ends = container, range(len(container) + 1)
        container = remember(cx, "parts", text, lambda: {text[i:j]: None for i in ends for j in ends})
        return contains(cx, container, as_text(cx, key))
    return compare(cx, ">", find(cx, container, key), t.constant(ABSENT))


def value_for(cx: Context, mapping: Any, key: t.Value, default: t.Value | None = None) -> t.Value:
    """`mapping[key]`, or `mapping.get(key, default)`."""
    if hasattr(mapping, "__missing__") and default is None:
        cx.refuse(f"a {type(mapping).__name__} makes up missing keys", "use a plain dict, and get()")
    values, place = remember(cx, "values", mapping, lambda: tuple(mapping.values())), find(cx, mapping, key)
    return branch(
        cx,
        compare(cx, ">", place, t.constant(ABSENT)),
        lambda: get_item(cx, t.constant(values), place),
        lambda: default or cx.fail("a key is not in the table"),
    )


def as_text(cx: Context, value: t.Value) -> t.Value:
    """What is looked for in a string, which must be a string too."""
    if isinstance(value.type, t.Union):
        return dispatch(cx, value, lambda option: as_text(cx, option))
    if not issubclass(t.python_class(value.type) or object, str):
        cx.fail(f"{t.describe(value.type)} is looked for in a string")
    return plain(cx, value)


def _find(cx: Context, keys: tuple[Any, ...], key: t.Value) -> t.Value:
    if t.python_class(key.type) is list:
        cx.fail("a list is used as a key")
    if key.is_static:
        return t.constant(keys.index(key.obj) if key.obj in keys else ABSENT)
    kind = functools.reduce(join, dict.fromkeys(map(type_of, keys)), t.NEVER)
    key = _without_characters(key)
    if not _same_words(kind, runtime(key.type)):
        return cx.call(library.place_of, t.constant(keys), key)
    rows = [[int(part) for part in operands(cx, each, kind)] for each in keys]
    for multiplier in MULTIPLIERS:
        codes = [as_signed(functools.reduce(lambda a, b: a * multiplier + b, row)) for row in rows]
        if len(set(codes)) == len(codes):
            break
    else:
        return cx.call(library.place_of, t.constant(keys), key)
    code, *rest = materialise(cx, key).parts
    for part in rest:
        code = cx.op(f"add i64 {cx.op(f'mul i64 {code}, {multiplier}')}, {part}")
    place = _place_of_code(cx, keys, codes, code)
    if not rest:
        return place
    return branch(
        cx,
        boolean(cx.op(f"icmp ne i64 {place.part}, {ABSENT}")),
        lambda: cx.call(library.confirmed, t.constant(keys), place, key),
        lambda: place,
    )


def _without_characters(key: t.Value) -> t.Value:
    """Strings are compared by their words alone."""
    if key.type == t.STRING:
        return t.Value(t.TEXT, key.parts[:1])
    if isinstance(key.type, t.Tuple):
        return t.make_tuple([_without_characters(item) for item in t.tuple_items(key) or []], key.type.cls)
    return key


def _same_words(keys: t.Type, key: t.Type) -> bool:
    """Whether equal values of the two types have equal operands."""
    if isinstance(keys, t.Tuple) and isinstance(key, t.Tuple):
        return 0 < len(keys.items) == len(key.items) and all(map(_same_words, keys.items, key.items))
    both_ints = isinstance(keys, t.Int) and isinstance(key, t.Int)
    return both_ints or (keys == key and keys.slots == ("i64",))


def _place_of_code(cx: Context, keys: tuple[Any, ...], codes: list[int], code: str) -> t.Value:
    if len(codes) > MAX_SWITCH:
        pairs = remember(cx, "codes", keys, lambda: sorted((each, place) for place, each in enumerate(codes)))
        return materialise(cx, cx.call(library.bisected, t.constant(pairs), integer(code)))
    blocks, otherwise = cx.switch(code, codes)
    after = cx.new_block()
    for cx.block in (*blocks, otherwise):
        cx.jump(after)
    cx.block = after
    return integer(
        cx.phi("i64", [*((str(i), block) for i, block in enumerate(blocks)), (str(ABSENT), otherwise)])
    )
