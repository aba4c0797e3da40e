"""One call of `search` by Monte Carlo tree search."""

import dataclasses
from typing import Any

from plywise.engine import contract, kinds
from plywise.engine.mcts import rules
from plywise.engine.mcts.compaction import make_room, move_root
from plywise.engine.mcts.python_rules import as_float
from plywise.engine.mcts.reading import Reader, Seen
from plywise.engine.mcts.simulation import grow, open_root
from plywise.engine.mcts.tree import KeptTree
from plywise.engine.question import Question
from plywise.engine.repetition import report_key
from plywise.engine.result import Result, result_of, result_with
from plywise.engine.running.fallback import run_job
from plywise.engine.running.kernel import NO_LIMIT, Kernel, Runner
from plywise.engine.worker import MAX_MOVES, TooManyMoves
from plywise.engine.workshop import Workshop
from plywise.game import CHANCE, Game
from plywise.game.breaches import breach
from plywise.game.monte_carlo import MonteCarlo

FIRST_REPORT, REPORT_GROWTH = 64, 1.3
"""`on_depth` is called after this many playouts, and again whenever they have grown by this factor."""


def search(question: Question, workshop: Workshop) -> Result:
    """The best move, by playouts until a limit is reached or the value is proven."""
    root = question.position
    settings, model = settings_of(root), question.model
    if settings.horizon >= MonteCarlo().horizon:  # Playouts run to the end, and need no evaluation.
        model = model if question.names_model else None
        settings = settings if model is None else dataclasses.replace(settings, horizon=0)
    question = dataclasses.replace(question, model=model)
    is_loaded = type(root).probability is not Game.probability
    return run_job(
        root,
        [open_root, grow, make_room, move_root, *([report_key] if _can_repeat(root) else [])],
        lambda kernel: _Search(question, settings, workshop, kernel).run(),
        calls=(),
        interpreted=workshop.interpreted,
        parameters=frozenset([rules.LOADED_DICE] if is_loaded else []),
        inputs=None if model is None else model._inputs,
    )


def settings_of(position: Any) -> MonteCarlo:
    """What the game's `monte_carlo` hook gives, or the defaults."""
    settings = position.monte_carlo() if "monte_carlo" in position.__anatomy__.hooks else MonteCarlo()
    if not isinstance(settings, MonteCarlo):
        raise breach(
            position, "monte_carlo", f"monte_carlo() returned {settings!r}: return a plywise.MonteCarlo"
        )
    return settings


def _can_repeat(root: Game) -> bool:
    return "draw_clock" in root.__anatomy__.hooks


