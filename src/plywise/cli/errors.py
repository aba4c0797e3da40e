"""Turns whatever goes wrong in a command into a short message and an exit status."""

import contextlib
import functools
import linecache
import os
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec

import typer
from rich.text import Text

from plywise.cli import BAD_INPUT, INTERRUPTED, terminal
from plywise.cli.terminal import plain, plain_lines
from plywise.game import InterpretedWarning, NotationWarning, PlywiseError
from plywise.game.blame import place_of

TRACEBACK_VARIABLE = "PLYWISE_TRACEBACK"

Options = ParamSpec("Options")


def guarded(command: Callable[Options, None]) -> Callable[Options, None]:
    """`command` with the terminal open, tidy warnings, and no traceback."""

    @functools.wraps(command)
    def run(*arguments: Options.args, **options: Options.kwargs) -> None:
        with terminal.opened(), warnings.catch_warnings():
            warnings.simplefilter("always", InterpretedWarning)
            warnings.simplefilter("always", NotationWarning)
            warnings.showwarning = _show_warning
            try:
                command(*arguments, **options)
            except (typer.Exit, typer.BadParameter):
                raise
            except KeyboardInterrupt:
                raise typer.Exit(INTERRUPTED) from None
            except BrokenPipeError:
                _discard_output()
            except (Exception, SystemExit) as error:
                with contextlib.suppress(OSError):
                    report(error)
                raise typer.Exit(BAD_INPUT) from None

    return run


def report(error: BaseException, where: str = "", advice: str = "") -> None:
    """Tell the user of an error. `where` is the part of their input that led to it."""
    if os.environ.get(TRACEBACK_VARIABLE):
        terminal.tell(plain_lines("".join(traceback.format_exception(error))))
    message = Text.assemble(("error: ", "bold red"), f"{plain(where)}: " if where else "")
    message.append(plain_lines(describe(error)))
    if (place := _place(error)) is not None:
        message.append("\n").append(source_at(place))
    if advice:
        message.append(f"\n  {advice}", style="dim")
    terminal.tell(message)


def source_at(place: tuple[str, int]) -> Text:
    """The name of a line in the user's file, and its text."""
    file, line = place
    shown = Text(f"  {plain(shortened(file))}, line {line}", style="cyan")
    if source := linecache.getline(file, line).strip():
        shown.append(f"\n    {plain(source)}", style="default")
    return shown


def shortened(text: str) -> str:
    """`text` with its paths relative to the working directory, where they lie inside it."""
    try:
        folder = Path.cwd()
    except OSError:
        return text
    prefix = f"{folder}{os.sep}"
    return text.removeprefix(prefix).replace(f" {prefix}", " ")


def _place(error: BaseException) -> tuple[str, int] | None:
    if isinstance(error, SyntaxError) and error.filename and error.lineno and Path(error.filename).is_file():
        return error.filename, error.lineno
    return place_of(error)


def describe(error: BaseException) -> str:
    """An error's message, with its type unless it is one of ours."""
    if isinstance(error, PlywiseError):
        return str(error)
    if isinstance(error, SystemExit):
        return f"the game's code called exit({error.code!r})"
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if (place := place_of(error)) is not None:
        message = message.removesuffix(f" ({place[0]}, line {place[1]})")
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    text = (
        str(message)
        if category in (InterpretedWarning, NotationWarning)
        else f"{filename}:{lineno}: {message}"
    )
    terminal.tell(Text.assemble(("warning: ", "bold yellow"), plain(shortened(text))))


def _discard_output() -> None:
    """Python flushes the streams as it exits, and would complain of the closed pipe again."""
    for console in (terminal.out(), terminal.err()):
        try:
            console.file.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), console.file.fileno())
