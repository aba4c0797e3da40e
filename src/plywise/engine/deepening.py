"""Iterative deepening: search to depth 1, 2, 3 and so on until a limit is reached."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from plywise.engine import contract, endgame, root
from plywise.engine.aspiration import search_window, search_with_aspiration
from plywise.engine.ordering import EVERY_AID, Aid
from plywise.engine.result import Result, result_of
from plywise.engine.running.crew import Crew
from plywise.engine.running.kernel import NO_LIMIT, Kernel, Runner
from plywise.engine.worker import MAX_PLY, NO_MOVE
from plywise.game import Game, Selectivity
from plywise.game.selectivity import FULL_WIDTH

VERIFIED_PLIES = 9
"""After forward pruning has found a win this short, a full-width search looks for a sooner one."""
VERIFYING_SALT = 0x2545F4914F6CDD1D
"""Keeps that search's entries apart from those that pruning made."""
SPARED_NODES = 10_000
"""Once the time is up, quiescence at depth 1 may go on until it has played this many moves."""


@dataclass(frozen=True)
class Question:
    """What `search` is asked, other than its limits."""

    position: Game
    selectivity: Selectivity = FULL_WIDTH
    exact: bool = False
    moves: list[Any] | None = None
    lines: int = 1
    on_depth: Callable[[Result], object] | None = None
    aids: Aid = EVERY_AID


class Deepening:
    """One call of `search`. It keeps its deepest result if the rules have to go on interpreted."""

    def __init__(self, question: Question, crew: Crew) -> None:
        self.question, self.root, self.crew = question, question.position, crew
        self.last_depth = MAX_PLY if crew.limits.depth is None else crew.limits.depth
        self.best: Result | None = None
        is_plain = not question.exact and question.lines == 1 and question.moves is None
        self.tries_proofs = is_plain and crew.limits.depth is None and endgame.is_solvable(self.root)

    def run(self, kernel: Kernel, runners: list[Runner]) -> Result:
        """Search with a thread for each runner. Only the first reports: the others fill the table for it."""
        if self.root.is_over():
            return result_of(
                self.root, [], self.root, self.crew, depth=0, proven=True, compiled=kernel.compiled
            )
        contract.turn_of(self.root)
        for runner in runners:
            runner.aim(by_length=not self.question.exact, uses_candidates=not self.question.exact)
            runner.worker.exact, runner.worker.aids = self.question.exact, int(self.question.aids)
            root.select(runner, self.question.selectivity)
            root.recall_past(runner, self.root)
        if self.best is None:
            self.crew.spare(runners[0], SPARED_NODES if self.question.selectivity.quiescence else NO_LIMIT)
        self.crew.run(runners, self._deepen)
        if self.best is None and self.question.selectivity.quiescence:
            self._search_plainly(runners[0])
        best = self.best or self._unsearched()
        return dataclasses.replace(
            best, nodes=self.crew.nodes, seconds=self.crew.seconds, compiled=kernel.compiled
        )

    def _search_plainly(self, runner: Runner) -> None:
        """Get a first move where even depth 1 has more forcing lines than there was time for."""
        root.select(runner, FULL_WIDTH)
        runner.worker.salt ^= VERIFYING_SALT
        runner.worker.nodes = 0  # The crew has counted them.
        self.crew.spare(runner, NO_LIMIT)
        self.crew.run([runner], self._deepen)

    def _unsearched(self) -> Result:
        move = (self.question.moves or contract.moves_of(self.root))[0]
        estimate = result_of(self.root, [], self.root, self.crew, depth=0, proven=False, compiled=False)
        return dataclasses.replace(estimate, move=move, line=[move])

    def _deepen(self, runner: Runner) -> bool:
        """Every other helper starts a depth ahead, so that the threads seldom search the same positions."""
        is_main, lines = runner.worker.number == 0, _Lines(runner, self.question)
        ending = endgame.Endgame(runner, self.crew)
        for depth in range(1 + runner.worker.number % 2, self.last_depth + 1):
            lines.search(depth)
            self.crew.release(runner)
            is_new = is_main and (self.best is None or depth > self.best.depth)
            if is_new and self._is_final(self._report(lines, depth), lines):
                self._look_for_sooner_win(runner, lines)
                break
            if self.tries_proofs and self._is_proven(ending, depth, is_main):
                break
        return is_main

    def _is_proven(self, ending: endgame.Endgame, depth: int, is_main: bool) -> bool:
        proof = None
        for proof in ending.proofs(depth):
            if is_main:
                self._announce(proof)
        return proof is not None

    def _report(self, lines: "_Lines", depth: int) -> Result:
        if lines.is_settled and self.question.exact and self.crew.limits.depth is not None:
            depth = self.last_depth  # Every deeper search gives the same.
        first, *others = lines.results(self.crew, depth)
        return self._announce(dataclasses.replace(first, alternatives=others))

    def _announce(self, result: Result) -> Result:
        self.best = result
        if self.question.on_depth is not None:
            self.question.on_depth(result)
        return result

    def _is_final(self, result: Result, lines: "_Lines") -> bool:
        """An exact search goes on after a proof, since an earlier move may turn out to win as much."""
        if lines.is_settled or self.question.exact:
            return lines.is_settled
        margin = 2 if self._prunes() else 1  # Pruning can hide a sooner end for some more depths.
        return all(
            each.proven and result.depth >= margin * ((each.ends_in or 0) - 1) + 1
            for each in (result, *result.alternatives)
        )

    def _prunes(self) -> bool:
        return self.question.selectivity.switched(quiescence=False, extensions=False) != FULL_WIDTH

    def _look_for_sooner_win(self, runner: Runner, lines: "_Lines") -> None:
        best = self.best
        assert best is not None
        if (
            not self._prunes()
            or best.alternatives
            or not best.value
            or not 1 < (best.ends_in or 0) <= VERIFIED_PLIES
        ):
            return
        root.select(runner, FULL_WIDTH)
        runner.worker.salt ^= VERIFYING_SALT
        for depth in range(1, best.ends_in or 0):
            if lines.ends_within(depth, best.value > 0) and lines.results(self.crew, depth)[0].proven:
                self._report(lines, best.depth)
                return


