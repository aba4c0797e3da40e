"""Relates a game's own numbers to the standard units in which a model learns."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from plywise.knowledge.training.game_loop import DECIDED, FLAGS, MOVER, QUIET, VALUE
from plywise.knowledge.training.samples import LARGEST, Samples, samples_of, worth_of

Games = list[tuple[Any, float | None]]

TRIED_UNITS = np.geomspace(1 / 16, 8, 29)
"""As multiples of the typical estimate."""
MOST_REFERENCES = 4000
LEAST_SCORE, MOST_SCORE = 100, 100_000
"""A model's scores are scaled so that a standard unit lies between these."""


@dataclass(frozen=True)
class Calibration:
    """From games that the game's own evaluation, or the base model, played."""

    unit: float
    """The estimate that is worth one standard unit, or 0 if all estimates were 0."""
    utility: float
    """The typical size of a utility."""
    has_margins: bool
    reference: Samples
    """Some undecided positions, with the game's own estimates as their targets."""

    @property
    def spread(self) -> float:
        """For `worth_of`."""
        return self.utility if self.has_margins else 0.0

    def unit_of(self, values: Any) -> float:
        """Given a model's standard values of the reference: the unit that makes them as large as the game's.

        So the game's margins for pruning still hold. With no evaluation, the unit is a typical utility.
        """
        size = float(np.abs(values).sum())
        return float(np.abs(self.reference.targets).sum()) / size if self.unit and size else self.utility


def calibrate(games: Games, views: int, resolution: float = 1) -> Calibration:
    """From games whose rows have scores, of which `resolution` make one of the game's units."""
    sizes = [abs(utility) for _, utility in games if utility and math.isfinite(utility)]
    utility, has_margins = math.sqrt(np.mean(np.square(sizes or [1.0]))), len(set(sizes)) > 1
    rows = np.concatenate([rows for rows, _ in games])
    ends = [np.full(len(rows), worth_of(end or 0, utility * has_margins)) for rows, end in games]
    outcomes, values = (
        np.concatenate(ends) * (1 - 2 * rows[:, MOVER]),
        rows[:, VALUE].view(np.float64) / resolution,
    )
    is_estimate = (rows[:, FLAGS] & (QUIET | DECIDED) == QUIET) & (np.abs(values) < LARGEST)
    rows, outcomes, values = rows[is_estimate], outcomes[is_estimate], values[is_estimate]
    unit = 0.0
    if values.any():
        units = TRIED_UNITS * np.median(np.abs(values[values != 0]))
        unit = float(min(units, key=lambda unit: np.square(np.tanh(values / unit) - outcomes).sum()))
    chosen = np.flatnonzero(np.abs(values) <= unit)
    chosen = chosen[:: len(chosen) // MOST_REFERENCES + 1]
    return Calibration(unit, utility, has_margins, samples_of(rows[chosen], values[chosen].tolist(), views))


def resolution_for(unit: float) -> float:
    """The power of ten by which a model's values become scores that are fine enough, and not too large."""
    if unit < LEAST_SCORE:
        return float(10 ** math.ceil(math.log10(LEAST_SCORE / unit)))
    return 1 / 10 ** max(math.ceil(math.log10(unit / MOST_SCORE)), 0)  # type: ignore[no-any-return]
