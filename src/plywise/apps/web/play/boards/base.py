"""What every board has."""

import dataclasses
from typing import Any

from plywise.game import Grid, Piece
from plywise.game.base import label_of

Scene = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Board:
    """`name` is that of its script, `sides` are its players' names, and `suffix` ends a record's file."""

    name: str
    sides: tuple[str, ...] = ()
    suffix: str = "txt"

    def side(self, player: int) -> str:
        """What a player is called."""
        return self.sides[player] if self.sides else f"Player {player}"

    def label(self, position: Any, move: Any) -> str:
        """A move as people read it."""
        return label_of(position, move)

    def suits(self, position: Any) -> bool:
        """Whether it has controls for all the moves that these settings allow."""
        return True

    def ending(self, position: Any) -> str:
        """How a finished game ended, if there is more to say than its utility."""
        return ""

    def scene(self, position: Any, viewer: int, moves: list[Any], before: Any) -> Scene:
        """What the script draws. `moves` are the viewer's, and `before` is the last position, if any."""
        raise NotImplementedError


def grid_scene(grid: Grid) -> Scene:
    """A cell is a piece, a faint label, or null."""
    cells = [[_cell(cell) for cell in row] for row in grid.cells]
    return {"cells": cells, "columns": list(map(str, grid.columns)), "rows": list(map(str, grid.rows))}


def _cell(cell: Piece | str | None) -> Any:
    if isinstance(cell, Piece):
        return {"symbol": str(cell.symbol), "player": None if cell.player is None else int(cell.player)}
    return None if cell is None else str(cell)
