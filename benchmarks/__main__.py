"""`python -m benchmarks [NAME ...] [--quick]`, from the root of the checkout."""

import importlib
import pkgutil
from typing import Annotated

import typer

import benchmarks
from benchmarks.common import Unavailable

SPEED = ("perft", "natural", "large_states", "easy_ai", "connect_four", "threads", "readiness", "chess_speed")
NAMES = (
    *SPEED,
    "own_search",
    "adapted",
    "chess_suites",
    "chess_play",
    "endgame_tables",
    "proofs",
    "board_sizes",
    "checkers",
    "othello_endgames",
    "othello_play",
    "techniques",
    "learning",
    "models",
    "last_release",
    "gnu_chess",
    "stockfish",
    "chance",
    "value_iteration",
    "opponents",
    "backgammon",
    "monte_carlo",
    "go_rules",
    "go_count",
    "go_play",
    "pachi",
    "poker",
    "holdem",
    "scrabble",
    "battleship",
    "bridge_play",
    "double_dummy",
    "monopoly",
    "playtests",
    "tournaments",
    "levels",
    "tuning",
    "exports",
    "every_export",
)
MODULES = {
    each.name.rpartition(".")[2]: each.name
    for each in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")
}


def main(
    names: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(NAMES)}. Default: those of speed.")
    ] = None,
    quick: Annotated[bool, typer.Option(help="A small share of the work, to see that it all runs.")] = False,
) -> None:
    """Time Plywise beside its peers, and print a Markdown table."""
    if unknown := set(names or ()).difference(NAMES):
        raise typer.BadParameter(f"there is no benchmark named {', '.join(sorted(unknown))}")
    print("| what | Plywise | peer | ratio |\n|---|---|---|---|")
    skipped = False
    for name in names or SPEED:
        try:
            for row in importlib.import_module(MODULES[name]).run(quick):
                print(f"| {' | '.join(row)} |", flush=True)
        except (Unavailable, ModuleNotFoundError) as error:
            advice = ": pip install '.[peers]'" if isinstance(error, ModuleNotFoundError) else ""
            typer.echo(f"{name} is skipped: {error}{advice}", err=True)
            skipped = True
    raise typer.Exit(2 if skipped else 0)


typer.run(main)
