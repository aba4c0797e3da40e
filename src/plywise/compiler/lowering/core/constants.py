"""Constants as operands, and constant lists as read-only tables."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from plywise.compiler.layout import EXACT_FLOATS
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.core import heap
from plywise.compiler.lowering.core.context import USES_NUMPY, Context
from plywise.compiler.lowering.core.inference import option_for, type_of
from plywise.compiler.lowering.core.ir import float_operand, initialiser, typed, zero
from plywise.compiler.lowering.core.memory import axes_of
from plywise.compiler.text_codes import text_code

Derived = TypeVar("Derived")


def as_signed(number: int) -> int:
    """The low 64 bits of an integer, read as signed."""
    return (int(number) - t.MIN_INT) % (1 << 64) + t.MIN_INT


def remember(cx: Context, purpose: str, source: Any, derive: Callable[[], Derived]) -> Derived:
    """What `derive` gives for a constant, worked out once so that it is the same object in every pass."""
    key = purpose, t.Static(source)
    if key not in cx.facts.memo:
        cx.facts.memo[key] = derive()
    return cast(Derived, cx.facts.memo[key])


def operands(cx: Context, obj: Any, kind: t.Type) -> list[str]:
    """The operands of the constant `obj` as a value of a type that holds it."""
    if type(obj).__module__ == "numpy":
        cx.facts.turn_on(USES_NUMPY)
    match kind:
        case t.Static():
            return []
        case t.Member(cls):
            return [str(t.members_of(cls).index(obj))]
        case t.Tuple(items):
            return [part for pair in zip(obj, items, strict=True) for part in operands(cx, *pair)]
        case t.Union(options):
            return _union_operands(cx, obj, options)
        case t.View(item, length):
            return [table(cx, obj, item)] + ([str(len(obj))] if length is None else [])
        case t.List() | t.Table() | t.Object():
            return [heap.constant_address(cx, obj, kind)]
        case t.Array():
            return [_array_table(cx, obj), *axes_of(obj.shape)]
    if kind == t.RANGE:
        return [str(obj.start), str(obj.step), str(len(obj))]
    if t.is_text(kind):
        cx.facts.note_text(obj)
        return [str(text_code(obj)), "null"][: len(kind.slots)]
    if kind in (t.FLOAT, t.NUMBER):
        if isinstance(obj, int) and abs(obj) >= EXACT_FLOATS:
            cx.refuse(f"{obj} is mixed with floats, which cannot hold it exactly", "write it as a float")
        return [float_operand(float(obj))]
    return [str(int(obj) if isinstance(kind, t.Wide) else as_signed(obj))]


def table(cx: Context, items: Sequence[Any], item: t.Type) -> str:
    """The address of a constant list whose items are stored as `item`."""
    tables = cx.module.tables
    key = id(items), item
    if key not in tables:
        _add_table(cx, key, items, initialiser(_words(cx, items, item)))
    return tables[key][0]


def _array_table(cx: Context, array: Any) -> str:
    if id(array) not in cx.module.tables:
        raw = array.tobytes()
        escaped = "\\" + raw.hex("\\") if raw else ""
        _add_table(cx, id(array), array, f'[{len(raw)} x i8] c"{escaped}"')
    return cx.module.tables[id(array)][0]


def _add_table(cx: Context, key: Any, source: Any, data: str) -> None:
    """Emit a table. Its source is kept alive, so that its `id` is not given to another object."""
    name = f"@table{len(cx.module.tables)}"
    cx.module.tables[key] = name, source
    cx.module.texts.append(f"{name} = private unnamed_addr constant {data}, align 8")


def _words(cx: Context, items: Sequence[Any], item: t.Type) -> list[str]:
    if isinstance(item, t.Block):
        return [word for row in items for word in _words(cx, row, item.item)]
    slots = ["i64" if slot == "i1" else slot for slot in item.slots]
    return [word for obj in items for word in typed(slots, operands(cx, obj, item))]


def _union_operands(cx: Context, obj: Any, options: tuple[t.Type, ...]) -> list[str]:
    tag = option_for(options, type_of(obj))
    assert tag is not None
    parts = [str(tag)]
    for option in options:
        parts += operands(cx, obj, option) if option is options[tag] else map(zero, option.slots)
    return parts
