"""Tells games apart by how they behave, so that a stored file outlives an edit that keeps the rules."""

import hashlib
import json
import random
from typing import Any

from plywise.game.base import Game, copy_position, legal_moves

PLAYOUTS, LONGEST_PLAYOUT = 4, 150


def identity(position: Game) -> str:
    """A hash of a game's simple settings and of play from its start, whichever position is given."""
    game, names = type(position), position.__anatomy__.settings
    try:
        start = game(**{name: value for name, value in vars(position).items() if name in names})
    except (TypeError, ValueError):  # A game need not have a start.
        start = position
    settings = {name: getattr(position, name, None) for name in sorted(names)}
    simple = {name: value for name, value in settings.items() if isinstance(value, int | float | str)}
    return digest([simple, behaviour(start)])


def behaviour(start: Game) -> str:
    """A hash of the turns, moves and results of seeded playouts. The order of `moves` plays no part."""
    facts: list[Any] = []
    for seed in range(PLAYOUTS):
        rng, position = random.Random(seed), copy_position(start)
        for _ in range(LONGEST_PLAYOUT):
            if position.is_over():
                facts.append([float(position.utility(player)) + 0.0 for player in range(position.players)])
                break
            moves = {str(position.format_move(move)): move for move in legal_moves(position)}
            if not moves:
                break
            names = sorted(moves)
            facts.append([int(position.turn), names])
            position.play(moves[names[int(rng.random() * len(names))]])  # Only `random` never changes.
    return digest(facts)


def digest(facts: object) -> str:
    """A short hash of what JSON can hold."""
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=8).hexdigest()
