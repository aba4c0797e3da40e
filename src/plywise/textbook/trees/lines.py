"""Splits a text into the lines and words that outlines and adjacency lists are made of."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from plywise.game import PlywiseError
from plywise.textbook.trees.literal import BARE, QUOTED, unquote
from plywise.textbook.trees.located import Word, located, word
from plywise.textbook.trees.numerals import number_in
from plywise.textbook.trees.tree import Number

_LINE = re.compile(r"^.*$", re.MULTILINE)
_MARGIN = re.compile(r"(?:\s+|[│├└╰─┬|`•·*]|[+\\]?-{2,}(?!>)|[-+\u2013\u2212](?=\s)|\+(?=-\s))*")
"""Indentation, bullets, and the lines of a drawn tree."""
_COMMENT = re.compile(
    rf"(?P<quoted>(?<!\w)(?:{QUOTED}))|(?:^|(?<=\s))(?:\#|//|%\s).*|/\*.*?(?:\*/|$)", re.VERBOSE
)
_WORD = re.compile(rf"(?P<quoted>{QUOTED})|(?P<sign>->|[→:=])|(?P<bare>{BARE})", re.VERBOSE)
ARROW = re.compile(r"-{1,3}>|=>|→")


class Line(NamedTuple):
    """A line with something on it."""

    number: int
    indent: int
    text: str


class Sign(str):
    """`:`, `=` or an arrow."""


def content_lines(text: str) -> Iterator[Line]:
    """The lines without their comments and margins."""
    for number, line in enumerate(_LINE.finditer(text), 1):
        content = line[0].rstrip()
        if "#" in content or "/" in content or "%" in content:
            content = _COMMENT.sub(lambda found: found["quoted"] or "", content).rstrip()
        margin = _MARGIN.match(content)
        width = margin.end() if margin else 0
        if content[width:].strip(",; \t"):
            yield Line(number, len(content[:width].expandtabs(4)), content[width:])


def words_of(text: str, line: int) -> list[Word | Sign | Number]:
    """The names, numbers and signs in `text`. Brackets and commas only separate them."""
    words: list[Word | Sign | Number] = []
    for found in _WORD.finditer(ARROW.sub(" -> ", text) if '"' not in text else text):
        if found["sign"]:
            words.append(Sign(found["sign"]))
        elif found["quoted"]:
            words.append(word(unquote(found["quoted"]), line))
        else:
            try:
                number = number_in(found["bare"])
            except PlywiseError as error:
                raise located(error, line) from None
            words.append(word(found["bare"], line) if number is None else number)
    return words


def children_in(row: list[Any], player: str | None) -> list[Any]:
    """A row of children. At a chance node, `0.25 8, 0.75 4` is two outcomes with their probabilities."""
    odds = row[::2]
    if player == "chance" and len(row) % 2 == 0 and all(not isinstance(p, str) and 0 < p < 1 for p in odds):
        return list(zip(odds, row[1::2], strict=True))
    return row
