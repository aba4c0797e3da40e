"""One generation: rounds of self-play and fitting, and then a match that its model must pass to be kept."""

import dataclasses
import itertools
import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from plywise.game import Game, LimitError
from plywise.jobs import Workers
from plywise.learning.model import Model
from plywise.searches.core.compiled.model.sample_log import PLAYED
from plywise.training import schedule
from plywise.training.budget import Budget
from plywise.training.calibration import calibrate
from plywise.training.logs import joined
from plywise.training.loops import Contender, loop_for
from plywise.training.progress import Generation, Progress, Recipe, rating_of
from plywise.training.promotion import Trial
from plywise.training.replay import SHARD_FORMAT, Replay
from plywise.training.samples import Samples, samples_of
from plywise.training.self_play import Job, Played
from plywise.training.student import Student
from plywise.training.targets import has_flag, is_squashed, targets_of

TRIAL_GAMES, TRIAL_JOBS, TRIAL_SHARE = 30, 2, 0.1
"""The games of each job that measures the game's numbers, and the most of the time that they all take."""
LONGEST_OPENING = 10
TAUGHT_GENERATIONS = 2
"""The game's own evaluation plays in these, and then in every third round until a model has been kept."""
MATCH_SHARE, LEAST_MATCH, LAST_MATCH, MATCH_JOB = 0.25, 240, 2000, 40
"""A match may have this share of its generation's games, or else so many, in jobs of a few."""
LAST_MATCH_SHARE = 0.03
"""The share of the whole time that is kept for the last match."""
REPLAYED_SHARDS = 3
"""Each round's samples are mixed with those of so many earlier rounds."""
CHANCES_FADING, CHANCES_WINDOW = 0.85, 0.04
"""Chances are learnt with a greater lambda and from fresher samples, or the results of a long game would take
most of a training to work their way back to its opening."""


