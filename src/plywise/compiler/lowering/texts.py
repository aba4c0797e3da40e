"""Operations on strings. Each function here is given values that are not unions."""

import ast

from plywise.compiler.library import texts as library
from plywise.compiler.lowering import lookup, sequences
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import SPELLS_TEXT, Context
from plywise.compiler.lowering.convert import materialise

ADVICE = "keep one-character strings in a list, and only compare longer ones"
TEXT_METHODS = {"upper", "lower", "swapcase", "strip", "startswith", "endswith"}
CHARACTERS = ["", *map(chr, range(128))]


def get_item(cx: Context, text: t.Value, key: t.Value | list[t.Value]) -> t.Value:
    """`text[key]`. A list is the three bounds of a slice."""
    if not isinstance(key, list):
        return sequences.get_item(cx, text, key)
    if text.is_static and all(bound.is_static for bound in key):
        return t.constant(text.obj[slice(*(bound.obj for bound in key))])
    return cx.refuse("a str is sliced, and the result varies", "slice a list or a tuple")


def contains(cx: Context, text: t.Value, item: t.Value) -> t.Value:
    """`item in text`, unless both are constants."""
    if text.is_static:
        return lookup.contains(cx, text.obj, item)
    return cx.call(library.has_character, text, lookup.as_text(cx, item))


def binary(cx: Context, operator: str, text: t.Value, right: t.Value) -> t.Value:
    """`text + right`, `text * right` or `text % right`, unless both are constants."""
    if operator == "%" or (operator, t.python_class(right.type)) in (("+", str), ("*", int)):
        cx.refuse("a string is built here", "keep one-character strings in a list of fixed length")
    cx.fail(f"str {operator} {t.describe(right.type)} has no meaning", error=TypeError)


def formatted(cx: Context, node: ast.JoinedStr) -> t.Value:
    """An f-string."""
    return cx.refuse("a string is built here", "use a tuple of its parts")


def call_method(
    cx: Context, text: t.Value, name: str, arguments: list[t.Value], keywords: dict[str, t.Value]
) -> t.Value:
    """`text.name(...)`, unless all are constants."""
    obj = text.obj
    if isinstance(obj, str) and name in ("index", "find") and len(arguments) == 1:
        places = sequences.remember(cx, "places", obj, lambda: {c: obj.find(c) for c in [*CHARACTERS, *obj]})
        found = {c: place for c, place in places.items() if place >= 0 or name == "find"}
        return lookup.value_for(cx, found, arguments[0])
    is_tabled = name.startswith("is") or name in TEXT_METHODS
    if is_tabled and not keywords and all(isinstance(each.obj, str) for each in arguments):
        cx.facts.turn_on(SPELLS_TEXT)
        texts, given = [*CHARACTERS, *sorted(cx.facts.texts)], tuple(each.obj for each in arguments)
        results = sequences.remember(
            cx, name, (len(texts), given), lambda: {text: getattr(text, name)(*given) for text in texts}
        )
        return lookup.value_for(cx, results, text)
    if name not in library.METHODS:
        cx.refuse(f"str.{name}() is not supported", ADVICE)
    return cx.call(library.METHODS[name], text, *arguments, **keywords)


def stored_word(cx: Context, text: t.Value) -> str:
    """The operand of a string's `text_codes.stored_code`."""
    return materialise(cx, text).part
