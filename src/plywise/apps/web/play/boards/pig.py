"""Pig's scores. The page finds the die in the moves so far."""

from typing import Any

from plywise.apps.web.play.boards.base import Board, Scene


class PigBoard(Board):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        scores = position.scores[: position.players]
        return {"scores": scores, "pot": position.pot, "roller": position.roller, "goal": position.goal}

    def stakes(self, position: Any) -> tuple[Any, Any] | None:
        return -1 / (position.players - 1), 1

    def ending(self, position: Any) -> str:
        return f"with {position.scores[position.roller] + position.pot} points"
