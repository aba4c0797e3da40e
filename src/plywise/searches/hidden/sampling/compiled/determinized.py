"""Determinized search: search each of many worlds as if nothing were hidden, and average.

A world has its dice fixed too: the first chance move on any line is decided by one random number, the second
by another, and so on. Two sides search by alpha-beta, and more by max^n. If the game has no evaluation, a
line that reaches the depth goes on to the end, with each player's move left to chance in the same way.
"""

import math

from plywise.compiler import native
from plywise.compiler.native import Buffer, Record, has_hook, heap_mark, heap_release, inline
from plywise.game import CHANCE, Bitboard
from plywise.rules.contract import PROBABILITY_SLACK
from plywise.runtime.compiled import amounts, rules
from plywise.runtime.compiled.worker import MAX_PLY, Position
from plywise.searches.core.compiled import estimates
from plywise.searches.core.compiled.state import SearchWorker
from plywise.searches.hidden.compiled import keys
from plywise.searches.hidden.sampling.compiled.samples import Samples, check_count, draw_world
from plywise.searches.mcts.compiled.rules import IS_LOADED


class WorldSearch(Record):
    """One thread's search at one depth."""

    samples: Buffer[Samples]
    depth: int
    has_evaluation: bool
    has_two_sides: bool
    allies: int
    """With two sides: a bit for each player who wants what the searching player wants."""
    meets_horizon: bool
    """Whether any line was unfinished at the depth."""
    ranking: int
    """A hash of how far each move fell short of the best, in each world so far."""
    killers: Buffer[int]
    """For each ply, the code of the last move that cut off."""
    vectors: Buffer[float]
    """For max^n: at each ply, every player's value."""


def search_worlds(search: WorldSearch) -> None:
    """Add worlds until there are as many as are wanted. One that is cut short counts for nothing."""
    samples = search.samples[0]
    worker = samples.worker[0]
    rules.prepare(worker, MAX_PLY + 1)
    estimates.prepare(worker)
    values, mark = native.allocate(float, samples.move_count), heap_mark()
    while samples.drawn < samples.wanted:
        draw_world(samples, samples.drawn)
        end, best = rules.generate(worker, worker.positions[0], 0), -math.inf
        if worker.positions[0].turn != CHANCE:
            check_count(samples, end)
        for index in range(samples.move_count):
            if samples.allowed[index]:
                values[index] = _value_of_move(search, index, end)
                best = max(best, values[index])
                heap_release(mark)
        for index in range(samples.move_count):
            if samples.allowed[index]:
                samples.totals[index] += values[index]
                samples.visits[index] += 1
                search.ranking = keys.combined(search.ranking, native.ordinal(best - values[index]))
        samples.drawn += 1


@inline
def _value_of_move(search: WorldSearch, index: int, end: int) -> float:
    """Every move gets a full window, since its value goes into an average."""
    samples = search.samples[0]
    ply, depth = 0, search.depth
    if samples.worker[0].positions[0].turn != CHANCE:
        rules.play_listed(samples.worker[0], 0, 0, index)
        ply, depth = 1, depth - 1
    if search.has_two_sides:
        return _side_value(search, ply, end, depth, 0, -math.inf, math.inf)
    _maxn(search, ply, end, depth, 0)
    return search.vectors[ply * samples.worker[0].players + samples.player]


@inline
def _side_value(
    search: WorldSearch, ply: int, start: int, depth: int, rolls: int, alpha: float, beta: float
) -> float:
    """The searching player's value of the position at `ply`, after `rolls` chance moves."""
    samples = search.samples[0]
    position = samples.worker[0].positions[ply]
    if rules.has_ended(position):
        return amounts.utility_of(samples.worker[0], position, samples.player)
    if _is_horizon(search, ply, depth):
        return _estimate(samples.worker[0], ply, samples.player)
    return _alpha_beta(search, ply, start, depth, rolls, alpha, beta)


