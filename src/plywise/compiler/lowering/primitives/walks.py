"""The primitives that hash and copy values. `library/heap_support.py` and `native.py` say what each does."""

import ast
import enum
import hashlib
from collections.abc import Callable

from plywise.compiler import native
from plywise.compiler.fingerprint import is_fixed
from plywise.compiler.layout import UNSET
from plywise.compiler.library import heap_support as support
from plywise.compiler.library.containers import digests
from plywise.compiler.library.positions import chunks, copies
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic.numbers import as_bits, as_index, is_number, magnitude, plain
from plywise.compiler.lowering.core import heap, memory, objects
from plywise.compiler.lowering.core.constants import as_signed
from plywise.compiler.lowering.core.context import Context
from plywise.compiler.lowering.core.convert import materialise
from plywise.compiler.lowering.core.flow import FALSE, NOTHING, TRUE, branch, dispatch
from plywise.compiler.lowering.core.inference import EXACT_NUMBERS, need_address, options_of, runtime
from plywise.compiler.lowering.core.ir import float_operand
from plywise.compiler.lowering.core.registry import lowers, lowers_each
from plywise.compiler.lowering.functions.callees import Callee
from plywise.compiler.lowering.positions import graphs, structs

NOT_KNOWN = t.constant(-1)
SHARED_ROWS = "shared rows"
"""The parameter that is on when `deepcopy` has met one list twice."""

lowers(support.begin_walk)(graphs.begin)
lowers(support.copied)(lambda cx, value, is_deep: graphs.copied(cx, materialise(cx, value), is_deep))
lowers(support.copy_header)(graphs.copy_header)
lowers(support.compact_arena)(graphs.compact_arena)
lowers(support.move_into_arena)(graphs.fill_arena)
lowers(support.met_so_far)(lambda cx: t.integer(memory.thread_word(cx, "met_count")))
lowers(support.forget_since)(lambda cx, count: memory.set_thread_word(cx, "met_count", as_index(cx, count)))
lowers(native.copy_into)(graphs.copy_into)
lowers(native.settle)(graphs.settle)


def _tag(name: object) -> int:
    """A word that looks random, and is the same in every process."""
    data = name.to_bytes(8) if isinstance(name, int) else str(name).encode()
    return as_signed(int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()))


@lowers_each(support.has_attributes)
def _has_attributes(cx: Context, value: t.Value) -> t.Value:
    need_address(value.type)
    return t.constant(isinstance(runtime(value.type), t.Object | t.Ref))


@lowers(native.relocated)
def _relocated(cx: Context, move: t.Value) -> t.Value:
    return _copy_of_move(cx, move) if graphs.has_identity(runtime(move.type)) else move


@lowers(native.copy_of)
def _copy_of_move(cx: Context, move: t.Value) -> t.Value:
    if not cx.facts.position.has_arena:  # The copy of the position was not a walk.
        if any(isinstance(part, t.Ref) for part in t.reached_from(runtime(move.type))):
            cx.demand(structs.NEEDS_ARENA)
        graphs.begin(cx)
    return graphs.copied(cx, materialise(cx, move), FALSE)


@lowers(support.holds_instances)
def _holds_instances(cx: Context, value: t.Value) -> t.Value:
    return t.constant(any(isinstance(part, t.Object | t.Ref) for part in t.reached_from(runtime(value.type))))


@lowers(copies.defines)
def _defines(cx: Context, value: t.Value, name: t.Value) -> t.Value:
    def of_class(each: t.Value) -> t.Value:
        method = objects.member_of(objects.classes_of(each.type)[0], name.obj)
        module = getattr(method, "__module__", None) or "builtins"
        return t.constant(module.startswith("plywise.") or not is_fixed(module))

    return objects.by_member(cx, value, name.obj, of_class)


