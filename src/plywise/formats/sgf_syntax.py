"""The Smart Game Format, as far as it is the same for every game: trees of nodes with properties."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from plywise.game.text import normalised

START = re.compile(r"\(\s*;")
TOKEN = re.compile(
    r"\s*(?:(?P<mark>[();])|(?P<name>[A-Za-z]+)|\[(?P<value>(?:\\.|[^\\\]])*+)\]|(?P<stray>\S))", re.DOTALL
)
ROOT = re.compile(r"(?=\(\s*;(?!\s*[BW]\s*\[))")
"""Where a game may start. A variation nearly always starts with a move."""
CHARSET = re.compile(r"(?<![A-Za-z])CA\s*\[\s*([\w.:-]+)\s*\]")
WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
"""Files often use more characters than the charset that they name has."""
AS_LATIN_1 = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(128, 160)}


@dataclass
class Node:
    """The values of each property, still escaped."""

    line: int
    properties: dict[str, list[str]] = field(default_factory=dict)
    in_order: list[tuple[str, str]] = field(default_factory=list)
    """Each value after its property's name, as the file has them. GGF has all its moves in one node."""

    def text(self, name: str) -> str:
        """A property's first value, or nothing."""
        escaped = (self.properties.get(name) or [""])[0]
        return re.sub(r"\\(?:\n|(.))", lambda found: found[1] or "", escaped).strip()


@dataclass
class MainLine:
    """The nodes of a game's first variation, and the line and cause of any flaw in its syntax."""

    nodes: list[Node]
    flaw: tuple[int, str] | None = None
    start: int = 0
    end: int = 0
    """The offsets of its first node's properties and of its last node's end, in a text that is in UTF-8."""


def escape(text: str) -> str:
    """Text as the value of a property."""
    return re.sub(r"[\\\]]", r"\\\g<0>", text)


def main_lines(text: str) -> Iterator[MainLine]:
    """The games of a collection. What lies between them, such as the header of a mail, is skipped."""
    text = _recoded(normalised(text))
    at, line = 0, 1
    while found := START.search(text, at):
        game, end = _read_game(text, found.start(), line + text.count("\n", at, found.start()))
        game.start = found.end()
        at, line = end, line + text.count("\n", at, end)
        yield game


def _read_game(text: str, at: int, line: int) -> tuple[MainLine, int]:
    game, depth, is_main = MainLine([]), 0, True
    node, name, values = Node(line), "", None
    while token := TOKEN.match(text, at):
        line, at = line + text.count("\n", at, token.end()), token.end()
        if values == [] and token["value"] is None and token["stray"] != "[":
            game.flaw = game.flaw or (line, "a property has no value in [ ]")
        if token["mark"] == ";":
            node, values = Node(line), None
            game.nodes += [node] if is_main else []
        elif token["mark"]:
            depth, values = depth + (1 if token["mark"] == "(" else -1), None
            game.end = at - 1 if is_main else game.end
            is_main &= token["mark"] == "("
            if not depth:
                return game, at
        elif token["name"]:  # Old files spell names out, as in AddBlack.
            name = re.sub("[a-z]", "", token["name"]) or token["name"].upper()
            values = node.properties.setdefault(name, [])
        elif token["value"] is not None and values is not None:
            values.append(token["value"])
            node.in_order.append((name, token["value"]))
        elif token["stray"] == "[":
            game.flaw = game.flaw or (line, "a [ is never closed, so the file may be cut short")
            return game, len(text)
        else:
            game.flaw = game.flaw or (line, f"{token[0].strip()[:20]!r} is out of place")
    game.flaw = game.flaw or (line, "a ( is never closed, so the file may be cut short")
    return game, len(text)


def in_utf8(text: str) -> str:
    """A file as it should be if it is saved as UTF-8, whichever charset it named."""
    return CHARSET.sub("CA[UTF-8]", _recoded(normalised(text)))


def _recoded(text: str) -> str:
    """Apply each game's CA property. Lines that were not UTF-8 have been read as Windows-1252 or Latin-1."""
    parts, charset = [], "utf-8"
    for part in ROOT.split(text):
        if found := CHARSET.search(part):
            charset = found[1]
        parts.append(
            part if part.isascii() else "\n".join(_line_in(charset, line) for line in part.split("\n"))
        )
    return "".join(parts)


def _line_in(charset: str, line: str) -> str:
    try:
        name = codecs.lookup(charset).name
        is_read = name in ("utf-8", "iso8859-1") or name.startswith(("utf-16", "utf-32"))
        return line if is_read else line.translate(AS_LATIN_1).encode("latin-1").decode(WIDER.get(name, name))
    except (LookupError, UnicodeError):  # The charset is unknown, or the file has been converted since.
        return line
