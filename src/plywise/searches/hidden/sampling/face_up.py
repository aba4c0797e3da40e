"""Determinized search that solves each world, as a game of perfect information between two sides.

This is the perfect-information Monte Carlo of card-playing programs. The `face_up` hook turns a world into a
position of another game, whose own hooks guide the prover. Python draws the worlds, since the proofs take
most of the time.

Good opponents seldom throw value away, so a world in which their earlier moves would have done so counts for
less. To find that out is costly, so only the worlds that bear on the choice of move are weighed.
"""

import contextlib
import dataclasses
import itertools
import random
import statistics
from typing import Any

from plywise.compiler.fingerprint import fingerprint
from plywise.game import Game, Record
from plywise.game.base import child_of, copy_position
from plywise.game.blame import blamed
from plywise.game.breaches import breach, brief
from plywise.rules import contract, traits
from plywise.rules.valuation import valuation_of
from plywise.runtime.compiled.worker import LineTooLong
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.workspace import Faulted
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SOLVE_CALLS, SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.hidden import worlds
from plywise.searches.hidden.results import unproven
from plywise.searches.hidden.sampling.plan import FIRST_ROUND
from plywise.searches.proof.compiled.scoring import score_root

MOST_WORLDS, UNRIVALLED_WORLDS, FORCED_MOVE_WORLDS = 400, 64, 4
"""A search stops after so many worlds: in any case, if its best move has no rival, and with no choice."""
RIVAL_ODDS = 4
"""A rival's losses to the best move come to at most so many times its gains on it."""
MISTAKE_ODDS, MOST_MISTAKES = 0.1, 2
"""Each mistake by the other side multiplies a world's weight by these odds, for up to so many."""
FIRST_WORLD_SHARE = 0.5
"""If no world is solved within this share of the limit, the rest is left for a search to a depth."""
WITNESSES = 2
"""Fewer worlds than in compiled code test that the first sample is blind, since Python draws them."""


def search(request: SearchRequest, state: EngineState) -> Result | None:
    """The move of the best mean value. None if there is no such game here, or no time to solve one world."""
    root = request.position
    if "face_up" not in root.__anatomy__.hooks or root.turn not in range(root.players):
        return None
    if state.threads.limits.depth is not None or request.model or root.__anatomy__.given_evaluate:
        return None  # These ask for estimates.
    with blamed():
        seed = worlds.seed_for(root, request.seed)
        base = worlds.blinded(root, root.turn, seed, WITNESSES)
        if (found := face_up_of(base)) is None:
            return None
        solving = _FaceUpSearch(request, state, base, seed)
    with contextlib.suppress(LineTooLong):
        return state.run_job(SearchRequest(found[0]), [score_root], solving.job, calls=SOLVE_CALLS)
    return None


def face_up_of(world: Any) -> tuple[Game, Record] | None:
    """The position that the `face_up` hook gives, and the play that led to it. A player must be to move."""
    if (given := world.face_up()) is None:
        return None
    past = given if isinstance(given, Record) else Record(given, [])
    if not isinstance(past.start, Game):
        raise breach(world, "face_up", f"face_up() returned {given!r}: return a position, a Record or None")
    if cause := traits.objection(past.start, traits.Trait(0)):
        raise breach(world, "face_up", f"face_up() returned a game that the prover cannot solve: {cause}")
    laid_open = copy_position(past.start)
    for move in past.moves:
        laid_open.play(move)
    if laid_open.is_over() or set(contract.moves_of(laid_open)) != set(contract.moves_of(world)):
        problem = f"face_up() gives {brief(laid_open)}, whose moves are not those of {brief(world)}"
        raise breach(world, "face_up", problem)
    return laid_open, past


def utility_for(world: Any, value: Any) -> Any:
    """What a value for the side to move in the face-up game is worth to the player to move in `world`."""
    if "face_up_utility" not in world.__anatomy__.hooks:
        return value
    return contract.as_number(world.face_up_utility(value), f"face_up_utility({value})", world)


@dataclasses.dataclass
class _Solved:
    """One world: its face-up game, the value of each move, and its weight once that is known."""

    position: Game
    past: Record
    values: list[Any]
    weight: float | None = None


