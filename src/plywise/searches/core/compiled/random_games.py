"""Random games from the root, which show whether its end is within the reach of a search."""

from plywise.compiler.native import Buffer, allocate, has_hook, heap_mark, heap_release, unoptimised
from plywise.game import CHANCE, Bitboard
from plywise.game.randomness import Random
from plywise.rules.traits import has_evaluation
from plywise.runtime.compiled import amounts, rules
from plywise.runtime.compiled.score import INTERPRETED
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.searches.core.compiled import line, repetition
from plywise.searches.core.compiled.model import odds
from plywise.searches.core.compiled.model.records import LEARNED
from plywise.searches.core.compiled.state import DepthFirstWorker

GAMES = 5


@unoptimised
def play_at_random(worker: DepthFirstWorker) -> None:
    """Report in `settled` whether the games last at most `depth` players' moves, on average.

    Only a game with nothing else to go by is asked, so any other is spared compiling this.
    """
    root = worker.root[0]
    if not INTERPRETED and (LEARNED or has_evaluation(root) or has_hook(root, "remaining")):
        return
    rules.prepare(worker, MAX_PLY + 1)
    worker.uses_candidates = False
    shares, random = allocate(float, worker.room), allocate(Random, 1)[0]
    random._state, left = Bitboard(0), worker.depth * GAMES
    for _ in range(GAMES):
        left = _play(worker, shares, random, left)
    worker.settled = left >= 0


@unoptimised
def _play(worker: DepthFirstWorker, shares: Buffer[float], random: Random, left: int) -> int:
    """Play one game, and return how many of the players' moves are left. It stops when they are below 0."""
    mark = heap_mark()
    for ply in range(MAX_PLY):
        position = worker.positions[ply]
        if left < 0 or rules.has_ended(position) or repetition.is_over(worker, position, ply):
            return left
        count = line.list_moves(worker, ply, True)
        if position.chance and position.turn == CHANCE:
            amounts.weigh(worker, position, shares, 0, count)
            index = odds.drawn(shares, 0, count, random.random())
        else:
            index, left = int(random.random() * count), left - 1
        line.follow_from(worker, ply, rules.label(worker.moves[index], index), True)
        heap_release(mark)
    return -1
