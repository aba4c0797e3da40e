"""Backgammon's board, with its cube and its score."""

from typing import Any

from plywise.apps.web.play.boards.base import Board, Scene
from plywise.game.base import child_of
from plywise.game.wording import counted
from plywise.games.backgammon.stakes import CENTRE

ENDINGS: dict[float, str] = {1: "a single game", 2: "a gammon", 3: "a backgammon"}


class BackgammonBoard(Board):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        owner = None if position.owner == CENTRE else position.owner
        cube = {"stake": position.stake, "owner": owner, "isOffered": position.is_doubled}
        match = {"length": position.match_length, "scores": position.scores}
        return {
            "checkers": position.checkers,
            "roller": position.roller,
            "roll": position.roll,
            "cube": cube if position.cube and not position.is_crawford else None,
            "match": match | {"isCrawford": position.is_crawford} if position.match_length else None,
        }

    def news(self, position: Any, move: Any) -> str | None:
        """The next game of a match is set up at once, so the end of the last would otherwise go unseen."""
        scores = child_of(position, move).scores if position.match_length else position.scores
        for player, side in enumerate(self.sides):
            if points := scores[player] - position.scores[player]:
                return f"{side} won the game, and {counted(points, 'point')}"
        return None

    def stakes(self, position: Any) -> tuple[Any, Any] | None:
        return (-1, 1) if position.match_length else None

    def ending(self, position: Any) -> str:
        if position.match_length:
            return f"the match, by {max(position.scores)} to {min(position.scores)}"
        points = abs(position.utility(0))
        how = "the double was dropped" if position.is_dropped else ENDINGS.get(points / position.stake, "")
        return f"{counted(points, 'point')}: {how}" if position.cube else how
