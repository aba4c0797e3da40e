"""The default text for a move. It shows no address and no order of a set, so all processes agree on it."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from plywise.game.state.freezing import Freezer
from plywise.game.state.values import ATOMS, attributes_of, has_equality, is_flat

DEEPEST = 4


def move_text(position: Any, move: Any) -> str:
    """Its `str`, with commas between the parts of a tuple."""
    return str(move) if type(move) in ATOMS else _Writer(position).move(move)


def loosely(text: str) -> str:
    """A move's text without what people write in various ways: spaces, outer brackets and letter case."""
    return "".join(text.split()).strip("()").casefold()


class _Writer:
    """Writes what `repr` would, but for the objects that have no `__repr__` and the order of sets."""

    def __init__(self, position: Any) -> None:
        self._position = position
        self._above: list[int] = []

    def move(self, move: Any) -> str:
        return ",".join(map(self.move, move)) if isinstance(move, tuple) else self._write(move, str)

    def _write(self, value: Any, style: Callable[[Any], str] = repr) -> str:
        """A value's text. An object that looks like others of the position is numbered, as in `Pawn()#2`."""
        text = self._unnumbered(value, style)
        if has_equality(type(value)) or id(value) not in self._held:
            return text
        kin = (each for each in self._held.values() if type(each) is type(value))
        twins = [id(each) for each in kin if each is value or self._unnumbered(each, style) == text]
        return text if len(twins) == 1 else f"{text}#{twins.index(id(value)) + 1}"

    @functools.cached_property
    def _held(self) -> dict[int, Any]:
        freezer = Freezer(self._position)
        freezer.state()
        return {id(each): each for each in freezer.objects}

    def _unnumbered(self, value: Any, style: Callable[[Any], str]) -> str:
        cls: Any = type(value)
        if cls in ATOMS or (style is str and cls.__str__ is not object.__str__):
            return style(value)
        if id(value) in self._above:
            return "..."
        self._above.append(id(value))
        try:
            return self._spelt(value)
        finally:
            self._above.pop()

    def _spelt(self, value: Any) -> str:
        cls: Any = type(value)
        if cls in (set, frozenset) and value:
            if _has_only_numbers(value):  # Their order depends on nothing but that of their insertion.
                ordered = sorted(value, key=lambda each: (0, each) if type(each) is int else (1, repr(each)))
                return repr(cls(ordered))
            members = "{" + ", ".join(sorted(map(self._write, value))) + "}"
            return members if cls is set else f"frozenset({members})"
        if cls in (tuple, list) and value:
            items = ", ".join(map(self._write, value))
            return f"[{items}]" if cls is list else f"({items}{',' * (len(value) == 1)})"
        if hasattr(value, "__qualname__") and not isinstance(value, type):
            return str(value.__name__)
        if dataclasses.is_dataclass(cls) and hasattr(cls.__repr__, "__wrapped__"):
            names = [field.name for field in dataclasses.fields(cls) if field.repr]
            return self._call(type(value).__qualname__, {name: getattr(value, name) for name in names}, ", ")
        if isinstance(value, tuple) and getattr(cls.__repr__, "__module__", None) == "collections":
            return self._call(cls.__name__, dict(zip(cls._fields, value, strict=True)), ", ")
        if cls.__repr__ is not object.__repr__:
            return repr(value)
        is_brief = id(value) in self._held or len(self._above) > DEEPEST
        shown = {name: part for name, part in attributes_of(value).items() if not is_brief or is_flat([part])}
        return self._call(cls.__name__, shown, ",")

    def _call(self, name: str, attributes: dict[str, Any], comma: str) -> str:
        return f"{name}({comma.join(f'{key}={self._write(part)}' for key, part in attributes.items())})"


def _has_only_numbers(items: Any) -> bool:
    return all(_has_only_numbers(x) if type(x) is tuple else type(x) in (int, bool, float) for x in items)
