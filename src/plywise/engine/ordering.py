"""Move ordering: alpha-beta prunes most when the best move comes first. Compiled.

Each move gets one word, and the highest word goes first. From its top bits down, the word holds the game's
priority, whether the move is a killer, its history, and its place in the game's own order.
"""

from typing import Any

from plywise.compiler.native import digest, float_bits, has_hook, inline, is_float, signed
from plywise.engine.worker import MAX_MOVES, Move, Position, Worker

HISTORY_AT, KILLER_AT, PRIORITY_AT = 16, 34, 36
MAX_HISTORY = (1 << (KILLER_AT - HISTORY_AT)) - 1
MAX_PRIORITY = (1 << (63 - PRIORITY_AT)) - 2
FIRST = (MAX_PRIORITY + 1) << PRIORITY_AT
"""Above every other move."""
CODE_BITS = 14
HISTORY_WORDS = 2 << CODE_BITS
KILLERS_PER_PLY = 2
SORTED_MOVES = 64
"""After this many moves have failed, a cut-off is unlikely, and the rest are taken as they lie."""


@inline
def word_for(index: int) -> int:
    """The word of a move about which nothing is known."""
    return MAX_MOVES - 1 - index


@inline
def index_in(word: int) -> int:
    """The index of the move that a word belongs to."""
    return ~word & (MAX_MOVES - 1)


@inline
def code_of(move: Move, player: int) -> int:
    """A move's place in the history. Moves that share one only blur each other's record."""
    return signed(digest(move) >> (64 - CODE_BITS)) * 2 + player


@inline
def priority_of(position: Position, move: Move) -> int:
    """The game's own opinion of a move, as the top bits of its word."""
    return _clamped(position.priority(move)) << PRIORITY_AT if has_hook(position, "priority") else 0


@inline
def history_of(worker: Worker, code: int) -> int:
    """How much a move has done for its player anywhere in the tree, as bits of its word."""
    return worker.history[code] << HISTORY_AT


@inline
def killer_rank(worker: Worker, code: int, ply: int) -> int:
    """Whether a move was the last, or the last but one, to cause a cut-off at this ply."""
    latest, earlier = worker.killers[KILLERS_PER_PLY * ply], worker.killers[KILLERS_PER_PLY * ply + 1]
    return (2 if code + 1 == latest else 1 if code + 1 == earlier else 0) << KILLER_AT


@inline
def reward(worker: Worker, code: int, ply: int, depth: int) -> None:
    """Remember a move that caused a cut-off. Deep cut-offs count for more, and old ones fade."""
    at = KILLERS_PER_PLY * ply
    if worker.killers[at] != code + 1:
        worker.killers[at], worker.killers[at + 1] = code + 1, worker.killers[at]
    worker.history[code] += (MAX_HISTORY - worker.history[code]) * _weight(depth) >> 14


@inline
def penalise(worker: Worker, code: int, depth: int) -> None:
    """Remember a move that was tried in vain before one that caused a cut-off."""
    worker.history[code] -= worker.history[code] * _weight(depth) >> 14


@inline
def take_best(worker: Worker, start: int, at: int, end: int) -> int:
    """Swap the best of the words from `at` to `end` into place `at`, and return it."""
    order = worker.order
    best, place = order[at], at
    if at - start < SORTED_MOVES:
        for other in range(at + 1, end):
            word = order[other]
            best, place = (word, other) if word > best else (best, place)
        order[place], order[at] = order[at], best
    return best


@inline
def _weight(depth: int) -> int:
    """The share of the way to its limit that a record moves, in 16,384ths."""
    return min(depth * depth * 8, 2048)


@inline
def _clamped(priority: Any) -> int:
    """Floats keep their order, to about five digits."""
    if is_float(priority):
        size = min(float_bits(abs(priority)) >> PRIORITY_AT, MAX_PRIORITY)
        return -size if priority < 0 else size
    return (
        MAX_PRIORITY
        if priority > MAX_PRIORITY
        else -MAX_PRIORITY
        if priority < -MAX_PRIORITY
        else int(priority)
    )
