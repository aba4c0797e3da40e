"""Sends an operator to the code for the types of its operands."""

import enum
import operator as python
from collections.abc import Callable
from typing import Any

from plywise.compiler.library import sequences as library
from plywise.compiler.lowering import arrays, lookup, numbers, sequences
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.comparison import TESTS, compare
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.flow import dispatch, negate
from plywise.compiler.lowering.stores import store

BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "/": python.truediv,
    "//": python.floordiv,
    "%": python.mod,
    "**": python.pow,
    "<<": python.lshift,
    ">>": python.rshift,
    "&": python.and_,
    "|": python.or_,
    "^": python.xor,
    "@": python.matmul,
}
COMPARISONS = TESTS | {"!=": python.ne}
UNARY: dict[str, Callable[[Any], Any]] = {"-": python.neg, "+": python.pos, "~": python.invert}
KEYED = (dict, set, frozenset, *sequences.DICT_VIEWS[:1])
MAX_WRITTEN_OUT = 256


def fold(
    cx: Context, function: Callable[..., Any], *arguments: t.Value, **keywords: t.Value
) -> t.Value | None:
    """The result of a pure function of constants, unless it is a fresh object that could be changed later."""
    if not all(value.is_static for value in (*arguments, *keywords.values())):
        return None
    try:
        result = function(
            *(value.obj for value in arguments), **{k: value.obj for k, value in keywords.items()}
        )
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        cx.fail(f"{type(error).__name__}: {error}")
    return t.constant(result) if _is_immutable(result) else None


