"""Learns what the moves call each cell, and labels the board to match."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from plywise.game.drawing.layout.choosing.layers import MOST_PLACES, Candidate, Changes, family_of
from plywise.game.drawing.layout.choosing.study import is_function, nearly_always
from plywise.game.drawing.layout.places import is_square, places_in
from plywise.game.drawing.layout.plain import is_int, text_of
from plywise.game.drawing.layout.plan import BoardPlan, Cell

LONGEST_LABEL = 12
LEAST_SHIFTED = 0.35
"""The share of moves that must change the cell that they name, where pieces shift."""

Names = dict[Any, Cell]


def labelled(board: BoardPlan, layers: list[Candidate], cells: Names, changes: Changes) -> BoardPlan:
    """The labels are the names in the moves' texts or values, or else the rules' own for the places."""
    changed = [{cells[place] for place in places if place in cells} for _, places in changes]
    values, written = [step.moment.move for step, _ in changes], [step.moment.text for step, _ in changes]
    by_value, by_text = _names(cells, values, changed), _names(cells, written, changed)
    shifted = {} if by_value or by_text or board.falls else _shifted(cells, values, changed)
    by_value = by_value or shifted
    board = dataclasses.replace(
        board,
        named=by_value or by_text,
        reads_text=bool(by_text and not by_value),
        strays=_strays(by_value or by_text, values if by_value else written, changed),
        shifts=bool(shifted),
    )
    if board.falls and not board.named:
        texts = {
            (min(each)[1], step.moment.text) for each, (step, _) in zip(changed, changes, strict=True) if each
        }
        board = dataclasses.replace(board, columns=_along(dict(texts)) if is_function(texts) else ())
    is_folded = layers[0].family == "int" and not board.lines and len({row for row, _ in board.labels}) > 2
    is_unnamed = is_folded or board.style == "centred" or layers[0].reading.kind == "lines"
    names = by_text or by_value or ({} if is_unnamed else cells)
    labels = {cell: text_of(name).replace(", ", ",") for name, cell in names.items()}
    if board.style == "points":
        return dataclasses.replace(board, labels=labels)
    if board.style != "centred" and (axes := _axes(names)):
        return dataclasses.replace(board, rows=axes[0], columns=board.columns or axes[1])
    if {row for row, _ in labels} == {0}:
        return dataclasses.replace(board, columns=_along({cell[1]: label for cell, label in labels.items()}))
    if any(isinstance(name, tuple) for name in names):  # So many digits would drown the pieces.
        return board
    # A label in a cell could pass for a number that stands there.
    if (
        any(layer.has_numbers for layer in layers)
        or max(map(len, labels.values()), default=0) > LONGEST_LABEL
    ):
        return board
    return dataclasses.replace(board, labels=board.labels | labels)


def _names(cells: Names, moves: list[Any], changed: list[set[Cell]]) -> Names:
    """The way to name cells by which the most moves name what they change. It is empty if none holds."""
    by_form: dict[Any, list[tuple[list[Any], set[Cell]]]] = {}
    for move, each in zip(moves, changed, strict=True):
        places = places_in(move)
        for form in set(map(_form, places)):
            by_form.setdefault(form, []).append((places, each))
    best: Names = {}
    most = 0
    for names in _ways(cells):
        trials = by_form.get(_form(next(iter(names), None)), [])
        hits = [len(each.intersection(map(names.get, places))) for places, each in trials]
        if sum(hits) > most and nearly_always(hits, 0.95) and 3 * len(hits) > len(moves):
            best, most = names, sum(hits)
    return best


def _shifted(cells: Names, moves: list[Any], changed: list[set[Cell]]) -> Names:
    """The rules' own names, if every move has a cell's, though its piece may then slide or turn away."""
    if not all(isinstance(place, tuple) for place in cells):
        return {}
    for (count, at), share in _shares(cells, moves, changed).items():
        named = {cells.get(places[at]) if len(places) == count else None for places in map(places_in, moves)}
        reach = [max(axis) for axis in zip(*filter(None, named), strict=True)]
        is_whole = None not in named and reach == [max(axis) for axis in zip(*cells.values(), strict=True)]
        if is_whole and share >= LEAST_SHIFTED:
            return cells
    return {}


def _strays(names: Names, moves: list[Any], changed: list[set[Cell]]) -> frozenset[tuple[int, int]]:
    """The parts of moves that name a cell that changes much less often than another part does."""
    shares = _shares(names, moves, changed)
    return frozenset(
        (count, at)
        for (count, at), share in shares.items()
        if any(share < 0.6 * shares.get((count, other), 0) for other in range(count))
    )


def _shares(names: Names, moves: list[Any], changed: list[set[Cell]]) -> dict[tuple[int, int], float]:
    """How often the cell that each part of a move names is changed. The keys are as in `strays`."""
    hits: dict[tuple[int, int], list[bool]] = {}
    for places, each in zip(map(places_in, moves), changed, strict=True):
        for at, place in enumerate(places):
            if place in names:
                hits.setdefault((len(places), at), []).append(names[place] in each)
    return {part: sum(trials) / len(trials) for part, trials in hits.items()}


def _form(place: Any) -> tuple[str, bool]:
    return family_of(place), is_square(place)


def _ways(cells: Names) -> Iterator[Names]:
    """As the rules do, or by row and column from either end, in either order, and counting from 0 or 1."""
    yield cells
    if all(map(is_int, cells)):
        yield {place + 1: cell for place, cell in cells.items()}
        yield {1 << place: cell for place, cell in cells.items() if 0 <= place <= MOST_PLACES}
    height, width = (1 + max(axis) for axis in zip(*cells.values(), strict=True))
    for rows in (range(height), range(height)[::-1]):
        for order, length in ((1, width), (-1, height)):
            turned = {(rows[row], column)[::order]: (row, column) for row, column in cells.values()}.items()
            for first in (0, 1):
                yield {(row + first, column + first): cell for (row, column), cell in turned}
                yield {row * length + column + first: cell for (row, column), cell in turned}
                yield {f"{chr(ord('a') + column)}{row + first}": cell for (row, column), cell in turned}


def _axes(names: Names) -> list[tuple[str, ...]]:
    """The labels of the rows and of the columns, if each name is made of one of each."""
    pairs = {cell: (name[0], name[1:]) if is_square(name) else name for name, cell in names.items()}
    if pairs and all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs.values()):
        for order in (1, -1):
            axes = [{(cell[axis], pair[::order][axis]) for cell, pair in pairs.items()} for axis in (0, 1)]
            if all(map(is_function, axes)):
                return [_along(dict(labels)) for labels in axes]
    return []


def _along(labels: dict[int, Any]) -> tuple[str, ...]:
    return tuple(text_of(labels.get(line, "")) for line in range(max(labels, default=-1) + 1))
