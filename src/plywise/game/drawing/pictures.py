"""Descriptions of a position that any front end can show: from the `draw` hook, or from the fields."""

import contextlib
import copy
import enum
import functools
import itertools
import math
import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from plywise.game.breaches import breach
from plywise.game.drawing.parts import Grid, Part, Piece
from plywise.game.drawing.reading import PartError, read
from plywise.game.drawing.spots import SYMBOLS
from plywise.game.state.graph import state_names
from plywise.game.state.values import is_array
from plywise.game.wording import player_name

BLANKS = (None, "", " ", ".", "-", "_", 0, -1)
"""What people write for an empty square."""
LONGEST_ROW = 26
SAMPLE_PLIES, SAMPLE_MOVES = 12, 64


@dataclass(frozen=True)
class _Legend:
    """What the values in a field mean, as far as the first moves of a game show it."""

    blanks: tuple[Any, ...] = ()
    owners: dict[Any, int] = field(default_factory=dict)
    entered_at: frozenset[int] = frozenset()
    """The places that a first move can change."""


def picture_of(position: Any) -> Part:
    """The `draw` hook's picture, or else the game's own `__str__`, or else a drawing of the fields."""
    if "draw" in position.__anatomy__.hooks:
        return hooks_picture(position, "draw", position.draw())
    if type(position).__str__ not in (object.__str__, picture_text):
        return f"{position}\n"
    return read(_fields(position))


def picture_text(position: Any) -> str:
    """The picture of a `position` as a terminal shows it, without colours.

    A game that says `__str__ = picture_text` prints as it is drawn.
    """
    from plywise.game.drawing.characters import plain_text

    return plain_text(picture_of(position))


def hooks_picture(position: Any, hook: str, drawn: Any) -> Part:
    """What a hook has `drawn`, once it has been read. An error in it is blamed on the hook."""
    try:
        if isinstance(drawn, list | tuple) and not drawn:
            raise PartError(drawn, "there is nothing to draw")
        return read(drawn)
    except PartError as error:
        raise breach(position, hook, f"{hook}() returned {error}") from None


def sides_of(position: Any) -> tuple[str, ...]:
    """The names of the players, which may give them their colours."""
    return tuple(player_name(position, player) for player in range(position.players))


def _fields(position: Any) -> dict[str, Any]:
    shown = position._shown_parts()
    names = state_names(position) if position.__held__ is None else shown
    return {
        name: _grid(type(position), name, shown[name]) or _text(shown[name]) or "''"
        for name in names
        if name != "turn" and name in shown
    }


def _rows(value: Any) -> list[list[Any]]:
    """A table's rows, a flat list as one row, and none for anything else."""
    value = value.tolist() if is_array(value) else value
    if type(value) not in (list, tuple) or not value:
        return []
    is_lettered = all(isinstance(row, str) and len(row) == len(value[0]) > 2 for row in value)
    is_nested = is_lettered or all(isinstance(row, list | tuple) for row in value)
    rows = [list(row) for row in value] if is_nested else [list(value)]
    is_table = len(set(map(len, rows))) == 1 and rows[0]
    return rows if is_table and all(_is_simple(cell) for row in rows for cell in row) else []


def _is_simple(cell: Any) -> bool:
    if isinstance(cell, enum.Enum | None) or getattr(cell, "ndim", None) == 0:
        return True
    return isinstance(cell, int | float | str) and len(_text(cell)) <= 8


def _grid(game: type, name: str, value: Any) -> Grid | None:
    rows = _rows(value)
    if not rows:
        return None
    legend, width = _legend(game, name), len(rows[0])
    cells = [[_cell(item, legend) for item in row] for row in rows]
    columns = [str(column) for column in range(width)]
    if len(rows) > 1:
        # Where every first move lands in row 0, pieces pile up from there, so it is the bottom.
        step = -1 if legend.owners and legend.entered_at == frozenset(range(width)) else 1
        return Grid(cells[::step], columns, [str(row) for row in range(len(rows))][::step])
    side = math.isqrt(width)
    if side > 2 and side * side == width and legend.owners:
        labelled = [cell or label for cell, label in zip(cells[0], columns, strict=True)]
        return Grid([labelled[start : start + side] for start in range(0, width, side)])
    return Grid(cells, columns) if 2 < width <= LONGEST_ROW else None


def _cell(value: Any, legend: _Legend) -> Piece | None:
    if value is None or value in legend.blanks:
        return None
    player = legend.owners.get(value)
    is_code = isinstance(value, int | float) and not isinstance(value, enum.Enum)
    if is_code and player is not None and list(legend.owners.values()).count(player) == 1:
        return Piece(SYMBOLS[player % len(SYMBOLS)], player)
    return Piece(_text(value), player)


def _text(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, set | frozenset):
        items = sorted(map(repr, value), key=lambda item: (len(item), item))
        return f"{{{', '.join(items)}}}"
    if isinstance(value, str | float):
        return value if isinstance(value, str) else f"{value:g}"
    return repr(value.tolist() if hasattr(value, "dtype") else value)


@functools.lru_cache(maxsize=64)
def _legend(game: type, name: str) -> _Legend:
    """What a field's values mean. If the rules raise an error here, it is left for the search to report."""
    with contextlib.suppress(Exception):
        return _learn_legend(game(), name)
    return _Legend()


def _learn_legend(position: Any, name: str) -> _Legend:
    def cells(of: Any) -> list[Any]:
        return list(itertools.chain.from_iterable(_rows(of._shown_parts()[name])))

    commonest = Counter(cells(position)).most_common(1)[0][0]
    blanks = (commonest,) if commonest in BLANKS or isinstance(commonest, enum.Enum) else ()
    writers: dict[Any, set[int]] = {}
    entered_at, choices = set(), random.Random(0)
    for ply in range(SAMPLE_PLIES):
        if position.is_over():
            break
        before, children = cells(position), []
        for move in itertools.islice(position.moves(), SAMPLE_MOVES):
            children.append(copy.copy(position))
            children[-1].play(move)
            for place, (old, new) in enumerate(zip(before, cells(children[-1]), strict=True)):
                if new != old and new not in blanks:
                    writers.setdefault(new, set()).add(int(position.turn))
                    entered_at |= set() if ply else {place}
        position = choices.choice(children)
    owners = {value: min(players) for value, players in writers.items() if len(players) == 1}
    are_pieces = blanks and len(owners) == len(writers) and len(set(owners.values())) == position.players
    if not are_pieces:
        return _Legend(blanks if isinstance(commonest, str) else ())
    return _Legend(blanks, owners, frozenset(entered_at))
