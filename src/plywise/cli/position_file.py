"""Opens a file, or a pipe, that has one position a line."""

from collections.abc import Iterable

from plywise.cli import standard_input
from plywise.game import Game
from plywise.game.position_lines import PositionLines
from plywise.game.text_files import read_text


class PositionFile(PositionLines):
    """The lines that are neither blank nor comments, with their numbers. A pipe's `count` is unknown."""

    def __init__(self, path: str, game: type[Game]) -> None:
        super().__init__(game)
        self.name = standard_input.NAME if path == standard_input.PATH else path
        self.count: int | None = None
        self.is_typed = path == standard_input.PATH and standard_input.is_typed()
        self.lines: Iterable[tuple[int, str]]
        if path == standard_input.PATH:
            self.lines = self.numbered(standard_input.lines())
        else:
            self.lines = list(self.numbered(read_text(path).split("\n")))
            self.count = len(self.lines)
