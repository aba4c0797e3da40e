"""Seeded random games, cut to a fixed amount of work so that every process sees the same ones."""

import contextlib
import copy
import itertools
import random
import re
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

from plywise.game.drawing.layout.plain import plain, text_of
from plywise.game.drawing.layout.silence import seeded, silenced

MOST_GAMES, LONGEST_GAME, MOST_PLIES = 24, 150, 300
MOST_MOVES, MOST_LISTED = 1000, 12_000
"""The moves that are listed in one position, and in all."""
MOST_LINES = 2_000_000
"""The lines that the rules may run in all. This also ends a loop that never would."""
LONGEST_CALL = 10
"""The seconds after which one call is given up, since a loop that sleeps runs few lines."""


class Moment(NamedTuple):
    """A sampled position. `sights` has its state and then each player's observation, if there are any."""

    sights: tuple[Any, ...]
    turn: int
    is_over: bool = False
    moves: tuple[Any, ...] = ()
    move: Any = None
    text: str = ""
    """`move` is the one that was played from here, and `text` is its name."""


class _Spent(BaseException):
    """The rules have run all the lines that they may."""


class _Budget:
    def __init__(self) -> None:
        self.lines, self.plies, self.listed = MOST_LINES, MOST_PLIES, MOST_LISTED
        self._deadline = 0.0

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call the rules, and count their lines."""
        before, self._deadline = sys.gettrace(), time.monotonic() + LONGEST_CALL
        sys.settrace(self._enter)
        try:
            return function(*arguments)
        finally:
            sys.settrace(before)

    def _enter(self, frame: FrameType, *_: Any) -> Any:
        return None if str(frame.f_globals.get("__name__")).startswith("plywise.game.") else self._count

    def _count(self, *_: Any) -> Any:
        self.lines -= 1
        if self.lines < 0 or time.monotonic() > self._deadline:
            raise _Spent
        return self._count


def sample_games(start: Callable[[], Any], sights: Callable[[Any], tuple[Any, ...]]) -> list[list[Moment]]:
    """Games from `start()`, unless it gives None.

    One ends where the rules raise an error, which is left for a search to report.
    """
    games: list[list[Moment]] = []
    budget = _Budget()
    with silenced(), seeded(), contextlib.suppress(_Spent):
        while len(games) < MOST_GAMES and min(budget.plies, budget.listed) > 0:
            games.append([])
            with contextlib.suppress(Exception, SystemExit):
                if (position := budget.run(start)) is not None:
                    _play(copy.copy(position), sights, budget, len(games), games[-1])
    return [game for game in games if game]


def _play(position: Any, sights: Any, budget: _Budget, number: int, game: list[Moment]) -> None:
    choices = random.Random(number)
    while True:
        game.append(Moment(sights(position), int(position.turn)))
        if budget.run(position.is_over):
            game[-1] = game[-1]._replace(is_over=True)
            return
        if len(game) > LONGEST_GAME or min(budget.plies, budget.listed) <= 0:
            return
        moves = budget.run(lambda: list(itertools.islice(position.moves(), MOST_MOVES)))
        budget.plies -= 1
        budget.listed -= len(moves) if position.turn >= 0 else 0
        # The order of the moves may be that of a set, which differs between processes.
        listed = sorted(zip(map(plain, moves), moves, strict=True), key=lambda pair: text_of(pair[0]))
        value, move = choices.choice(_of_one_kind(listed, choices) if number % 2 else listed)
        # The default text of an object would take a walk over the whole state.
        is_default = position.format_move.__module__ == "plywise.game.base"
        text = text_of(value) if is_default else str(budget.run(position.format_move, move))
        game[-1] = game[-1]._replace(moves=tuple(each for each, _ in listed), move=value, text=text)
        budget.run(position.play, move)


def _of_one_kind(listed: list[tuple[Any, Any]], choices: random.Random) -> list[tuple[Any, Any]]:
    """Moves that differ only in their numbers, so that a pawn's few steps are played among many walls."""
    kinds = [re.sub(r"[A-Za-z]?-?\d+", "", text_of(value)) for value, _ in listed]
    chosen = choices.choice(sorted(set(kinds)))
    return [pair for pair, kind in zip(listed, kinds, strict=True) if kind == chosen]
