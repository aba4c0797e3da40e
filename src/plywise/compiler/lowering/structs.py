"""The memory layout of a position and of the engine's records."""

import functools
import inspect
import itertools
import types
import typing
from typing import Any

from plywise.compiler import native
from plywise.compiler.layout import Layout
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.constants import USES_NUMPY
from plywise.compiler.lowering.context import Facts
from plywise.compiler.lowering.dtypes import supported_dtype
from plywise.compiler.lowering.inference import join, type_of
from plywise.compiler.lowering.lists import grows
from plywise.compiler.lowering.memory import size_of
from plywise.compiler.lowering.stores import FIELD_ADVICE, is_flat
from plywise.compiler.refusal import Unsupported
from plywise.compiler.syntax.source import place_of_member
from plywise.game import Bitboard, Game
from plywise.game.base import set_with_bitboards
from plywise.game.state import is_array

SCALARS: dict[Any, t.Type] = {int: t.INT, bool: t.BOOL, float: t.FLOAT, Bitboard: t.BITS, native.Wide: t.WIDE}
LAYOUT_NAMES: dict[t.Type, str] = {
    **{t.BOOL: "bool", t.BITS: "bits", t.FLOAT: "float", t.NUMBER: "number"},
    **{t.TEXT: "text", t.NONE: "none", t.NEVER: "nothing", t.NUMPY_BOOL: "bool"},
}
MAX_FIELD_ITEMS = 1 << 16
FLAT_CAPACITY, NESTED_CAPACITY = 128, 16
"""The least room for a field's list that changes length, and for each such list in a list of lists."""


def position_struct(facts: Facts, position: Game) -> t.Struct:
    """A layout that holds `position`. Its cells widen as the rules store other types in them."""
    game, anatomy = type(position), position.__anatomy__
    for name in ("__setattr__", "__getattribute__"):
        if getattr(game, name) not in (getattr(object, name), set_with_bitboards):
            raise Unsupported(
                f"{game.__name__} defines {name}", "use plain fields", place_of_member(game, name)
            )
    struct = t.Struct(game)
    for name, value in vars(position).items():
        if name not in anatomy.fields:
            struct.settings[name] = value
            continue
        try:
            struct.fields[name] = _field(facts, name, [value], anatomy.fields[name].annotation)
        except Unsupported as refusal:
            refusal.place = place_of_member(game, name)
            raise
    return struct


def misfit(position: Game) -> Unsupported:
    """The refusal for a position that does not fit the types which its own rules need."""
    place = place_of_member(type(position), next(reversed(position.__anatomy__.fields)))
    return Unsupported(
        "a field mixes kinds of number that no one machine type holds", "keep to one kind", place
    )


def layout_of(memory: t.Type) -> Layout:
    """A field's memory in the form that `layout.encode` reads."""
    match memory:
        case t.Cell():
            return layout_of(memory.root.content)
        case t.Block(t.Row(item, lengths), cls=cls):
            return ["rows", layout_of(item), list(lengths), cls.__name__]
        case t.Block(item, length, cls):
            return ["list", layout_of(item), length, cls.__name__]
        case t.Growing(item, capacity):
            return ["growing", layout_of(item), capacity, size_of(item)]
        case t.Packed(dtype, shape):
            return ["array", dtype, list(shape)]
        case t.Int(low, high):
            return ["int", low, high]
        case t.Wide(bits):
            return ["wide", bits]
        case t.Member(cls):
            return ["member", cls.__qualname__, [member.name for member in cls]]
        case t.Tuple(items, cls):
            return ["tuple", cls.__qualname__, list(map(layout_of, items))]
        case t.Union(options):
            return ["union", list(map(layout_of, options)), list(map(size_of, options))]
    return [LAYOUT_NAMES[memory]]


