"""Game files in the manner of PGN, as PDN and Othello's databases are: tag pairs, then numbered moves."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from plywise.game import NotationError, Record
from plywise.game.text_files import normalised

DASHES = "\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}-"
"""For the end of a character class."""
TAG = re.compile(r'\[\s*(?P<name>\w+)\s*"(?P<value>(?:\\.|[^\\\n])*?)"\s*\]')
COMMENT = r"\{[^{}]*\}|[;%#].*|\$\d+|\([!?]+\)|[!?]+|\d+ ?[.…]+|[.…,]+"
"""With move numbers and marks of strength, which say nothing of the moves either."""
WORD = rf"(?:(?<=\d) ?[x{DASHES}] ?(?=\d)|[^\s(){{}}\[;,.!?$])+|\S"
"""A move stays one word when there are spaces in it, as in `11 - 15`."""
TOKEN = re.compile(rf"(?P<tag>{TAG.pattern})|(?P<broken>\[.*)|{COMMENT}|(?P<word>{WORD})")
DRAW = rf"(?:1/2|½)(?:[{DASHES}](?:1/2|½))?"
RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}
NUMBERED = re.compile(r"\s*\d+\s*\.")
LINE_WIDTH = 79


@dataclass
class Entry:
    """One game as its file spells it, without comments and variations."""

    number: int
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)
    """The text of each move, after the number of its line."""
    result: str = "*"
    flaw: tuple[int, str] | None = None

    def tag(self, name: str, default: str = "") -> str:
        """The value of a tag, whatever the case of its name."""
        return next((text for key, text in self.tags.items() if key.casefold() == name.casefold()), default)

    def add_tag(self, pair: re.Match[str]) -> None:
        """Take a match of `TAG`."""
        self.tags[pair["name"]] = re.sub(r'\\(["\\])', r"\1", pair["value"]).strip()

    def error(self, cause: object, line: int | None = None) -> NotationError:
        """An error that says which game it is about."""
        return NotationError(f"game {self.number}, line {line or self.line}: {cause}")

    @property
    def players(self) -> tuple[str, ...]:
        """Black moves first."""
        names = self.tag("Black"), self.tag("White")
        return names if any(names) else ()

    @property
    def score(self) -> float | None:
        """For Black, whose points come first."""
        return score_of(self.result) if self.result != "*" else score_of(self.tag("Result"))


def score_of(result: str) -> float | None:
    """1, 0.5 or 0 from a result such as `1-0`, `1/2-1/2` or `21-43`, or None if it is not one."""
    points = re.fullmatch(rf"(\d{{1,2}})[:{DASHES}](\d{{1,2}})", "".join(result.split()))
    if points is None:
        return 0.5 if re.match(r"\s*(1/2|½|0?\.5|draw)", result, re.IGNORECASE) else None
    black, white = map(int, points.groups())
    return 1.0 if black > white else 0.0 if black < white else 0.5 if black else None


def read(
    text: str, move: re.Pattern[str], result: re.Pattern[str], replay: Callable[[Entry], Record]
) -> Iterator[Record | NotationError]:
    """Each game of a file as `replay` makes it, or the reason why it cannot be read."""
    for entry in _Scanner(move, result).entries(text):
        try:
            yield entry.error(entry.flaw[1], entry.flaw[0]) if entry.flaw else replay(entry)
        except NotationError as error:
            yield error


def write(record: Record, tags: dict[str, str], moves: list[str], result: str) -> str:
    """The text of a game. `tags` override the record's own, and an empty one removes it."""
    named = dict(zip(("Black", "White"), record.players, strict=False)) | {"Result": result} | tags
    replaced = {name.casefold() for name in named}
    kept = {name: text for name, text in record.tags.items() if name.casefold() not in replaced}
    header = [_tag_pair(name, text) for name, text in (kept | named).items() if text or name in kept]
    words = ["1..."] if moves and record.start.turn else []
    for ply, name in enumerate(moves, record.start.turn):
        words += [name] if ply % 2 else [f"{ply // 2 + 1}.", name]
    return "\n".join(
        [*header, *textwrap.wrap(" ".join([*words, result]), LINE_WIDTH, break_on_hyphens=False), "", ""]
    )


def _tag_pair(name: str, text: str) -> str:
    name, text = re.sub(r"\W", "_", name), re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split()))
    return f'[{name} "{text}"]'


class _Scanner:
    """A game ends at its result, or where the tags of the next one start."""

    def __init__(self, move: re.Pattern[str], result: re.Pattern[str]) -> None:
        self._move, self._result = move, result
        self._done: list[Entry] = []
        self._entry: Entry | None = None
        self._names: set[str] = set()
        self._count = 0
        self._variations: list[int] = []
        """The line on which each open variation starts."""

    def entries(self, text: str) -> Iterator[Entry]:
        text = normalised(text)
        line, at, line_checked = 1, 0, 0
        while token := TOKEN.search(text, at):
            line += text.count("\n", at, token.start())
            at = token.end()
            if token["word"] and self._entry is None and line > line_checked:
                line_checked, end = line, (text.find("\n", at) + 1 or len(text) + 1) - 1
                if self._is_title(text[text.rfind("\n", 0, at) + 1 : end]):
                    at = end
                    continue
            self._take(token, line)
            line += token[0].count("\n")
            yield from self._done
            self._done.clear()
        self._finish()
        yield from self._done

    def _is_title(self, line: str) -> bool:
        """Between games, a line with no move and no tag in it."""
        words = [token["word"] for token in TOKEN.finditer(line) if token["word"]]
        is_play = any(self._move.fullmatch(word) or self._result.fullmatch(word) for word in words)
        return not (is_play or NUMBERED.match(line) or TAG.search(line))

    def _take(self, token: re.Match[str], line: int) -> None:
        if token["tag"] or token["broken"]:
            name = (token["name"] or "").casefold()
            if self._entry is not None and (self._entry.moves or self._variations or name in self._names):
                self._finish()
            entry = self._current(line)
            self._names.add(name)
            if token["tag"]:
                entry.add_tag(token)
            else:
                self._fail(line, f'{token[0].strip()[:60]} is not a tag: write [Name "value"]')
        elif token["word"]:
            self._take_word(token["word"], line)

    def _take_word(self, word: str, line: int) -> None:
        entry = self._current(line)
        if word == "(":
            self._variations.append(line)
        elif word == ")" and self._variations:
            self._variations.pop()
        elif word in ("{", "}", ")"):
            self._fail(line, f"a {word} has no partner")
        elif self._variations:
            return
        elif word == "*" or self._result.fullmatch(word):
            entry.result = word
            self._finish()
        else:
            entry.moves.append((line, word))

    def _current(self, line: int) -> Entry:
        if self._entry is None:
            self._count += 1
            self._entry = Entry(self._count, line)
        return self._entry

    def _fail(self, line: int, cause: str) -> None:
        entry = self._current(line)
        entry.flaw = entry.flaw or (line, cause)

    def _finish(self) -> None:
        if self._variations:
            self._fail(self._variations[0], "a ( has no partner")
        if self._entry is not None:
            self._done.append(self._entry)
        self._entry, self._variations, self._names = None, [], set()
