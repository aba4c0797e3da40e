"""Decodes the text files that users bring, however their editor or system saved them."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from plywise.game.errors import NotationError

MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # It starts with UTF-16's mark, so it comes first.
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
SAMPLE_BYTES = 256
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))
"""Byte-order marks, which joined files have in the middle too, zero-width spaces, and DOS's end of file."""
PADDING = re.compile(r"(?<!\0)\0++$", re.MULTILINE)
"""Some C programs write a string's terminator at the end of each line."""


def decode(data: bytes) -> str:
    """Text with `\\n` line ends and no byte-order mark, from UTF-8, -16, -32, Windows-1252 or Latin-1."""
    wide = _wide_encoding(data)
    text = data.decode(wide, "replace") if wide else "".join(map(_narrow, data.splitlines(keepends=True)))
    return normalised(text)


def normalised(text: str) -> str:
    """Text with `\\n` line ends, and none of the characters that nobody sees."""
    text = text.translate(INVISIBLE).replace("\r\n", "\n").replace("\r", "\n")
    return PADDING.sub("", text) if "\0" in text else text


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The contents of a file. Raises `NotationError` if it cannot be read."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise NotationError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The decoded contents of a file. Raises `NotationError` if it cannot be read or is not text."""
    text = decode(read_bytes(path))
    if "\0" in text:
        raise NotationError(f"{path} is not a text file: save it as plain text")
    return text


def stream_lines(stream: io.BufferedIOBase, is_dialogue: bool = False) -> Iterator[str]:
    """The decoded lines of a pipe, without their ends. Each comes as soon as it has been written.

    UTF-16 is read to its end first. In a dialogue that would be for ever, so there it needs its mark.
    """
    first = stream.readline()
    if first == b"\n" and not is_dialogue:  # It may be half of a UTF-16 character.
        first += stream.readline()
    if first.startswith(tuple(mark for mark, _ in MARKS)) if is_dialogue else _wide_encoding(first):
        yield from decode(first + stream.read()).removesuffix("\n").split("\n")
        return
    while first:
        text = "".join(map(_narrow, first.splitlines(keepends=True)))
        yield from normalised(text).removesuffix("\n").split("\n")
        first = stream.readline()


def _wide_encoding(data: bytes) -> str | None:
    """With no mark, UTF-16 shows by the zero in every other byte of ASCII text."""
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:SAMPLE_BYTES]
    for half, encoding in ((sample[1::2], "utf-16-le"), (sample[::2], "utf-16-be")):
        if 2 * half.count(0) > len(half):
            return encoding
    return None


def _narrow(line: bytes) -> str:
    """Line by line, since files that were joined or edited may mix encodings."""
    for encoding in ("utf-8", "cp1252"):
        try:
            return line.decode(encoding)
        except UnicodeDecodeError:
            continue
    return line.decode("latin-1")
