"""The switches of the selective search, which a game's `selectivity` hook gives its defaults for."""

import dataclasses
import json
import math
import numbers
from dataclasses import dataclass
from typing import Any, NamedTuple

from plywise.game.base import Game
from plywise.game.errors import NotationError, SettingError
from plywise.game.stored_files import FilePath, heading, read_heading, write_atomically
from plywise.game.text_files import read_text

MAX_PROBCUT_DEPTH = 63
PROBCUT_FORMAT = "probcut", 1


class DepthFit(NamedTuple):
    """A search to `depth` gives about `slope * value + offset`, where one to `shallow` gives `value`."""

    depth: int
    shallow: int
    slope: float
    offset: float
    deviation: float
    """The standard deviation of the error."""


@dataclass(frozen=True)
class ProbCut:
    """How well shallow searches predict deep ones in one game. `plywise.fit_probcut` measures it.

    A position is cut off when the prediction lies `confidence` deviations outside the window.
    """

    fits: tuple[DepthFit, ...]
    confidence: float = 1.5

    def __post_init__(self) -> None:
        fits = tuple(sorted(DepthFit(*fit) for fit in self.fits))
        object.__setattr__(self, "fits", fits)
        if not fits or not _is_amount(self.confidence):
            raise SettingError("ProbCut needs at least one fit, and a confidence of 0 or more")
        for fit in fits:
            has_depths = type(fit.depth) is type(fit.shallow) is int and 0 <= fit.shallow < fit.depth
            has_line = _is_amount(fit.slope) and fit.slope > 0 and math.isfinite(fit.offset)
            if not (has_depths and fit.depth <= MAX_PROBCUT_DEPTH and has_line and _is_amount(fit.deviation)):
                needs = f"0 <= shallow < depth <= {MAX_PROBCUT_DEPTH}, a slope above 0 and finite numbers"
                raise SettingError(f"{fit} makes no sense: it needs {needs}")

    def save(self, path: FilePath, position: Game) -> None:
        """Write a JSON file that names the game of `position`."""
        contents = heading(*PROBCUT_FORMAT, position)
        contents |= {"confidence": self.confidence, "fits": [fit._asdict() for fit in self.fits]}
        write_atomically(path, json.dumps(contents, indent=2) + "\n")

    @classmethod
    def load(cls, path: FilePath, position: Game) -> "ProbCut":
        """Read what `save` wrote. A file for another game than that of `position` is refused."""
        contents = read_heading(path, read_text(path), heading(*PROBCUT_FORMAT, position))
        try:
            return cls(tuple(DepthFit(**fit) for fit in contents["fits"]), contents["confidence"])
        except SettingError as error:
            raise NotationError(f"{path}: {error}") from None
        except (KeyError, TypeError, OverflowError):
            needs = f"a confidence, and fits that each have the numbers {', '.join(DepthFit._fields)}"
            raise NotationError(f"{path} is damaged: it needs {needs}") from None


@dataclass(frozen=True, kw_only=True)
class Selectivity:
    """Which techniques a search uses. One that needs a hook does nothing in a game without it."""

    quiescence: bool = True
    """Past the depth, play on through the moves of the `forcing` hook until the position is quiet."""
    extensions: bool = True
    """No depth is spent on a move that leaves the opponent `threatened` or, with `futility`, has no rival."""
    null_move: bool = True
    """Cut off where even the `null_move` hook's pass, searched less deeply, is good enough."""
    reductions: bool = False
    """Search late quiet moves less deeply, and again in full only if they do well."""
    futility: float = 0
    """About the most that a quiet ply gains. Above 0, hopeless moves near the horizon are skipped."""
    beam: int = 0
    """Above 0, search only this many moves of a position: those that evaluate best."""
    probcut: ProbCut | None = None
    """Cut off where a shallow search predicts that the full one would."""

    def __post_init__(self) -> None:
        for name in ("quiescence", "extensions", "null_move", "reductions"):
            if not isinstance(getattr(self, name), bool):
                raise SettingError(f"{name} must be True or False, not {getattr(self, name)!r}")
        if self.futility is True or not _is_amount(self.futility):
            raise SettingError(f"futility must be a margin in the game's units, or 0, not {self.futility!r}")
        if self.beam is True or not isinstance(self.beam, int) or self.beam < 0:
            raise SettingError(f"beam must be a number of moves, or 0, not {self.beam!r}")
        if not isinstance(self.probcut, ProbCut | None):
            raise SettingError(f"probcut must be a plywise.ProbCut, or False, not {self.probcut!r}")

    def _switched(self, **switches: Any) -> "Selectivity":
        """A copy with some techniques changed. None keeps one as it is, and so does True if it is on."""
        names = [field.name for field in dataclasses.fields(self)]
        for name in switches.keys() - names:
            raise TypeError(f"there is no option named {name!r}. The techniques are {', '.join(names)}")
        changes: dict[str, Any] = {
            name: None if value is False and name == "probcut" else value
            for name, value in switches.items()
            if value is not None and not (value is True and getattr(self, name))
        }
        return dataclasses.replace(self, **changes)


def _is_amount(number: Any) -> bool:
    return isinstance(number, numbers.Real) and 0 <= float(number) < math.inf


FULL_WIDTH = Selectivity(quiescence=False, extensions=False, null_move=False)
TECHNIQUES = tuple(field.name for field in dataclasses.fields(Selectivity))
