"""Exported players: their size, the time to make them, their speed, and that they answer as Python does."""

import contextlib
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Row, agree, duration, timed
from benchmarks.exported import agreement
from benchmarks.exported.players import Library, Module
from benchmarks.readiness import python
from plywise.apps.common.loading import load_game

GAMES = {
    "connect4": 2_000_000,
    "chess": 500_000,
    "othello": 2_000_000,
    "examples/kalah.py": 5_000_000,
    "examples/natural/morris.py": 300_000,
    "examples/natural/hex7.py": 1_000_000,
}
"""The nodes for which each is searched."""


def run(quick: bool) -> Iterator[Row]:
    for name, nodes in list(GAMES.items())[: 1 if quick else None]:
        start = load_game(name, None)()
        search = functools.partial(agreement.best, start, nodes=nodes)
        expected, native = timed(search, runs=4)
        for suffix, kind in (".mjs", Module), (".so", Library):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"game{suffix}"
                command = "-m", "plywise", "export", name, "--out", str(path)
                _, making = timed(functools.partial(python, *command, cache=folder))
                with contextlib.closing(kind(path)) as player:
                    answer, seconds = timed(functools.partial(player.best, [], nodes=nodes), runs=3)
                size = f"{path.stat().st_size / 1000:,.0f} KB in {duration(making)}"
            agree(name, agreement.without_nodes(answer), expected)
            what = f"`{name}` as `{suffix}`, {size}: {nodes:,} nodes"
            peer = f"`search`: {duration(native)}"
            yield Row(what, duration(seconds), peer, f"{native / seconds:.2f}x as fast")
