"""Chess against outside engines, and against its own UCI front under a fast clock."""

import shlex
import sys
from collections.abc import Iterator

from benchmarks.common import Row, data, program
from benchmarks.matches import JOBS, standing
from plywise import Player, match
from plywise.games import Chess

PEERS = {
    "Stockfish limited to 2400": ("stockfish", "UCI_LimitStrength=true UCI_Elo=2400"),
    "sunfish": ("sunfish-uci", ""),
}


def run(quick: bool) -> Iterator[Row]:
    openings = data("chess/openings/Fens.txt")
    itself = f"uci {shlex.quote(sys.executable)} -m plywise uci"
    result = match(
        Chess(), itself, itself, clock="2+0.02", games=2 if quick else 100, openings=openings, jobs=JOBS
    )
    yield Row(f"losses on time in {result.games} games at 2 s + 0.02 s", str(result.reasons.get("time", 0)))
    for name, (command, options) in PEERS.items():
        peer = f"uci {shlex.quote(program(command))} {options}"
        result = match(
            Chess(), Player(), peer, time=0.1, games=2 if quick else 200, openings=openings, jobs=JOBS
        )
        yield standing("chess at 0.1 s a move", name, result)
