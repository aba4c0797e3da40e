"""The primitives that the engine is built on. `native.py` says what each does."""

import functools
import hashlib

from plywise.compiler import native
from plywise.compiler.library import positions
from plywise.compiler.lowering import arrays, calls, memory, sequences, texts
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.attributes import Bound, get_attribute
from plywise.compiler.lowering.constants import USES_NUMPY, as_signed
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.convert import materialise
from plywise.compiler.lowering.flow import dispatch
from plywise.compiler.lowering.functions import Generator
from plywise.compiler.lowering.inference import runtime
from plywise.compiler.lowering.numbers import as_bits, as_float, as_index, as_wide, integer
from plywise.compiler.lowering.primitives.registry import lowers, lowers_each
from plywise.compiler.lowering.stores import is_flat, store
from plywise.compiler.lowering.structs import buffer_item, record_struct
from plywise.compiler.refusal import Unsupported
from plywise.game.randomness import Random

CALL_FUNCTION, AS_LONG_LONG, DECREF, TWO_INTS = range(memory.PYTHON_API, memory.PYTHON_API + 4)

lowers_each(native.Wide)(lambda cx, value: t.Value(t.WIDE, (as_wide(cx, value),)))
lowers_each(native.signed)(lambda cx, value: integer(as_bits(cx, value)))
lowers_each(native.float_bits)(
    lambda cx, value: integer(cx.op(f"bitcast double {as_float(cx, value)} to i64"))
)
lowers_each(native.location)(lambda cx, value: integer(cx.op(f"ptrtoint ptr {value.part} to i64")))


@lowers_each(native.bits_float)
def _bits_float(cx: Context, bits: t.Value) -> t.Value:
    return t.Value(t.FLOAT, (cx.op(f"bitcast i64 {as_index(cx, bits)} to double"),))


@lowers(native.is_plain_int)
def _is_plain_int(cx: Context, value: t.Value) -> t.Value:
    return t.constant(runtime(value.type) == t.INT and USES_NUMPY not in cx.facts.parameters)


@lowers(native.demand)
def _demand(cx: Context, name: t.Value) -> None:
    cx.demand(name.obj)


def _struct(position: t.Value) -> t.Struct:
    assert isinstance(position.type, t.Ref)
    if position.type.opened:
        raise Unsupported(
            "the engine is given a copy whose lists may be replaced", "assign to the lists' items"
        )
    return position.type.struct


def _barrier(cx: Context, address: str = "null") -> None:
    """No load or store moves across this, and the memory at `address` counts as read."""
    cx.do(f'call void asm sideeffect "", "r,~{{memory}}"(ptr {address})')


@lowers(native.has_hook)
def _has_hook(cx: Context, position: t.Value, name: t.Value) -> t.Value:
    return t.constant(name.obj in _struct(position).cls.__anatomy__.hooks)  # type: ignore[attr-defined]


@lowers(native.allocate)
def _allocate(cx: Context, kind: t.Value, count: t.Value) -> t.Value:
    item = buffer_item(cx.facts, kind.obj)
    size = cx.op(f"mul i64 {as_index(cx, count)}, {memory.size_of(item)}")
    return t.Value(t.Pointer(item), (memory.allocate(cx, size, temporary=False),))


@lowers(native.heap_mark)
def _heap_mark(cx: Context) -> t.Value:
    return integer(memory.thread_word(cx, memory.HEAP_TOP))


@lowers(native.heap_release)
def _heap_release(cx: Context, mark: t.Value) -> None:
    if memory.ALLOCATES in cx.facts.parameters:
        _barrier(cx)  # The same bytes are about to belong to other cells.
        memory.set_heap_top(cx, as_index(cx, mark))


@lowers(native.copy_into)
def _copy_into(cx: Context, target: t.Value, source: t.Value) -> None:
    memory.copy_bytes(cx, target.part, source.part, memory.state_size(_struct(source)))


@lowers(native.apply_move)
def _apply_move(cx: Context, position: t.Value, move: t.Value) -> None:
    _call_opened(cx, position, "play", [move])


@lowers(native.apply_sample)
def _apply_sample(cx: Context, position: t.Value, player: t.Value, random: t.Value) -> None:
    _call_opened(cx, position, "sample", [player, random])


def _call_opened(cx: Context, position: t.Value, method: str, arguments: list[t.Value]) -> None:
    struct = _struct(position)
    opened = t.Value(t.Ref(struct, opened=bool(struct.rebound)), position.parts)
    for name in struct.rebound:
        with cx.using(path=cx.here(name)):
            copy = cx.call(positions.deep_copy, get_attribute(cx, position, name))
            store(cx, *memory.field_place(cx, opened, name), copy)
    calls.call(cx, get_attribute(cx, opened, method), arguments, {})
    for name in struct.rebound:
        with cx.using(path=cx.here(name), checked=True):
            cx.call(positions.refill, get_attribute(cx, position, name), get_attribute(cx, opened, name))


@lowers(native.keep)
def _keep(cx: Context, position: t.Value) -> None:
    _barrier(cx, position.part)


@lowers(native.stream)
def _stream(cx: Context, method: t.Value) -> t.Value:
    if not isinstance(method.obj, Bound) or not hasattr(method.obj.function, "__code__"):
        return calls.call(cx, method, [], {})
    callee = calls.callee_of(cx, method.obj.function)
    arguments = calls.bind(cx, callee, [method.obj.receiver], {})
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
        return integer(texts.stored_word(cx, value))
    if isinstance(kind, t.Member):
        return integer(materialise(cx, value).part)
    return integer(as_bits(cx, value))


