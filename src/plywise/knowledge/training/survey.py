"""Chooses a model's inputs, from the values that a game's fields or features take in random play."""

import copy
import enum
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from plywise.compiler.native import float_bits
from plywise.engine import contract, kinds
from plywise.engine.learned import inputs as seen
from plywise.engine.learned.inputs import Inputs
from plywise.engine.learned.records import ABSENT, BITS, LISTED, RANGE
from plywise.game import Bitboard, Game, LimitError, RulesError, SettingError
from plywise.game.base import copy_position
from plywise.game.graph import state_names

POSITIONS, LONGEST_PLAYOUT = 4000, 300
MAX_LEVELS, MAX_INPUTS = 64, 8192
LEAST_MASK = 1 << 16
"""An int that takes many values and reaches this is read as a set of bits."""
FLOAT_STEPS = 1 << 20
ADVICE = "give it a features hook that returns numbers, Bitboards, or lists of them"


class Part(NamedTuple):
    """A field, or an item of the tuple that the hook returns."""

    slots: range
    shape: tuple[int, ...]
    """Its rows and columns, if all its slots have the same levels."""
    is_amount: bool
    """Whether its values are numbers, so that neighbouring ones are likely to be worth about the same."""


@dataclass(frozen=True)
class Survey:
    """What random play shows of a game."""

    inputs: Inputs
    parts: list[Part]
    words: Any
    """Those of the positions that were seen."""
    length: float
    """The mean plies of a game."""


def survey(start: Game, seed: int, from_scratch: bool) -> Survey:
    """Fields that never vary, or hold what cannot be read, are left out."""
    positions, length = _sample(start, random.Random(seed))
    game, fields, sizes = type(start).__name__, None, {}
    if "features" in start.__anatomy__.hooks:
        values = [
            copy.deepcopy(seen.seen_of(position, None, view)) for position in positions for view in (0, 1)
        ]
        columns = _columns(values)
    else:
        named = {
            name: [getattr(each, name) for each in positions]
            for name in sorted(vars(start).keys() & state_names(start))
        }
        named = {name: column for name, column in named.items() if _is_useful(column)}
        fields, columns = tuple(named), list(named.values())
        counts = {name: {sum(1 for _ in seen.leaves_of(each)) for each in named[name]} for name in fields}
        sizes = {name: found.pop() for name, found in counts.items() if len(found) == 1}
        if set(fields) <= {"turn"}:
            raise SettingError(f"{game} has no field that a model can learn from: {ADVICE}")
    builder = _Builder()
    for column in columns:
        builder.add(column)
    if not 0 < len(builder.levels) <= MAX_INPUTS:
        raise LimitError(
            f"{game} has {len(builder.levels):,} inputs, and a model takes 1 to {MAX_INPUTS:,}: {ADVICE}"
        )
    corrects = not from_scratch and any(contract.value_of(each, "evaluate", 0) for each in positions)
    inputs = Inputs(
        fields, np.array(builder.slots, np.int64), np.array(builder.levels, np.int64), corrects, sizes
    )
    return Survey(inputs, builder.parts, np.array([inputs.words(each, 0) for each in positions]), length)


def _sample(start: Game, rng: random.Random) -> tuple[list[Game], float]:
    positions: list[Game] = []
    games = 0
    while len(positions) < POSITIONS:
        position, games = start, games + 1
        for _ in range(LONGEST_PLAYOUT):
            positions.append(position)
            position = copy_position(position)
            position.play(kinds.random_move(position, rng))
            if position.is_over():
                break
    return positions, len(positions) / games


def _columns(values: list[Any]) -> list[list[Any]]:
    """The parts of what the hook returned."""
    are_tuples = all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values)
    columns = [list(column) for column in zip(*values, strict=True)] if are_tuples else [values]
    for column in columns:
        if flaw := _flaw(column):
            raise RulesError(f"features() returns {flaw}: return numbers, Bitboards, or lists of them")
    return columns


def _is_useful(column: list[Any]) -> bool:
    if _flaw(column):
        return False
    rows = {tuple(seen.leaves_of(value)) for value in column}
    return (
        len(rows) > 1 and len({leaf for row in rows for leaf in row if isinstance(leaf, str)}) <= MAX_LEVELS
    )


