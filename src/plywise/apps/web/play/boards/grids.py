"""The built-in games whose `draw` hook gives nearly all that the page needs."""

from typing import Any

from plywise.apps.web.play.boards.base import Board, Scene, grid_scene
from plywise.game.base import ends_naturally
from plywise.games.chess.game import FIFTY_MOVES
from plywise.games.go.game import Go


class GridBoard(Board):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        return grid_scene(position.draw())

    def ending(self, position: Any) -> str:
        return "" if ends_naturally(position) else "by repetition, or too long with no progress"


class CheckersBoard(GridBoard):
    def ending(self, position: Any) -> str:
        lack = "no move" if position.own else "no pieces"
        return super().ending(position) or f"{position.player_name(position.turn)} has {lack} left"


class ConnectFourBoard(GridBoard):
    def stakes(self, position: Any) -> tuple[Any, Any] | None:
        """A win is worth more for being early, which only the engine minds."""
        return -1, 1


class ChessBoard(GridBoard):
    def label(self, position: Any, move: Any) -> str:
        return str(position.san(move))

    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        checked = int(position.turn) if position.checkers else None
        plies = 2 * (position.number - 1) + int(position.turn)
        return grid_scene(position.draw()) | {"checked": checked, "plies": plies}

    def ending(self, position: Any) -> str:
        if ends_naturally(position):
            return "checkmate" if position.checkers else "stalemate"
        if position.drawn():
            return "too few pieces to mate"
        return "the fifty-move rule" if position.clock >= FIFTY_MOVES else "threefold repetition"


class TicTacToeBoard(GridBoard):
    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        return grid_scene(position.draw()) | {"inARow": position.in_a_row}


class OthelloBoard(GridBoard):
    def ending(self, position: Any) -> str:
        black, white = (discs.bit_count() for discs in position.discs())
        return f"Black {black}, White {white}"


class GoBoard(GridBoard):
    """The page makes the count, since the players may mark other stones as dead."""

    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        rules = {"komi": position.komi, "removesDead": position.removes_dead}
        has_usual_count = type(position).utility is Go.utility and type(position).score is Go.score
        return grid_scene(position.draw()) | rules | {"isCounted": has_usual_count and position.is_over()}
