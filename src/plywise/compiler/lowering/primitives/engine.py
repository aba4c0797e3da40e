"""The primitives that the engine is built on. `native.py` says what each does."""

import ast
import functools

from plywise.compiler import native
from plywise.compiler.layout import BOXED
from plywise.compiler.library.positions import copies
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic.numbers import as_bits, as_float, as_index, as_wide
from plywise.compiler.lowering.containers import sequences
from plywise.compiler.lowering.core import memory
from plywise.compiler.lowering.core.context import USES_NUMPY, Context
from plywise.compiler.lowering.core.convert import materialise
from plywise.compiler.lowering.core.inference import runtime
from plywise.compiler.lowering.core.registry import lowers, lowers_each
from plywise.compiler.lowering.functions import calls
from plywise.compiler.lowering.functions.callees import Generator
from plywise.compiler.lowering.operations.attribute_stores import opened
from plywise.compiler.lowering.operations.attributes import get_attribute
from plywise.compiler.lowering.positions import chunks, graphs
from plywise.compiler.lowering.positions.structs import buffer_item, record_struct
from plywise.compiler.lowering.strings import texts
from plywise.compiler.refusal import Demanded, Unsupported
from plywise.compiler.syntax.scopes import own_nodes
from plywise.game.randomness import Random

lowers_each(native.Wide)(lambda cx, value: t.Value(t.WIDE, (as_wide(cx, value),)))
lowers_each(native.signed)(lambda cx, value: t.integer(as_bits(cx, value)))
lowers(native.is_compiled)(lambda cx: t.constant(True))
lowers(native.has_arena)(lambda cx, position: t.constant(cx.facts.position.has_arena))
lowers_each(native.location)(lambda cx, value: t.integer(memory.as_word(cx, materialise(cx, value).part)))


@lowers_each(native.ordinal)
def _ordinal(cx: Context, value: t.Value) -> t.Value:
    return t.integer(_sign_and_size(cx, cx.op(f"bitcast double {as_float(cx, value)} to i64")))


@lowers_each(native.from_ordinal)
def _from_ordinal(cx: Context, place: t.Value) -> t.Value:
    return t.real(cx.op(f"bitcast i64 {_sign_and_size(cx, as_bits(cx, place))} to double"))


def _sign_and_size(cx: Context, word: str) -> str:
    """Turns two's complement into a sign and a magnitude, and back."""
    flipped = cx.op(f"sub i64 {t.MIN_INT}, {word}")
    return cx.select(f"icmp slt i64 {word}, 0", flipped, word)


@lowers(native.is_plain_int)
def _is_plain_int(cx: Context, value: t.Value) -> t.Value:
    return t.constant(runtime(value.type) == t.INT and USES_NUMPY not in cx.facts.parameters)


lowers(native.note)(lambda cx, name: cx.facts.turn_on(name.obj))
lowers(native.demand)(lambda cx, name: cx.demand(name.obj))


def _struct(position: t.Value) -> t.Struct:
    assert isinstance(position.type, t.Ref)
    if position.type.opened:
        raise Unsupported(
            "the engine is given a copy whose lists may be replaced", "assign to the lists' items"
        )
    return position.type.struct


@lowers(native.has_hook)
def _has_hook(cx: Context, position: t.Value, name: t.Value) -> t.Value:
    return t.constant(name.obj in _struct(position).cls.__anatomy__.hooks)  # type: ignore[attr-defined]


@lowers(native.is_called)
def _is_called(cx: Context, position: t.Value, method: t.Value) -> t.Value:
    definition = calls.callee_of(cx, getattr(_struct(position).cls, method.obj)).definition
    return t.constant(any(isinstance(key, tuple) and key[0] is definition for key in cx.module.functions))


@lowers(native.allocate)
def _allocate(cx: Context, kind: t.Value, count: t.Value) -> t.Value:
    item = buffer_item(cx.facts, kind.obj)
    size = cx.op(f"mul i64 {as_index(cx, count)}, {memory.stride(cx, item)}")
    return t.Value(t.Pointer(item), (memory.allocate(cx, size, temporary=False),))


@lowers(native.heap_mark)
def _heap_mark(cx: Context) -> t.Value:
    return t.integer(memory.thread_word(cx, "heap_top"))


@lowers(native.heap_release)
def _heap_release(cx: Context, mark: t.Value) -> None:
    if memory.ALLOCATES in cx.facts.parameters:
        memory.barrier(cx)  # The same bytes are about to belong to other cells.
        memory.set_thread_word(cx, "heap_top", as_index(cx, mark))


def _apply(method: str, cx: Context, position: t.Value, *arguments: t.Value) -> None:
    chunks.enter(cx, position)
    _call_opened(method, cx, position, *arguments)
    graphs.settle(cx, position, may_compact=True)


def _call_opened(method: str, cx: Context, position: t.Value, *arguments: t.Value) -> None:
    struct = _struct(position)
    in_play = opened(cx, position, position)
    calls.call(cx, get_attribute(cx, in_play, method), list(arguments), {})
    if struct.rebound:
        graphs.begin(cx)
    for name in struct.rebound:
        new = get_attribute(cx, in_play, name)
        if any(map(t.field_holding, t.reached_from(new.type))):
            raise Demanded(BOXED + name)
        with cx.using(path=cx.here(name), checked=True):
            cx.call(copies.refill, get_attribute(cx, position, name), new, t.constant(name))


