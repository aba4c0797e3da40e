"""Sends an operator to the code for the types of its operands."""

import enum
import operator as python
from collections import Counter, deque
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

from plywise.compiler.library import array_functions, counters, deques, dicts, sets
from plywise.compiler.library import arrays as array_library
from plywise.compiler.library import sequences as library
from plywise.compiler.lowering import arrays, heap, lookup, numbers, objects, sequences, texts
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.comparison import TESTS, by_own_methods, compare, has_own_method, truth
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.convert import materialise
from plywise.compiler.lowering.flow import NOTHING, dispatch, negate
from plywise.compiler.lowering.samples import SETS, is_instance_class
from plywise.compiler.lowering.stores import MAY_RESIZE, store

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
KEYED = (dict, set, frozenset, dicts.KEYS)
MAX_WRITTEN_OUT = 256


def fold(
    cx: Context, function: Callable[..., Any], *arguments: t.Value, **keywords: t.Value
) -> t.Value | None:
    """The result of a pure function of constants, unless it is a fresh object that could be changed later."""
    if not all(map(_is_inert, (*arguments, *keywords.values()))):
        return None
    try:
        result = function(
            *(value.obj for value in arguments), **{k: value.obj for k, value in keywords.items()}
        )
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        cx.fail(f"{type(error).__name__}: {error}", error=type(error))
    return t.constant(result) if _is_immutable(result) else None


