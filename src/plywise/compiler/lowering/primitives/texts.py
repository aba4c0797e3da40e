"""The primitives that strings are built on, and Python's functions that make or read them."""

from plywise.compiler.library import sequences as library
from plywise.compiler.library import texts
from plywise.compiler.lowering import lookup, memory
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.attributes import BinaryDigits
from plywise.compiler.lowering.context import SPELLS_TEXT, Context
from plywise.compiler.lowering.convert import materialise
from plywise.compiler.lowering.flow import boolean, branch
from plywise.compiler.lowering.numbers import as_index, integer
from plywise.compiler.lowering.primitives.registry import lowers_each
from plywise.compiler.lowering.sequences import get_item, remember
from plywise.compiler.text_codes import EMPTY_TEXT, text_code

DIGITS = {str(digit): digit for digit in range(100)}
LAST_CODE_POINT = 0x10FFFF


def to_int(cx: Context, text: t.Value, base: t.Value | None = None) -> t.Value:
    """`int(text)`, or `int(text, base)`."""
    if base is not None:
        cx.refuse("int() is given a base", "use its simplest form")
    return lookup.value_for(cx, DIGITS, text)


def to_float(cx: Context, text: t.Value) -> t.Value:
    """`float(text)`."""
    cx.refuse("float() is given a string that varies", "keep the number itself")


@lowers_each(ord)
def _ord(cx: Context, value: t.Value) -> t.Value:
    if value.type != t.TEXT:
        cx.fail(f"ord() is given {t.describe(value.type)}")
    cx.check(f"icmp slt i64 {value.part}, 0", "ord() is given a string that is not one character")
    return integer(value.part)


@lowers_each(chr)
def _chr(cx: Context, value: t.Value) -> t.Value:
    code = as_index(cx, value)
    cx.check(f"icmp ugt i64 {code}, {LAST_CODE_POINT}", "chr() is given a number that is no character")
    return t.Value(t.TEXT, (code,))


@lowers_each(bin)
def _bin(cx: Context, value: t.Value) -> t.Value:
    return t.constant(BinaryDigits(value))


@lowers_each(texts.characters)
def _characters(cx: Context, text: t.Value) -> t.Value:
    """A string that varies, as a sequence. A long one is held as a hash, and is one of the program's own."""
    cx.facts.turn_on(SPELLS_TEXT)
    texts = sorted(cx.facts.texts, key=text_code)

    def short() -> t.Value:
        address = cx.stack_words()
        memory.write(cx, address, t.TEXT, text)
        size = cx.op(f"zext i1 {cx.op(f'icmp ne i64 {text.part}, {EMPTY_TEXT}')} to i64")
        return t.Value(t.View(t.TEXT, None), (address, size))

    def long() -> t.Value:
        if not texts:
            cx.fail("a string is not among the rules' constants")
        pairs = remember(
            cx, "text codes", len(texts), lambda: [(text_code(s), i) for i, s in enumerate(texts)]
        )
        spellings = remember(cx, "spellings", len(texts), lambda: list(map(list, texts)))
        place = materialise(cx, cx.call(library.bisected, t.constant(pairs), integer(text.part)))
        cx.fail_if(cx.op(f"icmp slt i64 {place.part}, 0"), "a string is not among the rules' constants")
        return get_item(cx, t.constant(spellings), place)

    return branch(cx, boolean(cx.op(f"icmp slt i64 {text.part}, {EMPTY_TEXT}")), long, short)
