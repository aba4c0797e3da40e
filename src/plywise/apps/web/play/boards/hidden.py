"""The built-in games with hidden information. Their scenes are made from an observation alone."""

from typing import Any

from plywise.apps.web.play.boards.base import Board, Scene
from plywise.game.wording import counted
from plywise.games.battleship import sea
from plywise.games.battleship.charts import UNPLACED, Seen
from plywise.games.battleship.guessing import AFLOAT, Log


class PokerBoard(Board):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        seen = position.observation(viewer)
        pot = int(position.draw_observation(seen)["pot"])
        return {"own": seen.own, "other": seen.other, "board": getattr(seen, "board", None), "pot": pot}

    def ending(self, position: Any) -> str:
        how = "by a fold" if position.bets[-1] == "fold" else "at the showdown"
        return f"{counted(abs(position.utility(0)), 'chip')}, {how}"


class BattleshipBoard(Board):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        seen: Seen = position.observation(viewer)
        berths = [list(map(sea.name_of, sea.LINES[berth])) for berth in seen.fleet if berth != UNPLACED]
        return {
            "ships": [{"name": name, "length": n} for name, n in zip(sea.NAMES, sea.LENGTHS, strict=True)],
            "isAtWar": seen.placed == 2 * sea.SHIPS,
            "own": _shelling(seen.incoming) | {"berths": berths},
            "other": _shelling(seen.log) | {"shown": _names(seen.shown)},
        }

    def ending(self, position: Any) -> str:
        return f"with {counted(abs(position.utility(0)), 'square')} of the fleet not hit"


def _shelling(log: Log) -> Scene:
    sunk = [square != AFLOAT for square in log.sunk_at]
    return {"shots": _names(log.shots), "hits": _names(log.hits), "sunk": sunk}


def _names(squares: sea.Squares) -> list[str]:
    return [sea.name_of(square) for square in range(sea.AREA) if sea.meet(squares, sea.single(square))]
