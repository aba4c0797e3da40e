"""The methods and operators of strings."""

from collections.abc import Callable
from typing import Any

from plywise.compiler.library.sequences import contains, count, index
from plywise.compiler.library.support import Limit
from plywise.compiler.native import compiled_only


def characters(text: str) -> Any:
    """A string that varies, as a sequence of its characters."""
    compiled_only()


def length(text: str) -> int:
    return len(characters(text))


def ordered(holds: Any, text: str, other: str) -> Any:
    if len(text) > 1 or len(other) > 1:
        raise Limit("strings of several characters are ordered")
    return holds(ord(text) if text else -1, ord(other) if other else -1)


def _character(text: str) -> str:
    if len(text) != 1:
        raise Limit("a string is searched for several characters")
    return text


def has_character(text: str, wanted: str) -> bool:
    return wanted == "" or contains(text, _character(wanted))


def count_character(text: str, wanted: str, /) -> int:
    return count(text, _character(wanted))


def index_of_character(text: str, wanted: str, /) -> int:
    return index(text, _character(wanted))


METHODS: dict[str, Callable[..., Any]] = {"count": count_character, "index": index_of_character}
