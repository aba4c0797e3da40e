"""Compares the move that the engine played with the one that a textbook search picks."""

from dataclasses import replace
from typing import Any

from plywise.game import Game
from plywise.textbook import Trace
from plywise.textbook.algorithms.alpha_beta import alpha_beta
from plywise.textbook.algorithms.node import CHANCE
from plywise.textbook.problems.place import Setup
from plywise.textbook.problems.ranking import is_decided
from plywise.textbook.problems.roots import root_of
from plywise.textbook.wording import number_text


def index_of(position: Game, text: str) -> int | None:
    """Which of the moves a text names. None if no player is to move."""
    root = root_of(position, Setup())
    if root.is_terminal() or root.player == CHANCE:
        return None
    return [root.own_move(index) for index in root.moves()].index(position.parse_move(text))


def verdict_on(trace: Trace, played: int | None) -> str:
    """In words. A cut leaves only a bound on the played move's value, so that move is searched by itself."""
    depth, best = trace._method.depth, trace._index
    if best is None or not depth:
        return "There is no move to choose here." if depth else "A search to depth 0 chooses no move."
    root = root_of(trace._root.subject, Setup())
    search, pick = f"textbook search to depth {depth}", root.label(best)
    if played is None:
        return f"A {search} picks {pick}."
    opening = f"The engine played {root.label(played)}"
    if played == best:
        return f"{opening}, and a {search} picks it too."
    method = replace(trace._method, depth=depth - 1)
    method = replace(method, function=alpha_beta) if method.name == "iterative-deepening" else method
    own, other = (method.run(root.child(move))[0] for move in (played, best))

    def text(value: Any) -> str:
        return number_text(root.plain(value), is_decided(value))

    if own == other or text(own) == text(other):
        return f"{opening}, and a {search} finds no better move: it ties with {pick}, at {text(own)}."
    return (
        f"{opening}, which a {search} values at {text(own)}. That search picks {pick}, at {text(other)}. "
        "The engine is not bound by this depth."
    )
