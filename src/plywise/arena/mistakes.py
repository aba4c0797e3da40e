"""Judges the moves of a game that was played."""

import functools
import math
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plywise.engine import Engine, Result
from plywise.game import CHANCE, Game, Record
from plywise.game.playouts import playout
from plywise.rules import contract, traits
from plywise.rules.substitutes import Evaluate
from plywise.rules.utility_range import best_utility
from plywise.rules.valuation import valuation_of
from plywise.searches import methods

BLUNDER_MARGINS = 3
DECIDED_MARGINS = 8
"""A lead, or a deficit, beyond which more makes no difference."""
SAMPLE_GAMES, SAMPLE_PLIES, SAMPLE_DEPTH, RANDOM_SHARE = 3, 40, 3, 0.1
SAMPLED_MARGIN = 0.2


@dataclass(frozen=True)
class Judgement:
    """The move that was played and the best one, both searched to the same depth."""

    ply: int
    """From 1."""
    position: Game
    played: Result
    best: Result
    mark: str | None
    """`mistake`, `blunder` or None."""
    decision: str | None = None
    loss: float = 0.0
    """With the `decision` hook, unless the move was forced: its kind, and its loss in that hook's unit."""


def judge(
    record: Record, engine: Engine, margin: float, limits: dict[str, Any], switches: dict[str, Any]
) -> Iterator[Judgement]:
    """Each player's move, except where a draw by rule could have ended the game. A mistake loses `margin`."""
    worth = functools.partial(_worth, record.start)
    switches = {"futility": 0} | switches  # It can skip the one quiet reply that justifies a move.
    for ply, (position, move) in enumerate(zip(record.positions(), record.moves, strict=False), 1):
        if position.is_over() or position.turn == CHANCE:
            continue
        engine.clear()
        played = best = engine.search(position, **limits, **switches)
        if move != best.move:
            engine.clear()  # What is left of an unfinished depth would make this search the deeper one.
            alike = {"depth": best.depth} if methods.METHODS[best.algorithm].has_depth else limits
            alone = functools.partial(engine.search, position, algorithm=best.algorithm, **alike, **switches)
            played = alone(moves=[move])
            if best.algorithm == "simulation":  # A race ends early, so its value is from other samples.
                best = alone(moves=[best.move])
            best = max(best, played, key=worth)  # A selective search can overlook a move.
        if "decision" in position.__anatomy__.hooks and len(contract.moves_of(position)) > 1:
            kind, unit = contract.decision_of(position)
            loss = (worth(best) - worth(played)) / unit if worth(played) < worth(best) else 0.0
            yield Judgement(ply, position, played, best, _mark(loss, 0.0, margin), kind, loss)
        else:
            yield Judgement(ply, position, played, best, _mark(worth(best), worth(played), margin))


def margin_for(start: Game, engine: Engine, evaluate: Evaluate | None = None) -> float:
    """Half the median of what a random move loses, when it loses anything, in some seeded shallow games.

    It is a measure of a mistake in the game's own units. With no evaluation it is infinite, and
    for a game that is made for MCTS or simulation it is a share of the best utility.
    """
    if not methods.METHODS[methods.choose(start, evaluate is not None, {}, False)].has_depth:
        valuation = valuation_of(start)
        best = best_utility(start, valuation.even)
        if start.chance and "bounds" in start.__anatomy__.hooks:  # They hold whatever is played.
            best = min(best, valuation.bounds_of(start, 0)[1])
        return SAMPLED_MARGIN * best
    rng, losses, depth = random.Random(0), [], 1 if start.chance else SAMPLE_DEPTH

    def policy(position: Game, rng: random.Random) -> Any:
        move = traits.random_move(position, rng)
        if position.turn == CHANCE:
            return move
        engine.clear()
        search = functools.partial(engine.search, position, depth=depth, evaluate=evaluate)
        best, played = search(), search(moves=[move])
        losses.append(_worth(start, best) - _worth(start, played))
        return move if rng.random() < RANDOM_SHARE else best.move

    for _ in range(SAMPLE_GAMES):
        list(playout(start, SAMPLE_PLIES, rng, policy))
    usual = statistics.median([loss for loss in losses if 0 < loss < math.inf] or [math.inf])
    return float(f"{usual / 2:.2g}")


def _worth(start: Game, result: Result) -> float:
    if not result._outranks_estimates or start.chance:
        return float(result._lead)
    return math.inf if result._lead > 0 else -math.inf


def _mark(best: float, played: float, margin: float) -> str | None:
    if played >= best:
        return None
    decided = DECIDED_MARGINS * margin
    loss = min(best, decided) - max(played, -decided)
    if loss >= BLUNDER_MARGINS * margin:
        return "blunder"
    return "mistake" if loss >= margin or best - played == math.inf else None
