"""Reads the annotations of users' code. Since Python 3.14 they may name what is defined later, or never."""

import inspect
import sys
from collections.abc import Callable
from typing import Any, ForwardRef

_AS_SIGNATURE: dict[str, Any] = {}
_AS_CLASS: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    _AS_SIGNATURE["annotation_format"] = _AS_CLASS["format"] = Format.FORWARDREF


def annotations_of(cls: type) -> dict[str, Any]:
    """A class's own annotations. One that cannot be looked up is given as its text."""
    found = inspect.get_annotations(cls, **_AS_CLASS)
    return {
        name: each.__forward_arg__ if isinstance(each, ForwardRef) else each for name, each in found.items()
    }


def signature_of(function: Callable[..., Any], follow_wrapped: bool = True) -> inspect.Signature:
    """`inspect.signature`, whatever the annotations name."""
    return inspect.signature(function, follow_wrapped=follow_wrapped, **_AS_SIGNATURE)
