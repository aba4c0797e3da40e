"""The example games, trained without their `evaluate`, against the originals at equal time."""

from collections.abc import Iterator

from benchmarks.common import Row
from benchmarks.matches import JOBS, standing
from examples.four_in_a_row import FourInARow
from examples.kalah import Kalah
from plywise import Game, Player, match, train

TRAINING_SECONDS, GAMES, SECONDS_A_MOVE = 300, 400, 0.01


class BlindFourInARow(FourInARow):
    evaluate = Game.evaluate


class BlindKalah(Kalah):
    evaluate = Game.evaluate


CASES = {"four_in_a_row.py": (FourInARow, BlindFourInARow), "kalah.py": (Kalah, BlindKalah)}


def run(quick: bool) -> Iterator[Row]:
    seconds = TRAINING_SECONDS // 15 if quick else TRAINING_SECONDS
    for name, (original, blind) in CASES.items():
        learner = Player(game=blind, model=train(blind(), time=seconds))
        result = match(
            original(), learner, Player(), time=SECONDS_A_MOVE, games=10 if quick else GAMES, jobs=JOBS
        )
        yield standing(f"`{name}` trained for {seconds} s with no `evaluate`", "the original", result)
