"""Works out what is being called, and matches arguments to parameters."""

import ast
import enum
import functools
import inspect
import math
import operator
import sys
import typing
from collections.abc import Hashable
from dataclasses import dataclass
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

from plywise.compiler.contents import is_instance_class
from plywise.compiler.fingerprint import is_fixed, part_of
from plywise.compiler.library.containers import records, sets
from plywise.compiler.library.stand_ins import FUNCTIONS, OF_ANY_NUMBER
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.containers import lookup
from plywise.compiler.lowering.containers.comparison import has_own_method
from plywise.compiler.lowering.core import advice, objects
from plywise.compiler.lowering.core.constants import remember
from plywise.compiler.lowering.core.context import Context
from plywise.compiler.lowering.core.flow import NOTHING, dispatch
from plywise.compiler.lowering.core.inference import runtime
from plywise.compiler.lowering.core.registry import PRIMITIVES
from plywise.compiler.lowering.functions import methods, outsiders, spreads
from plywise.compiler.lowering.functions.callees import Arguments, Callee, Generator, Managed, makes_manager
from plywise.compiler.lowering.functions.invocation import invoke
from plywise.compiler.lowering.operations import operators
from plywise.compiler.lowering.operations.attributes import Bound, BuiltinMethod
from plywise.compiler.refusal import LOOP_ADVICE
from plywise.game import Bitboard
from plywise.game.anatomy import Wrapper
from plywise.game.base import rule_of
from plywise.game.hooks import FOLDED

PURE = {abs, all, any, bool, chr, divmod, float, int, len, max, min, ord, pow, range, round, str, sum, tuple}
PURE |= {Bitboard, frozenset} | {item for item in vars(math).values() if inspect.isbuiltin(item)}
CONVERSIONS: dict[Any, str] = {
    each: f"__{each.__name__}__"
    for each in (abs, float, int, reversed, round, math.ceil, math.floor, math.trunc)
}
COLLECTORS = {list, tuple, set, sorted}
"""Functions that run none of the user's code before they start to loop over their argument."""
OF_NAMED_TUPLES = {"_asdict": records.named_items, "_make": records.made}
SIMPLER = f"leave out its optional arguments, or {LOOP_ADVICE}"
NO_KEYWORDS: dict[str, Any] = {}
_signature = functools.cache(inspect.signature)


@dataclass(eq=False)
class Keywords(t.Transient):
    """A `**keywords` parameter that is only passed on."""

    given: Arguments


