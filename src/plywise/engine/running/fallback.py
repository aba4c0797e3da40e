"""Runs a job compiled if it can, and makes sure that its outcome is Python's either way.

When compiled code faults, Python replays the failing call. If Python raises, that is the user's own error.
If not, the rules are right and only 64 bits were too few, so the job is run again interpreted.
"""

import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from plywise.compiler.fingerprint import fingerprint
from plywise.compiler.program import Entry
from plywise.compiler.refusal import Unsupported
from plywise.engine import contract
from plywise.engine.running.kernel import MAX_ROOM, Faulted, Kernel
from plywise.engine.scale import Relabelled
from plywise.engine.score import WIDE_SCORES, NeedsWideScores
from plywise.engine.worker import MAX_MOVES, TooManyMoves
from plywise.game import Game, InterpretedWarning, LimitError, RulesError
from plywise.game.base import ends_naturally
from plywise.game.blame import blamed, caller_level

if TYPE_CHECKING:
    from plywise.engine.learned.inputs import Inputs

Answer = TypeVar("Answer")

RUN_TIME_ADVICE = {"an integer outgrows 64 bits": "keep integers within 64 bits, or use a plywise.Bitboard"}

_tried: weakref.WeakSet[type] = weakref.WeakSet()
_warned: weakref.WeakSet[type] = weakref.WeakSet()


def run_job(
    root: Game,
    entries: Sequence[Entry],
    job: Callable[[Kernel], Answer],
    *,
    calls: Sequence[str],
    interpreted: bool,
    wide: bool = False,
    parameters: frozenset[str] = frozenset(),
    inputs: "Inputs | None" = None,
) -> Answer:
    """The result of `job` on a kernel of `entries`, which call the game's methods named in `calls`.

    `inputs` are those of a model that it uses.
    """
    rules, kernel = fingerprint(root), None
    interpreted = interpreted or root.__anatomy__.interpreted
    while True:
        try:
            with blamed():
                if type(root) not in _tried:
                    contract.check_play(root)
                    _tried.add(type(root))
                flags = parameters | {WIDE_SCORES} if wide else parameters
                kernel = kernel or Kernel(root, rules, entries, flags, not interpreted, inputs)
                try:
                    answer = job(kernel)
                except Faulted as faulted:
                    failure = faulted
                else:
                    return answer
                raise _explain(failure, calls)
        except Relabelled:
            continue
        except NeedsWideScores:
            kernel, wide = None, True
        except Unsupported as refusal:
            if interpreted:
                raise
            kernel, interpreted = None, True
            _warn(type(root), refusal)
        except TooManyMoves:
            most = f"{MAX_MOVES:,} moves in a position, and up to {MAX_ROOM:,} along a line"
            raise LimitError(f"{type(root).__name__} has too many moves: there is room for {most}") from None


def _explain(faulted: Faulted, calls: Sequence[str]) -> Exception:
    """Raises the error that Python has for a fault, if it has one."""
    runner, fault = faulted.runner, faulted.fault
    _, position = runner.replay(runner.words("path", runner.worker.path_length))
    contract.exercise(position, calls)
    if (inputs := runner.kernel.inputs) is not None and not ends_naturally(position):
        for view in range(inputs.views):
            inputs.words(position, view)
    if not runner.kernel.compiled or fault.reason == contract.CONTRADICTION:
        return RulesError(f"{fault.reason} in {position!r}. `plywise check` may find the cause")
    return Unsupported(fault.reason, RUN_TIME_ADVICE.get(fault.reason, ""), (fault.file, fault.line))


def _warn(game: type, refusal: Unsupported) -> None:
    if game not in _warned:
        _warned.add(game)
        warnings.warn(InterpretedWarning(describe(game, refusal)), stacklevel=caller_level())


def describe(game: type, refusal: Unsupported) -> str:
    """Why a game runs interpreted, and what to write instead."""
    file, line = refusal.place or ("<unknown>", 0)
    advice = f" To compile it, {refusal.advice}." if refusal.advice else ""
    return f"{game.__name__} runs interpreted, which is much slower: {file}:{line}: {refusal.reason}.{advice}"
