"""Playouts a second on Kalah, beside OpenSpiel's MCTS and mancala, which are both C++."""

import runpy
import time
from collections.abc import Iterator

from benchmarks.common import ROOT, Row
from plywise import Engine

RUNS = 3


def run(quick: bool) -> Iterator[Row]:
    import pyspiel

    start, game = runpy.run_path(str(ROOT / "examples" / "kalah.py"))["Kalah"](), pyspiel.load_game("mancala")
    Engine().search(start, algorithm="mcts", nodes=1)
    ours = peers = 0.0
    for seed in range(1 if quick else RUNS):
        began = time.process_time()
        playouts = (
            Engine().search(start, algorithm="mcts", nodes=10**6 if quick else 10**7, seed=seed).playouts
        )
        ours = max(ours, playouts / (time.process_time() - began))
        # One playout a leaf, UCT's constant, the playouts, the memory in MB, proofs, the seed, no printing.
        bot = pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, playouts, 1000, True, seed, False
        )
        began = time.process_time()
        root = bot.mcts_search(game.new_initial_state())
        peers = max(peers, root.explore_count / (time.process_time() - began))
    yield Row(
        "MCTS on kalah.py, playouts a second",
        f"{ours:,.0f}",
        f"OpenSpiel: {peers:,.0f}",
        f"{ours / peers:.3g}x as fast",
    )
