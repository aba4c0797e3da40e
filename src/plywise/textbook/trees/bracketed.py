"""A text of trees in brackets, with titles and comments between them."""

import re
from collections.abc import Iterator
from typing import Any

from plywise.game import PlywiseError
from plywise.game.text import shorten
from plywise.textbook.trees.building import is_adjacency
from plywise.textbook.trees.edge_sets import adjacency_of_sets, is_edge_set, is_node_set
from plywise.textbook.trees.headings import LABEL, past_label
from plywise.textbook.trees.literal import COMMENT, LiteralReader
from plywise.textbook.trees.located import Table, fault, located
from plywise.textbook.trees.shapes import record_in

START = re.compile(
    r"""(?P<title>[^\[\]{}\n:=]{1,200}[:=][ \t]*)?(?=[\[({]|[^\W\d][\w.]*[(\[])
      | (?P<words>[^\W\d][^\[\]{}\n]{0,200}[ \t])(?=[\[{][ \t]*(?:[-\u2212\d\[({"'\u201c\u2018\n]))""",
    re.VERBOSE,
)
"""What may stand on a line before its tree: nothing, `title:`, `name =` or a few words."""
_GAP = re.compile(rf"(?:[\s,;]+|{COMMENT})*")
_LINE = re.compile(r"[^\n]*")
_FRESH_LINE = re.compile(
    rf"(?<=[^\s,:=\[({{])\s*?\n(?=(?:[^\W\d][^\n:=\[({{]*[:=]\s*|{LABEL.pattern}\s*)?[\[({{])", LABEL.flags
)
"""A bracket at the margin, or its title, after a line that does not ask to be continued."""

Found = tuple[str | None, Any, int]
"""A title, the data of a tree or the error in its place, and its first line."""


class _WaryReader(LiteralReader):
    """For a text with a mistake in it, where a bracket left open must not swallow the trees below."""

    _stop = 0

    def stop_for(self, start: int) -> int:
        if self._stop <= start:
            fresh = _FRESH_LINE.search(self.text, start)
            self._stop = fresh.end() if fresh else len(self.text)
        return self._stop


def bracketed_trees(text: str) -> Iterator[tuple[Found, slice]]:
    """The data of each tree, and where it stands. After a mistake, reading goes on with the next tree."""
    reader, offset, title = LiteralReader(text), 0, None
    while (offset := _skip(text, offset)) < len(text):
        line, begun = reader.line_at(offset), offset
        after_label = past_label(text, offset)
        if _skip(text, after_label) == len(text):  # With nothing after it, `(1)` is a tree.
            after_label = offset
        start = START.match(text, after_label)
        if start is None:
            words = _rest_of_line(text, offset)
            offset += len(words)
            is_last = _skip(text, offset) == len(text)
            if _is_title(text[after_label:offset]) and not (is_last and re.search(r"\d", words)):
                title = words.strip().rstrip(":=").strip()
            else:
                cause = f"{shorten(repr(words.strip()))} is outside the brackets of any tree"
                yield (None, fault(line, cause), line), slice(begun, offset)
            continue
        title = text[begun : start.end()].strip().rstrip(":=").strip() or title
        try:
            data, offset = _read_tree(reader, start.end())
        except PlywiseError as error:
            if type(reader) is LiteralReader and _FRESH_LINE.search(text, start.end()):
                reader = _WaryReader(text)
                continue
            data, offset = located(error, line), reader.stop_for(start.end())
        yield (title, data, line), slice(start.end(), offset)
        title = None


def _read_tree(reader: LiteralReader, start: int) -> tuple[Any, int]:
    text = reader.text
    data, end = reader.read(start)
    if is_node_set(data):
        following = _next_braces(text, end)
        edges, end = (None, end) if following is None else reader.read(following)
        data = adjacency_of_sets(data, edges)
    elif is_edge_set(data):
        data = adjacency_of_sets(None, data)
    elif type(data) is Table and record_in(data) is None and is_adjacency(data):
        end = _add_values(reader, data, end)
    after = _skip(text, end)
    if after < len(text) and "\n" not in text[end:after]:
        extra = _rest_of_line(text, after)
        if extra[0] in "])}":
            raise fault(reader.line_at(after), f"'{extra[0]}' closes nothing: the tree has already ended")
        raise fault(
            reader.line_at(after),
            f"{shorten(repr(extra))} follows the end of the tree: put brackets round all of it, "
            "or each tree on a line of its own",
        )
    return data, end


def _add_values(reader: LiteralReader, mapping: Table, end: int) -> int:
    """An adjacency mapping may be followed by a mapping of its nodes' values."""
    following = _next_braces(reader.text, end)
    if following is None:
        return end
    try:
        values, after = reader.read(following)
    except PlywiseError:
        return end
    if type(values) is not Table or record_in(values) is not None:
        return end
    if any(isinstance(value, list | dict | str) for value in values.values()):
        return end
    mapping.lines = mapping.lines or dict.fromkeys(mapping, mapping.line)
    for name, value in values.items():
        mapping[name] = Table(values.line, value=value, children=mapping.get(name, []))
        mapping.lines.setdefault(name, values.line)
    return after


def _next_braces(text: str, offset: int) -> int | None:
    start = START.match(text, _skip(text, offset))
    return start.end() if start and text.startswith("{", start.end()) else None


def _is_title(words: str) -> bool:
    """Words, a name and a colon, or a rule or code fence. Numbers or a bracket alone are pieces of a tree."""
    if re.search(r"[\]})][\s,]*$", words) and not re.search(r"[\[({]", words):
        return False
    return bool(re.search(r"[^\W\d]{2}|^[^\W\d]\w*:\s*$", words)) or not re.search(r"[\d\[\]{}]", words)


def _skip(text: str, offset: int) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def _rest_of_line(text: str, offset: int) -> str:
    line = _LINE.match(text, offset)
    return line[0] if line else ""
