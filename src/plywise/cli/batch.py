"""Puts one question to the position that the options describe, or to each position of a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import typer
from rich.console import RenderableType
from rich.text import Text

from plywise.cli import BAD_INPUT, errors, progress, terminal
from plywise.cli.position_file import PositionFile
from plywise.cli.positions import position_from
from plywise.cli.terminal import plain
from plywise.cli.wording import counted
from plywise.game import Game, NotationError, SettingError, UnsupportedGameError


@dataclass(frozen=True)
class Answer:
    """What a command has to say of one position. Only the form that is printed gets made."""

    record: dict[str, Any]
    """For `--json`."""
    in_full: Callable[[], RenderableType]
    in_brief: Callable[[], Text]
    """One line, for a position of a file."""


@dataclass(frozen=True)
class Batch:
    """The options that say which positions to answer for, and how."""

    game: type[Game]
    position: str | None
    moves: str | None
    file: str | None
    as_json: bool

    def answer(self, ask: Callable[[Game], Answer], activity: Callable[[], str] | None = None) -> None:
        """Print each answer as it comes. `activity` describes the work in progress."""
        if self.file is None:
            root = position_from(self.game, self.position, self.moves)
            with progress.showing(activity):
                answer = ask(root)
            if self.as_json:
                terminal.show_json(answer.record)
            else:
                terminal.show(answer.in_full())
        elif self.position is not None:
            raise SettingError("give --position or --file, not both")
        else:
            self._answer_file(PositionFile(self.file, self.game), ask, activity)

    def _answer_file(
        self, file: PositionFile, ask: Callable[[Game], Answer], activity: Callable[[], str] | None
    ) -> None:
        read = failed = 0

        def describe() -> str:
            total = "" if file.count is None else f" of {file.count:,}"
            return f"position {read:,}{total}" + (f": {activity()}" if activity else "")

        with progress.showing(None if file.is_typed else describe):
            for number, line in file.lines:
                read += 1
                try:
                    self._answer_line(file.position_text(line), ask)
                except (UnsupportedGameError, BrokenPipeError):
                    raise
                except Exception as error:
                    failed += 1
                    errors.report(error, f"{file.name}, line {number}", file.advice(error, line, read == 1))
        if not read:
            raise NotationError(f"{file.name} has no positions")
        if failed and read > 1:
            terminal.tell(f"{failed:,} of {counted(read, 'line')} could not be answered.")
        if failed:
            raise typer.Exit(BAD_INPUT)

    def _answer_line(self, text: str, ask: Callable[[Game], Answer]) -> None:
        root = position_from(self.game, text, self.moves)
        answer, name = ask(root), str(root.notation()) or " ".join(text.split())
        if self.as_json:
            terminal.show_json({"position": name, **answer.record})
        else:
            terminal.show(Text.assemble(answer.in_brief(), "  ", (plain(name), "cyan")))