@lowers(copies.needs_walk)
def _needs_walk(cx: Context, value: t.Value) -> t.Value:
    need_address(value.type)

    def is_more(part: t.Type) -> bool:
        return (
            isinstance(part, t.Table | t.Object)
            or t.is_deque(part)
            or (isinstance(part, t.List) and SHARED_ROWS in cx.facts.parameters)
            or (isinstance(part, t.Tuple) and part.cls is not tuple and not t.is_flat(part))
            or (isinstance(part, t.Ref) and part.struct.has_arena)
        )

    return t.constant(any(map(is_more, t.reached_from(runtime(value.type)))))


lowers(copies.copy_by_walking)(lambda cx: cx.fail("deepcopy() meets a list twice", remedy=SHARED_ROWS))


@lowers(support.scalar_digest)
def _scalar_digest(cx: Context, value: t.Value, is_exact: t.Value) -> t.Value:
    need_address(value.type)
    value = value if is_exact.obj else plain(cx, value)
    kind = runtime(value.type)
    if isinstance(kind, t.Static):
        return t.bitboard(str(_tag(f"constant {_name_of(cx, kind.obj)}")))
    if t.is_text(kind) or isinstance(kind, t.Member):
        word, name = materialise(cx, value).part, t.describe(kind)
    elif is_exact.obj and kind == t.FLOAT:  # Even the sign of a zero can show.
        word, name = cx.op(f"bitcast double {materialise(cx, value).part} to i64"), "float"
    elif is_number(kind):
        # An int needs no tag, so it has one digest in every program, and a search's order is the same in all.
        tells_kinds_apart = is_exact.obj and EXACT_NUMBERS in cx.facts.parameters and kind != t.INT
        word, name = _number_word(cx, materialise(cx, value)), t.describe(kind) if tells_kinds_apart else ""
    else:
        return NOTHING
    return t.bitboard(cx.op(f"xor i64 {word}, {_tag(name)}") if name else word)


def _name_of(cx: Context, obj: object) -> str:
    """What tells a constant from all others. Python's own functions and classes have no number."""
    if isinstance(obj, enum.Enum):
        return f"{type(obj).__qualname__}.{obj.name}"
    if isinstance(obj, Callee):
        return ast.dump(obj.definition.node, include_attributes=True)
    return f"{cx.facts.numbers.get(id(obj))} {getattr(obj, '__qualname__', type(obj).__qualname__)}"


@lowers(support.class_digest)
def _class_digest(cx: Context, value: t.Value, is_exact: t.Value) -> t.Value:
    kind = runtime(value.type)
    cls = kind.family.root if isinstance(kind, t.Object) else t.python_class(kind) or object
    if not is_exact.obj:
        cls = (
            set if cls is frozenset else next((base for base in (tuple, dict) if issubclass(cls, base)), cls)
        )
    name = _name_of(cx, cls)
    if is_exact.obj and isinstance(kind, t.Table | t.Array):
        name += _name_of(cx, kind.factory.obj) if isinstance(kind, t.Table) else kind.dtype
    return t.bitboard(str(_tag(name)))


def _number_word(cx: Context, number: t.Value) -> str:
    """Equal numbers have one word, which for an int of 64 bits is itself."""
    if isinstance(number.type, t.Wide):
        (slot,) = number.type.slots
        low = cx.op(f"trunc {slot} {number.part} to i64")
        high = cx.op(f"sub {slot} {number.part}, {cx.op(f'sext i64 {low} to {slot}')}")
        rest, factor = cx.op(f"ashr {slot} {high}, 64"), cx.op(f"or i64 {_digest_seed(cx).part}, 1")
        for at in range(0, number.type.bits - 64, 64):
            word = t.bitboard(cx.op(f"trunc {slot} {cx.op(f'lshr {slot} {rest}, {at}')} to i64"))
            word = t.bitboard(cx.op(f"mul i64 {word.part}, {factor}"))
            spread = as_bits(cx, cx.call(copies.scramble, word))
            low = cx.op(f"add i64 {low}, {cx.op(f'mul i64 {spread}, {_tag(at) | 1}')}")
        return low
    if number.type not in (t.FLOAT, t.NUMBER):
        return as_bits(cx, number)
    whole = cx.intrinsic("i64", "llvm.fptosi.sat.i64.f64", f"double {number.part}")
    is_whole = cx.op(f"fcmp oeq double {cx.op(f'sitofp i64 {whole} to double')}, {number.part}")
    is_small = cx.op(f"fcmp olt double {magnitude(cx, number.part)}, {float_operand(2.0**63)}")
    bits = as_bits(cx, cx.call(copies.scramble, t.bitboard(cx.op(f"bitcast double {number.part} to i64"))))
    return cx.select(f"and i1 {is_whole}, {is_small}", whole, bits)


