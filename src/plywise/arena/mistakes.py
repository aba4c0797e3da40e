"""Judges the moves of a game that was played."""

import math
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plywise.engine import Engine, Result
from plywise.game import Game, Record
from plywise.game.base import legal_moves

BLUNDER_MARGINS = 3
DECIDED_MARGINS = 8
"""A lead, or a deficit, beyond which more makes no difference."""
SAMPLE_GAMES, SAMPLE_PLIES, SAMPLE_DEPTH, RANDOM_SHARE = 3, 40, 3, 0.1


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


def judge(
    record: Record, engine: Engine, margin: float, limits: dict[str, Any], switches: dict[str, Any]
) -> Iterator[Judgement]:
    """Each move, except where a draw by rule could have ended the game. A mistake loses `margin`."""
    switches = {"futility": 0} | switches  # It can skip the one quiet reply that justifies a move.
    for ply, (position, move) in enumerate(zip(record.positions(), record.moves, strict=False), 1):
        if position.is_over():
            continue
        engine.clear()
        played = best = engine.search(position, **limits, **switches)
        if move != best.move:
            engine.clear()  # What is left of an unfinished depth would make this search the deeper one.
            played = engine.search(position, depth=best.depth, moves=[move], **switches)
            best = max(best, played, key=_worth)  # A selective search can overlook a move.
        yield Judgement(ply, position, played, best, _mark(_worth(best), _worth(played), margin))


def margin_for(start: Game, engine: Engine) -> float:
    """Half the median of what a random move loses, when it loses anything, in some seeded shallow games.

    It is a measure of a mistake in the game's own units. With no evaluation it is infinite.
    """
    rng, losses = random.Random(0), []
    for _ in range(SAMPLE_GAMES):
        position = start
        for _ in range(SAMPLE_PLIES):
            if position.is_over():
                break
            engine.clear()
            best, move = engine.search(position, depth=SAMPLE_DEPTH), rng.choice(legal_moves(position))
            losses.append(_worth(best) - _worth(engine.search(position, depth=SAMPLE_DEPTH, moves=[move])))
            position = position.after(move if rng.random() < RANDOM_SHARE else best.move)
    usual = statistics.median([loss for loss in losses if 0 < loss < math.inf] or [math.inf])
    return float(f"{usual / 2:.2g}")


def _worth(result: Result) -> float:
    if result.ends_in is None or result.value == 0:
        return float(result.value)
    return math.inf if result.value > 0 else -math.inf


def _mark(best: float, played: float, margin: float) -> str | None:
    if played >= best:
        return None
    decided = DECIDED_MARGINS * margin
    loss = min(best, decided) - max(played, -decided)
    if loss >= BLUNDER_MARGINS * margin:
        return "blunder"
    return "mistake" if loss >= margin or best - played == math.inf else None
