"""Lists every position of a game for CFR, in compiled code."""

from collections.abc import Iterator
from typing import Any

from plywise.compiler.layout import Misfit
from plywise.game import Game, LimitError, RulesError, SettingError, UnsupportedGameError
from plywise.game.base import copy_position
from plywise.game.blame import blamed
from plywise.game.breaches import breach, brief
from plywise.game.views import observation_text
from plywise.rules import contract
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT, LineTooLong, TooManyPositions
from plywise.runtime.kernel import Kernel
from plywise.runtime.threads import SearchThreads
from plywise.runtime.workspace import Faulted
from plywise.searches.core.buffers import Buffers
from plywise.searches.hidden import worlds
from plywise.searches.hidden.cfr.compiled import sequence_form
from plywise.searches.hidden.cfr.named_sets import unknown
from plywise.searches.hidden.cfr.solver import Solver
from plywise.searches.hidden.cfr.strategy_files import Policy

LEAF_WORDS = len(sequence_form.Leaf.kinds)


def too_large(start: Game, capacity: int) -> LimitError:
    """The error for a tree that does not fit."""
    return LimitError(
        f"{type(start).__name__} is too large for CFR: its tree has over {capacity:,} positions. "
        "Sampling can solve it, but cannot measure the exploitability"
    )


def listing_for(tree: sequence_form.Tree) -> Buffers:
    """The memory in which a tree of its `capacity` is listed."""
    lists = ("keys", "players", "parents", "starts", "codes", "step_parents", "step_labels", "examples")
    sizes = {"places": 2 * tree.capacity, "leaves": LEAF_WORDS * tree.capacity, "trail": MAX_PLY + 1}
    return Buffers(tree, **dict.fromkeys(lists, tree.capacity), **sizes)


class WholeTreeSolver(Solver):
    """CFR over all the positions."""

    def __init__(self, kernel: Kernel, threads: SearchThreads, capacity: int) -> None:
        super().__init__(kernel)
        self._tree.capacity = capacity
        self._listing = listing_for(self._tree)
        self._build(threads)
        self._starts = self._listing.ints("starts")
        self._prepare(size=self._runner.worker.nodes + 1)

    def entry(self, position: Game) -> Policy:
        with blamed():
            observation_text(position, position.turn)
            try:
                self._runner.set_root(position)
                self._runner.call(sequence_form.locate, self._tree)
            except (Misfit, Faulted, sequence_form.UnlikeMoves):
                raise unknown(position) from None
        if self._tree.found == sequence_form.NOWHERE:
            raise unknown(position)
        if worlds.line_to(position) is None:
            self._check_constructed(position)
        average = self._work.floats("average")
        shares = [average[each] for each in self._runner.words("line", self._runner.worker.line_length)]
        return self._entry(position, shares, self._work.floats("values")[self._tree.found])

    def _check_constructed(self, position: Game) -> None:
        """Refuse a position whose fields were set so as to make another game. Hidden fields are resampled."""
        pair = [position, self._example()]
        if "sample" in position.__anatomy__.hooks:
            pair = [contract.sample_of(each, position.turn, 0) for each in pair]
        if fields := worlds.differences(*pair):
            raise SettingError(
                f"CFR solves {type(position).__name__} from its start, and this position differs in {fields} "
                "from one that is reached from there. Reach it by moves, and make what varies a ClassVar"
            )

    def _build(self, threads: SearchThreads) -> None:
        name = type(self._start).__name__
        threads.spare(self._runner, NO_LIMIT)
        try:
            threads.call(self._runner, sequence_form.build, self._tree)
        except TooManyPositions:
            raise too_large(self._start, self._tree.capacity) from None
        except LineTooLong:
            raise LimitError(f"{name} is too large for CFR: a game can last over {MAX_PLY} moves") from None
        except sequence_form.Forgetful:
            raise UnsupportedGameError(
                f"{name} has imperfect recall, for which CFR is unsound: {self._clash()}, though that player "
                "has moved or seen differently on the way. Put all that it did and saw in observation()"
            ) from None
        except sequence_form.UnlikeMoves:
            problem = f"{self._clash()}, but has different moves: observation() leaves something out"
            raise breach(self._runner.kernel.root, "observation", problem) from None
        except sequence_form.BadNumbers:
            raise self._bad_numbers() from None
        except Faulted:
            position = self._runner.position_in_hand()
            if not position.is_over() and position.turn in (0, 1):
                observation_text(position, position.turn)
            raise

    def _example(self) -> Game:
        """A position of the set that was found."""
        parents, labels = self._listing.ints("step_parents"), self._listing.ints("step_labels")
        steps: list[int] = []
        step = self._listing.ints("examples")[self._tree.found]
        while step:
            steps, step = [labels[step], *steps], parents[step]
        return self._runner.replay(steps)[1]

    def _clash(self) -> str:
        position = self._runner.position_in_hand()
        return f"player {position.turn} sees the same in {self._example()!r} and in {brief(position)}"

    def _bad_numbers(self) -> RulesError:
        position = self._runner.position_in_hand()
        if position.is_over():
            self._valuation.value_of(position, 0)
        else:
            contract.probabilities_of(position, contract.moves_of(position))
        method = "utility" if position.is_over() else "probability"
        return breach(position, method, f"a utility or a probability is not finite in {brief(position)}")

    def _moves_of(self, position: Game) -> list[Any]:
        return self._runner.moves_of(position)

    def _examples(self) -> Iterator[tuple[int, Game]]:
        """Steps are numbered depth first, so one line is enough."""
        parents, labels = self._listing.ints("step_parents"), self._listing.ints("step_labels")
        line, step = [(0, self._start)], 0
        for number, example in enumerate(self._listing.ints("examples")[: self._tree.sets]):
            while step < example:
                step += 1
                while line[-1][0] != parents[step]:
                    line.pop()
                position = copy_position(line[-1][1])
                position.play(self._runner.move_labelled(position, labels[step], len(line)))
                line.append((step, position))
            yield number, line[-1][1]
