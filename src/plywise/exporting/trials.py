"""Plays some games with a program before it is exported, since it cannot be compiled again afterwards.

They show where the rules need more room or wider integers, and that the moves have Python's text.
"""

import contextlib
import copy
import random
import warnings
from collections.abc import Iterator

from plywise.compiler.native import Signal
from plywise.compiler.refusal import Unsupported
from plywise.exporting.stage import Stage
from plywise.game import CHANCE, Game
from plywise.game.base import child_of, legal_moves
from plywise.game.blame import blamed, caller_level, place_of_member
from plywise.rules import contract
from plywise.runtime.compiled.score import NeedsWideScores
from plywise.runtime.fallback import advice_for
from plywise.runtime.kernel import Kernel
from plywise.runtime.workspace import Faulted
from plywise.searches.standalone.player import Standalone

GAMES, PLIES = 8, 600
MOST_LISTED, MOST_COMPARED = 100_000, 3000
"""Once so many moves have been listed, no new game starts, and Python no longer follows the games."""
SEARCHED_PLIES, NODES = (0, 3, 10, 30, 100, 300), 500
"""Each game is searched at one of these plies, and just before its end."""


class _PythonRaises(Exception):
    """The rules have an error, at which Python would stop too."""


def try_out(plan: Standalone, kernel: Kernel) -> None:
    """Raises what `run_job` mends, and `Unsupported` where compiled code gives up and Python does not."""
    trials, rng = _Trials(plan, kernel), random.Random(0)
    for number in range(GAMES):
        try:
            trials.play(rng, SEARCHED_PLIES[number % len(SEARCHED_PLIES)])
        except _PythonRaises as raised:
            cause = f"{type(raised.__cause__).__name__}: {raised.__cause__}"
            message = f"the rules raise an error in a random game, and so will the export: {cause}"
            warnings.warn(message, RuntimeWarning, stacklevel=caller_level())
            return
        if trials.listed > MOST_LISTED:
            return


class _Trials:
    def __init__(self, plan: Standalone, kernel: Kernel) -> None:
        self._plan, self._kernel = plan, kernel
        self.listed = 0

    def play(self, rng: random.Random, searched_ply: int) -> None:
        """One random game."""
        stage, moves = Stage(self._plan, self._kernel), list[str]()
        position: Game | None = self._kernel.root
        for ply in range(PLIES):
            with self._explained(stage, moves):
                names = stage.show(moves[-1:])
            if stage.session.is_illegal:
                raise self._refusal(f"two moves of one position have the text {moves[-1]!r}")
            position = position if self.listed < MOST_COMPARED else None
            if position is not None:
                position = self._compared(position, moves[-1:], names, stage)
            self.listed += len(names)
            if stage.session.is_over:
                break
            if ply == searched_ply:
                self._search(stage, moves)
            moves += rng.choices(names, stage.probabilities if stage.session.turn == CHANCE else None)
        stage = Stage(self._plan, self._kernel)
        stage.show(moves[:-1])
        self._search(stage, moves[:-1])

    def _search(self, stage: Stage, moves: list[str]) -> None:
        with self._explained(stage, moves, is_search=True):
            stage.search(NODES)

    def _compared(self, position: Game, moves: list[str], names: list[str], stage: Stage) -> Game:
        """Python's position after the moves, whose own moves must have these names."""
        with _python_may_raise():
            position = _after(position, moves)
            ours = [position.format_move(move) for move in legal_moves(position)]
        if differing := sorted({*ours} ^ {*names}):
            writer = "Python" if differing[0] in ours else "compiled code"
            raise self._refusal(f"only {writer} writes a move as {differing[0]!r}")
        return position

    def _refusal(self, reason: str) -> Unsupported:
        advice = "write a format_move() that gives each move a text of its own"
        return Unsupported(reason, advice, place_of_member(type(self._kernel.root), "format_move"))

    @contextlib.contextmanager
    def _explained(self, stage: Stage, moves: list[str], is_search: bool = False) -> Iterator[None]:
        try:
            yield
        except NeedsWideScores:
            raise
        except Signal:  # The export will refuse the same question, and say why.
            if not is_search:
                raise
        except Faulted as faulted:
            fault = faulted.fault
            if fault.remedy and fault.remedy not in self._kernel.program.parameters:
                raise
            with _python_may_raise():
                position = _after(self._kernel.root, moves)
                list(map(position.format_move, legal_moves(position)))
                if is_search:
                    stage.runner.kernel = copy.copy(self._kernel)
                    stage.runner.kernel.root = position
                    position = stage.runner.position_in_hand()
                contract.exercise(position, self._plan.calls)
            raise Unsupported(fault.reason, advice_for(fault), (fault.file, fault.line)) from None


def _after(position: Game, moves: list[str]) -> Game:
    for text in moves:
        position = child_of(position, position.parse_move(text))
    return position


@contextlib.contextmanager
def _python_may_raise() -> Iterator[None]:
    try:
        with blamed():
            yield
    except Exception as error:
        raise _PythonRaises from error
