"""A model's policy, which gives each move a logit. `searches/core/compiled/model/policy.py` is its twin."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from plywise.compiler.vectors import LANES
from plywise.formats.array_files import Arrays
from plywise.game import Game
from plywise.game.state.values import is_flat
from plywise.learning.move_codes import default_codes, described_codes, mover_in
from plywise.learning.paths import SPARENESS, places_for
from plywise.rules import contract
from plywise.runtime.model_inputs import ModelInputs
from plywise.searches.core.compiled.model import policy as compiled
from plywise.searches.core.compiled.model.policy import CHECK_SHIFT, FEATURE_MASK, MAX_FEATURES
from plywise.searches.core.compiled.model.records import FULL, PolicyWeights

MAX_WEIGHT = np.iinfo(np.int16).max // MAX_FEATURES
"""The largest weight in a row, so that the rows of a move add up within a lane."""
MAX_BIAS = 1 << 40
REMEMBERED = 1 << 16
"""The most moves whose features Python keeps."""


@dataclass(frozen=True, eq=False)
class MoveInputs:
    """The vocabulary: the features of moves that a policy knows, each numbered by its place in `codes`."""

    codes: NDArray[np.uint64]
    """The commonest come first."""
    row_count: int
    """How many of the first features have a row of weights. The others have only a bias."""
    reads_hook: bool
    """Whether the features are those of the `move_features` hook."""
    names: frozenset[str]
    """The attributes of instances that count."""
    base: int
    """What a move that is a number is divided by, to give its two parts. It has none if this is 0."""

    @property
    def count(self) -> int:
        """How many features there are."""
        return len(self.codes)

    @property
    def parameters(self) -> frozenset[str]:
        """The compiler's parameters for a program that lists these features."""
        follows = [compiled.MOVES_FOLLOW + name for name in self.names]
        return frozenset(
            [compiled.LEARNED_POLICY, *follows, *[compiled.READS_MOVE_FEATURES] * self.reads_hook]
        )

    def codes_of(self, position: Game, move: Any) -> list[int]:
        """The codes of all of a move's features, whether or not they are known."""
        if self.reads_hook:
            return described_codes(contract.move_features_of(position, move))
        return default_codes(move, mover_in(position), self.names, self.base)

    def features(self, position: Game, move: Any) -> list[int]:
        """The known features of a move. One may occur twice, and then it counts twice."""
        key = None if self.reads_hook or not is_flat((move,)) else (position.turn, move)
        if (found := self._remembered.get(key)) is None:
            checks = [code >> CHECK_SHIFT for code in self.codes_of(position, move)]
            found = [self._numbers[check] for check in checks if check in self._numbers]
            if key is not None and len(self._remembered) < REMEMBERED:
                self._remembered[key] = found
        return found.copy()

    def table(self) -> tuple[NDArray[np.uint64], int]:
        """`PolicyWeights.vocabulary` and its shift. A probe never wraps round, since the table goes on."""
        bits = (SPARENESS * self.count + 1).bit_length()
        table, features = (
            np.zeros((1 << bits) + self.count, np.uint64),
            np.arange(self.count, dtype=np.uint64),
        )
        table[places_for(self.codes, bits)] = self.codes & ~np.uint64(FEATURE_MASK) | features + 1
        return table, 64 - bits

    def is_sound(self) -> bool:
        """Whether compiled code can go by this vocabulary."""
        return bool(
            self.codes.dtype == np.uint64
            and self.codes.ndim == 1
            and 0 <= self.row_count <= self.count == len(self._numbers) <= FEATURE_MASK
            and 0 <= self.base < 1 << 63
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @functools.cached_property
    def _numbers(self) -> dict[int, int]:
        return {code >> CHECK_SHIFT: feature for feature, code in enumerate(self.codes.tolist())}

    @functools.cached_property
    def _remembered(self) -> dict[Any, list[int]]:
        return {}


@dataclass(frozen=True, eq=False)
class Policy:
    """The weights that turn a move's features, and its position's accumulator, into a logit."""

    inputs: MoveInputs
    rows: NDArray[np.int16]
    """`LANES` weights for each of the first `inputs.row_count` features. None is beyond `MAX_WEIGHT`."""
    biases: NDArray[np.int64]
    """One for each feature."""
    factor: float

    def logits(self, units: NDArray[Any], position: Game, moves: Sequence[Any]) -> list[float]:
        """The logit of each move. `units` is the accumulator of the position, as its mover sees it."""
        lanes, logits = units[:LANES].clip(0, FULL).astype(np.int64), []
        for move in moves:
            features = np.array(self.inputs.features(position, move), np.int64)
            weights = self.rows[features[features < len(self.rows)]].sum(axis=0)
            logits.append(int(self.biases[features].sum() + weights @ lanes) * self.factor)
        return logits

    def contents(self) -> tuple[dict[str, Any], Arrays]:
        """The facts and the arrays that a model's file holds of its policy."""
        inputs = self.inputs
        facts = {"hook": inputs.reads_hook, "names": sorted(inputs.names), "base": inputs.base}
        codes = inputs.codes.view(np.int64)
        arrays: Arrays = {"move_codes": codes, "move_rows": self.rows, "move_biases": self.biases}
        return {"policy": facts | {"factor": self.factor}}, arrays

    @classmethod
    def from_contents(cls, facts: dict[str, Any], arrays: Arrays) -> Self | None:
        """The inverse of `contents`, or None if there is no policy. Raises `ValueError` if it is damaged."""
        if (own := facts.get("policy")) is None:
            return None
        codes, rows, names = arrays["move_codes"].view(np.uint64), arrays["move_rows"], map(str, own["names"])
        inputs = MoveInputs(codes, len(rows), bool(own["hook"]), frozenset(names), int(own["base"]))
        policy = cls(inputs, rows, arrays["move_biases"], float(own["factor"]))
        if not policy.is_sound():
            raise ValueError("the parts of a policy do not fit together")
        return policy

    def is_sound(self) -> bool:
        """Whether the arrays fit together. Compiled code checks no index, so every size is checked here."""
        inputs, rows, biases = self.inputs, self.rows, self.biases
        return bool(
            inputs.is_sound()
            and (rows.dtype.name, rows.shape) == ("int16", (inputs.row_count, LANES))
            and (biases.dtype.name, biases.shape) == ("int64", (inputs.count,))
            and -MAX_WEIGHT <= rows.min(initial=0) <= rows.max(initial=0) <= MAX_WEIGHT
            and -MAX_BIAS <= biases.min(initial=0) <= biases.max(initial=0) <= MAX_BIAS
            and 0 < self.factor < 1e6
        )

    def native(self, address_for: Callable[[NDArray[Any]], int]) -> PolicyWeights:
        """The policy as compiled code reads it. `address_for` keeps an aligned copy of an array."""
        (table, shift), weights = self.inputs.table(), PolicyWeights()
        weights.vocabulary, weights.shift, weights.base = address_for(table), shift, self.inputs.base
        weights.rows, weights.row_count = address_for(self.rows), self.inputs.row_count
        weights.biases, weights.factor = address_for(self.biases), self.factor
        return weights


class InputsWithMoves:
    """What a kernel needs to know of a model that has a policy."""

    def __init__(self, inputs: ModelInputs, moves: MoveInputs) -> None:
        self.parameters, self.views = inputs.parameters | moves.parameters, inputs.views
        self.words, self.features = inputs.words, moves.features