class _Line(NamedTuple):
    score: int
    labels: list[int]
    is_settled: bool
    moves: list[int] | None
    """If compiled code could spell them out."""


class _Lines:
    """The best few lines of one runner. Each is a search of the root without the moves of those before."""

    def __init__(self, runner: Runner, question: Question) -> None:
        self.runner, self.root = runner, question.position
        legal = contract.moves_of(self.root)
        self.labels = runner.labels_at_root(legal)
        wanted = question.moves
        self.allowed = {
            label for label, move in zip(self.labels, legal, strict=True) if not wanted or move in wanted
        }
        self.scores: list[list[int]] = [[] for _ in range(min(question.lines, len(self.allowed)))]
        self.found: list[_Line] = []

    @property
    def is_settled(self) -> bool:
        return all(line.is_settled for line in self.found)

    def search(self, depth: int) -> None:
        runner, allowed, found = self.runner, set(self.allowed), []
        for number, scores in enumerate(self.scores):
            root.restrict(runner, allowed, len(self.labels))
            runner.worker.first_move = (
                self.labels.index(self.found[number].labels[0]) if self.found else NO_MOVE
            )
            scores.append(search_with_aspiration(runner, depth, scores))
            found.append(self._answer())
            allowed.discard(found[-1].labels[0])
        self.found = sorted(found, key=lambda line: -line.score)

    def ends_within(self, depth: int, is_win: bool) -> bool:
        """Search for nothing but a win, or a loss, and keep the line if there is one."""
        scale = self.runner.kernel.scale
        window = (scale.win - 1, scale.infinity) if is_win else (-scale.infinity, 1 - scale.win)
        if not window[0] < search_window(self.runner, depth, *window) < window[1]:
            return False
        self.found = [self._answer()]
        return True

    def results(self, crew: Crew, depth: int) -> list[Result]:
        return [self._result(crew, depth, found) for found in self.found]

    def _answer(self) -> _Line:
        runner, worker = self.runner, self.runner.worker
        moves = runner.words("line_moves", worker.line_length) if worker.is_spelt_out else None
        return _Line(runner.score(), runner.words("line", worker.line_length), bool(worker.settled), moves)

    def _result(self, crew: Crew, depth: int, found: _Line) -> Result:
        kernel, score, proven = self.runner.kernel, found.score, found.is_settled
        may_be_repetition = score == 0 and "draw_clock" in self.root.__anatomy__.hooks
        if found.moves is not None and not may_be_repetition:
            return Result(
                move=found.moves[0],
                value=score,
                proven=proven,
                ends_in=None,
                line=found.moves,
                depth=depth,
                nodes=crew.nodes,
                seconds=crew.seconds,
                compiled=True,
            )
        line, end = self.runner.replay(found.labels)
        result = result_of(self.root, line, end, crew, depth=depth, proven=proven, compiled=kernel.compiled)
        if kernel.scale.is_decisive(score):
            return dataclasses.replace(result, proven=proven or self._is_utmost(line[0], result.value))
        return dataclasses.replace(result, value=0) if may_be_repetition and result.value else result

    def _is_utmost(self, move: Any, utility: float) -> bool:
        """Whether a forced win is the greatest there can be, or a forced loss the worst.

        The root's least utility is that of its best move, so it says nothing once moves are left out.
        """
        least, most = -self.runner.kernel.best_utility, self.runner.kernel.best_utility
        if "bounds" in self.root.__anatomy__.hooks:
            player = int(self.root.turn)
            least, most = contract.bounds_of(self.root, player)
            if utility < 0 and (len(self.scores) > 1 or len(self.allowed) < len(self.labels)):
                child = self.root.after(move)
                least = utility if child.is_over() else contract.bounds_of(child, player)[0]
        return 0 < utility >= most or 0 > utility <= least
