"""Truth, equality, order and identity."""

import operator as python
from collections.abc import Callable
from types import FunctionType
from typing import Any

from plywise.compiler.library import sequences as library
from plywise.compiler.library import sets, texts
from plywise.compiler.lowering import sequences
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.convert import materialise
from plywise.compiler.lowering.flow import FALSE, TRUE, boolean, branch, choose, dispatch, negate
from plywise.compiler.lowering.inference import runtime
from plywise.compiler.lowering.numbers import compare_numbers, is_number, may_be_numpy, plain
from plywise.compiler.text_codes import EMPTY_TEXT

TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "==": python.eq,
    "<": python.lt,
    "<=": python.le,
    ">": python.gt,
    ">=": python.ge,
}


def truth(cx: Context, value: t.Value) -> t.Value:
    """`bool(value)`."""
    kind = value.type
    if kind in t.BOOLS:
        return boolean(value.part)
    if isinstance(kind, t.Union):
        return dispatch(cx, value, lambda option: truth(cx, option))
    if isinstance(runtime(kind), t.Array | t.Ref) or kind == t.POISON:
        cx.refuse(
            f"the truth of this {t.describe(kind)} is not supported", "compare it, or use any() or all()"
        )
    if isinstance(kind, t.Static):
        return t.constant(bool(value.obj))
    if isinstance(kind, t.Member):
        return choose(cx, value.part, [t.constant(bool(member)) for member in kind.cls], lambda each: each)
    if t.is_text(kind):
        return boolean(cx.op(f"icmp ne i64 {value.part}, {EMPTY_TEXT}"))
    number = value if is_number(kind) else sequences.length(cx, value)
    return negate(cx, compare(cx, "==", number, t.constant(0)))


def compare(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """`left == right`, or one of the four orderings."""
    return dispatch(cx, left, lambda a: dispatch(cx, right, lambda b: _compare(cx, operator, a, b)))


def identical(cx: Context, left: t.Value, right: t.Value) -> t.Value:
    """`left is right`, for the values where it is well defined."""
    return dispatch(cx, left, lambda a: dispatch(cx, right, lambda b: _identical(cx, a, b)))


def _family(kind: t.Type) -> object:
    """Values of different families are never equal."""
    cls = t.python_class(kind)
    if is_number(kind):
        return "number"
    if cls is frozenset:
        return set
    return next((base for base in (tuple, str) if issubclass(cls or object, base)), cls)


def _compare(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    kinds = runtime(left.type), runtime(right.type)
    if any(isinstance(kind, t.Array | t.Ref) or kind == t.POISON for kind in kinds):
        cx.refuse("this comparison of arrays, positions or functions is not supported", "compare their items")
    if left.is_static and right.is_static:
        try:
            return t.constant(bool(TESTS[operator](left.obj, right.obj)))
        except (TypeError, ValueError) as error:
            cx.fail(str(error))
    for cls in (t.python_class(kind) or object for kind in kinds):
        if isinstance(getattr(cls, f"__{TESTS[operator].__name__}__"), FunctionType):
            cx.refuse(f"{cls.__name__} defines its own {operator}", "compare plain values")
    if operator == "==" and isinstance(kinds[0], t.Member) and kinds[0] == kinds[1]:
        return _same_word(cx, left, right)
    left, right = plain(cx, left), plain(cx, right)
    family = _family(left.type)
    if family != _family(right.type):
        return _with_another_family(cx, operator, left, right)
    if family == "number":
        return compare_numbers(cx, operator, left, right)
    if family is str:
        if operator == "==":
            return _same_word(cx, left, right)
        return cx.call(texts.ordered, t.constant(TESTS[operator]), left, right)
    if family is set:
        return cx.call(sets.compared, t.constant(TESTS[operator]), left, right)
    if family not in (list, tuple):
        cx.refuse(f"{operator} on {t.describe(left.type)} is not supported", "compare plain values")
    items, others = t.tuple_items(left), t.tuple_items(right)
    if items is not None and others is not None:
        return _compare_items(cx, operator, items, others)
    if operator == "==":
        return cx.call(library.equal, left, right)
    return cx.call(library.ordered, t.constant(TESTS[operator]), left, right)


def _with_another_family(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    if operator != "==":
        cx.fail(f"{t.describe(left.type)} {operator} {t.describe(right.type)} has no meaning")
    for side, other in ((left, right), (right, left)):
        if may_be_numpy(cx, runtime(side.type)) and _family(other.type) in (list, tuple, range):
            cx.fail("one of NumPy's numbers is compared with a sequence, which gives an array")
        if isinstance(runtime(side.type), t.Static) and type(side.obj).__module__ != "builtins":
            cx.refuse(
                f"a {t.describe(side.type)} is compared with a value that varies", "use an enum or an int"
            )
    return FALSE


def _compare_items(cx: Context, operator: str, items: list[t.Value], others: list[t.Value]) -> t.Value:
    if operator == "==":
        same = t.constant(len(items) == len(others))
        for pair in zip(items, others, strict=False):
            same = branch(cx, same, lambda pair=pair: compare(cx, "==", *pair), lambda: FALSE)  # type: ignore[misc]
        return same
    if not items or not others:
        return t.constant(TESTS[operator](len(items), len(others)))
    return branch(
        cx,
        compare(cx, "==", items[0], others[0]),
        lambda: _compare_items(cx, operator, items[1:], others[1:]),
        lambda: compare(cx, operator, items[0], others[0]),
    )


def _same_word(cx: Context, left: t.Value, right: t.Value) -> t.Value:
    left, right = materialise(cx, left), materialise(cx, right)
    return boolean(cx.op(f"icmp eq {left.type.slots[0]} {left.part}, {right.part}"))


def _identical(cx: Context, left: t.Value, right: t.Value) -> t.Value:
    kinds = runtime(left.type), runtime(right.type)
    if isinstance(left.type, t.Static) and isinstance(right.type, t.Static):
        return TRUE if left.obj is right.obj else FALSE
    if any(isinstance(kind, t.Member | t.Static) for kind in kinds):
        return _same_word(cx, left, right) if kinds[0] == kinds[1] else FALSE
    if kinds == (t.BOOL, t.BOOL):
        return _same_word(cx, left, right)
    if _family(kinds[0]) != _family(kinds[1]):
        return FALSE
    return cx.refuse(f"`is` on {t.describe(left.type)} depends on how Python stores it", "use ==")
