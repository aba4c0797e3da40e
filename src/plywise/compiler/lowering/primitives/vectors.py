"""The vector instructions. `compiler/vectors.py` says what each does."""

from plywise.compiler import backend, vectors
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic.numbers import as_index
from plywise.compiler.lowering.core import memory
from plywise.compiler.lowering.core.context import Context
from plywise.compiler.lowering.core.registry import lowers
from plywise.compiler.native import PORTABLE, WORD
from plywise.compiler.vectors import LANES, LINE_WORDS

SHORTS, INTS = f"<{LANES} x i16>", f"<{LANES} x i32>"
LINE = f"<{LINE_WORDS} x i64>"
VECTOR = t.Simple("vector", (SHORTS,))
_LANE = t.Cell(t.INT)


def _vector(cx: Context, instruction: str) -> t.Value:
    return t.Value(VECTOR, (cx.op(instruction),))


@lowers(vectors.has_room_for_two)
def _has_room_for_two(cx: Context) -> t.Value:
    return t.constant(PORTABLE not in cx.facts.parameters and "+avx512bw" in backend.target())


@lowers(vectors.from_word)
def _from_word(cx: Context, words: t.Value, index: t.Value) -> t.Value:
    return t.Value(words.type, (memory.item_address(cx, words.part, t.INT, as_index(cx, index)),))


@lowers(vectors.aligned)
def _aligned(cx: Context, words: t.Value) -> t.Value:
    negated = cx.op(f"sub i64 0, {memory.as_word(cx, words.part)}")
    distance = cx.op(f"and i64 {negated}, {LINE_WORDS * WORD - 1}")
    return t.Value(words.type, (memory.offset(cx, words.part, distance),))


@lowers(vectors.load)
def _load(cx: Context, words: t.Value, index: t.Value) -> t.Value:
    return _vector(cx, f"load {SHORTS}, ptr {_from_word(cx, words, index).part}, align {WORD}")


@lowers(vectors.store)
def _store(cx: Context, words: t.Value, index: t.Value, vector: t.Value) -> None:
    cx.do(f"store {SHORTS} {vector.part}, ptr {_from_word(cx, words, index).part}, align {WORD}")


def _lane_place(cx: Context, words: t.Value, lane: t.Value) -> str:
    address = cx.op(f"getelementptr inbounds i16, ptr {words.part}, i64 {as_index(cx, lane)}")
    return f"ptr {address}, align 2, !tbaa !{memory.alias_tag(cx, _LANE)}"


def _short(cx: Context, number: t.Value) -> str:
    return "i16 " + cx.op(f"trunc i64 {as_index(cx, number)} to i16")


@lowers(vectors.lane_at)
def _lane_at(cx: Context, words: t.Value, lane: t.Value) -> t.Value:
    return t.integer(cx.op(f"sext i16 {cx.op(f'load i16, {_lane_place(cx, words, lane)}')} to i64"))


@lowers(vectors.set_lane)
def _set_lane(cx: Context, words: t.Value, lane: t.Value, number: t.Value) -> None:
    cx.do(f"store {_short(cx, number)}, {_lane_place(cx, words, lane)}")


@lowers(vectors.add)
def _add(cx: Context, first: t.Value, second: t.Value) -> t.Value:
    return _vector(cx, f"add {SHORTS} {first.part}, {second.part}")


@lowers(vectors.multiply)
def _multiply(cx: Context, first: t.Value, second: t.Value) -> t.Value:
    return _vector(cx, f"mul {SHORTS} {first.part}, {second.part}")


def _repeated(cx: Context, kind: str, count: int, item: str) -> str:
    first = cx.op(f"insertelement {kind} poison, {item}, i64 0")
    return cx.op(f"shufflevector {kind} {first}, {kind} poison, <{count} x i32> zeroinitializer")


@lowers(vectors.repeat)
def _repeat(cx: Context, number: t.Value) -> t.Value:
    return t.Value(VECTOR, (_repeated(cx, SHORTS, LANES, _short(cx, number)),))


@lowers(vectors.clamp)
def _clamp(cx: Context, vector: t.Value, most: t.Value) -> t.Value:
    part = vector.part
    for beyond, limit in (("slt", "zeroinitializer"), ("sgt", _repeat(cx, most).part)):
        is_beyond = cx.op(f"icmp {beyond} {SHORTS} {part}, {limit}")
        part = cx.op(f"select <{LANES} x i1> {is_beyond}, {SHORTS} {limit}, {SHORTS} {part}")
    return t.Value(VECTOR, (part,))


@lowers(vectors.dot)
def _dot(cx: Context, first: t.Value, second: t.Value) -> t.Value:
    left, right = (cx.op(f"sext {SHORTS} {each.part} to {INTS}") for each in (first, second))
    count, terms = LANES, cx.op(f"mul nsw {INTS} {left}, {right}")
    if PORTABLE in cx.facts.parameters:  # Only in this form does LLVM find WebAssembly's instruction for it.
        even, odd = (_every_other(cx, terms, start) for start in range(2))
        count, terms = LANES // 2, cx.op(f"add <{LANES // 2} x i32> {even}, {odd}")
    name = f"@llvm.vector.reduce.add.v{count}i32"
    cx.module.declarations[name] = f"declare i32 {name}(<{count} x i32>)"
    total = cx.op(f"call i32 {name}(<{count} x i32> {terms})")
    return t.integer(cx.op(f"sext i32 {total} to i64"))


def _every_other(cx: Context, ints: str, start: int) -> str:
    lanes = ", ".join(f"i32 {lane}" for lane in range(start, LANES, 2))
    return cx.op(f"shufflevector {INTS} {ints}, {INTS} poison, <{LANES // 2} x i32> <{lanes}>")


def _line(cx: Context, words: t.Value, index: t.Value) -> str:
    return cx.op(f"load {LINE}, ptr {_from_word(cx, words, index).part}, align {WORD}")


def _bits_where(cx: Context, comparison: str, first: str, second: str) -> t.Value:
    holds = cx.op(f"icmp {comparison} {LINE} {first}, {second}")
    bits = cx.op(f"bitcast <{LINE_WORDS} x i1> {holds} to i{LINE_WORDS}")
    return t.integer(cx.op(f"zext i{LINE_WORDS} {bits} to i64"))


@lowers(vectors.unequal)
def _unequal(cx: Context, first: t.Value, second: t.Value, index: t.Value) -> t.Value:
    return _bits_where(cx, "ne", _line(cx, first, index), _line(cx, second, index))


@lowers(vectors.at_most)
def _at_most(cx: Context, words: t.Value, index: t.Value, most: t.Value) -> t.Value:
    limit = _repeated(cx, LINE, LINE_WORDS, f"i64 {as_index(cx, most)}")
    return _bits_where(cx, "sle", _line(cx, words, index), limit)