def _flaw(column: list[Any]) -> str:
    try:
        for value in column:
            for leaf in seen.leaves_of(value):
                seen.word_for(leaf, 1)
    except TypeError as error:
        return str(error)
    outlines = {tuple(is_list for is_list, _ in _runs(value)) for value in column}
    return "values of different shapes" if len(outlines) > 1 else ""


def _runs(value: Any) -> Iterator[tuple[bool, list[Any]]]:
    """The innermost lists of a value, and each plain value outside one."""
    if seen.is_innermost_list(value) or not seen.is_sequence(value):
        yield isinstance(value, list), list(seen.leaves_of(value))
        return
    for item in value:
        yield from _runs(item)


class _Builder:
    def __init__(self) -> None:
        self.slots: list[list[int]] = []
        self.levels: list[int] = []
        self.parts: list[Part] = []

    def add(self, column: list[Any]) -> None:
        """A part's slots of one sort share their levels, so that a value seen in one cell is known in all."""
        start, cells, ends = len(self.slots), list[set[Any]](), {}
        for run in zip(*map(_runs, column), strict=True):
            rows = [leaves for _, leaves in run]
            room = max(1, *map(len, rows))
            ends[len(cells)] = start + len(cells) + room if run[0][0] else 0
            cells += [{row[at] if at < len(row) else None for row in rows} for at in range(room)]
        sorts = list(map(_sort_of, cells))
        values = {
            sort: set().union(*(c for c, its in zip(cells, sorts, strict=True) if its is sort))
            for sort in sorts
        }
        codings = {sort: _coding_for(sort, found) for sort, found in values.items()}
        for at, sort in enumerate(sorts):
            kind, levels, scale = codings[sort]
            least = levels[0] if kind == RANGE else 0
            self.slots.append(
                [kind, len(self.levels), len(levels), least, float_bits(scale), ends.get(at, 0)]
            )
            self.levels += levels
        is_amount = not any(isinstance(value, str | enum.Enum | None) for cell in cells for value in cell)
        is_grid = len(codings) == 1 and Bitboard not in codings
        shape = _shape_of(column[0], len(cells)) if is_grid else ()
        self.parts.append(Part(range(start, len(self.slots)), shape, is_amount))


def _sort_of(values: set[Any]) -> type:
    """How a slot is read: as bits, as a float that is scaled, or as a plain word."""
    is_many = len(values) > MAX_LEVELS and all(isinstance(value, int | np.integer) for value in values)
    if any(isinstance(value, Bitboard) for value in values) or (
        is_many and min(values) >= 0 and max(values) >= LEAST_MASK
    ):
        return Bitboard
    return float if any(isinstance(value, float | np.floating) for value in values) else object


def _coding_for(sort: type, values: set[Any]) -> tuple[int, list[int], float]:
    """A kind of slot, its levels, and its scale: a power of two, so that scaling is exact."""
    if sort is Bitboard:
        return BITS, [0] * 64, 1.0
    scale = 1.0
    if sort is float:
        sizes = [abs(float(value)) for value in values if isinstance(value, int | float | np.number)]
        scale = math.ldexp(FLOAT_STEPS, -math.frexp(max(filter(math.isfinite, sizes), default=0))[1])
    return *_levels_for(sorted({seen.word_for(value, scale) for value in values})), scale


def _levels_for(words: list[int]) -> tuple[int, list[int]]:
    """A run of ints if it is short and mostly used. Too many values share a level with their neighbours."""
    if words and words[0] > ABSENT and words[-1] < min(words[0] + min(2 * len(words), MAX_LEVELS), 1 << 62):
        return RANGE, list(range(words[0], words[-1] + 1))
    count = min(len(words), MAX_LEVELS)
    return LISTED, [words[place * len(words) // count] for place in range(count)]


def _shape_of(value: Any, cells: int) -> tuple[int, ...]:
    """Rows and columns where the cells make a grid, as a flat list of a square length is taken to."""
    if (
        seen.is_sequence(value)
        and len(value)
        and all(map(seen.is_sequence, value))
        and cells % len(value) == 0
    ):
        return len(value), cells // len(value)
    side = math.isqrt(cells)
    return (side, side) if side > 2 and side * side == cells else (1, cells)