@lowers(native.peek)
def _peek(cx: Context, address: t.Value, index: t.Value) -> t.Value:
    start = cx.op(f"inttoptr i64 {as_index(cx, address)} to ptr")
    return memory.read(cx, memory.item_address(cx, start, t.INT, as_index(cx, index)), t.INT)


@lowers(native.poke)
def _poke(cx: Context, address: t.Value, index: t.Value, word: t.Value) -> None:
    start = cx.op(f"inttoptr i64 {as_index(cx, address)} to ptr")
    memory.write(
        cx, memory.item_address(cx, start, t.INT, as_index(cx, index)), t.INT, integer(as_index(cx, word))
    )


@lowers(native.multiply_high)
def _multiply_high(cx: Context, first: t.Value, second: t.Value) -> t.Value:
    factors = [cx.op(f"zext i64 {as_bits(cx, factor)} to i128") for factor in (first, second)]
    high = cx.op(f"lshr i128 {cx.op(f'mul nuw i128 {factors[0]}, {factors[1]}')}, 64")
    return integer(cx.op(f"trunc i128 {high} to i64"))


@lowers(native.prefetch)
def _prefetch(cx: Context, buffer: t.Value, index: t.Value) -> None:
    address, _ = sequences.item_place(cx, buffer, as_index(cx, index))
    cx.intrinsic("void", "llvm.prefetch.p0", f"ptr {address}", "i32 0", "i32 3", "i32 1")


@lowers(native.fetch_add)
def _fetch_add(cx: Context, record: t.Value, field: t.Value, amount: t.Value) -> t.Value:
    address, _ = memory.field_place(cx, record, field.obj)
    return integer(cx.op(f"atomicrmw add ptr {address}, i64 {as_index(cx, amount)} monotonic, align 8"))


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
    def api(index: int) -> str:
        return cx.op(f"inttoptr i64 {memory.thread_word(cx, index)} to ptr")

    cx.module.calls_python = True
    target = cx.op(f"inttoptr i64 {as_index(cx, function)} to ptr")
    arguments = f"ptr {target}, ptr {api(TWO_INTS)}, i64 {as_index(cx, first)}, i64 {as_index(cx, second)}"
    result = cx.op(f"call ptr (ptr, ptr, ...) {api(CALL_FUNCTION)}({arguments})")
    cx.fail_if(cx.op(f"icmp eq ptr {result}, null"), "Python raised an exception")
    number = cx.op(f"call i64 {api(AS_LONG_LONG)}(ptr {result})")
    cx.do(f"call void {api(DECREF)}(ptr {result})")
    return integer(number)


@lowers(native.digest)
def _digest(cx: Context, value: t.Value) -> t.Value:
    kind = runtime(value.type)
    if isinstance(kind, t.Ref):
        count = _word_count(cx, value).obj
        return _digest_words(cx, [_word_at(cx, value, t.constant(index)).part for index in range(count)])
    if kind == t.STRING:
        return _digest_words(cx, [value.part])
    if not is_flat(kind):
        return dispatch(cx, value, functools.partial(_digest_option, cx))
    value, words = materialise(cx, value), []
    for slot, part in zip(kind.slots, value.parts, strict=True):
        if (bits := 8 * memory.slot_size(slot)) > 64:
            shifted = [cx.op(f"lshr {slot} {part}, {at}") for at in reversed(range(0, bits, 64))]
            words += [cx.op(f"trunc {slot} {each} to i64") for each in shifted]
        else:
            cast = {"i1": "zext", "double": "bitcast"}.get(slot)
            words.append(cx.op(f"{cast} {slot} {part} to i64") if cast else part)
    return _digest_words(cx, words)


def _digest_option(cx: Context, value: t.Value) -> t.Value:
    if is_flat(runtime(value.type)) or value.type == t.STRING:
        return _digest(cx, value)
    if not issubclass(t.python_class(value.type) or object, list | tuple) and not arrays.is_array(value):
        cx.refuse(f"a {t.describe(value.type)} is used as a move or a key", "use ints, enums or tuples")
    return cx.call(positions.digest_items, value)


def _digest_words(cx: Context, words: list[str]) -> t.Value:
    """NH, the hash inside UMAC: add a key to each word, multiply in pairs, and sum in 128 bits.

    The products do not wait for each other, and two inputs collide for one choice of keys in 2**64.
    """
    if len(words) == 1:
        return cx.call(positions.scramble, t.Value(t.BITS, (words[0],)))
    total = "0"
    keyed = [
        cx.op(f"add i64 {word}, {_hash_key(i)}") for i, word in enumerate(words + ["0"] * (len(words) % 2))
    ]
    wide = [cx.op(f"zext i64 {word} to i128") for word in keyed]
    for first, second in zip(wide[::2], wide[1::2], strict=True):
        total = cx.op(f"add i128 {total}, {cx.op(f'mul nuw i128 {first}, {second}')}")
    halves = [cx.op(f"trunc i128 {half} to i64") for half in (total, cx.op(f"lshr i128 {total}, 64"))]
    return cx.call(positions.blend, *(t.Value(t.BITS, (half,)) for half in halves))


def _hash_key(index: int) -> int:
    return as_signed(int.from_bytes(hashlib.blake2b(index.to_bytes(8), digest_size=8).digest()))