def binary(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """Arithmetic, and joining or repeating sequences."""
    return dispatch(cx, left, lambda a: dispatch(cx, right, lambda b: _binary(cx, operator, a, b)))


def in_place(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """The value that `left op= right` assigns. A list or array is changed where it is."""

    def apply(target: t.Value, other: t.Value) -> t.Value:
        cls, name = t.python_class(target.type) or object, f"__i{_name_of(BINARY[operator])}__"
        if has_own_method(target, name):
            return by_own_methods(cx, (name, ""), target, other, lambda: _binary(cx, operator, target, other))
        if arrays.is_array(target):
            arrays.set_item(cx, target, [], binary(cx, operator, target, other))
        elif cls in (list, deque) and operator == "+":
            cx.call(library.extend if cls is list else deques.extend, target, other)
        elif cls is list:
            set_item(cx, target, [[NOTHING] * 3], binary(cx, operator, target, other))
        elif cls is set and operator in sets.UPDATES and _is_set(other):
            cx.call(sets.UPDATES[operator], changeable(cx, target), other)
        elif cls is Counter and operator in counters.OPERATIONS:
            cx.call(
                counters.combine, t.constant(counters.OPERATIONS[operator]), changeable(cx, target), other
            )
        elif issubclass(cls, dict) and operator == "|":
            cx.call(dicts.update, changeable(cx, target), other)
        else:
            return _binary(cx, operator, target, other)
        return target

    return dispatch(cx, left, lambda target: dispatch(cx, right, lambda other: apply(target, other)))


def changeable(cx: Context, container: t.Value) -> t.Value:
    """A container that is about to be changed. A dict display turns out not to be a constant here."""
    if container.is_static and id(container.obj) not in cx.facts.displays:
        cx.refuse(heap.CHANGED_CONSTANT, "keep all that changes in the game's fields")
    return materialise(cx, container)


def unary(cx: Context, operator: str, operand: t.Value) -> t.Value:
    """`-`, `+` or `~`."""

    name = f"__{_name_of(UNARY[operator])}__"

    def apply(value: t.Value) -> t.Value:
        if arrays.is_array(value):
            return arrays.elementwise(cx, UNARY[operator], value)
        if folded := fold(cx, UNARY[operator], value):
            return folded
        if method := objects.method_of(value.type, name):
            return cx.call(method, value)
        if t.python_class(value.type) is Counter and operator != "~":
            return cx.call(counters.signed_part, t.constant(operator), value)
        if operator == "+":
            return numbers.positive(cx, value)
        return numbers.negative(cx, value) if operator == "-" else numbers.invert(cx, value)

    return objects.by_member(cx, operand, name, apply)


def relation(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """One of the six comparisons."""
    if arrays.is_array(left) or arrays.is_array(right):
        return arrays.elementwise(cx, COMPARISONS[operator], left, right)
    if operator != "!=":
        return compare(cx, operator, left, right)

    def opposite() -> t.Value:
        equal = compare(cx, "==", left, right)
        unequal = negate(cx, equal)
        return unequal if equal.is_static else t.Value(equal.type, unequal.parts)

    if has_own_method(left, "__ne__") or has_own_method(right, "__ne__"):
        return truth(cx, by_own_methods(cx, ("__ne__", "__ne__"), left, right, opposite))
    return opposite()


def contains(cx: Context, item: t.Value, container: t.Value) -> t.Value:
    """`item in container`."""

    def apply(items: t.Value) -> t.Value:
        if method := objects.method_of(items.type, "__contains__"):
            return truth(cx, cx.call(method, items, item))
        if t.is_text(items.type):
            return fold(cx, python.contains, items, item) or texts.contains(cx, items, item)
        if type(items.obj) is tuple and (folded := fold(cx, python.contains, items, item)):
            return folded
        if isinstance(items.obj, KEYED):
            return fold(cx, python.contains, items, item) or lookup.contains(cx, items.obj, item)
        if isinstance(items.type, t.Table):
            return cx.call(sets.has if items.type.cls in SETS else dicts.has, items, item)
        if arrays.is_array(items):
            return cx.call(array_library.contains, items, item)
        return cx.call(
            library.in_range if t.python_class(items.type) is range else library.contains, items, item
        )

    return objects.by_member(cx, container, "__contains__", apply)


def get_item(cx: Context, container: t.Value, index: list[arrays.Index], borrow: bool = False) -> t.Value:
    """`container[index]`. The list has one entry, unless commas and slices are mixed as in NumPy."""

    def apply(items: t.Value) -> t.Value:
        if arrays.is_array(items):
            return _with_axes(cx, items, index, lambda axes: arrays.get_item(cx, items, axes))
        if method := objects.method_of(items.type, "__getitem__"):
            return cx.call(method, items, _key(cx, index))
        if _is_dict(items):
            return cx.call(dicts.get_item, items, _key(cx, index))
        key = _single(cx, index)
        if t.is_text(items.type):
            return texts.get_item(cx, items, key)
        if isinstance(key, list):
            return sequences.get_slice(cx, items, key, borrow)
        if isinstance(items.obj, dict | enum.EnumType):
            return lookup.value_for(cx, getattr(items.obj, "_member_map_", items.obj), key)
        return sequences.get_item(cx, items, key)

    return objects.by_member(cx, container, "__getitem__", apply)


def set_item(cx: Context, container: t.Value, index: list[arrays.Index], value: t.Value) -> None:
    """`container[index] = value`."""

    def apply(items: t.Value) -> None:
        if arrays.is_array(items):
            _with_axes(cx, items, index, lambda axes: arrays.set_item(cx, items, axes, value))
            return
        if method := objects.method_of(items.type, "__setitem__"):
            cx.call(method, items, _key(cx, index), value)
            return
        items = changeable(cx, items) if isinstance(items.obj, list | dict | deque) else items
        if _is_dict(items):
            cx.call(dicts.set_item, items, _key(cx, index), value)
            return
        if t.python_class(items.type) not in (list, deque) and not isinstance(items.type, t.Pointer):
            cx.fail(f"the items of {t.describe(items.type)} cannot be assigned to", error=TypeError)
        if isinstance(items.type, t.List):
            heap.will_change(cx, items)
        key = _single(cx, index)
        if isinstance(key, list):
            indexes = sequences.slice_indexes(cx, sequences.length(cx, items), key)
            if isinstance(items.type, t.View):
                cx.facts.turn_on(MAY_RESIZE)
            cx.call(library.assign_slice, items, indexes, value)
        else:
            store(cx, *sequences.item_place(cx, items, sequences.index_into(cx, items, key)), value)

    objects.by_member(cx, container, "__setitem__", apply)


def delete_item(cx: Context, container: t.Value, index: list[arrays.Index]) -> None:
    """`del container[index]`."""

    def apply(items: t.Value) -> None:
        if method := objects.method_of(items.type, "__delitem__"):
            cx.call(method, items, _key(cx, index))
        elif isinstance(items.obj, dict) or _is_dict(items):
            cx.call(dicts.delete_item, changeable(cx, items), _key(cx, index))
        elif isinstance(key := _single(cx, index), list):
            set_item(cx, items, index, t.constant(()))
        else:
            cx.call(library.pop, items, key)

    objects.by_member(cx, container, "__delitem__", apply)


def _is_dict(value: t.Value) -> bool:
    return isinstance(value.type, t.Table) and issubclass(value.type.cls, dict)


def _is_set(value: t.Value) -> bool:
    return t.python_class(value.type) in (*SETS, dicts.KEYS, dicts.ITEMS)


def _key(cx: Context, index: list[arrays.Index]) -> t.Value:
    if len(index) != 1 or isinstance(index[0], list):
        cx.refuse("a slice is given to a dict or to __getitem__", "slice the list inside")
    return index[0]


def _is_inert(value: t.Value) -> bool:
    """Whether using a constant now has no effect, and gives what it would give later."""
    is_users = is_instance_class(type(value.obj)) or bool(objects.method_of(value.type, "__iter__"))
    return (
        value.is_static
        and not is_users
        and not isinstance(value.obj, FunctionType | MethodType | t.Method | Iterator)
    )


def _is_immutable(obj: Any) -> bool:
    if isinstance(obj, tuple | frozenset):
        return all(map(_is_immutable, obj))
    return isinstance(obj, int | float | str | range | enum.Enum | None | type | type(int | str))


def _name_of(operation: Callable[..., Any]) -> str:
    return operation.__name__.rstrip("_")


def _single(cx: Context, index: list[arrays.Index]) -> arrays.Index:
    if len(index) != 1:
        cx.fail("only an array takes several slices")
    return index[0]


def _with_axes(
    cx: Context, array: t.Value, index: list[arrays.Index], action: Callable[[list[arrays.Index]], Any]
) -> t.Value:
    """A tuple stands for one index on each axis. If its length varies, it must pick out a single item."""

    def axes(key: t.Value) -> list[arrays.Index]:
        if isinstance(key.type, t.List | t.View) and key.type.cls is tuple:
            count, size = len(arrays.Layout(cx, array).sizes), numbers.as_index(cx, sequences.length(cx, key))
            cx.fail_if(
                cx.op(f"icmp ne i64 {size}, {count}"), "a tuple that varies has too few or many indexes"
            )
            return [sequences.get_item(cx, key, t.constant(axis)) for axis in range(count)]
        items = t.tuple_items(key)
        return [key] if items is None else [*items]

    if len(index) == 1 and isinstance(index[0], t.Value):
        return dispatch(cx, index[0], lambda key: action(axes(key)))
    result: t.Value = action(index)
    return result


def _binary(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    if arrays.is_array(left) or arrays.is_array(right):
        if operator == "@":
            return cx.call(array_functions.dot, left, right)
        return arrays.elementwise(cx, BINARY[operator], left, right)
    if folded := fold(cx, BINARY[operator], left, right):
        return folded
    name = _name_of(BINARY[operator])
    names = f"__{name}__", f"__r{name}__"
    if has_own_method(left, names[0]) or (has_own_method(right, names[1]) and not _comes_first(left, right)):
        return by_own_methods(cx, names, left, right, lambda: _built_in(cx, operator, left, right))
    return _built_in(cx, operator, left, right)


def _comes_first(left: t.Value, right: t.Value) -> bool:
    """Whether Python's own method of the left operand would take the right one."""
    return (numbers.is_number(left.type) and numbers.is_number(right.type)) or t.is_text(left.type)


def _built_in(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    if numbers.is_number(left.type) and numbers.is_number(right.type):
        return numbers.calculate(cx, operator, left, right)
    if operator == "*" and numbers.is_number(left.type):
        left, right = right, left
    classes = [t.python_class(side.type) or object for side in (left, right)]
    if t.is_text(left.type):
        return texts.binary(cx, operator, left, right)
    if operator in sets.OPERATORS and _is_set(left) and _is_set(right):
        return cx.call(sets.OPERATORS[operator], left, right)
    if classes == [Counter, Counter] and operator in counters.OPERATIONS:
        return cx.call(counters.combined, t.constant(counters.OPERATIONS[operator]), left, right)
    if operator == "|" and all(issubclass(cls, dict) for cls in classes):
        return cx.call(dicts.merged, left, right)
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
    reason = f"{t.describe(left.type)} {operator} {t.describe(right.type)} is not supported"
    if t.NONE in (left.type, right.type):
        cx.fail(reason, error=TypeError)
    if (
        any(
            cls in (*KEYED, object) or (cls.__module__ != "builtins" and not is_instance_class(cls))
            for cls in classes
        )
        or classes[0] is int is classes[1]
    ):
        cx.refuse(reason, "use numbers of up to 64 bits, lists or a Bitboard")
    cx.fail(reason, error=TypeError)
