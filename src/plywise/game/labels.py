"""Makes a user's text fit to stand in a picture or a sentence."""

import unicodedata

_UNSHOWABLE = frozenset({"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"})


def printable(label: str) -> str:
    """A label on one line, with escapes in place of the characters that would steer a terminal."""
    if label.isprintable():
        return label
    return "".join(
        ascii(letter)[1:-1] if unicodedata.category(letter) in _UNSHOWABLE else letter for letter in label
    )


def shorten(label: str, most: int = 40) -> str:
    """A printable label of at most `most` characters."""
    label = printable(label[: most + 1])
    return label if len(label) <= most else label[: most - 1] + "…"
