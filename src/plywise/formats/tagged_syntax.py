"""The scanner for PGN and the formats that copy its syntax. Each format supplies a `Dialect`.

It cuts a file into games. A game need have neither tags, nor move numbers, nor a result.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from plywise.game import Game, NotationError
from plywise.game.text import normalised

TAG = re.compile(r'\[\s*(?P<name>\w+)\s*"(?P<value>(?:\\.|[^\\\n])*?)"\s*\]')
COMMENT_END = re.compile(r'\}|\n\n(?=\[\w+ ")|\n(?=\[Event ")|\Z')
"""Where a comment ends: at its brace, or at the next game's tags if it was left open."""
FIRST_NUMBER = re.compile(r"1(?:\s*\.(?!\s*[.…])|(?=\s+\w))")
"""`1.` or `1`, but not the `1...` that comes before the reply."""
LABEL = re.compile(r"[^\[{;]*?[:=|\t] *(?=1\.)")
"""The name before an opening, as in `Sicilian: 1. e4 c5`."""
PROSE = re.compile(r"[^\W\d]{4}")
STRUCTURE = re.compile(r"^\s*\d+\s*\.|\{[^}]*$|\[\s*\w+\s*\"")
"""A move number, a comment that goes on to the next line, or a tag. No title has these."""
REPEATABLE = "note"
"""The one tag that a game with sections may have several times."""


class Dialect:
    """How one game's files are spelt.

    `tokens` is a verbose pattern with the groups `number` and `word`. What it matches outside them, such as
    a mark of strength, is passed over. `move` finds a move in a line, and `result` matches a result.

    A format that has a `heading` is one of sections, like PBN: words belong to the tag before them, and more
    tags may follow. The heading is the tags that start a game, the last of which no game is without.
    """

    def __init__(self, tokens: str, move: str, result: str, heading: tuple[str, ...] = ()) -> None:
        self.heading = [name.casefold() for name in heading]
        self.token = re.compile(
            rf"(?P<tag>{TAG.pattern}) | (?P<broken>\[.*) | ;.* | {tokens} | [(){{}}]",
            re.VERBOSE | re.MULTILINE,
        )
        self.move, self.result = re.compile(move, re.IGNORECASE), re.compile(rf"\*|{result}")

    def is_title(self, line: str) -> bool:
        """Whether a line has no part of a game in it."""
        words = (token["word"] or "" for token in self.token.finditer(line))
        return not (
            STRUCTURE.search(line) or self.move.search(line) or any(map(self.result.fullmatch, words))
        )


@dataclass
class GameText:
    """One game as its file spells it, without comments and variations."""

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)
    """The text of each move, after the number of its line."""
    result: str | None = None
    flaw: tuple[int, str] | None = None
    is_bare: bool = True
    """Whether it has neither tags nor move numbers, so that nothing shows where it ends."""
    number: int = 0
    end: int = 0
    """Where in the normalised text its moves end, with their comments. The result, if any, comes next."""
    sections: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    """In a format of sections, the words that follow each tag, by its name in lower case."""

    def tag(self, name: str, default: str = "") -> str:
        """The value of a tag, whatever the case of its name."""
        return next((text for key, text in self.tags.items() if key.casefold() == name.casefold()), default)

    def start(self, game: type[Game], usual: str = "") -> Game:
        """The position that the FEN tag sets up. With no such tag it is `usual`, or the game's own start."""
        try:
            return game.parse(fen) if (fen := self.tag("FEN", usual)) else game()
        except NotationError as error:
            raise self.error(f"the FEN tag: {error}") from None

    def error(self, cause: object, line: int | None = None) -> NotationError:
        """An error that says which game it is about."""
        return NotationError(f"game {self.number}, line {line or self.line}: {cause}")


