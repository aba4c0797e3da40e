"""Opens a file, or a pipe, that has one position a line."""

import io
import sys
from collections.abc import Iterable
from typing import cast

from plywise.game import Game
from plywise.game.position_lines import PositionLines
from plywise.game.text_files import read_text, stream_lines

STANDARD_INPUT = "-"


class PositionFile(PositionLines):
    """The lines that are neither blank nor comments, with their numbers. A pipe's `count` is unknown."""

    def __init__(self, path: str, game: type[Game]) -> None:
        super().__init__(game)
        self.name = "standard input" if path == STANDARD_INPUT else path
        self.count: int | None = None
        self.is_typed = path == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty()
        self.lines: Iterable[tuple[int, str]]
        if path == STANDARD_INPUT:
            stream = cast(io.BufferedIOBase, sys.stdin.buffer if sys.stdin else io.BytesIO())
            self.lines = self.numbered(stream_lines(stream))
        else:
            self.lines = list(self.numbered(read_text(path).split("\n")))
            self.count = len(self.lines)
