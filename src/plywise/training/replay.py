"""The replay window: the samples of recent rounds, which wait in files so that memory stays flat."""

import math
import random
import warnings
from pathlib import Path
from typing import Any

from plywise.formats.array_files import load_arrays, save_arrays
from plywise.game import NotationError
from plywise.game.blame import caller_level
from plywise.training.samples import Samples, as_arrays, from_arrays

SHARD_FORMAT = "samples", 2
RECENT_SHARE, LEAST_SHARDS, MOST_SHARDS = 0.4, 4, 100
"""The window is this share of all the shards so far, within these numbers."""


class Replay:
    """A shard for each round, numbered from 1. `count` of them have been written to `folder` before."""

    def __init__(self, folder: Path, heading: dict[str, Any], count: int) -> None:
        self._folder, self._heading, self.count = folder, heading, count
        self.share = RECENT_SHARE

    def add(self, samples: Samples) -> None:
        """Write a shard. Compressing it would take as long as learning from it."""
        self.count += 1
        self._folder.mkdir(exist_ok=True)
        save_arrays(self._path(self.count), self._heading, as_arrays(samples, "samples"), effort=0)

    def drawn(self, shards: int, rng: random.Random) -> list[Samples]:
        """The samples of up to so many shards of the window."""
        chosen = rng.sample(self._window, min(shards, len(self._window)))
        return list(filter(None, map(self._read, chosen)))

    def trim(self) -> None:
        """Delete the shards that have left the window, once no checkpoint needs them."""
        for number in range(1, self._window.start):
            self._path(number).unlink(missing_ok=True)

    def _read(self, number: int) -> Samples | None:
        """A shard that is missing or damaged is only a round's samples, so training goes on without it."""
        try:
            _, arrays = load_arrays(self._path(number), self._heading)
        except NotationError as error:
            warnings.warn(f"{error}, so training goes on without it", RuntimeWarning, caller_level())
            return None
        samples: Samples = from_arrays(Samples, "samples", arrays)
        return samples

    @property
    def _window(self) -> range:
        size = min(max(math.ceil(self.count * self.share), LEAST_SHARDS), MOST_SHARDS)
        return range(max(self.count - size, 0) + 1, self.count + 1)

    def _path(self, number: int) -> Path:
        return self._folder / f"shard-{number}"
