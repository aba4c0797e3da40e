"""`search` and `solve` by expectiminimax, paranoid search and max^n."""

import dataclasses
from collections.abc import Callable

from plywise.engine import contract, kinds, root, solving
from plywise.engine.adversarial import last_resort
from plywise.engine.general import aiming
from plywise.engine.general.expectiminimax import search_sides
from plywise.engine.general.lines import Lines
from plywise.engine.general.maxn import search_each
from plywise.engine.general.nodes import NoMean
from plywise.engine.general.star import OutOfBounds
from plywise.engine.learned.choice import model_for
from plywise.engine.question import SEARCH_CALLS, Question
from plywise.engine.repetition import report_key
from plywise.engine.result import Result, result_of
from plywise.engine.running.fallback import run_job
from plywise.engine.running.kernel import NO_LIMIT, Kernel, Runner
from plywise.engine.worker import MAX_PLY, LineTooLong
from plywise.engine.workshop import Workshop
from plywise.game import CHANCE, LimitError, UnsupportedGameError

TO_THE_END = MAX_PLY + 1


def search(question: Question, workshop: Workshop) -> Result:
    """Search ever deeper, until a limit is reached or the value is proven."""
    call = _Call(question, workshop)
    call.run(call.deepen)
    return call.answer()


def solve(question: Question, workshop: Workshop) -> Result:
    """Search to the end of the game. If a limit is reached, the result is a short search's."""
    position, call = question.position, _Call(question, workshop, to_the_end=True)

    def short_search(exact: bool = False) -> Result:
        selectivity, model = root.selectivity_for(position, exact, {}), model_for(position, None, exact)
        return search(
            dataclasses.replace(question, selectivity=selectivity, model=model, exact=exact), workshop
        )

    try:
        call.run(call.prove)
    except LineTooLong:
        cause = f"its play repeats or lasts over {MAX_PLY} moves"
        return last_resort(position, short_search, workshop.crew, call.kernel.compiled, cause)
    if call.best is not None and not call.best.proven:
        cause = "its draws depend on the moves played"
        return last_resort(position, short_search, workshop.crew, call.kernel.compiled, cause)
    is_done = call.best is not None or position.is_over()
    return call.answer() if is_done else dataclasses.replace(short_search(), proven=False)


class _Call:
    """One call. It keeps its deepest result if the rules have to go on interpreted."""

    def __init__(self, question: Question, workshop: Workshop, to_the_end: bool = False) -> None:
        self.question, self.workshop, self.crew = question, workshop, workshop.crew
        self.root, self.to_the_end = question.position, to_the_end
        self.entry = search_each if question.algorithm == "maxn" else search_sides
        self.best: Result | None = None
        self.trusts_bounds = True

    def run(self, task: Callable[[Runner], bool]) -> None:
        """Run a task on each thread. If the estimates break the game's bounds, start again without those."""
        model = self.question.model
        try:
            run_job(
                self.root,
                [self.entry, report_key],
                lambda kernel: self._run_with(kernel, task),
                calls=SEARCH_CALLS,
                interpreted=self.workshop.interpreted,
                parameters=aiming.parameters_for(self.root),
                inputs=None if model is None else model._inputs,
            )
        except OutOfBounds:
            self.best, self.trusts_bounds = None, False
            self.run(task)
        except NoMean:
            raise UnsupportedGameError(
                "a chance node has outcomes worth both inf and -inf, so it has no mean"
            ) from None

    def _run_with(self, kernel: Kernel, task: Callable[[Runner], bool]) -> None:
        question, self.kernel = self.question, kernel
        if self.root.is_over():
            return
        contract.turn_of(self.root)
        model = question.model and question.model._digest
        purpose = question.exact, question.selectivity, model, self.to_the_end, self.trusts_bounds
        runners = self.workshop.runners(kernel, purpose)
        for runner in runners:
            aiming.aim(runner, question, len(runners), self.to_the_end)
            runner.worker.is_bounded &= self.trusts_bounds
            root.recall_past(runner, self.root)
        if self.best is None and not self.to_the_end:
            self.crew.spare(runners[0], NO_LIMIT)
        self._lines = {runner: Lines(runner, self.entry, question) for runner in runners}
        self.crew.run(runners, task, solving.SHARE if self.to_the_end else 1.0)
        if self.best is not None:
            self.best = self._lines[runners[0]].with_leader(self.best)

    def prove(self, runner: Runner) -> bool:
        """Only the first thread reports: the others fill the table for it."""
        lines = self._lines[runner]
        lines.search(TO_THE_END)
        if runner.worker.number == 0:
            result = lines.result(self.crew, TO_THE_END)
            self.best = dataclasses.replace(result, depth=len(result.line))
        return runner.worker.number == 0

    def deepen(self, runner: Runner) -> bool:
        """Without chance to share out, every other helper starts a depth ahead."""
        lines, number, asked = self._lines[runner], runner.worker.number, self.crew.limits.depth
        for depth in range(
            1 + (0 if self.root.chance else number % 2), (MAX_PLY if asked is None else asked) + 1
        ):
            try:
                lines.search(depth)
            except LineTooLong:
                if number == 0 and (asked is not None or self.best is None):
                    raise LimitError(f"a line of play is longer than the limit of {MAX_PLY} moves") from None
                break
            self.crew.release(runner)
            if number == 0 and (self.best is None or depth > self.best.depth):
                is_all = lines.is_settled and self.question.exact  # Every deeper search gives the same.
                self.best = best = dataclasses.replace(
                    lines.result(self.crew, depth), depth=(asked or depth) if is_all else depth
                )
                if self.question.on_depth is not None:
                    self.question.on_depth(best)
                is_decided = all(lines.is_utmost(each) for each in (best, *best.alternatives))
                if lines.is_settled or (is_decided and not self.question.exact):
                    break
        return number == 0

    def answer(self) -> Result:
        """The deepest result, or else the root's own value and its first move."""
        best = self.best or self._unsearched()
        return dataclasses.replace(
            best, nodes=self.crew.nodes, seconds=self.crew.seconds, compiled=self.kernel.compiled
        )

    def _unsearched(self) -> Result:
        position, model, is_over = self.root, self.question.model, bool(self.root.is_over())
        proven = is_over and self.question.algorithm != "paranoid"
        result = result_of(self.kernel, [], position, self.crew, depth=0, proven=proven)
        if model is not None and not is_over:
            result = dataclasses.replace(result, value=model.evaluate(position, kinds.viewer_of(position)))
        if is_over or position.turn == CHANCE:
            return result
        move = (self.question.moves or contract.moves_of(position))[0]
        return dataclasses.replace(result, move=move, line=[move])