@lowers(support.known_as)
def _known_as(cx: Context, value: t.Value, is_state: t.Value) -> t.Value:
    value = materialise(cx, value) if isinstance(runtime(value.type), t.Table | t.Object) else value
    kind = value.type
    if is_state.obj and isinstance(kind, t.Array) and kind.writable:
        return graphs.known_array(cx, value, _numbered(cx, memory.thread_word(cx, "met_count"), 0))
    if not isinstance(kind, t.List | t.Table | t.Object | t.Ref) or getattr(kind, "capacity", None):
        return NOT_KNOWN
    classes = objects.classes_of(kind)
    is_value = any(objects.member_of(cls, "__eq__") is not object.__eq__ for cls in classes)
    if is_state.obj and not isinstance(kind, t.Ref):
        is_value = classes[0] in (tuple, frozenset) or objects.is_value(kind)
        if t.is_fixed(kind) and not is_value:
            cx.facts.turn_on(native.SHARES_IMAGE)
            image = cx.op(f"sub i64 {memory.as_word(cx, value.part)}, {memory.thread_word(cx, 'image')}")
            return _unless_constant(cx, value, lambda: _numbered(cx, image, 1))
    if is_value and not isinstance(kind, t.Ref):
        return NOT_KNOWN

    def first_meeting() -> t.Value:
        heap.put(cx, value, heap.MARK, graphs.add_met(cx, memory.as_word(cx, value.part), "0"))
        return NOT_KNOWN

    def by_mark() -> t.Value:
        place = graphs.place_among_met(cx, value).part
        is_met = cx.test(f"icmp sge i64 {place}, 0")
        return branch(cx, is_met, lambda: _numbered(cx, place, 0), first_meeting)

    return _unless_constant(cx, value, by_mark)


def _unless_constant(cx: Context, value: t.Value, otherwise: Callable[[], t.Value]) -> t.Value:
    def by_address() -> t.Value:
        return _numbered(cx, heap.offset_in_constants(cx, value.part), 2)

    return branch(cx, heap.is_constant(cx, value), by_address, otherwise)


def _numbered(cx: Context, number: str, series: int) -> t.Value:
    return t.integer(cx.op(f"or i64 {cx.op(f'shl i64 {number}, 2')}, {series}"))


@lowers(support.fold_attributes)
def _fold_attributes(
    cx: Context, function: t.Value, value: t.Value, total: t.Value, *others: t.Value
) -> t.Value:
    value = materialise(cx, value)
    if isinstance(value.type, t.Ref):
        fields = value.type.struct.fields
        for name in [name for name, field in fields.items() if not isinstance(field, t.Owned)]:
            with cx.using(path=cx.here(name)):
                total = cx.call(function.obj, total, _field_or_stand_in(cx, value, name), *others)
        return total
    assert isinstance(value.type, t.Object)
    for word in (objects.class_tag(cx, value), heap.get(cx, value, heap.PRESENT)):
        total = cx.call(function.obj, total, t.integer(word), *others)
    for name in list(value.type.family.cells):

        def with_it(name: str = name, total: t.Value = total) -> t.Value:
            return cx.call(function.obj, total, objects.read(cx, value, name), *others)

        with cx.using(path=cx.here(name)):
            total = branch(cx, objects.is_set(cx, value, name), with_it, lambda total=total: total)  # type: ignore[misc]
    return total


def _field_or_stand_in(cx: Context, position: t.Value, name: str) -> t.Value:
    """A field, or `UNSET` if it has not been assigned, since an unbound value cannot be passed."""
    value = memory.read(cx, *memory.field_place(cx, position, name))
    if t.UNBOUND not in options_of(value.type):
        return value
    return dispatch(cx, value, lambda option: t.constant(UNSET) if option.type == t.UNBOUND else option)


