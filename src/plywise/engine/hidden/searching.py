"""The methods for hidden information, as `methods.py` calls them."""

from typing import Any

from plywise.engine import contract, kinds
from plywise.engine.hidden import balancing, checks
from plywise.engine.hidden.averaging import Averaging
from plywise.engine.hidden.exploring import Exploring
from plywise.engine.hidden.sampling import unproven
from plywise.engine.question import Question
from plywise.engine.result import Result
from plywise.engine.workshop import Workshop
from plywise.game import Game, SettingError, UnsupportedGameError
from plywise.game.blame import blamed

OPTIONS = ("strategy", "exploitability")


def choose(position: Game, needs_depth: bool, options: dict[str, Any], interpreted: bool = False) -> str:
    """CFR for a small game of two opponents. Otherwise determinized search if there is an evaluation."""
    if any(options.get(name) is not None for name in OPTIONS):
        return "cfr"
    if needs_depth:
        return "determinized"
    if balancing.is_small(position, interpreted):
        return "cfr"
    return "determinized" if kinds.has_evaluation(position) else "ismcts"


def search(question: Question, workshop: Workshop) -> Result:
    """The answer of the question's method."""
    position, algorithm = question.position, question.algorithm
    if question.exact or question.model is not None:
        asked = "exact=True" if question.exact else "a model"
        raise SettingError(f"{type(position).__name__} has hidden information, so {asked} cannot be used")
    if algorithm == "cfr":
        return balancing.answer(question, workshop, is_solving=False)
    for name in OPTIONS:
        if question.options.get(name) is not None:
            raise SettingError(f"{name} is for cfr, and means nothing to {algorithm}")
    if "sample" not in position.__anatomy__.hooks:
        raise UnsupportedGameError(f"{type(position).__name__} has no sample hook, which {algorithm} needs")
    if position.is_over():
        with blamed():
            value = contract.value_of(position, "utility", kinds.viewer_of(position))
        return unproven(position, None, value, workshop, compiled=False)
    with blamed():
        checks.vet(position)
    return (Averaging if algorithm == "determinized" else Exploring)(question, workshop).run()


def solve(question: Question, workshop: Workshop) -> Result:
    """A strategy for the whole game, with its value in the question's position."""
    return balancing.answer(question, workshop, is_solving=True)
