"""Fits a learner to samples, by gradient descent in PyTorch, on a GPU if there is one."""

import contextlib
import copy
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from plywise.learning.policy import MoveInputs
from plywise.training.batches import ChoiceBatch, ValueBatch, choice_batches, value_batches
from plywise.training.inputs.symmetries import Symmetry
from plywise.training.learners import ChanceNetwork, Learner
from plywise.training.loops import Contender
from plywise.training.policy_learner import PolicyLearner
from plywise.training.samples import Samples, Values
from plywise.training.sparse import Matrix

LEAST_BATCH, MOST_BATCH, GPU_BATCH, BATCH_STEPS = 512, 2048, 16_384, 2000
"""A batch grows with the square root of the steps so far, from its least after `BATCH_STEPS` of them."""
LEARNING_RATE, RATE_STEPS, WARM_UP_STEPS = 1e-3, 20_000, 20
"""The rate falls likewise after `RATE_STEPS`. It rises from 0 at the start of each generation."""
DECAY = 0.1
AVERAGED_SHARE, AVERAGING_STEPS = 0.05, 4
"""The weights that play are a moving average, over about this share of the steps, updated every few."""
POLICY_STEPS, CHOICES_A_BATCH, POLICY_WEIGHT = 4, 0.25, 0.03
"""Every few steps also learn the policy, from so many choices for each value, whose error counts so much."""
LEAST_STEPS, MOST_HELD_OUT = 16, 4000
POLICY_FIRST = 1, 1.0, 0.3
"""Those three numbers of the policy, where it is no less important than the values."""


