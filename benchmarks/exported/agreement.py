"""What Python answers to the questions that an exported player takes, and positions to ask them in."""

import random
from collections.abc import Iterator
from typing import Any

import plywise
from plywise.game.base import legal_moves
from plywise.game.playouts import any_move


def random_game(start: plywise.Game, seed: int, plies: int) -> Iterator[tuple[plywise.Game, list[str]]]:
    """Each position of a game, with the moves that lead to it."""
    rng, position, moves = random.Random(seed), start, list[str]()
    yield position, moves
    while len(moves) < plies and not position.is_over():
        move = any_move(position, rng)
        position, moves = position.after(move), [*moves, position.format_move(move)]
        yield position, moves


def best(position: plywise.Game, **options: Any) -> dict[str, Any]:
    result = plywise.search(position, **options)
    is_moving = not position.is_over() and position.turn != plywise.CHANCE
    move = position.format_move(result.move) if is_moving else None
    return {"move": move, "value": result.value, "proven": result.proven, "depth": result.depth}


def show(position: plywise.Game) -> dict[str, Any]:
    moves, is_over = legal_moves(position), bool(position.is_over())
    is_chance = position.turn == plywise.CHANCE and not is_over
    return {
        "moves": [position.format_move(move) for move in moves],
        "turn": position.turn,
        "over": is_over,
        "utilities": [position.utility(player) for player in range(position.players)] if is_over else None,
        "probabilities": [position.probability(move) for move in moves] if is_chance else None,
    }


def without_nodes(choice: dict[str, Any]) -> dict[str, Any]:
    """Where the rules hold objects, the table's keys differ from Python's, and so may the count of nodes."""
    return {key: value for key, value in choice.items() if key != "nodes"}