class _FaceUpSearch:
    """One call of `search`. Each thread solves worlds of its own, and they share the table."""

    def __init__(self, request: SearchRequest, state: EngineState, base: Game, seed: int) -> None:
        self._request, self._state, self._base, self._seed = request, state, base, seed
        self._moves = list(dict.fromkeys(request.moves or contract.moves_of(base)))
        random.Random(seed).shuffle(self._moves)
        if "priority" in base.__anatomy__.hooks:
            self._moves.sort(key=lambda move: -contract.value_of(base, "priority", move))
        self._most = min(request.samples, FORCED_MOVE_WORLDS if len(self._moves) == 1 else MOST_WORLDS)

    def job(self, kernel: Kernel) -> Result | None:
        """The answer, on the program of the face-up game."""
        self._compiled, self._numbers = kernel.compiled, itertools.count(1)
        runners, threads = self._state.runners(kernel, "face up"), self._state.threads
        self._solvers = {runner: _Solver(runner) for runner in runners}
        threads.run(runners, self._add_world, FIRST_WORLD_SHARE)
        if not self._all_solved():
            return None
        threads.run(runners, self._add_rounds)
        return self._result()

    def _all_solved(self) -> list[_Solved]:
        return [each for solver in self._solvers.values() for each in solver.solved]

    def _add_world(self, runner: Runner) -> bool:
        world = contract.sample_of(self._base, self._base.turn, self._seed + (next(self._numbers) << 32))
        self._solvers[runner].solve(world, self._moves)
        return True

    def _add_rounds(self, runner: Runner) -> bool:
        """After each round of new worlds, weigh those in which the best move and its rivals differ."""
        solver, reported = self._solvers[runner], 0
        while (count := len(self._all_solved())) < self._most:
            for _ in range(min(FIRST_ROUND - count % FIRST_ROUND, self._most - count)):
                self._add_world(runner)
            count, rivals = len(self._all_solved()), self._best_and_rivals()
            if count >= UNRIVALLED_WORLDS and len(rivals) == 1:
                break
            for each in solver.solved:
                if each.weight is None and len({each.values[index] for index in rivals}) > 1:
                    each.weight = MISTAKE_ODDS ** solver.mistakes_in(each)
            if self._request.on_depth and runner.worker.number == 0 and count >= 2 * reported:
                reported = count
                self._request.on_depth(self._result())
        return False

    def _best_and_rivals(self) -> list[int]:
        """The indices of the move with the best plain mean, and of those that could overtake it."""
        columns = list(zip(*(each.values for each in self._all_solved()), strict=True))
        best = max(columns, key=sum)
        found = [columns.index(best)]
        for index, column in enumerate(columns):
            gains = sum(max(ours - theirs, 0) for ours, theirs in zip(column, best, strict=True))
            if gains and sum(best) - sum(column) + gains <= RIVAL_ODDS * gains:
                found.append(index)
        return found

    def _result(self) -> Result:
        """A world that is not weighed has the mean weight. Equal moves go by priority, then by seed."""
        solved = self._all_solved()
        known = [each.weight for each in solved]
        usual = statistics.fmean([weight for weight in known if weight] or [1.0])
        weights = [weight / usual if weight else 1.0 for weight in known]
        columns = zip(*(each.values for each in solved), strict=True)
        means = [_mean(column, weights) for column in columns]
        ranked = sorted(zip(self._moves, means, strict=True), key=lambda pair: -pair[1])
        first, *others = (
            unproven(self._request.position, move, mean, self._state, self._compiled)
            for move, mean in ranked[: self._request.lines]
        )
        return dataclasses.replace(first, alternatives=others)


def _mean(values: tuple[Any, ...], weights: list[float]) -> float:
    """A weighted mean, which is exact if the values are all one."""
    return float(values[0]) if len(set(values)) == 1 else statistics.fmean(values, weights)


class _Solver:
    """One thread's prover, and the worlds that it has solved."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._guess = runner, 0
        self.solved: list[_Solved] = []
        runner.aim(by_length=False, uses_candidates=True)
        runner.worker.threads = 1  # It shares no proof with the others.

    def solve(self, world: Game, moves: list[Any]) -> None:
        """Add a world, with the exact value of each move for the player who makes it."""
        rules, found = self._runner.kernel.rules, face_up_of(world)
        if found is None or fingerprint(found[0]) != rules:
            advice = "keep all that varies in the annotated fields of one class"
            problem = f"face_up() gives games of different rules for samples of {brief(world)}: {advice}"
            raise breach(world, "face_up", problem)
        position, past = found
        valuation, values = valuation_of(position, rules), []
        self._runner.adopt(valuation)
        for move in moves:
            child = child_of(position, move)
            if child.is_over():
                value = valuation.utility_of(child, position.turn)
            else:
                lead = self._runner.kernel.scale.value(self._score(child, position.turn))
                value = valuation.utility_for(float(lead))
            values.append(utility_for(world, int(value) if value % 1 == 0 else value))
        self.solved.append(_Solved(position, past, values))

    def mistakes_in(self, world: _Solved) -> int:
        """How many of the other side's moves lost value. The latest go first, as they cost least."""
        side, mistakes = world.position.turn, 0
        self._runner.adopt(valuation_of(world.position, self._runner.kernel.rules))
        for after, before in itertools.pairwise(reversed(list(world.past.positions()))):
            if before.turn != side and len(contract.moves_of(before)) > 1:
                mistakes += self._score(after, side) > self._score(before, side)
                if mistakes == MOST_MISTAKES:
                    break
        return mistakes

    def _score(self, position: Game, side: int) -> int:
        """A side's score under perfect play. The last one that was found is the guess at it."""
        runner, sign = self._runner, 1 if contract.turn_of(position) == side else -1
        runner.worker.score = sign * self._guess
        try:
            runner.set_root(position)
            runner.call(score_root)
        except Faulted:
            runner.kernel.root = position  # The fault is replayed from here.
            raise
        self._guess = int(sign * runner.worker.score)
        return self._guess