class Fitter:
    """Goes on from one fit to the next. `learner` and `policy` have the averaged weights."""

    def __init__(
        self,
        learner: Learner,
        moves: MoveInputs | None,
        symmetries: list[Symmetry],
        usual: Any,
        is_squashed: bool,
    ) -> None:
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._symmetries, self._is_squashed = symmetries, is_squashed
        self._images = [Matrix.of(learner.image(each.order, usual), self._device) for each in symmetries]
        self.learner, self.policy = learner, None if moves is None else PolicyLearner(moves)
        self._averages = torch.nn.ModuleList(filter(None, [self.learner, self.policy])).to(self._device)
        self.steps, self.estimate_unit = 0, 1.0
        """The steps of the whole training, and the game's own estimate that is one standard unit."""

    def start_from(self, latest: Contender | None, steps: int) -> None:
        """Begin a generation after so many steps, from the model that they made."""
        if latest is not None:
            unit, policy = latest.unit / latest.model._resolution, latest.model._policy
            self.learner.continue_from(latest.model, unit)
            self.learner.gain.data *= self.estimate_unit / unit
            if policy is not None and self.policy is not None:
                self.policy.continue_from(policy)
        self._live: Any = copy.deepcopy(self._averages)
        self._moments = [
            (each, torch.zeros_like(each), torch.zeros_like(each), each.new_zeros(()))
            for each in self._live.parameters()
        ]
        self._first_step = self.steps = steps

    def fit(
        self,
        samples: Samples,
        passes: float,
        rng: np.random.Generator,
        policy_first: bool = False,
        restraint: float = 1.0,
    ) -> None:
        """Take each sample about `passes` times. `restraint` multiplies the weight decay."""
        period, share, weight = (
            POLICY_FIRST if policy_first else (POLICY_STEPS, CHOICES_A_BATCH, POLICY_WEIGHT)
        )
        most = GPU_BATCH if self._device.type == "cuda" else MOST_BATCH
        size = min(round(LEAST_BATCH * max(self.steps / BATCH_STEPS, 1) ** 0.5), most, samples.size)
        values, choices = value_batches(samples.values, size, self._symmetries, rng, self._device), None
        if self.policy is not None and (count := min(round(size * share), len(samples.choices.shares))):
            inputs = len(self._symmetries[0].order)
            choices = choice_batches(samples.choices, count, inputs, self.policy.inputs, rng, self._device)
        for batch in itertools.islice(values, max(round(passes * samples.size / size), LEAST_STEPS)):
            error: Any = sum(self._errors(self._live[0], batch))
            if choices is not None and self.steps % period == 0:
                error = error + weight * self._policy_error(next(choices))
            self._step(error, DECAY * restraint)

    def error_on(self, values: Values) -> float:
        """The averaged learner's mean squared error on some of these positions."""
        size, rng = min(len(values.turns), MOST_HELD_OUT), np.random.default_rng(0)
        batch = next(value_batches(values, size, self._symmetries, rng, self._device))
        with torch.no_grad():
            return float(self._errors(self.learner, batch)[0])

    def _step(self, error: torch.Tensor, decay: float) -> None:
        """One step of AdamW. Its class is not used, since that takes a second to import."""
        self.steps += 1
        rate = LEARNING_RATE / max(self.steps / RATE_STEPS, 1) ** 0.5
        rate *= min((self.steps - self._first_step) / WARM_UP_STEPS, 1)
        found = torch.autograd.grad(error, [each[0] for each in self._moments], allow_unused=True)
        used = [
            (*each, gradient)
            for each, gradient in zip(self._moments, found, strict=True)
            if gradient is not None
        ]
        weights, means, squares, steps, gradients = map(list, zip(*used, strict=True))
        with torch.no_grad():
            settings: Any = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "amsgrad": False, "maximize": False}
            adamw(
                weights,
                gradients,
                means,
                squares,
                [],
                steps,
                fused=True,
                lr=rate,
                weight_decay=decay,
                **settings,
            )
            if self.steps % AVERAGING_STEPS == 0:
                share = min(AVERAGING_STEPS / (AVERAGED_SHARE * self.steps), 1)
                for average, (live, *_) in zip(self._averages.parameters(), self._moments, strict=True):
                    average.lerp_(live, share)

    def _errors(self, learner: Learner, batch: ValueBatch) -> tuple[Any, ...]:
        """The mean squared error, and any other to lessen. A bound counts only where it is broken."""
        sums = learner.sums(batch.inputs, self._images[batch.image], self._symmetries[batch.image].order)
        found = learner(sums, batch.movers)
        if isinstance(learner, ChanceNetwork):
            return _errors_of_chances(found, learner.outcomes, batch)
        if learner.corrects:
            found = found + learner.gain / self.estimate_unit * batch.estimates[:, None]
        found = torch.tanh(found) if self._is_squashed else found
        return (functional.mse_loss(found, found.detach().clamp(batch.lows, batch.highs)),)

    def _policy_error(self, batch: ChoiceBatch) -> torch.Tensor:
        learner, policy = self._live
        logits = policy(learner.sums(batch.inputs, self._images[0], None), batch.features, batch.common)
        return functional.cross_entropy(logits + batch.penalties, batch.shares)


def _errors_of_chances(logits: torch.Tensor, outcomes: torch.Tensor, batch: ValueBatch) -> tuple[Any, ...]:
    """The mean squared error of the expected utility, and the cross-entropy.

    The targets are player 0's. They were scaled with the values, so their sum is the standard units in 1.
    """
    is_second_player, targets = batch.estimates[:, None] == 1, batch.lows[:, 1:]
    scale, logs = targets.sum(dim=1, keepdim=True), functional.log_softmax(logits, dim=1)
    chances = torch.where(is_second_player, targets.flip(1), targets) / scale
    return ((logs.exp() - chances) * scale @ outcomes).square().mean(), -(chances * logs).sum(dim=1).mean()


@contextlib.contextmanager
def threads_for(cores: int) -> Iterator[None]:
    """Let PyTorch use half the cores. Steps are short, so one thread that waits for a core holds up all."""
    usual = torch.get_num_threads()
    torch.set_num_threads(max(min(cores // 2, usual), 1))
    try:
        yield
    finally:
        torch.set_num_threads(usual)
