"""For a game with no evaluation: try for a proof, and turn to MCTS if there is little hope of one."""

import dataclasses
import random

from plywise.engine import kinds, methods
from plywise.engine.limits import Limits
from plywise.engine.question import Question
from plywise.engine.result import Result
from plywise.engine.worker import MAX_PLY
from plywise.engine.workshop import Workshop
from plywise.game import CHANCE, Game
from plywise.game.base import copy_position
from plywise.game.blame import blamed

PARTS = 5
"""At first, the attempt at a proof gets one of so many parts of a limit."""
GAMES, REACH = 5, 0.6
"""It goes on if its depth is this share of the mean length of so many random games."""
SLOW_GROWTH, LEAST_DEPTH = 16, 12
"""Or if twice the depth took only this many times the nodes, which shows that positions are few."""


def is_due(question: Question) -> bool:
    """Whether a search to a depth would have nothing to go by but finished games."""
    position = question.position
    has_evaluation = question.model is not None or kinds.has_evaluation(position)
    is_guided = has_evaluation or position.__anatomy__.hooks & {"observation", "remaining"}
    return question.algorithm != "mcts" and not is_guided


def search(question: Question, workshop: Workshop) -> Result:
    """The answer of the question's own method if it has hope, or else that of MCTS."""
    crew, limits, nodes = workshop.crew, workshop.crew.limits, dict[int, int]()

    def note(result: Result) -> None:
        is_news = result.depth not in nodes or result.proven
        nodes.setdefault(result.depth, result.nodes)
        if is_news and question.on_depth is not None:
            question.on_depth(result)

    watched = dataclasses.replace(question, on_depth=note)
    crew.limits = Limits(
        limits.time and limits.time / PARTS, None, limits.nodes and max(1, limits.nodes // PARTS)
    )
    try:
        trial = methods.search(watched, workshop)
    finally:
        crew.limits = limits
    if trial.proven or crew.is_stopped:
        return trial
    depth, is_won = trial.depth, trial.ends_in is not None and trial._lead > 0
    is_narrow = depth >= LEAST_DEPTH and nodes.get(depth, 0) <= SLOW_GROWTH * nodes.get(depth // 2, 0)
    if not (is_won or is_narrow or _ends_within(question.position, int(depth / REACH))):
        return methods.search(dataclasses.replace(question, algorithm="mcts"), workshop)
    result = methods.search(watched, workshop)
    if result.depth >= depth or result.proven:
        return result
    return dataclasses.replace(trial, nodes=result.nodes, seconds=result.seconds)


def _ends_within(root: Game, plies: int) -> bool:
    """Whether random games last no longer than this, on average."""
    rng, left, outcomes = random.Random(0), plies * GAMES, MAX_PLY * GAMES
    with blamed():
        for _ in range(GAMES):
            position = copy_position(root)
            while not position.is_over():
                left, outcomes = (left, outcomes - 1) if position.turn == CHANCE else (left - 1, outcomes)
                if min(left, outcomes) < 0:
                    return False
                position.play(kinds.random_move(position, rng))
    return True
