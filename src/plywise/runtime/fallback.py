"""Runs a job compiled if it can, and makes sure that its outcome is Python's either way.

When compiled code faults for want of room or of bits, it is given more. Otherwise Python replays the failing
call. If Python raises, that is the user's own error. If not, the job is run again interpreted.
"""

import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import TypeVar

from plywise.compiler.fingerprint import fingerprint
from plywise.compiler.program import EntryPoint, Outgrown, learn_remedy
from plywise.compiler.refusal import Fault, Unsupported
from plywise.game import Game, InterpretedWarning, LimitError
from plywise.game.base import ends_naturally
from plywise.game.blame import blamed, caller_level
from plywise.game.breaches import brief
from plywise.rules import contract
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled.score import WIDE_SCORES, NeedsWideScores
from plywise.runtime.compiled.worker import TooManyMoves
from plywise.runtime.kernel import Kernel
from plywise.runtime.model_inputs import ModelInputs
from plywise.runtime.runner import Runner
from plywise.runtime.scale import Relabelled
from plywise.runtime.set_order import check_set_order
from plywise.runtime.threads import SearchThreads
from plywise.runtime.workspace import MAX_ROOM, Faulted

Answer = TypeVar("Answer")
Job = Callable[[Kernel], Answer]

RUN_TIME_ADVICE = {"an integer outgrows 1024 bits": "keep integers smaller, as by taking a remainder"}

_tried: weakref.WeakSet[type] = weakref.WeakSet()
_warned: weakref.WeakSet[type] = weakref.WeakSet()


def run_job(
    root: Game,
    entries: Sequence[EntryPoint],
    job: Job[Answer],
    interpreted: bool,
    *,
    calls: Sequence[str],
    wide: bool = False,
    parameters: frozenset[str] = frozenset(),
    inputs: ModelInputs | None = None,
    rules: str | None = None,
    must_compile: bool = False,
    threads: SearchThreads | None = None,
) -> Answer:
    """The result of `job` on a kernel of `entries`, which call the game's methods named in `calls`.

    `inputs` are those of a model that it uses, and `rules` is the root's fingerprint if that is known.
    With `must_compile`, `Unsupported` is raised where the job would be run interpreted.
    The `threads` that run it may start their whole search again when the rules are given more room or bits.
    """
    rules, kernel = rules or fingerprint(root), None
    interpreted, threads = interpreted or root.__anatomy__.interpreted, threads or SearchThreads()
    wide = wide or threads.needs_wide_scores
    while True:
        try:
            with blamed():
                if type(root) not in _tried:
                    contract.check_play(root)
                    _tried.add(type(root))
                flags = parameters | {WIDE_SCORES} if wide else parameters
                kernel = kernel or Kernel(root, rules, entries, flags, not interpreted, inputs)
                check_set_order(kernel, entries)
                try:
                    return job(kernel)
                except Faulted as faulted:
                    fault, runner, is_mended = faulted.fault, faulted.runner, is_remedied(faulted)
                if not is_mended:
                    raise _explain(runner, fault, calls)
            kernel = None
            threads.on_mended()
        except Relabelled:
            continue
        except Outgrown:
            kernel = None
            threads.on_mended()
        except NeedsWideScores:
            kernel, wide = None, True
            threads.on_mended(needs_wide_scores=True)
        except Unsupported as refusal:
            if interpreted or must_compile:
                raise
            kernel, interpreted = None, True
            _warn(type(root), refusal)
        except TooManyMoves:
            most = f"{MAX_MOVES:,} moves in a position, and up to {MAX_ROOM:,} along a line"
            raise LimitError(f"{type(root).__name__} has too many moves: there is room for {most}") from None


def advice_for(fault: Fault) -> str:
    """What to write so that compiled code need not give up there."""
    return fault.advice or RUN_TIME_ADVICE.get(fault.reason, "")


def is_remedied(faulted: Faulted) -> bool:
    """Whether a new kernel would get past a fault."""
    kernel, remedy = faulted.runner.kernel, faulted.fault.remedy
    if not remedy or remedy in kernel.program.parameters or not kernel.compiled:
        return False
    learn_remedy(kernel.rules, remedy)
    return True


def _explain(runner: Runner, fault: Fault, calls: Sequence[str]) -> Exception:
    """Raises the error that Python has for a fault, if it has one."""
    position = runner.position_in_hand()
    contract.exercise(position, calls)
    if (inputs := runner.kernel.inputs) is not None and not ends_naturally(position):
        for view in range(inputs.views):
            inputs.words(position, view)
    if not runner.kernel.compiled or fault.reason == contract.CONTRADICTION:
        return contract.contradiction(position, f"{fault.reason} in {brief(position)}")
    return Unsupported(fault.reason, advice_for(fault), (fault.file, fault.line))


def _warn(game: type, refusal: Unsupported) -> None:
    if game not in _warned:
        _warned.add(game)
        warnings.warn(InterpretedWarning(describe(game.__name__, refusal)), stacklevel=caller_level())


def describe(name: str, refusal: Unsupported) -> str:
    """Why a game or a function runs interpreted, and what to write instead."""
    file, line = refusal.place or ("<unknown>", 0)
    advice = f" To compile it, {refusal.advice}." if refusal.advice else ""
    return f"{name} runs interpreted, which is much slower: {file}:{line}: {refusal.reason}.{advice}"