class _Search:
    def __init__(self, question: Question, settings: MonteCarlo, workshop: Workshop, kernel: Kernel) -> None:
        self.question, self.root, self.crew, self.kernel = question, question.position, workshop.crew, kernel
        self.settings, threads = settings, workshop.threads if kernel.compiled else 1
        self.tree = workshop.kept(
            (
                "mcts",
                kernel.rules,
                kernel.program,
                kernel.valuation,
                settings,
                question.model and question.model._digest,
            ),
            lambda: KeptTree(kernel, settings, question.model, workshop.table_mb, threads),
        )
        self.earlier_playouts = self.tree.playouts

    def run(self) -> Result:
        root, question, tree = self.root, self.question, self.tree
        if root.is_over():
            return result_of(self.kernel, [], root, self.crew, depth=0, proven=True)
        is_choice = contract.turn_of(root) != CHANCE
        is_restricted, wants_lines = (
            is_choice and question.moves is not None,
            is_choice and question.lines > 1,
        )
        is_plain = not (is_restricted or wants_lines)
        is_reused = tree.begin(self.kernel, question.seed, is_plain)
        tree.record.wants_every_move, main = wants_lines, tree.walkers[0]
        if is_restricted:
            self._restrict(main.runner)

        def start(_: Runner) -> bool:
            for entry in (move_root, open_root) if is_reused else (open_root,):
                main.call(entry)
            return True

        self.crew.spare(main.runner, NO_LIMIT if self.kernel.compiled else 0)
        self.crew.run([main.runner], start)
        main.runner.worker.nodes = 0  # The crew has counted them.
        self.crew.run([walker.runner for walker in tree.walkers], self._simulate)
        result = self._read(question.runners_up)
        if is_plain:
            tree.keep(root)
        if question.on_depth is not None:
            question.on_depth(
                dataclasses.replace(result, alternatives=result.alternatives[: question.lines - 1])
            )
        return result

    def _restrict(self, runner: Runner) -> None:
        moves, allowed = runner.kernel.moves_of(self.root), self.question.moves or []
        if len(moves) > MAX_MOVES:
            raise TooManyMoves
        runner.worker.is_restricted = True
        runner.set_words("allowed", [move in allowed for move in moves])

    def _simulate(self, runner: Runner) -> bool:
        tree, on_depth = self.tree, self.question.on_depth if runner.worker.number == 0 else None
        walker, reader = tree.walkers[runner.worker.number], tree.reader(self.root)
        walk, start = walker.walk, walker.walk.playouts
        walk.pause_at = NO_LIMIT if on_depth is None else start + FIRST_REPORT
        while not reader.node().is_solved:
            if on_depth is not None and walk.playouts >= walk.pause_at:
                with tree.at_rest():
                    result = self._read()
                on_depth(result)
                walk.pause_at = start + int((walk.playouts - start) * REPORT_GROWTH)
            tree.grow(walker)
        return True

    def _read(self, runners_up: int = 0) -> Result:
        reader = self.tree.reader(self.root)
        root, player = reader.node(), self.root.turn
        if player == CHANCE:
            if root.is_solved:
                return self._result([], self._exact(root.exact), proven=True, ends_in=root.plies)
            return self._result([], self._mean(reader.expectation()), proven=False, ends_in=None)
        best, *others = reader.ranked(root, player, max(self.question.lines, 1 + runners_up))
        if self.question.lines == 1 and "prior" in self.root.__anatomy__.hooks:
            best = reader.courtesy(best, self.settings.decided)
        is_best = root.is_solved or self._is_unbeaten(reader, best)
        alternatives = [self._of_move(reader, other, other.is_solved) for other in others]
        return dataclasses.replace(self._of_move(reader, best, is_best), alternatives=alternatives)

    def _is_unbeaten(self, reader: Reader, best: Seen) -> bool:
        """Whether a move is proven best at a root that stays open for the sake of other lines."""
        root, side = reader.node(), reader.side_of(self.root.turn)
        return best.is_solved and side * best.exact >= (root.most if side > 0 else -root.least)

    def _of_move(self, reader: Reader, child: Seen, proven: bool) -> Result:
        value, line = reader.value_of(child, self.root.turn), reader.line_from(child)
        if value is None or not child.is_solved:
            return self._result(line, self._mean(value), proven=False, ends_in=None)
        return self._result(line, self._exact(value), proven=proven, ends_in=child.plies + 1)

    def _mean(self, mean: float | None) -> float:
        """A mean of the tree in the game's units, or the root's own estimate if there has been no playout."""
        if mean is None:
            return as_float(self.kernel.valuation.value_of(self.root, kinds.viewer_of(self.root)))
        return float(mean + self.tree.valuation.even)

    def _exact(self, lead: float) -> float:
        """A utility in the type that the game gave it."""
        utility: float = self.tree.valuation.utility_for(lead)
        has_floats = (self.tree.python or self.tree.record).has_floats
        return int(utility) if not has_floats and utility.is_integer() else utility

    def _result(self, line: list[Any], value: Any, *, proven: bool, ends_in: int | None) -> Result:
        result = result_with(self.kernel, value, ends_in, line, self.crew, depth=len(line), proven=proven)
        return dataclasses.replace(result, playouts=self.tree.playouts - self.earlier_playouts)
