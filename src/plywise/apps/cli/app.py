"""Assembles the commands."""

import importlib
from typing import Annotated

import typer

from plywise.apps.cli.registration import register
from plywise.game.version import VERSION

COMMANDS = (
    "play",
    "serve",
    "export",
    "best",
    "solve",
    "verify",
    "perft",
    "count",
    "show",
    "check",
    "match",
    "tournament",
    "playtest",
    "analyse",
    "train",
    "tune",
    "book",
    "probcut",
    "endgame",
    "uci",
    "gtp",
    "explain",
    "exercise",
    "study",
)
"""The modules of `commands/`, in the order of `--help`."""


def build() -> typer.Typer:
    """The application, with every command under the same handling of errors and output."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_plywise)
    for name in COMMANDS:
        command = getattr(importlib.import_module(f"plywise.apps.cli.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            register(app, name, command)
    return app


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"plywise {VERSION}")
        raise typer.Exit


def _plywise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Write the rules of a game in plain Python; get a player that runs at native speed.

    \b
    Try:  plywise play connect4
          plywise solve tictactoe --moves "5 2"
          plywise check my_game.py
    """
