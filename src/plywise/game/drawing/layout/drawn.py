"""The clicks that make each move in a game's own picture, if it has no `clicks` hook to say."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from plywise.game.drawing.layout.effects import Effect, Standing, Steps, effect_of, steps_by_effect, tried
from plywise.game.drawing.parts import Cell, Grid, HexGrid, Part, Points, Track
from plywise.game.drawing.spots import cell_of, name_in, parts_in, pieces_of

MOST_TRIED = 400


def guessed_steps(
    picture: Part, mover: int, moves: Sequence[Any], named: Sequence[str | None], after: Callable[[Any], Part]
) -> list[Steps]:
    """The steps of each move, by what it changes on the boards. `after` draws the position that it leads to.

    `named` has the spot that is named like each move, if any. One that is not a cell is clicked as it is.
    """
    cells = [spot for spot, _ in _cells(picture)]
    own = [[] if spot is None else [spot] for spot in named]
    is_one_each = len(set(cells)) == len(cells)
    if (
        not cells
        or not is_one_each
        or len(moves) > MOST_TRIED
        or all(spot and spot not in cells for spot in named)
    ):
        return own
    before = _standing(picture)
    effects = [
        effect_of(before, _standing(tried(after, move, picture)), spots)
        for move, spots in zip(moves, own, strict=True)
    ]
    found = _pits(cells, moves, effects) or steps_by_effect(effects, before, mover)
    return [
        spots if spots and spots[0] not in cells else steps or spots
        for spots, steps in zip(own, found, strict=True)
    ]


def _cells(picture: Part) -> Iterator[tuple[str, Cell]]:
    for part in parts_in(picture):
        contents: Any = ()
        if isinstance(part, Grid | HexGrid):
            contents = (
                ((row, column), each)
                for row, line in enumerate(part.cells)
                for column, each in enumerate(line)
            )
        elif isinstance(part, Points | Track):
            contents = part.cells.items() if isinstance(part, Points) else enumerate(part.cells)
        for usual, content in contents:
            cell = cell_of(content)
            if cell.colour != "none":
                yield name_in(getattr(part, "name", ""), usual, cell.spot), cell


def _standing(picture: Part) -> Standing:
    return {(spot, piece) for spot, cell in _cells(picture) for piece in pieces_of(cell)}


def _pits(cells: list[str], moves: Sequence[Any], effects: list[Effect]) -> list[Steps]:
    """Where each move is a number, and takes from the count that lies that far along a row of counts."""
    if not moves or not all(isinstance(move, int) for move in moves):
        return []
    for direction in (1, -1):
        firsts = [
            {cells.index(spot) - direction * move for spot in _lowered(effect)}
            for move, effect in zip(moves, effects, strict=True)
        ]
        if common := set.intersection(*firsts):
            return [[cells[min(common) + direction * move]] for move in moves]
    return []


def _lowered(effect: Effect) -> list[Any]:
    old, new = ({spot: piece.symbol for spot, piece in each} for each in (effect.gone, effect.come))
    counts = {spot: (symbol, new.get(spot, "0")) for spot, symbol in old.items()}
    return [
        spot for spot, pair in counts.items() if all(map(str.isdecimal, pair)) and int(pair[1]) < int(pair[0])
    ]
