"""Tells games apart by how they behave, so that a stored file outlives an edit that keeps the rules."""

import hashlib
import json
import random
from collections.abc import Iterator
from typing import Any

from plywise.game.base import Game, copy_position, legal_moves, start_of

PLAYOUTS, LONGEST_PLAYOUT = 4, 150


def identity(position: Game) -> str:
    """A hash of a game's simple settings and of play from its start, whichever position is given."""
    settings = {name: getattr(position, name, None) for name in sorted(position.__anatomy__.settings)}
    simple = {name: value for name, value in settings.items() if isinstance(value, int | float | str)}
    return digest([simple, behaviour(start_of(position))])


def behaviour(start: Game) -> str:
    """A hash of the turns, moves and results of seeded playouts. The order of `moves` plays no part."""
    facts: list[Any] = []
    for position, names in _playouts(start, LONGEST_PLAYOUT):
        if names:
            facts.append([int(position.turn), names])
        else:
            facts.append([float(position.utility(player)) + 0.0 for player in range(position.players)])
    return digest(facts)


def seeded_positions(start: Game, plies: int) -> Iterator[Game]:
    """The unfinished positions of those playouts. Each changes when the next is asked for."""
    return (position for position, names in _playouts(start, plies) if names)


def _playouts(start: Game, plies: int) -> Iterator[tuple[Game, list[str]]]:
    """Each position with the names of its moves, of which a finished game has none."""
    for seed in range(PLAYOUTS):
        rng, position = random.Random(seed), copy_position(start)
        for _ in range(plies):
            if position.is_over():
                yield position, []
                break
            moves = {str(position.format_move(move)): move for move in legal_moves(position)}
            if not moves:
                break
            names = sorted(moves)
            yield position, names
            position.play(moves[names[int(rng.random() * len(names))]])  # Only `random` never changes.


def digest(facts: object) -> str:
    """A short hash of what JSON can hold."""
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=8).hexdigest()
