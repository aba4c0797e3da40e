"""Reading and assigning attributes: fields, settings, methods and properties."""

import functools
import inspect
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from plywise.compiler.library import ATTRIBUTES, arithmetic, support
from plywise.compiler.lowering import arrays, memory
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.flow import choose, dispatch
from plywise.compiler.lowering.inference import is_transient, runtime
from plywise.compiler.lowering.numbers import as_bits, is_number, is_numpy
from plywise.compiler.lowering.stores import store
from plywise.game import Bitboard, Game

ABSENT: Any = object()


@dataclass(eq=False)
class Bound(t.Transient):
    """A function with its first argument."""

    function: Any
    receiver: t.Value


@dataclass(eq=False)
class BuiltinMethod(t.Transient):
    """A method of a list, tuple, number, string, dict or array."""

    name: str
    receiver: t.Value


@dataclass(eq=False)
class Super(t.Transient):
    """What `super()` gives."""

    above: type
    receiver: t.Value


@dataclass(eq=False)
class BinaryDigits(t.Transient):
    """What `bin()` gives. All that can be done with it is to count its ones."""

    noun = "bin()"

    number: t.Value


def get_attribute(cx: Context, value: t.Value, name: str) -> t.Value:
    """`value.name`, for a value that is not a union."""
    kind, obj = value.type, value.obj
    if isinstance(obj, Super):
        order = (t.python_class(obj.receiver.type) or object).__mro__
        owners = [cls for cls in order[order.index(obj.above) + 1 :] if name in vars(cls)]
        return _member(cx, obj.receiver, name, vars(owners[0])[name] if owners else ABSENT)
    if isinstance(obj, BinaryDigits) and name == "count":
        return t.constant(Bound(arithmetic.count_digit, obj.number))
    if is_numpy(kind) and name == "item":
        return t.constant(Bound(bool if kind == t.NUMPY_BOOL else int, value))
    if kind == t.NUMPY_BOOL and name in ("any", "all"):
        return t.constant(Bound(support.as_numpy, value))
    if isinstance(kind, t.Ref):
        return _of_record(cx, value, kind.struct, name)
    if isinstance(obj, ModuleType | type):
        return t.constant(getattr(obj, name)) if hasattr(obj, name) else _member(cx, value, name, ABSENT)
    if arrays.is_array(value):
        return (
            cx.call(ATTRIBUTES[name], value) if name in ATTRIBUTES else t.constant(BuiltinMethod(name, value))
        )
    if kind == t.RANGE and name in ("start", "step"):
        return t.Value(t.INT, (value.parts[name == "step"],))
    cls = t.python_class(kind) or object
    if isinstance(kind, t.Tuple) and name in getattr(cls, "_fields", ()):
        return t.split(kind.items, value.parts)[cls._fields.index(name)]  # type: ignore[attr-defined]
    cls = Bitboard if runtime(kind) == t.BITS else cls
    member = inspect.getattr_static(cls, name, ABSENT)
    if inspect.ismethoddescriptor(member) and hasattr(member, "__objclass__"):
        return t.constant(BuiltinMethod(name, value))
    if isinstance(member, FunctionType | property | staticmethod | classmethod):
        return _member(cx, value, name, member)
    if isinstance(kind, t.Member):
        return choose(
            cx, value.part, list(map(t.constant, kind.cls)), lambda each: get_attribute(cx, each, name)
        )
    if value.is_static and hasattr(obj, name):
        return t.constant(getattr(obj, name))
    return _member(cx, value, name, ABSENT)


def set_attribute(cx: Context, target: t.Value, name: str, value: t.Value) -> None:
    """`target.name = value`."""
    if not isinstance(target.type, t.Ref):
        cx.refuse(f"{name} is assigned outside the position", "keep all that changes in the game's fields")
    struct = target.type.struct
    if name not in struct.fields:
        member = inspect.getattr_static(struct.cls, name, None)
        if isinstance(member, property) and member.fset is not None:
            cx.call(member.fset, target, value)
            return
        cx.refuse(
            f"{name} is assigned, but it is not a field", f"declare it in the class, as in `{name}: int = 0`"
        )
    if issubclass(struct.cls, Game) and struct.cls.__anatomy__.fields[name].annotation is Bitboard:
        value = dispatch(cx, value, functools.partial(_as_bitboard, cx))
    store(cx, *memory.field_place(cx, target, name), value)


def _as_bitboard(cx: Context, value: t.Value) -> t.Value:
    is_int = is_number(value.type) and t.python_class(value.type) is int and not is_numpy(value.type)
    return t.Value(t.BITS, (as_bits(cx, value),)) if is_int else value


def _of_record(cx: Context, record: t.Value, struct: t.Struct, name: str) -> t.Value:
    if name in struct.fields:
        return memory.read(cx, *memory.field_place(cx, record, name))
    if name in struct.settings:
        return t.constant(struct.settings[name])
    if name in ("__class__", "chance"):
        return t.constant(struct.cls if name == "__class__" else getattr(struct.cls, name))
    return _member(cx, record, name, inspect.getattr_static(struct.cls, name, ABSENT))


def _member(cx: Context, receiver: t.Value, name: str, member: Any) -> t.Value:
    """Bind what was found in the receiver's class."""
    if member is ABSENT:
        reason = f"{t.describe(receiver.type)} has no attribute {name}"
        if isinstance(receiver.type, t.Ref):
            cx.refuse(reason, f"declare it in the class, as in `{name}: int = 0`")
        if is_transient(receiver.type) or hasattr(t.python_class(receiver.type), name):
            cx.refuse(
                f"{t.describe(receiver.type)}.{name} is not supported", "keep it in a variable of its own"
            )
        cx.fail(reason)
    if isinstance(member, property):
        return cx.call(member.fget, receiver)
    if isinstance(member, staticmethod):
        return t.constant(member.__func__)
    if isinstance(member, classmethod):
        return t.constant(Bound(member.__func__, t.constant(t.python_class(receiver.type))))
    if isinstance(member, FunctionType | functools._lru_cache_wrapper):
        return t.constant(Bound(member, receiver))
    if hasattr(type(member), "__get__"):
        cx.refuse(f"{name} is a {type(member).__name__}", "make it a method or a plain property")
    return t.constant(member)