class Training:
    """Takes a `Progress` from one generation to the next. `known` is a checkpoint's, if there is one."""

    def __init__(
        self,
        start: Game,
        recipe: Recipe,
        base: Model | None,
        known: Progress | None,
        folder: Path,
        workers: Workers[Job, Played],
        budget: Budget,
        report: Callable[[str, float], object],
        nodes: int | None,
    ) -> None:
        self.start, self.folder, self._recipe, self._workers = start, folder, recipe, workers
        self._nodes = nodes
        self.budget, self.report, self.pace = budget, report, schedule.Pace()
        report("choosing inputs", 0.0)
        latest = known.latest.model if known and known.latest else base
        self.student = student = Student(start, recipe, latest, known.reading if known else None)
        self._opening = min(
            round(len(student.survey.choices) / len(student.survey.games) / 3), LONGEST_OPENING
        )
        self.progress = known or self._after_trial_games(base)
        self._scale = self.progress.calibration.scale_for(start)
        student.calibrate(self.progress.calibration)
        self.replay = Replay(folder, student.owner.heading(*SHARD_FORMAT), self.progress.shards)
        if self.progress.best.model._outcomes:
            self._scale, self.replay.share = self._scale._replace(fading=CHANCES_FADING), CHANCES_WINDOW

    def advance(self, is_last: bool, teach: Callable[[int], tuple[int, int, float]] | None = None) -> bool:
        """Add a generation, if there is time for one. With `teach`, that takes the place of `_learn`."""
        progress, fitter, reserve = self.progress, self.student.fitter, self.budget.part(LAST_MATCH_SHARE)
        past, number = progress.generations, len(progress.generations) + 1
        if past and self.budget.left < 3 * reserve:
            return False
        is_ahead = bool(self._recipe.base) or any(each.kept and each.from_records for each in past)
        growths = len(past) + schedule.BASE_GROWTHS * is_ahead
        size = schedule.size_of(growths, progress.plies, progress.compiled, self._nodes)
        fitter.start_from(progress.latest, progress.steps)
        self.pace.restraint = 1.0  # So that a resumed training goes the same way.
        games, positions, error = teach(number) if teach else self._learn(number, size, reserve)
        if not positions and not past:
            raise LimitError("self-play gave no position to learn from in the time")
        if not positions:
            return False
        challenger, is_last = self.student.contender(), is_last or self.budget.left < 3 * reserve
        most = max(games * MATCH_SHARE, LAST_MATCH if is_last else LEAST_MATCH)
        trial = self._match(challenger, number, size.nodes, most)
        generation = Generation(
            number=number,
            games=games,
            positions=positions,
            nodes=size.nodes,
            error=error,
            wins=trial.scores.count(1),
            draws=trial.scores.count(0.5),
            losses=trial.scores.count(0),
            elo=rating_of(trial.scores) + next((each.elo for each in reversed(past) if each.kept), 0),
            seconds=self.budget.spent,
            kept=bool(trial.passed),
            from_records=teach is not None,
        )
        progress.shards, progress.steps = self.replay.count, fitter.steps
        progress.add(generation, challenger)
        return True

    def _after_trial_games(self, base: Model | None) -> Progress:
        """Games by the game's own evaluation, or by the base, show the scale of its numbers."""
        student, resolution = self.student, 1 if base is None else base._resolution
        own = Contender(student.model(1.0) if base is None else student.adopted(base), base is not None, 0.0)
        self.report("trial games", 0.0)
        job, reserve = (
            self._job((own,), TRIAL_GAMES, schedule.FIRST_NODES),
            self.budget.part(1 - TRIAL_SHARE),
        )
        trials = self._play(job, TRIAL_JOBS, "trial", reserve)
        batches = [each.log.rows for each in trials]
        if not (rows := sum(map(len, batches))):
            raise LimitError("no trial game got past its random opening in the time: give it longer")
        calibration = calibrate(self.start, batches, resolution if is_squashed(self.start) else 1)
        best = own._replace(unit=calibration.unit * resolution)
        latest = None if base is None else best._replace(unit=best.unit or resolution)
        plies = rows / sum(len(each.seats) for each in trials)
        return Progress(
            self._recipe, calibration, student.reading, trials[0].compiled, best, latest, plies=plies
        )

    def _learn(self, number: int, size: schedule.Size, reserve: float) -> tuple[int, int, float]:
        """Play and fit by turns. Returns the games, the positions, and the error on the last round's.

        Once a model has been kept, the latest weights play. The last generation goes on until the time is up.
        """
        progress = self.progress
        games, positions, error, rounds = 0, 0, math.nan, 0
        is_on_policy = loop_for(self.start, progress.best.model).is_on_policy
        size = schedule.in_short_rounds(size, progress.plies) if is_on_policy else size
        while True:
            is_taught = not progress.best.uses_model and (number <= TAUGHT_GENERATIONS or rounds % 3 == 0)
            player = progress.best if is_taught and not is_on_policy else self.student.contender()
            job = self._job((player,), size.games, size.nodes)
            share = schedule.barrier(number) if is_on_policy else schedule.random_share(progress.plies)
            tree_share = progress.tree_share if player.unit else 0
            job = dataclasses.replace(job, tree_share=tree_share, random_share=share)
            began = self.budget.spent
            played = self._play(job, size.jobs, f"{number} {rounds}", reserve)
            playing = self.budget.spent - began
            if (samples := self._samples(played, job.has_estimates)).size:
                error = self._fit(samples, random.Random(f"{job.seed} {number} {rounds}"), is_on_policy)
                self.pace.note(playing, self.budget.spent - began - playing)
            games, positions = games + sum(len(each.seats) for each in played), positions + samples.size
            rounds, left = rounds + 1, self.budget.left
            self.report(f"self-play {number}", min(rounds / size.rounds, 1))
            if left <= reserve or (rounds >= size.rounds and left > 5 * reserve):
                return games, positions, error

    def _fit(self, samples: Samples, rng: random.Random, is_on_policy: bool) -> float:
        """Learn a round's samples, and return the error on them beforehand.

        A policy gradient holds only for the weights that played, so its samples are not replayed.
        """
        fitter, shuffler = self.student.fitter, np.random.default_rng(rng.getrandbits(64))
        error = fitter.error_on(samples.values)
        if is_on_policy:
            fitter.fit(samples, 1, shuffler, policy_first=True)
            return error
        if replayed := self.replay.drawn(REPLAYED_SHARDS, rng):
            self.pace.note_errors(error, fitter.error_on(replayed[0].values))
        mixed = joined([samples, *replayed])
        fitter.fit(mixed, self.pace.allowed_passes, shuffler, restraint=self.pace.restraint)
        self.replay.add(samples)
        return error

    def _samples(self, played: list[Played], has_estimates: bool) -> Samples:
        """What some jobs have to teach. They also show how long games are, and how large the trees."""
        progress, rows = self.progress, [each.log.rows for each in played]
        if on_line := sum(int(has_flag(each, PLAYED).sum()) for each in rows):
            progress.plies = on_line / sum(len(each.seats) for each in played)
        if on_line and has_estimates:
            in_trees = (sum(map(len, rows)) - on_line + 1) / on_line
            progress.tree_share = min(progress.tree_share * min(schedule.TREE_SAMPLES / in_trees, 2), 1)
        targets = np.concatenate([targets_of(each, self._scale, has_estimates) for each in rows])
        return samples_of(joined([each.log for each in played]), targets)

    def _match(self, challenger: Contender, number: int, nodes: int, most: float) -> Trial:
        """Jobs count in their order, so the verdict does not depend on how many run at once."""
        trial = Trial(self._scale, challenger.model._has_one_value)
        count, step = math.ceil(most / MATCH_JOB), f"match {number}"
        jobs = self._jobs(self._job((challenger, self.progress.best), MATCH_JOB, nodes), count, step, 0)
        waiting, counted = dict[int, Played](), 0
        self.report(step, 0.0)
        for index, played in self._workers.run(itertools.takewhile(lambda _: trial.passed is None, jobs)):
            waiting[index] = played
            while counted in waiting and trial.passed is None:
                trial.add(waiting.pop(counted))
                counted += 1
            self.report(step, counted / count)
        return trial

    def _job(self, contenders: tuple[Contender, ...], games: int, nodes: int) -> Job:
        return Job(
            contenders=contenders,
            reading=self.student.reading,
            games=games,
            nodes=nodes,
            longest_opening=self._opening,
            seed=str(self._recipe.seed),
        )

    def _jobs(self, job: Job, count: int, step: str, reserve: float) -> Iterator[Job]:
        """So many jobs, unless no more than `reserve` is left of the time first."""
        budget = self.budget.but_for(reserve)
        for number in range(count):
            if (seconds := budget.left) > 0:
                yield dataclasses.replace(job, seed=f"{job.seed} {step} {number}", seconds=seconds)

    def _play(self, job: Job, count: int, step: str, reserve: float) -> list[Played]:
        played = dict(self._workers.run(self._jobs(job, count, step, reserve)))
        return [played[number] for number in sorted(played)]
