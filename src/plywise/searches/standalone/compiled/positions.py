"""What Python asks of the rules around a search. A move is known by its index among the root's moves."""

import math
from typing import Any

from plywise.compiler.native import allocate, has_hook, heap_mark, unoptimised
from plywise.game import CHANCE
from plywise.rules.contract import MAX_MOVES
from plywise.rules.traits import has_evaluation, viewer_of
from plywise.rules.valuation import Valuation
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.worker import NO_MOVE
from plywise.searches.core.compiled import estimates, line, repetition
from plywise.searches.core.compiled.model import chances
from plywise.searches.core.compiled.model.records import CHANCES, LEARNED, OBSERVES
from plywise.searches.standalone.compiled.query import USES_BOOK, USES_MCTS, Query
from plywise.searches.standalone.compiled.workers import free_since


@unoptimised
def survey_root(query: Query) -> bool:
    """Number the root's moves, and return whether it has any: whether the game goes on."""
    worker: Any = query.searcher[0]
    query.numbers, query.move_count = allocate(int, min(MAX_MOVES, worker.room)), 0
    mark = heap_mark()
    rules.prepare(worker, 1)
    if not is_over(worker, 0):
        query.move_count = line.list_moves(worker, 0, True)
    for label in range(query.move_count):
        query.numbers[label] = rules.number_of(worker.moves[label])
    free_since(mark)
    return query.move_count > 0


@unoptimised
def label_numbered(query: Query, number: int) -> int:
    """The root's move that has a number, or `NO_MOVE`."""
    for label in range(query.move_count):
        if query.numbers[label] == number:
            return label
    return NO_MOVE


def is_simple(move: Any) -> bool:
    """Whether a move is a number, a text, None or a tuple of such moves. Python runs this too."""
    if isinstance(move, tuple):
        return all(is_simple(part) for part in move)
    return move is None or isinstance(move, (int, float, str))


@unoptimised
def is_over(worker: Any, ply: int) -> bool:
    """Whether the game is over at `ply`, or drawn by rule. It must be asked at each ply of a line in turn."""
    position = worker.positions[ply]
    return repetition.is_over(worker, position, ply) or rules.has_ended(position)


@unoptimised
def value_at(worker: Any, valuation: Valuation, ply: int, has_ended: bool) -> float:
    """`Valuation.value_of` the position at `ply`, for the root's player. A model has no use for estimates."""
    position, player = worker.positions[ply], viewer_of(worker.root[0])
    if has_ended:
        return float(position.utility(player) if position.is_over() else valuation.even)
    if not has_evaluation(position) or (LEARNED and not (USES_MCTS or USES_BOOK)):
        return float(valuation.even)
    own = estimate(position, player)
    if valuation.is_levelled and position.players == 2 and position.zero_sum:
        return float(valuation.levelled(own, estimate(position, 1 - player)))
    return own


@unoptimised
def estimate(position: Any, player: int) -> float:
    """What `evaluate` says."""
    return float(rules.estimate_of(position, player))


@unoptimised
def value_of_root(worker: Any, valuation: Valuation, by_model: bool) -> float:
    """What the root is worth with no search."""
    mark = heap_mark()
    rules.prepare(worker, 1)
    has_ended = is_over(worker, 0)
    if LEARNED and by_model and not has_ended:
        value = _model_value(worker, valuation)
    else:
        value = value_at(worker, valuation, 0, has_ended)
    free_since(mark)
    return value


@unoptimised
def _model_value(worker: Any, valuation: Valuation) -> float:
    root = worker.positions[0]
    estimates.prepare(worker)
    if CHANCES:
        return float(chances.lead(worker, 0, viewer_of(root), False) + worker.even)
    lead = estimates.model_lead(worker, 0, viewer_of(root), False)
    return float(lead + (valuation.even if root.chance or OBSERVES else valuation.even_estimate))


@unoptimised
def most_promising(worker: Any) -> int:
    """The first allowed move of those with the highest `priority`."""
    mark, best, highest = heap_mark(), NO_MOVE, -math.inf
    rules.prepare(worker, 1)
    root = worker.positions[0]
    for label in range(0 if root.turn == CHANCE else line.list_moves(worker, 0, True)):
        if not worker.is_restricted or worker.allowed[label]:
            priority = float(root.priority(worker.moves[label])) if has_hook(root, "priority") else 0.0
            if best == NO_MOVE or priority > highest:
                best, highest = label, priority
    free_since(mark)
    return best