def call(cx: Context, callee: t.Value, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    """`callee(*arguments, **keywords)`."""
    return objects.by_member(cx, callee, "__call__", lambda option: _call(cx, option, arguments, keywords))


def _call(cx: Context, callee: t.Value, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    obj = callee.obj
    if isinstance(obj, Wrapper):
        return _call(cx, t.constant(obj.__wrapped__), arguments, keywords)
    if (result := outsiders.redirected(cx, obj, arguments, keywords)) is not None:
        return result
    if t.python_class(callee.type) is t.Method:
        function, receiver = t.tuple_items(callee) or []
        return dispatch(cx, receiver, lambda each: call(cx, function, [each, *arguments], keywords))
    if not isinstance(obj, type) and (method := objects.method_of(callee.type, "__call__")):
        return _call(cx, t.constant(method), [callee, *arguments], keywords)
    if spreads.is_among(arguments, keywords) and not _passes_on(obj, arguments):
        code = _stand_in(obj) or obj
        is_written = isinstance(code, FunctionType) and not methods.owner_of(obj) and obj not in OF_ANY_NUMBER
        target = callee_of(cx, code) if is_written else obj
        return spreads.call(cx, target, arguments, keywords, functools.partial(_call, cx, callee))
    if methods.owner_of(obj):
        return methods.call_unbound(cx, obj, arguments, keywords)
    match obj:
        case functools.partial():
            fixed = {name: t.constant(each) for name, each in obj.keywords.items()}
            return _call(cx, t.constant(obj.func), [*map(t.constant, obj.args), *arguments], fixed | keywords)
        case operator.itemgetter() | operator.attrgetter():
            maker, keys = typing.cast(Any, obj.__reduce__())[:2]
            return _call(cx, cx.call(maker, *map(t.constant, keys)), arguments, keywords)
        case _ if callee.type == t.POISON:
            reason = "the function that is called here depends on the path taken"
            cx.refuse(reason, "call each function in its own branch")
        case _ if not callable(obj) and not isinstance(obj, t.Transient):
            cx.fail(f"{t.describe(callee.type)} is called", error=TypeError)
        case Bound():
            return _call(cx, t.constant(obj.function), [obj.receiver, *arguments], keywords)
        case MethodType() if obj not in PRIMITIVES:
            return _call(cx, t.constant(obj.__func__), [t.constant(obj.__self__), *arguments], keywords)
        case functools._lru_cache_wrapper():
            if hasattr(obj, FOLDED) and not keywords and all(each.is_static for each in arguments):
                return t.constant(obj(*(each.obj for each in arguments)))
            return _call(cx, t.constant(obj.__wrapped__), arguments, keywords)
        case BuiltinMethod(name, receiver):
            return methods.call(cx, receiver, name, arguments, keywords)
        case FunctionType() if obj.__module__ == "collections" and obj.__name__ in OF_NAMED_TUPLES:
            return _call(cx, t.constant(OF_NAMED_TUPLES[obj.__name__]), arguments, keywords)
        case FunctionType() if makes_manager(obj):
            cx.facts.managers.add(callee_of(cx, inner := vars(obj)["__wrapped__"]).definition)
            return t.constant(Managed(_call(cx, t.constant(inner), arguments, keywords)))
        case Callee():
            return invoke(cx, obj, bind(cx, obj, arguments, keywords))
        case enum.EnumType() if len(arguments) == 1:
            members = t.members_of(obj)
            by_value = remember(cx, "by value", obj, lambda: {each.value: each for each in members})
            has_others = _has_own(obj, "_missing_") or issubclass(obj, enum.Flag)
            return lookup.value_for(cx, by_value, arguments[0], missing=None if has_others else ValueError)
        case type() if issubclass(obj, tuple) and hasattr(obj, "_fields"):
            maker = next(base for base in obj.__mro__ if {"__new__", "__init__"} & vars(base).keys())
            if "_fields" in vars(maker):
                return _new_named_tuple(cx, obj, obj, arguments, keywords)
            return _call(cx, t.constant(_own_constructor(cx, obj)), [callee, *arguments], keywords)
        case FunctionType() if str(obj.__globals__.get("__name__")).startswith("namedtuple_") and arguments:
            # This is the `__new__` that `namedtuple` has made.
            cls = arguments[0].obj
            return _new_named_tuple(cx, functools.partial(obj, cls), cls, arguments[1:], keywords)
        case type() if issubclass(obj, tuple) and not is_fixed(obj.__module__):
            return _call(cx, t.constant(_own_constructor(cx, obj)), [callee, *arguments], keywords)
        case type() if is_instance_class(obj) or (cx.plan and part_of(obj.__module__) == "engine"):
            return _construct(cx, obj, arguments, keywords)
        case typing.NewType() if len(arguments) == 1:
            return arguments[0]
        case _ if isinstance(typing.get_origin(obj), type):
            return _call(cx, t.constant(typing.get_origin(obj)), arguments, keywords)
    return _call_function(cx, obj, arguments, keywords)


def _stand_in(function: Any) -> Any:
    return isinstance(function, Hashable) and FUNCTIONS.get(function)


def _passes_on(obj: Any, arguments: list[t.Value]) -> bool:
    """Whether something is a wrapper that only passes its arguments on, perhaps after some of its own."""
    if isinstance(obj, BuiltinMethod):
        return t.python_class(obj.receiver.type) in (set, frozenset) and obj.name in sets.OF_ANY_NUMBER
    if methods.owner_of(obj) in (set, frozenset) and obj.__name__ in sets.OF_ANY_NUMBER:
        return not isinstance(arguments[0].obj, spreads.Spread)
    if isinstance(obj, type):
        return is_instance_class(obj) and _has_own(obj, "__init__")
    wrappers = Bound, MethodType, functools.partial, functools._lru_cache_wrapper
    return isinstance(obj, wrappers) or makes_manager(obj)


def _has_own(cls: type, name: str) -> bool:
    return any(name in vars(base) for base in cls.__mro__ if not is_fixed(base.__module__))


def _construct(cx: Context, cls: type, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    if _has_own(type(cls), "__call__") or _has_own(cls, "__new__"):
        cx.refuse(f"{cls.__name__} is made by its own __new__ or metaclass", "set it up in __init__")
    if inspect.isabstract(cls):
        cx.fail(f"{cls.__name__} is abstract", error=TypeError)
    made = objects.new_instance(cx, cls)
    if initialiser := objects.method_of(made.type, "__init__"):
        _call(cx, t.constant(initialiser), [made, *arguments], keywords)
    elif objects.container_of(made.type):
        methods.call(cx, made, "__init__", arguments, keywords)
    elif arguments or (keywords and cls is not SimpleNamespace):
        cx.fail(f"{cls.__name__}() takes no arguments", error=TypeError)
    else:
        for name, value in keywords.items():
            objects.write(cx, made, name, value)
    return made


def _call_function(cx: Context, obj: Any, arguments: list[t.Value], keywords: Arguments) -> t.Value:
    package = str(getattr(obj, "__module__", None) or "builtins").partition(".")[0]
    name = getattr(obj, "__name__", type(obj).__name__)
    key = f"numpy.{name}" if package == "numpy" else obj if isinstance(obj, Hashable) else None
    if key in PURE and (folded := operators.fold(cx, obj, *arguments, **keywords)):
        return folded
    if key in CONVERSIONS and len(arguments) == 1 and has_own_method(arguments[0], CONVERSIONS[key]):
        return objects.by_member(cx, arguments[0], CONVERSIONS[key], lambda each: _converted(cx, obj, each))
    if key in PRIMITIVES:
        try:
            _signature(PRIMITIVES[key]).bind(cx, *arguments, **keywords)
        except TypeError:
            cx.refuse(f"{name}() is not supported with these arguments", SIMPLER)
        return PRIMITIVES[key](cx, *arguments, **keywords) or NOTHING
    if key in COLLECTORS and len(arguments) == 1 and isinstance(arguments[0].obj, Generator):
        arguments[0].obj.start_at(cx.position())
    if stand_in := _stand_in(key):
        return _call(cx, t.constant(stand_in), arguments, keywords)
    if not isinstance(obj, FunctionType) or package == "numpy" or _is_standard(obj, package):
        cx.refuse(f"{name}() is not supported", advice.for_call(obj))
    callee = callee_of(cx, obj)
    return invoke(cx, callee, bind(cx, callee, arguments, keywords))


def _converted(cx: Context, function: Any, value: t.Value) -> t.Value:
    if function is int and isinstance(runtime(value.type), t.INSTANCE) and cx.scope.is_ours:
        cx.refuse(f"the search is given {t.describe(value.type)} for a number", "return float() of it")
    return cx.call(objects.method_of(value.type, CONVERSIONS[function]) or function, value)


def _is_standard(function: FunctionType, package: str) -> bool:
    """Whether a function is the standard library's, and not from a user's module such as `queue`."""
    if function.__module__ == "functools" and "_from_" in function.__code__.co_name:  # Of `total_ordering`.
        return False
    is_installed = function.__code__.co_filename.startswith((sys.base_prefix, "<frozen"))
    return package in sys.stdlib_module_names and is_installed


def callee_of(cx: Context, function: Any) -> Callee:
    """The description of a Python function."""
    function = rule_of(function)
    return remember(cx, "callee", function, lambda: Callee.of(function))


def _own_constructor(cx: Context, cls: type) -> Any:
    if objects.member_of(cls, "__init__") is not object.__init__:
        cx.refuse(
            f"{cls.__name__} is a tuple with an __init__", "use typing.NamedTuple, or a frozen dataclass"
        )
    return cls.__new__


def _new_named_tuple(
    cx: Context, maker: Any, cls: type, arguments: list[t.Value], keywords: Arguments
) -> t.Value:
    items = cx.folded(lambda: maker(*arguments, **keywords))
    return t.make_tuple([item if isinstance(item, t.Value) else t.constant(item) for item in items], cls)


def bind(cx: Context, callee: Callee, arguments: list[t.Value], keywords: Arguments) -> Arguments:
    """The value of each parameter."""
    spec: ast.arguments = callee.definition.node.args
    name = callee.definition.node.name.rstrip("_")
    is_stand_in = callee.belongs_to("compiler")
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = positional + [parameter.arg for parameter in spec.kwonlyargs]
    given = dict(zip(positional, arguments, strict=False))
    by_name = set(names[len(spec.posonlyargs) :])
    others = {key: value for key, value in keywords.items() if spec.kwarg and key not in by_name}
    keywords = {key: value for key, value in keywords.items() if key not in others}
    values = outsiders.defaults_of(cx, callee) | given | keywords
    too_many = len(arguments) > len(positional) and not spec.vararg
    if too_many or not keywords.keys() <= by_name - given.keys() or not values.keys() >= set(names):
        if is_stand_in:
            cx.refuse(f"{name}() is not supported with these arguments", SIMPLER)
        cx.fail(f"{name}() does not take these arguments", error=TypeError)
    bound = {parameter: values[parameter] for parameter in names}
    if spec.vararg:
        bound[spec.vararg.arg] = spreads.gathered(cx, arguments[len(positional) :])
    if spec.kwarg:
        bound[spec.kwarg.arg] = _gathered(cx, callee, spec.kwarg.arg, others)
    return bound


def _gathered(cx: Context, callee: Callee, name: str, keywords: Arguments) -> t.Value:
    """What a `**keywords` parameter is given. The library takes a tuple of pairs."""
    pairs = t.make_tuple([t.make_tuple([t.constant(key), value]) for key, value in keywords.items()])
    nodes = list(ast.walk(callee.definition.node))
    spread = {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg is None}
    if all(node in spread for node in nodes if isinstance(node, ast.Name) and node.id == name):
        return t.constant(Keywords(keywords)) if keywords else t.constant(NO_KEYWORDS)
    return pairs if callee.belongs_to("compiler") else cx.call(dict, pairs)
