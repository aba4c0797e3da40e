"""What every board has."""

import dataclasses
from typing import Any

from plywise.game import Grid, Piece
from plywise.game.base import label_of
from plywise.game.drawing.parts import Content
from plywise.game.views import told

Scene = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Board:
    """`name` is that of its script, and `sides` are its players' names."""

    name: str
    sides: tuple[str, ...] = ()

    def label(self, position: Any, move: Any) -> str:
        """A move as people read it."""
        return label_of(position, move)

    def news(self, position: Any, move: Any) -> str | None:
        """What a move with nothing hidden does, if there is more to say than its label."""
        is_announced = "announcement" in position.__anatomy__.hooks
        return told(position, move, max(position.turn, 0)) if is_announced else None

    def stakes(self, position: Any) -> tuple[Any, Any] | None:
        """The utilities of a loss and of a win, if there is no score and the source does not show that."""
        return None

    def ending(self, position: Any) -> str:
        """How a finished game ended, if there is more to say than its utility."""
        return ""

    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        """What the script draws. `moves` are the viewer's."""
        raise NotImplementedError


def grid_scene(grid: Grid) -> Scene:
    """A cell is a piece, a faint label, or null."""
    cells = [[_cell(cell) for cell in row] for row in grid.cells]
    return {"cells": cells, "columns": list(map(str, grid.columns)), "rows": list(map(str, grid.rows))}


def _cell(cell: Content) -> Any:
    if isinstance(cell, Piece):
        return {"symbol": str(cell.symbol), "player": None if cell.player is None else int(cell.player)}
    return None if cell is None else str(cell)
