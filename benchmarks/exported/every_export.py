"""Exports every built-in game and example, and compares both kinds of player with Python along a game."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import plywise
from benchmarks.common import ROOT, Row, agree
from benchmarks.exported import agreement
from benchmarks.exported.players import Library, Module
from plywise.apps.common.loading import load_game
from plywise.exporting.targets import LIBRARIES
from plywise.games import BUILT_IN, ConnectFour

EXAMPLES = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "examples").rglob("*.py"))
LIMITS = {"depth": 2, "seed": 1}, {"nodes": 3000, "seed": 1}, {"level": 3, "seed": 1}
POSITIONS = 5


def run(quick: bool) -> Iterator[Row]:
    for name in ["tictactoe"] if quick else [*BUILT_IN, *EXAMPLES]:
        yield Row(f"`{name}`", compared(name))
    for name, target in {} if quick else LIBRARIES.items():
        with tempfile.TemporaryDirectory() as folder:
            path, _ = plywise.export(ConnectFour(), Path(folder) / f"game{target.suffix}", target=name)
            yield Row(f"`connect4` for `{name}`", f"built, {path.stat().st_size / 1000:,.0f} KB")


def compared(name: str) -> str:
    """How many answers are Python's, which is all of them, or why the game is refused."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        try:
            start = load_game(name, None)()
            paths = [plywise.export(start, Path(folder) / f"game{suffix}")[0] for suffix in (".mjs", ".so")]
        except plywise.PlywiseError as error:
            return f"refused: {error}"
        players = [
            stack.enter_context(contextlib.closing(each)) for each in (Module(paths[0]), Library(paths[1]))
        ]
        game = list(agreement.random_game(start, seed=1, plies=200))
        plywise.search(
            start, nodes=30_000
        )  # A first search may spend nodes on finding the room that it needs.
        searches = 0
        for position, moves in *game[:: len(game) // POSITIONS + 1], *game[-2:]:
            views = [agreement.show(position), *(player.show(moves) for player in players)]
            agree(f"{name} after {moves}", *(view | {"moves": sorted(view["moves"])} for view in views))
            for limits in () if position.turn == plywise.CHANCE else LIMITS:
                searches += 1
                answers = (agreement.without_nodes(player.best(moves, **limits)) for player in players)
                agree(f"{name} after {moves}, {limits}", agreement.best(position, **limits), *answers)
    return f"the same in {searches} searches"
