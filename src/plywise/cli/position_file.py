"""Reads a file that has one position a line."""

import contextlib
import io
import re
import sys
from collections.abc import Iterable
from typing import cast

from plywise.cli.positions import move_names
from plywise.game import Game, NotationError, RulesError
from plywise.game.text_files import read_text, stream_lines

STANDARD_INPUT = "-"
QUOTED = re.compile(r'"([^"]*)"\s*([,;\t]|$)')
"""How a spreadsheet saves a first column."""


class PositionFile:
    """The lines that are neither blank nor comments, with their numbers. A pipe's `count` is unknown."""

    def __init__(self, path: str, game: type[Game]) -> None:
        self._game, self._marks = game, _unused_marks(game)
        self.name = "standard input" if path == STANDARD_INPUT else path
        self.count: int | None = None
        self.is_typed = path == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty()
        self.lines: Iterable[tuple[int, str]]
        if path == STANDARD_INPUT:
            stream = cast(io.BufferedIOBase, sys.stdin.buffer if sys.stdin else io.BytesIO())
            self.lines = self._numbered(stream_lines(stream))
        else:
            self.lines = list(self._numbered(read_text(path).split("\n")))
            self.count = len(self.lines)

    def position_text(self, line: str) -> str:
        """The part of a line that is the position.

        Without the `position_in` hook only `;` or `#` ends it. Guessing from where the legal moves stop would
        take a line with a mistyped move for a shorter position.
        """
        if "#" in self._marks:
            line = re.split(r"\s#", line, maxsplit=1)[0]
        if quoted := QUOTED.match(line):
            line = quoted[1]
        if self._has_hook:
            text = self._game.position_in(line)  # type: ignore[attr-defined]
            if not isinstance(text, str):
                raise RulesError(f"position_in returned {text!r}: return the position's part of the line")
            return text
        return line.partition(";")[0] if ";" in self._marks else line

    def advice(self, error: Exception, line: str, is_first: bool) -> str:
        """What else a line that is not a position may have been meant as."""
        if is_first and re.match(r"[^\W\d]{4}", line):
            return "If the line is a title, start it with #."
        is_unmarked = not self._has_hook and ";" in self._marks and ";" not in line and len(line.split()) > 1
        if is_unmarked and isinstance(error, NotationError):
            return "If the line goes on after the position, put ; between them."
        return ""

    @property
    def _has_hook(self) -> bool:
        return "position_in" in self._game.__anatomy__.hooks

    def _numbered(self, lines: Iterable[str]) -> Iterable[tuple[int, str]]:
        comment = "#" if "#" in self._marks else "# "
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.strip(",; \t") and not line.startswith(comment):
                yield number, line


def _unused_marks(game: type[Game]) -> set[str]:
    """Those of `#` and `;` that the game's own notation does without, to judge by its start."""
    with contextlib.suppress(Exception):  # A game need not have a start, and a fault shows when it is used.
        start = game()
        return set("#;").difference(start.notation(), *move_names(start))
    return set("#;")
