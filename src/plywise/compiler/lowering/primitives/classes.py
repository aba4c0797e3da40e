"""Python's functions that ask about a value's class and attributes."""

from plywise.compiler.lowering import numbers
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.attributes import get_attribute
from plywise.compiler.lowering.constants import USES_NUMPY
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.flow import dispatch
from plywise.compiler.lowering.primitives.registry import lowers, lowers_each
from plywise.game import Bitboard


@lowers(isinstance)
def _isinstance(cx: Context, value: t.Value, classes: t.Value, /) -> t.Value:
    if not classes.is_static:
        cx.refuse("isinstance() is given a class that varies", "name the class")

    def answer(option: t.Value) -> t.Value:
        if option.is_static:
            return t.constant(isinstance(option.obj, classes.obj))
        answers = {issubclass(cls, classes.obj) for cls in _possible_classes(cx, option.type)}
        if len(answers) != 1:
            cx.refuse(
                "isinstance() tells apart kinds of number that compiled code merges", "compare the value"
            )
        return t.constant(answers.pop())

    return dispatch(cx, value, answer)


@lowers(getattr)
def _getattr(cx: Context, value: t.Value, name: t.Value, /) -> t.Value:
    """Only for the engine. In the rules it could reach attributes that the fingerprint does not follow."""
    if not cx.scope.is_ours:
        cx.refuse("getattr() is not supported", "name the attribute")
    return dispatch(cx, value, lambda option: get_attribute(cx, option, name.obj))


@lowers_each(type)
def _type(cx: Context, value: t.Value) -> t.Value:
    classes = {type(value.obj)} if value.is_static else _possible_classes(cx, value.type)
    if len(classes) != 1:
        cx.refuse("type() tells apart kinds of number that compiled code merges", "use isinstance()")
    return t.constant(classes.pop())


def _possible_classes(cx: Context, kind: t.Type) -> set[type]:
    """An int may have been a bool before two paths met, and a number may be NumPy's."""
    if USES_NUMPY in cx.facts.parameters:
        import numpy

        if isinstance(kind, t.Array):
            return {numpy.ndarray}
        if numbers.is_numpy(kind) or kind == t.NUMBER:
            return {numpy.int64, numpy.int8, numpy.bool, int, t.python_class(kind) or object}
    merged: dict[t.Type, set[type]] = {t.INT: {int, bool}, t.NUMBER: {int, float}, t.BITS: {Bitboard}}
    return merged.get(kind, {t.python_class(kind) or object})
