"""Fits a learner to samples, by gradient descent in PyTorch."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from plywise.game import Game
from plywise.game.array_files import Arrays
from plywise.knowledge.training.budget import Budget
from plywise.knowledge.training.geometry import symmetric_orders
from plywise.knowledge.training.learners import Learner, Linear, Network
from plywise.knowledge.training.progress import Recipe
from plywise.knowledge.training.samples import Samples
from plywise.knowledge.training.survey import Survey

BATCH, LEAST_STEPS = 1024, 200
LEARNING_RATE, WARM_UP, LAST_RATE = 2e-3, 0.03, 0.01
"""The rate rises over the first share of a fit, and falls to the last share of itself by the end."""
DECAYING, MOST_DECAY = ("own_rows", "tables"), 100.0
DECAY_PER_INPUT = {True: 200.0, False: 10.0}
"""Divided by the games, whose positions share their luck. A correction is the fainter signal."""
HELD_OUT_SHARE, MOST_HELD_OUT = 0.03, 30_000


class Fitter:
    """Each fit goes on from the last."""

    def __init__(self, start: Game, survey: Survey, recipe: Recipe, threads: int) -> None:
        is_network, generator = (
            recipe.kind == "network",
            torch.Generator().manual_seed(recipe.seed % (1 << 63)),
        )
        self.learner: Learner = Network(survey, recipe.width, generator) if is_network else Linear(survey)
        self.unit = 1.0
        """The game's own estimate that is one standard unit."""
        self._inputs, self._seed, self._threads = survey.inputs, recipe.seed, threads
        self._orders = [torch.from_numpy(order) for order in symmetric_orders(survey, start)]
        has_short_floats = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        self._dtype = torch.bfloat16 if has_short_floats and is_network else torch.float32

    @property
    def gain(self) -> float:
        """The standard units that the learner gives for one of the game's own estimate."""
        return float(self.learner.gain.detach()) / self.unit

    @property
    def weights(self) -> Arrays:
        """All that has been learnt, for a checkpoint."""
        return {name: tensor.numpy().copy() for name, tensor in self.learner.state_dict().items()}

    @weights.setter
    def weights(self, arrays: Arrays) -> None:
        self.learner.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})

    def fit(
        self,
        samples: Samples,
        games: float,
        readings: int,
        number: int,
        budget: Budget,
        report: Callable[[float], object],
    ) -> float:
        """Read so many samples, within the time. Returns the error on the last few, which it leaves out."""
        count, steps, seconds = len(samples.targets), max(readings // BATCH, LEAST_STEPS), budget.left
        used = count - min(int(count * HELD_OUT_SHARE), MOST_HELD_OUT)
        inputs = len(self._inputs.levels)
        decay = min(DECAY_PER_INPUT[self._inputs.corrects] * inputs / (games * len(self._orders)), MOST_DECAY)
        groups = [
            {"params": [each], "weight_decay": decay * (name in DECAYING)}
            for name, each in self.learner.named_parameters()
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        with _limited_to(self._threads):
            for step, batch in enumerate(_batches(used, np.random.default_rng([self._seed, number])), 1):
                done = max(step / steps, 2 * budget.spent / seconds - 1)  # If time is short, it ends sooner.
                rate = min(done / WARM_UP, max(1 - done, 0) + LAST_RATE)
                for group in optimiser.param_groups:
                    group["lr"] = LEARNING_RATE * rate
                optimiser.zero_grad()
                self._error(samples, batch, step).backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                report(min(done, 1))
                if done >= 1:
                    break
            return self._mean_error(samples, np.arange(used if used < count else 0, count))

    def _mean_error(self, samples: Samples, chosen: Any) -> float:
        with torch.no_grad():
            parts = np.array_split(chosen, len(chosen) // BATCH + 1)
            return sum(float(self._error(samples, part, 0)) * len(part) for part in parts) / len(chosen)

    def _error(self, samples: Samples, chosen: Any, step: int) -> torch.Tensor:
        """Each step sees its positions in the next of the game's mirror images."""
        words, *others = (array.take(chosen, axis=0) for array in samples)
        inputs = torch.from_numpy(self._inputs.switched_on(words)).to(self._dtype)
        (movers, estimates, targets), order = (
            map(torch.from_numpy, others),
            self._orders[step % len(self._orders)],
        )
        values = self.learner(inputs, movers.long(), estimates / self.unit, order)
        return torch.nn.functional.mse_loss(torch.tanh(values), targets)


def _batches(count: int, rng: np.random.Generator) -> Iterator[Any]:
    while True:
        yield from np.array_split(rng.permutation(count), max(count // BATCH, 1))


@contextlib.contextmanager
def _limited_to(threads: int) -> Iterator[None]:
    usual = torch.get_num_threads()
    torch.set_num_threads(min(threads, usual))
    try:
        yield
    finally:
        torch.set_num_threads(usual)
