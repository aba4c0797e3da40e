"""What is decided around a search of sampled worlds. This is a plan: see `searches/core/plans.py`."""

import abc
import dataclasses
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from plywise.game.randomness import Random
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT
from plywise.runtime.limits import Limits
from plywise.searches.core.result import Result, Spending
from plywise.searches.hidden.sampling.compiled.ismcts import Edge

FIRST_ROUND = 16
"""Worlds before the first report. Each later round doubles them."""
FORCED_MOVE_WORLDS = 256
"""A search that has only one move stops after so many worlds, which give its value."""

TRIAL_SHARE, TRIAL_SHARE_WITH_DEPTH = 0.06, 0.5
"""The share of the limit that goes on choosing a depth, without and with a limit of depth."""
WORLDS_AT_DEPTH = 1000
"""A determinized search that has reached its limit of depth stops after so many worlds."""

EDGE_WORDS, SLOTS_AN_EDGE = len(Edge.kinds), 2
KEPT_SHARE = 0.25
"""The share of `table_mb` for the trees that are kept between searches. Each player has an equal part."""
EDGES_A_SECOND = 2_000_000
"""More than a thread can add. A short search is not given memory that it would only pay to touch."""


class Sampling(abc.ABC):
    """One search. A thread has a *sampler*, with its `samples`, their `visits` and `totals`, and a `search`.

    A move is known by its index. Where chance is to move, all its moves count as one.
    """

    samplers: list[Any]
    limits: Limits
    spending: Spending
    allowed: list[bool]
    seed: int
    lines: int
    most_worlds: int
    is_chance_next: bool
    goes_by_visits: bool
    """Whether the move that was tried most often is played, and not that of the best mean."""
    depth: int
    even: Any
    """What the search has taken off each value."""

    def gather(self, most: int = NO_LIMIT) -> None:
        """Have the threads advance by rounds, until they have `most` worlds or a limit is reached."""
        most = min(most, self.most_worlds)
        if sum(self.allowed) == 1 and not self.is_chance_next:
            most = min(most, FORCED_MOVE_WORLDS)
        quota, spared = -(-most // len(self.samplers)), 0 if self.samplers[0].samples.drawn else NO_LIMIT
        self.run_all(lambda sampler: self._rounds(sampler, quota), spared)

    def _rounds(self, sampler: Any, quota: int) -> None:
        samples = sampler.samples
        while samples.drawn < quota:
            samples.wanted = min(quota, max(FIRST_ROUND, 2 * samples.drawn)) if samples.drawn else 1
            self.advance(sampler)
            self.end_round(sampler)

    def result(self) -> Result:
        """Moves of equal merit are ranked by the seed."""
        order = [index for index, is_allowed in enumerate(self.allowed) if is_allowed]
        Random(self.seed).shuffle(order)
        visits = [sum(each.visits[index] for each in self.samplers) for index in range(len(self.allowed))]
        tried = [(index, self.value_of(index, visits[index])) for index in order if visits[index]]
        tried.sort(key=lambda row: (visits[row[0]] if self.goes_by_visits else 0, row[1]), reverse=True)
        ranking = [index for index, _ in tried] + [index for index in order if not visits[index]]
        if not tried:
            return self.counted(self.answer(order[0], self.estimate(), 0), ranking, visits)
        first, *others = [self.answer(index, value, self.depth) for index, value in tried[: self.lines]]
        return self.counted(dataclasses.replace(first, alternatives=others), ranking, visits)

    def total_of(self, index: int) -> float:
        """The sum of a move's values."""
        return float(sum(each.totals[index] for each in self.samplers))

    def value_of(self, index: int, visits: int) -> Any:
        """What a move is found to be worth."""
        return self.total_of(index) / visits + self.even

    def counted(self, result: Result, ranking: list[int], visits: list[int]) -> Result:
        """The result, with each move's visits where those say something of the moves."""
        return result

    @abc.abstractmethod
    def run_all(self, task: Callable[[Any], None], spared: int) -> None:
        """Run a task for each sampler, up to the limits. Time does not stop the first before `spared`."""

    @abc.abstractmethod
    def run_first(self, task: Callable[[Any], None], share: float) -> None:
        """Run a task for the first sampler, up to a share of the limits."""

    @abc.abstractmethod
    def advance(self, sampler: Any) -> None:
        """Run the method's entry point, until the sampler has drawn the worlds that are wanted."""

    @abc.abstractmethod
    def end_round(self, sampler: Any) -> None:
        """The sampler has a result, so it need no longer be spared."""

    @abc.abstractmethod
    def answer(self, index: int, value: Any, depth: int) -> Result:
        """The result of one move."""

    @abc.abstractmethod
    def estimate(self) -> Any:
        """What the root seems worth to the player to move, with no search."""


class Trial(NamedTuple):
    """The first worlds, searched to one depth."""

    depth: int
    ranking: int
    is_complete: bool
    visits: list[int]
    totals: list[float]


def determinize(sampling: Sampling) -> None:
    """Determinized search shares the limit between depth and the number of worlds.

    A small share goes on searching a few worlds ever deeper. The rest goes on more worlds, at the least depth
    that ranked the moves just as the deepest did.
    """
    asked, spending, main = sampling.limits.depth, sampling.spending, sampling.samplers[0]
    if asked == 0:
        return
    used = sampling.limits.share_used(spending.seconds, spending.nodes)
    share = used + (1 - used) * (TRIAL_SHARE if asked is None else TRIAL_SHARE_WITH_DEPTH)
    trials: list[Trial] = []
    sampling.run_first(lambda sampler: _try_depths(sampling, sampler, trials, asked or MAX_PLY), share)
    if not trials:
        _start_at(sampling, 1)
        sampling.gather()
        return
    chosen = trials[-1]
    if asked is None and not chosen.is_complete:
        chosen = next(trial for trial in trials if trial.ranking == trials[-1].ranking)
    _start_at(sampling, chosen.depth)
    for index in range(len(sampling.allowed)):
        main.visits[index], main.totals[index] = chosen.visits[index], chosen.totals[index]
    main.samples.drawn = FIRST_ROUND
    is_deep_enough = asked is not None and (chosen.depth == asked or chosen.is_complete)
    sampling.gather(WORLDS_AT_DEPTH if is_deep_enough else NO_LIMIT)


def _try_depths(sampling: Sampling, sampler: Any, trials: list[Trial], last: int) -> None:
    search, moves = sampler.search, range(len(sampling.allowed))
    for depth in range(1, last + 1):
        _start_at(sampling, depth)
        sampler.samples.wanted, search.ranking, search.meets_horizon = FIRST_ROUND, 0, False
        sampling.advance(sampler)
        visits, totals = [sampler.visits[at] for at in moves], [sampler.totals[at] for at in moves]
        trials.append(Trial(depth, search.ranking, not search.meets_horizon, visits, totals))
        if not search.meets_horizon:
            return


def _start_at(sampling: Sampling, depth: int) -> None:
    """Go back to before any world, and search to a depth from now on."""
    main, sampling.depth = sampling.samplers[0], depth
    for sampler in sampling.samplers:
        sampler.search.depth = depth
    for index in range(len(sampling.allowed)):
        main.visits[index], main.totals[index] = 0, 0.0
    main.samples.drawn = 0


def edges_in(words: float, limits: Limits, kept: int) -> int:
    """How many edges a thread's tree has room for in so many words, if it starts with `kept` of them."""
    by_nodes = math.inf if limits.nodes is None else float(limits.nodes)
    by_time = math.inf if limits.time is None else EDGES_A_SECOND * limits.time + 1
    return int(min(words * (1 - KEPT_SHARE) / (EDGE_WORDS + SLOTS_AN_EDGE), min(by_nodes, by_time) + kept))
