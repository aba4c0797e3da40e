"""How a simulation calls the game. It has one position, and plays on it in place."""

import math

from plywise.compiler import native
from plywise.compiler.native import has_hook, inline, parameter
from plywise.game import CHANCE
from plywise.rules.valuation import SHORT_OF_A_WIN
from plywise.runtime.compiled import amounts, clock, rules
from plywise.runtime.compiled.score import INTERPRETED, as_number
from plywise.runtime.compiled.stand_in import ALL_MOVES, CANDIDATES
from plywise.runtime.compiled.worker import Move
from plywise.searches.core.compiled import estimates, repetition
from plywise.searches.mcts.compiled.records import HOOKED, OVER, Walk

LOADED_DICE = "loaded dice"
IS_LOADED = parameter(LOADED_DICE)
"""Whether the game has a `probability` of its own."""
EXACT_FLOATS = 2.0**53


@inline
def turn(walk: Walk) -> int:
    """The player to move, or `CHANCE`, or `OVER`. A player who follows a policy counts as chance."""
    position, worker = walk.position[0], walk.worker[0]
    if rules.has_ended(position) or repetition.is_drawn(worker, position, walk.ply):
        return OVER
    player = amounts.turn_of(worker, position)
    if player == CHANCE and not position.chance:
        raise ValueError("turn is CHANCE in a game without chance")
    return CHANCE if amounts.is_modelled(worker, player) else player


@inline
def list_moves(walk: Walk, player: int) -> int:
    """Make the list that an index refers to, and return its length."""
    return rules.generate(walk.worker[0], walk.position[0], 0, player == CHANCE)


@inline
def number_of(walk: Walk, index: int) -> int:
    """What stands for a listed move in `Node.move`."""
    return rules.number_of(walk.worker[0].moves[index])


@inline
def prior_of(walk: Walk, index: int) -> float:
    """The `prior` hook's opinion of a listed move. With no hook it is 1."""
    if not has_hook(walk.position[0], "prior"):
        return 1.0
    prior = float(walk.position[0].prior(walk.worker[0].moves[index]))
    if not 0.0 <= prior <= 1.0:
        raise ValueError("a prior is not from 0 to 1")
    return prior


@inline
def is_modelled(walk: Walk) -> bool:
    """Whether the player to move follows a policy."""
    return amounts.is_modelled(walk.worker[0], walk.position[0].turn)


@inline
def weigh(walk: Walk, count: int) -> None:
    """Get ready for `probability_of`, once the outcomes are listed."""
    if is_modelled(walk):
        amounts.weigh_by_policy(walk.worker[0], walk.position[0], walk.shares, 0, count)


@inline
def probability_of(walk: Walk, index: int, count: int) -> float:
    """The probability of one of `count` listed outcomes."""
    if is_modelled(walk):
        return walk.shares[index]
    if not IS_LOADED:
        return 1.0 / count
    share = float(walk.position[0].probability(walk.worker[0].moves[index]))
    if not share >= 0.0:
        raise ValueError("a probability is below 0")
    return share


@inline
def count_move(walk: Walk, player: int, label: int) -> None:
    """Every move is counted, and the search is stopped, here."""
    ply = walk.ply
    clock.count_node(walk.worker[0])
    walk.turns[ply], walk.labels[ply], walk.ply = player, label, ply + 1


@inline
def _play(walk: Walk, move: Move) -> None:
    """Play the move that has just been counted."""
    walk.moves[walk.ply - 1] = rules.number_of(move)
    native.apply_move(walk.position[0], move)


@inline
def play_listed(walk: Walk, player: int, index: int) -> None:
    """Play a move from the list."""
    count_move(walk, player, index)
    _play(walk, walk.worker[0].moves[index])


@inline
def play_number(walk: Walk, player: int, index: int, number: int) -> None:
    """Play a move that is a plain int, without listing the moves."""
    count_move(walk, player, index)
    _play(walk, number)


@inline
def play_any(walk: Walk, player: int) -> None:
    """Play one of the moves, each as likely."""
    if INTERPRETED:
        which = CANDIDATES if walk.worker[0].uses_candidates and player != CHANCE else ALL_MOVES
        play_number(walk, player, 0, walk.position[0].random_move(walk.random[0], which))
    else:
        play_listed(walk, player, walk.random[0].randrange(list_moves(walk, player)))


@inline
def play_hooked(walk: Walk, player: int) -> bool:
    """Play the move that the `playout` hook gives, and return whether the game has that hook."""
    position = walk.position[0]
    if not has_hook(position, "playout") or (INTERPRETED and not position.shared().playout):
        return False
    walk.draws[walk.ply] = native.signed(walk.random[0]._state)
    count_move(walk, player, HOOKED)
    walk.worker[0].moves[0] = position.playout(walk.random[0])
    _play(walk, walk.worker[0].moves[0])
    return True


@inline
def utility_of(walk: Walk, player: int) -> float:
    """What a game that has ended is worth, less `Tree.even`."""
    position, tree = walk.position[0], walk.tree[0]
    if (has_hook(position, "drawn") or has_hook(position, "draw_clock")) and not position.is_over():
        return walk.worker[0].even - tree.even
    utility = position.utility_as_float(player) if INTERPRETED else position.utility(player)
    if not position.shared().is_int if INTERPRETED else native.is_float(utility):
        tree.has_floats = True
    if utility != utility:
        raise ValueError("a utility is not a number")
    return float(utility) - tree.even


@inline
def is_exact(walk: Walk, utility: float) -> bool:
    """Whether the last `utility_of` lost nothing by becoming a float, which a proof needs."""
    if INTERPRETED:
        return not walk.position[0].is_over() or bool(walk.position[0].shared().is_exact)
    return abs(utility) < EXACT_FLOATS or abs(utility) == math.inf


@inline
def evaluation_of(walk: Walk, player: int) -> float:
    """What the model or the game's `evaluate` says, on the scale of the utilities, less `Tree.even`."""
    worker, even = walk.worker[0], walk.tree[0].even
    if not estimates.uses_model(worker):
        return amounts.evaluation_of(worker, walk.position[0], player) - even
    score = _model_score(walk, player)
    if walk.tree[0].win > 0.0:
        return walk.tree[0].win * SHORT_OF_A_WIN * math.tanh(score / worker.model[0].unit)
    lead = score / worker.model[0].resolution
    if walk.tree[0].has_own_estimates:
        return amounts.squeezed(worker, lead + worker.even_estimate) - even
    return lead + (worker.even - even)


@inline
def _model_score(walk: Walk, player: int) -> float:
    """The position is at ply 0 of the worker's stack. Player 0 is asked first, and that reads it for all."""
    mover = max(int(walk.position[0].turn), 0)
    return float(as_number(estimates.model_estimate(walk.worker[0], 0, mover, player, player > 0)))


@inline
def bounds_of(walk: Walk, player: int) -> tuple[float, float]:
    """What the `bounds` hook says, less `Tree.even`. A proof cannot rest on bounds that were rounded."""
    least, most = amounts.bounds_of(walk.position[0], player)
    if INTERPRETED and not walk.position[0].shared().is_exact:
        return -math.inf, math.inf
    return least - walk.tree[0].even, most - walk.tree[0].even