lowers(native.apply_move)(functools.partial(_apply, "play"))
lowers(native.apply_sample)(functools.partial(_apply, "sample"))
lowers(copies.play_on)(functools.partial(_call_opened, "play"))


@lowers(copies.box)
def _box(cx: Context, field: t.Value, reason: t.Value) -> None:
    cx.fail(f"{field.obj} {reason.obj}", remedy=BOXED + field.obj)


@lowers(native.keep)
def _keep(cx: Context, position: t.Value) -> None:
    memory.barrier(cx, position.part)


@lowers(native.stream)
def _stream(cx: Context, method: t.Value) -> t.Value:
    chunks.enter(cx, t.Value(t.Pointer(t.INT), method.parts))
    parts = t.tuple_items(method) if t.python_class(method.type) is t.Method else None
    if not parts or not hasattr(parts[0].obj, "__code__"):
        return calls.call(cx, method, [], {})
    callee, receiver = calls.callee_of(cx, parts[0].obj), parts[1]
    returned = [node.value for node in own_nodes(callee.definition.node) if isinstance(node, ast.Return)]
    builds = not callee.definition.is_generator and all(isinstance(each, ast.Name) for each in returned)
    if memory.ALLOCATES in cx.facts.parameters and builds:
        return calls.call(cx, method, [], {})  # It builds its list anyway, and other rules may call it too.
    arguments = calls.bind(cx, callee, [receiver], {})
    return t.constant(Generator(callee, arguments, cx.loop_depth, cx.position(), may_skip_lists=True))


@lowers(native.word_count)
def _word_count(cx: Context, position: t.Value) -> t.Value:
    return t.constant(memory.state_size(_struct(position)) // native.WORD)


@lowers(native.word_at)
def _word_at(cx: Context, position: t.Value, index: t.Value) -> t.Value:
    return memory.read(cx, memory.item_address(cx, position.part, t.INT, as_index(cx, index)), t.INT)


@lowers(native.fields_read)
def _fields_read(cx: Context, position: t.Value) -> t.Value:
    names = sorted(name for name in _struct(position).fields if native.READS + name in cx.facts.parameters)
    return t.make_tuple([get_attribute(cx, position, name) for name in names])


@lowers_each(native.word_of)
def _word_of(cx: Context, value: t.Value) -> t.Value:
    kind = runtime(value.type)
    if t.is_text(kind):
        return t.integer(texts.stored_word(cx, value))
    if t.is_flag(kind):
        cx.refuse("a Flag is used as a number", "use its value")
    if isinstance(kind, t.Member):
        return t.integer(materialise(cx, value).part)
    return t.integer(as_bits(cx, value))


@lowers(native.buffer_at)
def _buffer_at(cx: Context, kind: t.Value, address: t.Value) -> t.Value:
    start = memory.as_pointer(cx, as_index(cx, address))
    return t.Value(t.Pointer(buffer_item(cx.facts, kind.obj)), (start,))


@lowers(native.multiply_high)
def _multiply_high(cx: Context, first: t.Value, second: t.Value) -> t.Value:
    factors = [cx.op(f"zext i64 {as_bits(cx, factor)} to i128") for factor in (first, second)]
    high = cx.op(f"lshr i128 {cx.op(f'mul nuw i128 {factors[0]}, {factors[1]}')}, 64")
    return t.integer(cx.op(f"trunc i128 {high} to i64"))


@lowers(native.prefetch)
def _prefetch(cx: Context, buffer: t.Value, index: t.Value) -> None:
    address, _ = sequences.item_place(cx, buffer, as_index(cx, index))
    cx.intrinsic("void", "llvm.prefetch.p0", f"ptr {address}", "i32 0", "i32 3", "i32 1")


@lowers(native.fetch_add)
def _fetch_add(cx: Context, record: t.Value, field: t.Value, amount: t.Value) -> t.Value:
    address, _ = memory.field_place(cx, record, field.obj)
    return t.integer(cx.op(f"atomicrmw add ptr {address}, i64 {as_index(cx, amount)} monotonic, align 8"))


@lowers(native.call_back)
def _call_back(cx: Context, function: t.Value) -> t.Value:
    return t.integer(cx.op(f"call i64 {memory.as_pointer(cx, as_index(cx, function))}()"))


@lowers(native.fence)
def _fence(cx: Context) -> None:
    cx.do("fence acq_rel")


@lowers(Random)
def _new_random(cx: Context, *seed: t.Value) -> t.Value:
    random = memory.read(cx, memory.allocate(cx, native.WORD), record_struct(cx.facts, Random))
    cx.call(Random.__init__, random, *seed)
    return random


@lowers(native.call_python)
def _call_python(cx: Context, function: t.Value, first: t.Value, second: t.Value) -> t.Value:
    def api(name: str) -> str:
        return memory.as_pointer(cx, memory.thread_word(cx, name))

    cx.module.calls_python = True
    target = memory.as_pointer(cx, as_index(cx, function))
    arguments = f"ptr {target}, ptr {api('two_ints')}, i64 {as_index(cx, first)}, i64 {as_index(cx, second)}"
    result = cx.op(f"call ptr (ptr, ptr, ...) {api('call_function')}({arguments})")
    cx.fail_if(cx.op(f"icmp eq ptr {result}, null"), "Python raised an exception")
    number = cx.op(f"call i64 {api('as_long_long')}(ptr {result})")
    cx.do(f"call void {api('decref')}(ptr {result})")
    return t.integer(number)