def game_texts(text: str, dialect: Dialect) -> Iterator[GameText]:
    """The games of a file, each with the words of its main line."""
    text, game = normalised(text), _Collector(dialect)
    at, line, line_checked = 0, 1, 0
    while token := dialect.token.search(text, at):
        breaks = text.count("\n", at, token.start())
        line, at = line + breaks, token.end()
        if (token["word"] or token["number"]) and line > max(line_checked, game.last_line):
            line_checked, end = line, (text.find("\n", at) + 1 or len(text) + 1) - 1
            if length := game.heading_in(text[token.start() : end]):
                at = token.start() + length
                continue
        if game.gives_way_to(token, line, has_gap=breaks > 1):
            yield from game.finished()
            game = _Collector(dialect)
        if token[0] == "{" and (close := COMMENT_END.search(text, at)):
            at = close.start() + (close[0] == "}")
            if close[0] != "}":
                game.fail(line, "a { has no partner, so its comment never ends")
        elif token.lastgroup or token[0] in ("(", ")", "}"):
            game.take(token, line)
        game.reach(at)
        line += text.count("\n", token.start(), at)
    yield from game.finished()


class _Collector:
    """Gathers the tokens of one game, and says where the next game starts."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self._written, self._names = dialect, GameText(0), set[str]()
        self._variations: list[int] = []
        """The line on which each open variation starts."""
        self._section = ""
        self.last_line = 0
        """The line of the latest token, or 0 before the first."""

    def heading_in(self, line: str) -> int:
        """The length of the title or the label that a line starts with. A tagged game has none inside it."""
        is_between = not self.last_line or self._written.result is not None
        if not is_between and (self._names or self._variations):
            return 0
        if self._dialect.is_title(line):
            return len(line) if is_between or PROSE.search(line) else 0
        label = LABEL.match(line)
        return label.end() if label and self._dialect.is_title(label[0]) else 0

    def gives_way_to(self, token: re.Match[str], line: int, has_gap: bool) -> bool:
        """Whether a token starts the next game."""
        written, starts_line = self._written, line > self.last_line
        if token["tag"] or token["broken"]:
            name, heading = (token["name"] or "").casefold(), self._dialect.heading
            if heading:
                is_repeated = name in self._names and name != REPEATABLE
                return is_repeated or (has_gap and name in heading and heading[-1] in self._names)
            return bool(written.result or written.moves or self._variations) or name in self._names
        if self._variations or not token.lastgroup:
            return False
        is_first = bool(token["number"] and FIRST_NUMBER.match(token.string, token.start()))
        if written.result:
            return starts_line or is_first
        if len(written.moves) == 1 and is_first:  # Some files number the reply to the first move `1.` too.
            return has_gap or (starts_line and not self._names)
        return bool(written.moves) and (is_first or (has_gap and written.is_bare))

    def take(self, token: re.Match[str], line: int) -> None:
        """Add a tag, a move number, a word or a bracket."""
        written, self.last_line = self._written, line
        written.line = written.line or line
        written.is_bare &= not (token["tag"] or token["number"])
        if token["tag"]:
            self._section = token["name"].casefold()
            self._names.add(self._section)
            written.tags[token["name"]] = re.sub(r'\\(["\\])', r"\1", token["value"]).strip()
        elif token["broken"]:
            self.fail(line, f'{token[0].strip()[:60]} is not a tag: write [Name "value"]')
        elif token[0] == "(":
            self._variations.append(line)
        elif token[0] == ")" and self._variations:
            self._variations.pop()
        elif token[0] in (")", "}"):
            self.fail(line, f"a {token[0]} has no partner")
        elif token["word"] and not self._variations:
            self._take_word(token["word"], line)

    def reach(self, offset: int) -> None:
        """Note where the latest token ends."""
        if self._written.result is None:
            self._written.end = offset

    def fail(self, line: int, cause: str) -> None:
        """Note a flaw. The first is the one that is reported."""
        self._written.flaw = self._written.flaw or (line, cause)

    def finished(self) -> Iterator[GameText]:
        """The game, if there is one."""
        written = self._written
        if self._variations:
            self.fail(self._variations[0], "a ( has no partner, so its variation never ends")
        if written.tags or written.moves or written.result or written.flaw:
            yield written

    def _take_word(self, word: str, line: int) -> None:
        written = self._written
        if self._dialect.heading:
            written.sections.setdefault(self._section, []).append((line, word))
        elif self._dialect.result.fullmatch(word):
            written.result = written.result or word
        elif written.result:
            self.fail(line, f"{word[:20]!r} comes after the result")
        else:
            written.moves.append((line, word))
