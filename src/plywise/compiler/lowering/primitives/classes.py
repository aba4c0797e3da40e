"""Python's functions that ask about a value's class and attributes."""

import dataclasses
import functools
import re
from collections.abc import Callable
from types import FunctionType, GeneratorType, MethodType
from typing import Any

from plywise.compiler.fingerprint import part_of
from plywise.compiler.library import heap_support
from plywise.compiler.library.containers import records
from plywise.compiler.library.strings import regex
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic import numbers
from plywise.compiler.lowering.containers.comparison import compare
from plywise.compiler.lowering.containers.sequences import unpacked
from plywise.compiler.lowering.control.exceptions import Caught
from plywise.compiler.lowering.core import objects
from plywise.compiler.lowering.core.context import USES_NUMPY, Context
from plywise.compiler.lowering.core.flow import branch, dispatch, dispatch_pair
from plywise.compiler.lowering.core.inference import EXACT_NUMBERS, runtime
from plywise.compiler.lowering.core.registry import lowers, lowers_each
from plywise.compiler.lowering.functions.callees import Callee, Generator
from plywise.compiler.lowering.operations import attribute_stores, attributes, namespaces
from plywise.compiler.lowering.operations.attribute_stores import set_own_attribute
from plywise.compiler.lowering.operations.attributes import get_attribute
from plywise.compiler.lowering.operations.subscripts import Slice
from plywise.compiler.lowering.positions import graphs
from plywise.compiler.lowering.strings.text_values import known_texts
from plywise.compiler.refusal import Unsupported
from plywise.game import Bitboard

NAME_ADVICE = "write the name out, or use a dict"
STANDS_FOR = {Callee: FunctionType, Generator: GeneratorType}
REPRESENTS: dict[Any, type] = {regex.Match: re.Match, Slice: slice, t.Identity: int, t.Method: MethodType}


@lowers(isinstance)
def _isinstance(cx: Context, value: t.Value, classes: t.Value, /) -> t.Value:
    def answer(option: t.Value, wanted: t.Value) -> t.Value:
        if not wanted.is_static:
            cx.refuse("isinstance() is given a class that varies", "name the class")
        if isinstance(option.obj, t.Transient):
            return dispatch(cx, _type(cx, option), lambda cls: t.constant(issubclass(cls.obj, wanted.obj)))
        if option.is_static:
            return t.constant(isinstance(option.obj, wanted.obj))

        def of_class(each: t.Value) -> t.Value:
            answers = {issubclass(cls, wanted.obj) for cls in _possible_classes(cx, each.type)}
            return t.constant(_only(cx, answers, "isinstance"))

        return objects.by_class(cx, option, lambda cls: issubclass(cls, wanted.obj), of_class)

    return dispatch_pair(cx, value, classes, answer)


@lowers_each(type)
def _type(cx: Context, value: t.Value) -> t.Value:
    if isinstance(value.obj, Caught):
        return value.obj.classes
    if type(value.obj) in STANDS_FOR:
        return t.constant(STANDS_FOR[type(value.obj)])

    def of_class(each: t.Value) -> t.Value:
        classes = {type(each.obj)} if each.is_static else _possible_classes(cx, each.type)
        return t.constant(_only(cx, classes, "type"))

    return objects.each_class(cx, value, of_class)


def _only(cx: Context, answers: set[bool] | set[type], function: str) -> bool | type:
    if len(answers) != 1:
        cx.demand(EXACT_NUMBERS)
        cx.refuse(f"{function}() tells NumPy's numbers from Python's, which compiled code merges", "use ==")
    return answers.pop()


def _possible_classes(cx: Context, kind: t.Type) -> set[type]:
    """An int may have been a bool before two paths met, and a number may be NumPy's."""
    if (cls := t.python_class(kind)) in REPRESENTS:
        return {REPRESENTS[cls]}
    if USES_NUMPY in cx.facts.parameters:
        import numpy

        if isinstance(kind, t.Array):
            return {numpy.ndarray}
        if numbers.is_numpy(kind) or kind == t.NUMBER:
            return {numpy.int64, numpy.int8, numpy.bool, int, cls or object}
    merged: dict[t.Type, set[type]] = {t.NUMBER: {int, float}, t.BITS: {Bitboard}}
    if EXACT_NUMBERS not in cx.facts.parameters:
        merged[t.INT] = {int, bool}
    return merged.get(kind) or set(objects.classes_of(kind))