def _alpha_beta(
    search: WorldSearch, ply: int, start: int, depth: int, rolls: int, alpha: float, beta: float
) -> float:
    worker = search.samples[0].worker[0]
    position = worker.positions[ply]
    turn, end = amounts.turn_of(worker, position), rules.generate(worker, position, start)
    if turn == CHANCE or depth == 0:
        rules.play_listed(worker, ply, start, _outcome(search, position, start, end, rolls))
        return _side_value(search, ply + 1, end, depth, rolls + 1, alpha, beta)
    is_ally, first, mark = search.allies >> turn & 1, _most_promising(search, ply, start, end), heap_mark()
    for rank in range(end - start):
        index = first if rank == 0 else rank - 1 if rank <= first else rank
        rules.play_listed(worker, ply, start, index)
        value = _side_value(search, ply + 1, end, depth - 1, rolls, alpha, beta)
        heap_release(mark)
        alpha, beta = (max(alpha, value), beta) if is_ally else (alpha, min(beta, value))
        if alpha >= beta:
            search.killers[ply] = keys.of_move(worker.moves[start + index])
            break
    return alpha if is_ally else beta


def _maxn(search: WorldSearch, ply: int, start: int, depth: int, rolls: int) -> None:
    """Fill the vector at `ply`. Each player takes the first move that is best for that player."""
    worker, vectors = search.samples[0].worker[0], search.vectors
    position, players = worker.positions[ply], worker.players
    here, has_ended = ply * players, rules.has_ended(position)
    if has_ended or _is_horizon(search, ply, depth):
        for player in range(players):
            if has_ended:
                vectors[here + player] = amounts.utility_of(worker, position, player)
            else:
                vectors[here + player] = _estimate(worker, ply, player)
        return
    turn, end = amounts.turn_of(worker, position), rules.generate(worker, position, start)
    is_chance, mark = turn == CHANCE or depth == 0, heap_mark()
    first = _outcome(search, position, start, end, rolls) if is_chance else 0
    for index in range(first, first + 1 if is_chance else end - start):
        rules.play_listed(worker, ply, start, index)
        _maxn(search, ply + 1, end, depth if is_chance else depth - 1, rolls + is_chance)
        heap_release(mark)
        if index == first or vectors[here + players + turn] > vectors[here + turn]:
            for player in range(players):
                vectors[here + player] = vectors[here + players + player]


@inline
def _estimate(worker: SearchWorker, ply: int, player: int) -> float:
    """By the model, which sees what the player to move would see in this world, or else by `evaluate`."""
    position = worker.positions[ply]
    if not estimates.uses_model(worker):
        return amounts.evaluation_of(worker, position, player)
    return worker.even + estimates.model_lead(worker, ply, player, False)


@inline
def _is_horizon(search: WorldSearch, ply: int, depth: int) -> bool:
    if depth > 0 and ply < MAX_PLY - 1:
        return False
    search.meets_horizon = True
    return search.has_evaluation or ply >= MAX_PLY - 1


def _most_promising(search: WorldSearch, ply: int, start: int, end: int) -> int:
    """The index of the killer if it is legal, and otherwise of the move with the highest priority."""
    worker = search.samples[0].worker[0]
    for place in range(start, end):
        if keys.of_move(worker.moves[place]) == search.killers[ply]:
            return place - start
    position, best, highest = worker.positions[ply], 0, -math.inf
    if has_hook(position, "priority"):
        for place in range(start, end):
            if (priority := float(position.priority(worker.moves[place]))) > highest:
                best, highest = place - start, priority
    return best


def _outcome(search: WorldSearch, position: Position, start: int, end: int, rolls: int) -> int:
    """The index of the outcome that this world has fixed for the chance move after `rolls` others."""
    samples = search.samples[0]
    random = samples.random[0]
    random._state = Bitboard(keys.combined(samples.world, rolls + 1))
    if not IS_LOADED or position.turn != CHANCE:
        return random.randrange(end - start)
    mark, total, chosen = random.random(), 0.0, 0
    for index in range(end - start):
        share = float(position.probability(samples.worker[0].moves[start + index]))
        if not share >= 0:
            raise ValueError("a probability is below 0")
        if share > 0 and total <= mark:
            chosen = index
        total += share
    if not abs(total - 1) <= PROBABILITY_SLACK:
        raise ValueError("the probabilities do not add up to 1")
    return chosen
