"""Cuts a PGN file into games. Unlike in `tagged.py`, a game need have neither tags nor a result."""

import re
from collections.abc import Iterator

from plywise.game.text_files import normalised
from plywise.games.tagged import TAG, Entry

SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
PARTS = r"""(?P<broken>\[.*) | ;.* | ^[ \t]*(?:[%\#]|//).*  # Comments that end with their line.
      | (?P<number>\d++\s*+\.+ | [1-9]\d*+(?!\S)) | \.+ | … | [(){]  # Move numbers and brackets.
      | \$\d+ | e\.p\. | [!?]+ | \+/?[-=] | [-=]/?\+ | [=±∓⩲⩱∞]  # Annotations.
      | (?P<word>[^\s(){;$]+)"""
TOKEN = re.compile(rf"(?P<tag>{TAG.pattern}) | {PARTS}", re.VERBOSE | re.MULTILINE)
COMMENT_END = re.compile(r'\}|\n\n(?=\[\w+ ")|\Z')
"""A comment that is left open does not take the next game with it."""
PLAY = re.compile(r"\b[KQRBN]?[a-h]?x?[a-h][1-8]\b|[{(\[]|^\s*1\.|\*|1-0|0-1|1/2", re.IGNORECASE)
"""Between games, a line with none of this is a title."""


def entries(text: str) -> Iterator[Entry]:
    """The games of a file, each with the words of its main line."""
    text, game = normalised(text), _Game(0, 0)
    at, line, line_checked = 0, 1, 0
    while token := TOKEN.search(text, at):
        breaks = text.count("\n", at, token.start())
        line, at = line + breaks, token.end()
        is_play = token["word"] or token["number"]
        if is_play and game.is_between and line > line_checked and (breaks or line == 1):
            line_checked, end = line, (text.find("\n", at) + 1 or len(text) + 1) - 1
            if not PLAY.search(text[token.start() : end]):
                at = end
                continue
        if game.gives_way_to(token, has_gap=breaks > 1):
            yield from game.finished()
            game = _Game(game.entry.number + 1, line)
        if token[0] == "{" and (close := COMMENT_END.search(text, at)):
            at = close.start() + (close[0] == "}")
            if close[0] != "}":
                game.fail(line, "a comment is not closed")
        else:
            game.take(token, line)
        line += text.count("\n", token.start(), at)
    yield from game.finished()


class _Game:
    """The game that is being read. Number 0 stands for whatever comes before the first."""

    def __init__(self, number: int, line: int) -> None:
        self.entry, self._names = Entry(number, line), set[str]()
        self._is_numbered = self._has_ended = False
        self._variations: list[int] = []
        """The line on which each open variation starts."""

    @property
    def is_between(self) -> bool:
        """Whether no game is under way."""
        return self._has_ended or not self.entry.number

    def gives_way_to(self, token: re.Match[str], has_gap: bool) -> bool:
        """Whether a token starts the next game."""
        has_words = self._has_ended or bool(self.entry.moves)
        if not self.entry.number:
            return bool(token.lastgroup) or token[0] in "()"
        if token["tag"] or token["broken"]:
            return has_words or (token["name"] or "").casefold() in self._names
        if self._variations or not has_words:
            return False
        if token["number"]:
            return token[0] in ("1", "1.") and (has_gap or self._has_ended)
        return bool(token["word"]) and has_gap and (self._has_ended or not (self._names or self._is_numbered))

    def take(self, token: re.Match[str], line: int) -> None:
        """Add a token that is no comment in braces."""
        self._is_numbered |= bool(token["number"])
        if token["tag"]:
            self._names.add(token["name"].casefold())
            self.entry.add_tag(token)
        elif token["broken"]:
            self.fail(line, f'{token[0].strip()[:60]} is not a tag: write [Name "value"]')
        elif token[0] == "(":
            self._variations.append(line)
        elif token[0] == ")" and not self._variations:
            self.fail(line, "a variation is not opened")
        elif token[0] == ")":
            self._variations.pop()
        elif token["word"] and not self._variations:
            self._take_word(token["word"], line)

    def fail(self, line: int, cause: str) -> None:
        """Note a flaw. The first is the one that is reported."""
        self.entry.flaw = self.entry.flaw or (line, cause)

    def finished(self) -> Iterator[Entry]:
        """The game, if there is one."""
        if self._variations:
            self.fail(self._variations[0], "a variation is not closed")
        if self.entry.number or self.entry.flaw:
            yield self.entry

    def _take_word(self, word: str, line: int) -> None:
        if self._has_ended:
            self.fail(line, f"{word[:20]!r} comes after the result")
        self._has_ended = word.replace("½", "1/2") in (*SCORES, "*")
        if self._has_ended:
            self.entry.result = word
        else:
            self.entry.moves.append((line, word))