def binary(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """Arithmetic, and joining or repeating sequences."""
    return dispatch(cx, left, lambda a: dispatch(cx, right, lambda b: _binary(cx, operator, a, b)))


def in_place(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """The value that `left op= right` assigns. A list or array is changed where it is."""

    def apply(target: t.Value) -> t.Value:
        if arrays.is_array(target):
            arrays.set_item(cx, target, [], binary(cx, operator, target, right))
        elif t.python_class(target.type) is list:
            cx.call(library.extend, target, right if operator == "+" else binary(cx, operator, target, right))
        else:
            return binary(cx, operator, target, right)
        return target

    if operator != "+" and t.python_class(left.type) is list:
        cx.refuse(f"{operator}= is used on a list", f"write items = items {operator} ...")
    return dispatch(cx, left, apply)


def unary(cx: Context, operator: str, operand: t.Value) -> t.Value:
    """`-`, `+` or `~`."""

    def apply(value: t.Value) -> t.Value:
        if arrays.is_array(value):
            return arrays.elementwise(cx, UNARY[operator], value)
        if folded := fold(cx, UNARY[operator], value):
            return folded
        if operator == "+":
            return numbers.calculate(cx, "+", value, t.constant(0))
        return numbers.negative(cx, value) if operator == "-" else numbers.invert(cx, value)

    return dispatch(cx, operand, apply)


def relation(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """One of the six comparisons."""
    if arrays.is_array(left) or arrays.is_array(right):
        return arrays.elementwise(cx, COMPARISONS[operator], left, right)
    if operator == "!=":
        return negate(cx, compare(cx, "==", left, right))
    return compare(cx, operator, left, right)


def contains(cx: Context, item: t.Value, container: t.Value) -> t.Value:
    """`item in container`."""

    def apply(items: t.Value) -> t.Value:
        if isinstance(items.obj, (str, *KEYED)):
            return fold(cx, python.contains, items, item) or lookup.contains(cx, items.obj, item)
        if arrays.is_array(items):
            return cx.call(arrays.library.contains, items, item)
        return cx.call(
            library.in_range if t.python_class(items.type) is range else library.contains, items, item
        )

    return dispatch(cx, container, apply)


def get_item(cx: Context, container: t.Value, index: list[arrays.Index], borrow: bool = False) -> t.Value:
    """`container[index]`. The list has one entry, unless commas and slices are mixed as in NumPy."""

    def apply(items: t.Value) -> t.Value:
        if arrays.is_array(items):
            return _with_axes(cx, index, lambda axes: arrays.get_item(cx, items, axes))
        key = _single(cx, index)
        if isinstance(key, list):
            return sequences.get_slice(cx, items, key, borrow)
        if isinstance(items.obj, dict | enum.EnumType):
            return lookup.value_for(cx, getattr(items.obj, "_member_map_", items.obj), key)
        return sequences.get_item(cx, items, key)

    return dispatch(cx, container, apply)


def set_item(cx: Context, container: t.Value, index: list[arrays.Index], value: t.Value) -> None:
    """`container[index] = value`."""

    def apply(items: t.Value) -> None:
        if arrays.is_array(items):
            _with_axes(cx, index, lambda axes: arrays.set_item(cx, items, axes, value))
            return
        if items.is_static and isinstance(items.obj, list | dict):
            cx.refuse("a constant is changed here", "keep all that changes in the game's fields")
        if t.python_class(items.type) is not list and not isinstance(items.type, t.Pointer):
            cx.refuse(f"the items of {t.describe(items.type)} cannot be assigned to")
        key = _single(cx, index)
        if isinstance(key, list):
            indexes = sequences.slice_indexes(cx, sequences.length(cx, items), key)
            cx.call(library.assign_slice, items, indexes, value, t.constant(isinstance(items.type, t.List)))
        else:
            store(cx, *sequences.item_place(cx, items, sequences.index_into(cx, items, key)), value)

    dispatch(cx, container, apply)


def _is_immutable(obj: Any) -> bool:
    if isinstance(obj, tuple | frozenset):
        return all(map(_is_immutable, obj))
    return isinstance(obj, int | float | str | range | enum.Enum | None | type | type(int | str))


def _single(cx: Context, index: list[arrays.Index]) -> arrays.Index:
    if len(index) != 1:
        cx.refuse("only an array takes several slices")
    return index[0]


def _with_axes(
    cx: Context, index: list[arrays.Index], action: Callable[[list[arrays.Index]], Any]
) -> t.Value:
    if len(index) == 1 and isinstance(index[0], t.Value):
        return dispatch(cx, index[0], lambda key: action([*(t.tuple_items(key) or [key])]))
    result: t.Value = action(index)
    return result


def _binary(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    if arrays.is_array(left) or arrays.is_array(right):
        if operator == "@":
            cx.refuse("@ is not supported", "multiply the arrays and take the sum")
        return arrays.elementwise(cx, BINARY[operator], left, right)
    if folded := fold(cx, BINARY[operator], left, right):
        return folded
    if numbers.is_number(left.type) and numbers.is_number(right.type):
        return numbers.calculate(cx, operator, left, right)
    if operator == "*" and numbers.is_number(left.type):
        left, right = right, left
    classes = [t.python_class(side.type) or object for side in (left, right)]
    if classes[0] is str and operator in "+*%":
        cx.refuse("a string is built here", "keep one-character strings in a list of fixed length")
    family = next((cls for cls in (list, tuple) if issubclass(classes[0], cls)), None)
    items, others = t.tuple_items(left), t.tuple_items(right)
    if family and operator == "+" and issubclass(classes[1], family):
        if items is not None and others is not None:
            return t.make_tuple(items + others)
        return cx.call(library.joined, left, right)
    if family and operator == "*" and numbers.is_number(right.type):
        if items is not None and isinstance(right.obj, int) and len(items) * right.obj <= MAX_WRITTEN_OUT:
            return t.make_tuple(items * right.obj)
        return cx.call(library.repeated, left, right)
    is_valid_python = any(cls.__module__ != "builtins" or cls in KEYED for cls in classes)
    return cx.refuse(
        f"{t.describe(left.type)} {operator} {t.describe(right.type)} is not supported",
        "use numbers, lists or a Bitboard" if is_valid_python else "",
    )