def memory_for(facts: Facts, annotation: Any) -> t.Type:
    """The memory type for an annotation in the engine."""
    if isinstance(annotation, native.Either):
        annotation = annotation.on if annotation.parameter.name in facts.parameters else annotation.off
    if annotation is native.Position:
        return facts.position
    if annotation is native.Move:
        return facts.cell(native.Move)
    if annotation is native.Shared:
        cell = t.Cell(t.INT)
        cell.atomic = True
        return cell
    if typing.get_origin(annotation) is native.Buffer:
        return t.Cell(t.Pointer(buffer_item(facts, typing.get_args(annotation)[0])))
    if annotation in SCALARS:
        return t.Cell(SCALARS[annotation])
    return record_struct(facts, annotation)


def buffer_item(facts: Facts, annotation: Any) -> t.Type:
    """All buffers with one annotation have one type, so that they can be assigned to each other."""
    key = native.Buffer, annotation
    if key not in facts.memo:
        facts.memo[key] = memory_for(facts, annotation)
    return typing.cast(t.Type, facts.memo[key])


def record_struct(facts: Facts, record: type) -> t.Struct:
    """The layout of one of the engine's records."""
    key = native.Record, record
    if key not in facts.memo:
        fields = inspect.get_annotations(record)
        facts.memo[key] = t.Struct(record, {name: memory_for(facts, each) for name, each in fields.items()})
    return typing.cast(t.Struct, facts.memo[key])


def _field(facts: Facts, name: str, values: list[Any], annotation: Any) -> t.Type:
    """The memory for any one of `values`, which are the field or all its items at one level of nesting."""
    if len(values) > MAX_FIELD_ITEMS:
        raise Unsupported(
            f"{name} is too large to copy at every move", "keep what never changes in a ClassVar"
        )
    if len(values) == 1 and is_array(values[0]) and values[0].ndim:
        facts.turn_on(USES_NUMPY)
        return t.Packed(supported_dtype(values[0].dtype), values[0].shape, name)
    cls = _container(values)
    if cls is not None:
        inner = (typing.get_args(annotation) or (Any,))[0]
        rows = [item for value in values for item in value]
        is_growing = grows(name) in facts.parameters
        if is_growing and cls is list and isinstance(item := _field(facts, name, rows, inner), t.Cell):
            least = FLAT_CAPACITY if len(values) == 1 else NESTED_CAPACITY
            return t.Growing(item, max(least, 2 * max(map(len, values))))
        if (
            not is_growing
            and len(values) == 1
            and all(type(row) is list for row in rows)
            and len(set(map(len, rows))) > 1
        ):
            item = _field(
                facts, name, [each for row in rows for each in row], (typing.get_args(inner) or (Any,))[0]
            )
            lengths = tuple(map(len, rows))
            return t.Block(t.Row(item, lengths, (0, *itertools.accumulate(lengths))), len(rows), cls)
        if len(set(map(len, values))) == 1 and not any(map(is_array, rows)):
            return t.Block(_field(facts, name, rows, inner), len(values[0]), cls)
    for value in values:
        _note_texts(facts, value)
    kind = functools.reduce(join, dict.fromkeys(map(_flat_type, values)), _declared(annotation))
    if values and not is_flat(kind):
        odd = next((value for value in values if not is_flat(_flat_type(value))), None)
        raise Unsupported(f"the field {name} holds a {type(odd).__name__}", FIELD_ADVICE)
    return t.Cell(kind, facts.note_change, name)


def _container(values: list[Any]) -> type | None:
    """The class of values that are all lists, or all tuples of lists."""
    if values and all(type(value) is list for value in values):
        return list
    are_tuples = all(type(value) is tuple and value for value in values)
    return tuple if values and are_tuples and _container([item for each in values for item in each]) else None


def _note_texts(facts: Facts, value: Any) -> None:
    if isinstance(value, str):
        facts.note_text(value)
    for item in value if isinstance(value, tuple) else ():
        _note_texts(facts, item)


def _flat_type(value: Any) -> t.Type:
    if isinstance(value, tuple):
        return t.Tuple(tuple(map(_flat_type, value)), type(value))
    return type_of(value)


def _declared(annotation: Any) -> t.Type:
    """What an annotation adds to the type of a field's present value. The rules' own stores add the rest."""
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return functools.reduce(join, map(_declared, typing.get_args(annotation)))
    return t.NONE if annotation is types.NoneType else t.NEVER