def _by_name(
    cx: Context, value: t.Value, name: t.Value, action: Callable[[t.Value, str], t.Value | None]
) -> t.Value:
    """Lower `action` for each name that an attribute may have here.

    The fingerprint follows the state, and the attributes that are spelt out beside `getattr` and its like.
    """

    def with_one(each: t.Value, names: list[str]) -> t.Value:
        if not names:
            cx.put_off(Unsupported("the name of an attribute is built", NAME_ADVICE))
        with cx.using(path=cx.here(names[0])):
            return branch(
                cx,
                compare(cx, "==", name, t.constant(names[0])),
                lambda: objects.by_member(cx, each, names[0], lambda one: action(one, names[0])),
                lambda: with_one(each, names[1:]),
            )

    def of_option(each: t.Value) -> t.Value:
        members = {text for cls in objects.classes_of(each.type) for text in dir(cls)}
        names = attributes.state_names(each.type) | members.intersection(cx.facts.names)
        if not name.is_static:
            known = known_texts(cx)
            return with_one(each, sorted(text for text in names if len(text) == 1 or text in known))
        if not (cx.scope.is_ours or name.obj in cx.facts.names or name.obj in names):
            cx.refuse("the name of an attribute is built", NAME_ADVICE)
        return with_one(each, [name.obj])

    return dispatch(cx, value, of_option)


@lowers(getattr)
def _getattr(cx: Context, value: t.Value, name: t.Value, default: t.Value | None = None, /) -> t.Value:
    def read(each: t.Value, text: str) -> t.Value:
        if default is None:
            return get_attribute(cx, each, text)
        is_there = attributes.has_attribute(cx, each, text)
        return branch(cx, is_there, lambda: get_attribute(cx, each, text), lambda: default)

    return _by_name(cx, value, name, read)


lowers(hasattr)(
    lambda cx, value, name, /: _by_name(cx, value, name, functools.partial(attributes.has_attribute, cx))
)
lowers_each(vars)(namespaces.of)


@lowers(setattr)
def _setattr(cx: Context, target: t.Value, name: t.Value, value: t.Value, /) -> None:
    _by_name(cx, target, name, lambda each, text: attribute_stores.set_attribute(cx, each, text, value))


@lowers(delattr)
def _delattr(cx: Context, target: t.Value, name: t.Value, /) -> None:
    _by_name(cx, target, name, functools.partial(attribute_stores.delete_attribute, cx))


@lowers(tuple.__new__)
def _tuple_new(cx: Context, cls: t.Value, items: t.Value, /) -> t.Value:
    known = t.tuple_items(cx.call(tuple, items))
    if known is None or not cls.is_static:
        cx.refuse("a subclass of tuple has a length that varies", "give it a tuple display, as in (x, y)")
    return t.make_tuple(known, cls.obj)


@lowers(object.__setattr__)
def _object_setattr(cx: Context, target: t.Value, name: t.Value, value: t.Value, /) -> None:
    if not isinstance(name.obj, str):
        cx.refuse("the name of an attribute varies", NAME_ADVICE)
    objects.by_member(cx, target, name.obj, lambda each: set_own_attribute(cx, each, name.obj, value))


lowers(object.__init__)(lambda cx, instance, /: None)


lowers_each(heap_support.contents)(attributes.contents)
lowers(heap_support.set_contents)(attribute_stores.set_contents)
lowers_each(heap_support.has_contents)(lambda cx, value: t.constant(bool(objects.container_of(value.type))))


@lowers_each(heap_support.is_whole_number)
def _is_whole_number(cx: Context, value: t.Value) -> t.Value:
    if value.type == t.NUMBER:
        cx.demand(EXACT_NUMBERS)
    return t.constant(numbers.is_number(value.type) and runtime(value.type) not in numbers.REAL)


@lowers(records.by_class)
def _by_class(cx: Context, function: t.Value, value: t.Value, *others: t.Value) -> t.Value:
    return objects.each_class(cx, value, lambda each: cx.call(function.obj, each, *others))


@lowers(records.field_names)
def _field_names(cx: Context, value: t.Value) -> t.Value:
    (cls,) = objects.classes_of(value.type)
    if not dataclasses.is_dataclass(cls):
        return t.constant(None)
    return t.make_tuple([t.constant(field.name) for field in dataclasses.fields(cls)])


@lowers(records.made)
def _made(cx: Context, cls: t.Value, items: t.Value) -> t.Value:
    count, reason = len(cls.obj._fields), "_make() is given too few or many items"
    return t.make_tuple(unpacked(cx, cx.call(tuple, items), count, reason, TypeError), cls.obj)


@lowers(object.__new__)
def _object_new(cx: Context, cls: t.Value, /) -> t.Value:
    return dispatch(cx, cls, lambda each: objects.new_instance(cx, each.obj))


@lowers(dataclasses.replace)
def _replace(cx: Context, instance: t.Value, /, **changes: t.Value) -> t.Value:
    def of_class(each: t.Value) -> t.Value:
        (cls,) = objects.classes_of(each.type)
        if not dataclasses.is_dataclass(cls):
            cx.fail("replace() is given something that is no dataclass", error=TypeError)
        if cx.plan and part_of(cls.__module__) == "engine":  # Making one only stores its fields.
            twin = graphs.cloned(cx, each)
            for name, value in changes.items():
                objects.write(cx, twin, name, value)
            return twin
        kept = [field.name for field in dataclasses.fields(cls) if field.init and field.name not in changes]
        return cx.call(cls, **{name: get_attribute(cx, each, name) for name in kept}, **changes)

    return objects.each_class(cx, instance, of_class)