@lowers(native.digest)
def _digest(cx: Context, value: t.Value) -> t.Value:
    kind = runtime(value.type)
    if isinstance(kind, t.Ref):
        return _digest_of_state(cx, value, kind.struct)
    if kind == t.STRING:
        return digest_words(cx, [value.part])
    if not t.is_flat(kind):
        return cx.call(digests.of_value, value)
    value, words = materialise(cx, value), []
    for slot, part in zip(kind.slots, value.parts, strict=True):
        if (bits := 8 * memory.slot_size(slot)) > 64:
            shifted = [cx.op(f"lshr {slot} {part}, {at}") for at in reversed(range(0, bits, 64))]
            words += [cx.op(f"trunc {slot} {each} to i64") for each in shifted]
        else:
            cast = {"i1": "zext", "double": "bitcast"}.get(slot)
            words.append(cx.op(f"{cast} {slot} {part} to i64") if cast else part)
    return digest_words(cx, words)


lowers(native.value_digest)(lambda cx, value: cx.call(digests.of_value, value))


@lowers(native.seeded_digest)
def _seeded_digest(cx: Context, position: t.Value, seed: t.Value) -> t.Value:
    cx.demand(native.SEEDED)
    memory.set_thread_word(cx, "digest_seed", as_bits(cx, seed))
    graphs.begin(cx)
    if cx.facts.position.has_arena:  # Only then has a position the word in which a walk marks it as met.
        _known_as(cx, position, FALSE)
    digest = _fold_attributes(cx, t.constant(digests.with_part), position, t.bitboard("0"), FALSE)
    memory.set_thread_word(cx, "digest_seed", "0")
    return digest


@lowers(support.digest_seed)
def _digest_seed(cx: Context) -> t.Value:
    return t.bitboard(memory.thread_word(cx, "digest_seed") if native.SEEDED in cx.facts.parameters else "0")


def _digest_of_state(cx: Context, position: t.Value, struct: t.Struct) -> t.Value:
    """The hash of a position. Flat fields are hashed as words, and the others are walked."""
    words, walked, start = list[int](), [], 0
    for name, field in struct.fields.items():
        end = start + memory.size_of(field)
        if t.holds_pointers(field):
            walked.append(name)
        elif struct.chunks is None or name not in struct.chunks.fields:
            words += range(start, end, native.WORD)
        start = end
    parts = [memory.read(cx, memory.offset(cx, position.part, at), t.INT).part for at in words]
    if struct.chunks is not None:
        parts.append(as_bits(cx, cx.call(chunks.total_hash, position)))
    if not walked:
        return digest_words(cx, parts)
    graphs.begin(cx)
    _known_as(cx, position, TRUE)
    total = t.bitboard(memory.thread_word(cx, "image_digest"))
    for name in walked:
        with cx.using(path=cx.here(name)):
            total = cx.call(digests.with_part, total, _field_or_stand_in(cx, position, name), TRUE)
    return digest_words(cx, [*parts, total.part])


def digest_words(cx: Context, words: list[str]) -> t.Value:
    """NH, the hash inside UMAC: add a key to each word, multiply in pairs, and sum in 128 bits.

    The products do not wait for each other, and two inputs collide for one choice of keys in 2**64.
    """
    if len(words) == 1:
        return cx.call(copies.scramble, t.bitboard(words[0]))
    total = "0"
    keyed = [cx.op(f"add i64 {word}, {_tag(i)}") for i, word in enumerate(words + ["0"] * (len(words) % 2))]
    wide = [cx.op(f"zext i64 {word} to i128") for word in keyed]
    for first, second in zip(wide[::2], wide[1::2], strict=True):
        total = cx.op(f"add i128 {total}, {cx.op(f'mul nuw i128 {first}, {second}')}")
    halves = [cx.op(f"trunc i128 {half} to i64") for half in (total, cx.op(f"lshr i128 {total}, 64"))]
    return cx.call(copies.blend, *map(t.bitboard, halves))
