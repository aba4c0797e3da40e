"""Works out what is being called, and matches arguments to parameters."""

import ast
import enum
import functools
import inspect
import math
import sys
from collections.abc import Hashable
from types import FunctionType, MethodType
from typing import Any

from plywise.compiler.library import FUNCTIONS, METHODS
from plywise.compiler.lowering import arrays, lookup, operators, sequences, texts
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.attributes import Bound, BuiltinMethod
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.flow import NOTHING, dispatch
from plywise.compiler.lowering.functions import Arguments, Callee, Generator, invoke
from plywise.compiler.lowering.primitives.registry import PRIMITIVES
from plywise.game import Bitboard
from plywise.game.base import rule_of

PURE = {abs, all, any, bool, chr, divmod, float, int, len, max, min, ord, pow, range, round, str, sum, tuple}
PURE |= {Bitboard, frozenset} | {item for item in vars(math).values() if inspect.isbuiltin(item)}
COLLECTORS = {list, tuple, set, sorted}
"""Functions that run none of the user's code before they start to loop over their argument."""
ADVICE = {
    "dict": "use a list, indexed by a number",
    "print": "take it out once the rules work",
    "str": "compare values, not their text",
    "random": "make chance a move of its own, with turn = plywise.CHANCE, or use a plywise.Random",
}


def call(cx: Context, callee: t.Value, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    """`callee(*arguments, **keywords)`."""
    return dispatch(cx, callee, lambda option: _call(cx, option, arguments, keywords))


def _call(cx: Context, callee: t.Value, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    obj = callee.obj
    match obj:
        case _ if not isinstance(callee.type, t.Static) or not (
            callable(obj) or isinstance(obj, t.Transient)
        ):
            if callee.type == t.POISON:
                cx.refuse("the function that is called here depends on the path taken", "call each by name")
            cx.fail(f"{t.describe(callee.type)} is called")
        case Bound(function, receiver):
            return _call(cx, t.constant(function), [receiver, *arguments], keywords)
        case MethodType():
            return _call(cx, t.constant(obj.__func__), [t.constant(obj.__self__), *arguments], keywords)
        case functools._lru_cache_wrapper():
            return _call(cx, t.constant(obj.__wrapped__), arguments, keywords)
        case BuiltinMethod(name, receiver):
            return _call_method(cx, receiver, name, arguments, keywords)
        case Callee():
            return invoke(cx, obj, bind(cx, obj, arguments, keywords))
        case enum.EnumType() if len(arguments) == 1:
            members: list[enum.Enum] = list(obj)
            by_value = sequences.remember(cx, "by value", obj, lambda: {each.value: each for each in members})
            return lookup.value_for(cx, by_value, arguments[0])
        case type() if issubclass(obj, tuple) and hasattr(obj, "_fields"):
            return _named_tuple(cx, obj, arguments, keywords)
    return _call_function(cx, obj, arguments, keywords)


def _call_function(cx: Context, obj: Any, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    package = str(getattr(obj, "__module__", None) or "builtins").partition(".")[0]
    name = getattr(obj, "__name__", type(obj).__name__)
    key = f"numpy.{name}" if package == "numpy" else obj if isinstance(obj, Hashable) else None
    if key in PURE and (folded := operators.fold(cx, obj, *arguments, **keywords)):
        return folded
    if key in PRIMITIVES:
        try:
            inspect.signature(PRIMITIVES[key]).bind(cx, *arguments, **keywords)
        except TypeError:
            cx.refuse(f"{name}() is not supported with these arguments", "use its simplest form")
        return PRIMITIVES[key](cx, *arguments, **keywords) or NOTHING
    if key in COLLECTORS and len(arguments) == 1 and isinstance(arguments[0].obj, Generator):
        arguments[0].obj.start_at(cx.position())
    if key in FUNCTIONS:
        return _call(cx, t.constant(FUNCTIONS[key]), arguments, keywords)
    if not isinstance(obj, FunctionType) or package == "numpy" or _is_standard(obj, package):
        is_users_class = isinstance(obj, type) and package not in (*sys.stdlib_module_names, "numpy")
        otherwise = "make the class a typing.NamedTuple" if is_users_class else "write it out as a loop"
        cx.refuse(f"{name}() is not supported", ADVICE.get(name) or ADVICE.get(package, otherwise))
    callee = callee_of(cx, obj)
    return invoke(cx, callee, bind(cx, callee, arguments, keywords))


def _is_standard(function: FunctionType, package: str) -> bool:
    """A user's `code.py` or `queue.py` only shares its name with a module of the standard library."""
    return package in sys.stdlib_module_names and function.__code__.co_filename.startswith(
        (sys.base_prefix, "<frozen")
    )


def callee_of(cx: Context, function: Any) -> Callee:
    """The description of a Python function."""
    function = rule_of(function)
    callee: Callee = sequences.remember(cx, "callee", function, lambda: Callee.of(function))
    return callee


def _call_method(
    cx: Context, receiver: t.Value, name: str, arguments: list[t.Value], keywords: Arguments
) -> t.Value:
    obj = receiver.obj
    cls = "array" if arrays.is_array(receiver) else t.python_class(receiver.type) or object
    if isinstance(obj, int | float | str | tuple | range) and (
        folded := operators.fold(cx, getattr(obj, name), *arguments, **keywords)
    ):
        return folded
    if isinstance(obj, dict) and name == "get" and 1 <= len(arguments) <= 2:
        return lookup.value_for(cx, obj, *[*arguments, NOTHING][:2])
    if isinstance(obj, dict) and name in ("keys", "values", "items"):
        return t.constant(sequences.remember(cx, f"{name} view", obj, getattr(obj, name)))
    if t.is_text(receiver.type):
        return texts.call_method(cx, receiver, name, arguments, keywords)
    for owner in [cls] if isinstance(cls, str) else cls.__mro__:
        if (owner, name) in METHODS:
            return _call(cx, t.constant(METHODS[owner, name]), [receiver, *arguments], keywords)
    return cx.refuse(f"{t.describe(receiver.type)}.{name}() is not supported", "write it out as a loop")


def _named_tuple(cx: Context, cls: Any, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    if "_fields" not in vars(cls):
        cx.refuse(f"{cls.__name__} is a subclass of a named tuple", "use typing.NamedTuple directly")
    try:
        items = cls(*arguments, **keywords)
    except TypeError as error:
        cx.fail(str(error))
    return t.make_tuple([item if isinstance(item, t.Value) else t.constant(item) for item in items], cls)


def bind(cx: Context, callee: Callee, arguments: list[t.Value], keywords: Arguments) -> Arguments:
    """The value of each parameter."""
    spec: ast.arguments = callee.definition.node.args
    name = callee.definition.node.name.rstrip("_")
    is_stand_in = callee.belongs_to("compiler")
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = positional + [parameter.arg for parameter in spec.kwonlyargs]
    given = dict(zip(positional, arguments, strict=False))
    if spec.kwarg:
        cx.refuse(f"{name}() takes **{spec.kwarg.arg}", "name each parameter")
    values = callee.defaults | given | keywords
    too_many = len(arguments) > len(positional) and not spec.vararg
    by_name = set(names[len(spec.posonlyargs) :]) - given.keys()
    if too_many or not keywords.keys() <= by_name or not values.keys() >= set(names):
        if is_stand_in:
            cx.refuse(f"{name}() is not supported with these arguments", "use its simplest form")
        cx.fail(f"{name}() does not take these arguments")
    bound = {parameter: values[parameter] for parameter in names}
    if spec.vararg:
        bound[spec.vararg.arg] = t.make_tuple(arguments[len(positional) :])
    return bound
