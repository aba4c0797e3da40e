"""The labels that number the trees of a problem sheet, such as `Q1:`, `2.` and `(a)`."""

import itertools
import re
from collections.abc import Iterator, Sequence

from plywise.textbook.trees.adjacency_lines import is_adjacency_list
from plywise.textbook.trees.lines import Line
from plywise.textbook.trees.numerals import as_number

_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?"
_PART = r"(?:[a-z]|[ivx]{2,4})"
_ASIDE = r"\([^()\[\]\n]{0,80}[^\W\d](?<!inf)(?<!infinity)\)"
"""Words such as `(5 marks)`. A tree in round brackets would end in a number."""
LABEL = re.compile(
    rf"""(?: (?:q|ex|question|exercise|problem|task|tree)\.?[ ]?{_NUMBER} (?:[ ]?\({_PART}\))? [.):]?
           | {_NUMBER} (?:[.):] | [ ]?\({_PART}\)[.:]?)
           | \((?:{_NUMBER}|{_PART})\) [.:]?
           | {_PART}\)
         ) (?:[ \t]*{_ASIDE}:?)? (?:[ \t]+|(?=\n)|\Z)""",
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d]{2}[^:=>→]*:?")


def past_label(text: str, offset: int = 0) -> int:
    """The offset after any label that stands here. With no mark after it, `Q1` only begins a longer title."""
    label = LABEL.match(text, offset)
    if label is None or (label[0].rstrip()[-1].isalnum() and text[label.end() : label.end() + 1].strip()):
        return offset
    return label.end()


def sections_of(lines: Sequence[Line]) -> Iterator[tuple[str | None, Sequence[Line]]]:
    """The lines under each heading, with its title. A text with no heading on top is one section."""
    starts = [index for index in range(len(lines)) if _is_heading(lines, index)]
    is_headed = bool(starts) and all(_is_preamble(line, lines[starts[0]]) for line in lines[: starts[0]])
    if not is_headed or all(as_number(line.text) is not None for line in lines):
        yield None, lines
        return
    starts = [index for index in starts if lines[index].indent == lines[starts[0]].indent]
    for start, end in itertools.pairwise([*starts, len(lines)]):
        if end > start + 1:
            yield lines[start].text.rstrip(":"), lines[start + 1 : end]


def _is_preamble(line: Line, heading: Line) -> bool:
    return line.indent == heading.indent and bool(_WORDS.fullmatch(line.text))


def _is_heading(lines: Sequence[Line], index: int) -> bool:
    """Whether a line is a label, perhaps with words. With several children it is an outline's root."""
    line = lines[index]
    label = LABEL.match(line.text)
    if label is None or index + 1 == len(lines):
        return False
    words = line.text[label.end() :]
    if words and (":" in label[0] or not _WORDS.fullmatch(words)):
        return False
    following = (lines[later] for later in range(index + 1, len(lines)))
    below = list(itertools.takewhile(lambda other: other.indent > line.indent, following))
    children = [other for other in below if other.indent == below[0].indent]
    return len(children) <= 1 or (children == below and is_adjacency_list(below))
