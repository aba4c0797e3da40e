"""Sets up a runner for one search: its model, the game's past, and the moves allowed at the root."""

import itertools
from typing import Any

from plywise.compiler.layout import Misfit
from plywise.compiler.refusal import Unsupported
from plywise.game import Game
from plywise.game.base import rule_of
from plywise.game.draws import past_positions
from plywise.game.state.held_moves import portable_moves
from plywise.runtime.runner import Runner
from plywise.searches.core.compiled.repetition import report_key
from plywise.searches.core.compiled.state import MAX_PAST
from plywise.searches.core.knowledge import LearnedEvaluation


def use_model(runner: Runner, model: LearnedEvaluation | None) -> None:
    """Evaluate by a model, or else by the game's own `evaluate`."""
    if model is not None:
        runner.worker.uses_model, runner.worker.model = True, model._address


def recall_past(runner: Runner, root: Game) -> None:
    """Give the runner the keys of the positions that the search could repeat."""
    past = past_positions(root)[-MAX_PAST:]
    if past:
        keys = []
        for position in (*past, root):
            try:
                runner.set_root(position)
            except Misfit:
                raise _misfit(root) from None
            runner.call(report_key)
            keys.append(runner.worker.total)
        runner.set_words("trail", keys)
        runner.worker.past, runner.worker.past_repeats = len(past), len(set(keys)) < len(keys)


def _misfit(root: Game) -> Unsupported:
    code = rule_of(type(root).play).__code__
    return Unsupported(
        "the fields of an earlier position, which play could repeat, have other types or lengths",
        "start each field with the type that it keeps, such as 0.0 for a float",
        (code.co_filename, code.co_firstlineno),
    )


def are_among(root: Game, legal: list[Any], moves: list[Any]) -> list[bool]:
    """Whether each legal move is one of some moves. Those that hold objects go by their names."""
    names = portable_moves(root, moves)
    return [name in names for name in portable_moves(root, legal)]


def restrict(runner: Runner, moves: list[Any] | None) -> int:
    """Allow only some of the root's moves, or all of them for None, and return how many that is."""
    legal = runner.moves_of(runner.kernel.root)
    labels = range(len(legal)) if runner.interpreter is None else runner.interpreter.numbers_of(legal)
    allowed = set(
        itertools.compress(labels, are_among(runner.kernel.root, legal, moves)) if moves else labels
    )
    runner.worker.is_restricted = len(allowed) < len(legal)
    runner.set_words("allowed", [label in allowed for label in range(len(legal))])
    return len(allowed)
