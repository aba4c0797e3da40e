"""Each built-in game's model against its hand-written evaluation, at equal time."""

from collections.abc import Iterator

from benchmarks.common import Row
from benchmarks.matches import JOBS, conditions_for, standing
from plywise import Player, match
from plywise.games import Checkers, Chess, ConnectFour, Othello

GAMES, SECONDS_A_MOVE = 400, 0.01


def run(quick: bool) -> Iterator[Row]:
    for game in (Chess, Checkers, Othello, ConnectFour):
        players = (Player(model=uses_model, book=False) for uses_model in (True, False))
        games, conditions = 2 if quick else GAMES, conditions_for(game)
        result = match(game(), *players, time=SECONDS_A_MOVE, games=games, jobs=JOBS, **conditions)
        yield standing(f"{game.__name__} with its model", "without it", result)
