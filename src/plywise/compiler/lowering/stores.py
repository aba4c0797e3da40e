"""Assignment to memory. A position must stay a flat run of words, which limits what its fields can hold."""

from typing import NoReturn

from plywise.compiler.lowering import memory, sequences
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import Context, Restart
from plywise.compiler.lowering.convert import convert
from plywise.compiler.lowering.flow import dispatch
from plywise.compiler.lowering.inference import options_of, runtime, widen
from plywise.compiler.lowering.numbers import as_index

MAY_RESIZE = "may resize"
"""The parameter that is on when the rules replace a field's items by a number that is not known."""
FIELD_ADVICE = (
    "keep state in ints, bools, floats, one-character strings, enums, Bitboards, "
    "and lists, tuples or arrays of these whose shape is fixed"
)


def store(cx: Context, address: str, place: t.Type, value: t.Value) -> None:
    """Assign to memory, widening its type if need be."""
    if not isinstance(place, t.Cell):
        _rebind(cx, place)
    cell = place.root
    value = fitted(cx, cell, value)
    widen(cell, value.type)
    memory.write(cx, address, cell, convert(cx, value, cell.content))


def fitted(cx: Context, cell: t.Cell, value: t.Value) -> t.Value:
    """A value in a form that a cell can hold."""
    if cell.field and not is_flat(runtime(value.type)):
        return _flatten(cx, value, cell.root.content, cell.field)
    return value


def is_flat(kind: t.Type) -> bool:
    """Whether values of a type are plain words, which can be copied and hashed as such."""
    if isinstance(kind, t.Tuple | t.Union):
        return all(map(is_flat, kind.items if isinstance(kind, t.Tuple) else kind.options))
    return kind == t.NONE or (bool(kind.slots) and "ptr" not in kind.slots and kind != t.RANGE)


def _flatten(cx: Context, value: t.Value, held: t.Type, field: str) -> t.Value:
    """A tuple that was built at run time, as one of the length that the field has had so far."""
    shape = next((option for option in options_of(held) if isinstance(option, t.Tuple)), None)

    def flat(option: t.Value) -> t.Value:
        if is_flat(runtime(option.type)):
            return option
        if shape is None or t.python_class(option.type) is not tuple:
            cx.refuse(f"a {t.describe(option.type)} is stored in {field}", FIELD_ADVICE)
        size = as_index(cx, sequences.length(cx, option))
        cx.fail_if(cx.op(f"icmp ne i64 {size}, {len(shape.items)}"), f"the length of {field} changes")
        items = [sequences.get_item(cx, option, t.constant(index)) for index in range(len(shape.items))]
        return t.make_tuple([_flatten(cx, *pair, field) for pair in zip(items, shape.items, strict=True)])

    return dispatch(cx, value, flat)


def _rebind(cx: Context, place: t.Type) -> NoReturn:
    """A list that lies in place cannot be replaced, since other names may refer to the old or the new one.

    So from the next pass on, the field is an ordinary list on the heap for as long as `play` runs.
    """
    while isinstance(place, t.Block | t.Row | t.Growing):
        place = place.item
    field = place.field if isinstance(place, t.Cell | t.Packed) else ""
    if not field:
        cx.refuse("a constant or a tuple is changed here", "keep all that changes in the game's fields")
    rebound = cx.facts.position.rebound
    if field in rebound:
        cx.refuse(f"{field} is replaced outside play()", f"assign to its items, as in {field}[:] = ...")
    rebound[field] = t.Cell(t.NEVER, cx.facts.note_change)
    cx.facts.turn_on(MAY_RESIZE)
    raise Restart
