"""What the patterns of a `match` statement ask about their subject."""

from collections.abc import Mapping, Sequence
from typing import Any

WHOLE = (bool, dict, float, frozenset, int, list, set, str, tuple)
"""The classes whose one positional pattern, as in `int(n)`, is matched against the subject itself."""


def is_sequence(subject: Any) -> bool:
    return isinstance(subject, Sequence) and not isinstance(subject, str)


def is_mapping(subject: Any) -> bool:
    return isinstance(subject, Mapping)


def without_keys(subject: Any, *keys: Any) -> dict[Any, Any]:
    return {key: value for key, value in subject.items() if key not in keys}


def is_matched_whole(cls: Any) -> bool:
    return not hasattr(cls, "__match_args__") and issubclass(cls, WHOLE)


def attribute_at(cls: Any, place: int) -> Any:
    """The name of the attribute that a positional pattern is matched against."""
    if place >= len(getattr(cls, "__match_args__", ())):
        raise TypeError("a class pattern has too many positional parts")
    return cls.__match_args__[place]


def has_attribute(subject: Any, cls: Any, name: str) -> bool:
    return isinstance(getattr(cls, name, None), property) or hasattr(subject, name)
