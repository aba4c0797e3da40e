"""What a player of Battleship knows, and its picture."""

from typing import NamedTuple

from plywise.game import Grid, Piece
from plywise.games.battleship import sea
from plywise.games.battleship.guessing import AFLOAT, Log
from plywise.games.battleship.sea import AREA, SHIPS, SIDE, Squares

UNPLACED = -1
HULL, HIT, MISS = "#", "X", "o"
ROWS = [str(row + 1) for row in range(SIDE)]


class Seen(NamedTuple):
    """A player's observation."""

    player: int
    turn: int
    placed: int
    fleet: list[int]
    incoming: Log
    log: Log
    shown: Squares
    """The other fleet, once the game is over."""


def of_player(seen: Seen) -> dict[str, Grid | str]:
    """The player's own waters, and either the ship to place or the other's waters."""
    parts: dict[str, Grid | str] = {"your fleet": own_waters(seen)}
    if seen.placed == 2 * SHIPS:
        parts["your shots"] = _waters(sea.either(seen.log.hits, seen.shown), seen.log.shots, 1 - seen.player)
        afloat = [_ship(ship) for ship, square in enumerate(seen.log.sunk_at) if square == AFLOAT]
        parts["to sink"] = ", ".join(afloat) or "none"
    elif UNPLACED in seen.fleet:
        parts["to place"] = f"{_ship(seen.fleet.index(UNPLACED))}: give its two ends, or random for the rest"
    return parts


def own_waters(seen: Seen) -> Grid:
    """The player's ships, and the shots at them."""
    hulls = sea.NOTHING
    for berth in seen.fleet:
        hulls = hulls if berth == UNPLACED else sea.either(hulls, sea.BERTHS[berth])
    return _waters(hulls, seen.incoming.shots, seen.player)


def side_by_side(grids: list[Grid]) -> Grid:
    """Two seas as one picture."""
    left, right = grids
    cells = [[*first, " ", *second] for first, second in zip(left.cells, right.cells, strict=True)]
    return Grid(cells, [*left.columns, " ", *right.columns], ROWS)


def _waters(hulls: Squares, shots: Squares, owner: int) -> Grid:
    def cell(square: Squares) -> Piece | None:
        if sea.meet(square, shots):
            return Piece(HIT, 1 - owner) if sea.meet(square, hulls) else Piece(MISS)
        return Piece(HULL, owner) if sea.meet(square, hulls) else None

    cells = [cell(sea.single(square)) for square in range(AREA)]
    return Grid([cells[start : start + SIDE] for start in range(0, AREA, SIDE)], list(sea.COLUMNS), ROWS)


def _ship(ship: int) -> str:
    return f"{sea.NAMES[ship]} ({sea.LENGTHS[ship]})"
