"""A search's results as the page lists them."""

from typing import Any

from plywise.engine import Result
from plywise.front.wording import basis, brief_count, duration, signed, verdict
from plywise.game import Game, Record
from plywise.web.play.boards import board_for

LONGEST_LINE = 12
DECISIVE = 10_000
"""A finished game that is worth this much, as a checkmate is, reads better as a word."""


def listed(position: Game, results: list[Result]) -> list[dict[str, Any]]:
    """Each move with its value, for the player to move."""
    return [_candidate(position, result) for result in results]


def progress(nodes: int, seconds: float) -> dict[str, str]:
    """The work so far."""
    speed = f"{brief_count(nodes / seconds)}/s" if seconds >= 0.001 and nodes else ""
    return {"nodes": brief_count(nodes), "time": duration(seconds), "speed": speed}


def _candidate(position: Game, result: Result) -> dict[str, Any]:
    is_certain = result.ends_in is not None or result.proven
    tone = "win" if result.value > 0 else "loss" if result.value < 0 else "draw"
    value = signed(round(result.value, 2) if isinstance(result.value, float) else result.value)
    return {
        "name": str(position.format_move(result.move)),
        "line": _labels(position, result.line[:LONGEST_LINE]),
        "value": tone if is_certain and abs(result.value) >= DECISIVE else value,
        "tone": tone if is_certain else "estimate",
        "verdict": verdict(result),
        "basis": "from the book" if result.from_book else basis(result),
    }


def _labels(position: Game, line: list[Any]) -> list[str]:
    board, positions = board_for(position), Record(position, line).positions()
    return [board.label(before, move) for move, before in zip(line, positions, strict=False)]
