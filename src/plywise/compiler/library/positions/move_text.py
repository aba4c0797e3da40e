"""The default text for a move, as `game/move_text.py` writes it."""

from typing import Any

from plywise.compiler.library.support import by_type, each, fixed_tuple


def format_move(position: Any, move: Any, /) -> Any:
    return _text_of(move)


def _text_of(move: Any) -> Any:
    return by_type(_text_of_option, move)


def _text_of_option(move: Any) -> str:
    if not isinstance(move, tuple):
        return str(move)
    if (parts := fixed_tuple(move)) is not None:
        return ",".join(each(_text_of, parts))
    return ",".join([_text_of(part) for part in move])
