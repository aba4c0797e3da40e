"""Matches with dice, with one player or many, and with stakes of different sizes."""

import json
from typing import ClassVar

import pytest

import plywise
from plywise import CHANCE, Game, UnsupportedGameError
from plywise.arena.rating import mean_interval
from plywise.games import Kuhn, Pig


class Darts(Game, interpreted=True):
    """Each player in turn takes 0 to 2 points, and a die adds some more. Nobody's points cost another any."""

    players: ClassVar[int] = 3
    zero_sum: ClassVar[bool] = False
    points: list[int] = []

    def moves(self):
        return range(1, 7) if self.turn == CHANCE else range(3)

    def play(self, move):
        self.points.append(move)
        self.turn = CHANCE if len(self.points) % 2 else len(self.points) // 2 % self.players

    def is_over(self):
        return len(self.points) == 2 * self.players

    def utility(self, player):
        return sum(self.points[2 * player : 2 * player + 2])


class Doubles(Darts):
    players: ClassVar[int] = 4

    @plywise.hook
    def team(self, player):
        return player % 2


def test_the_seats_go_round_and_both_games_of_a_pair_have_the_same_dice():
    result = plywise.match(Darts(), "depth=4 name=a", "random name=b", games=6)
    records = list(result.records())
    assert ["".join(record.players) for record in records] == ["abb", "baa", "bab", "aba", "bba", "aab"]
    dice = [record.moves[1::2] for record in records]
    assert dice[::2] == dice[1::2] and dice[0] != dice[2]
    assert all(record.score is None for record in records)
    own = [
        [record.moves[2 * at : 2 * at + 2] for at in range(3) if record.players[at] == "a"]
        for record in records
    ]
    assert {turn[0] for turns in own for turn in turns} == {2}
    assert result.utilities[0] == pytest.approx(sum(sum(map(sum, turns)) / len(turns) for turns in own) / 6)


def test_partners_sit_together():
    result = plywise.match(Doubles(), "random name=a", "random name=b", games=4)
    assert ["".join(record.players) for record in result.records()] == ["abab", "baba", "baba", "abab"]


def test_in_a_game_for_one_the_greater_utility_takes_the_pair():
    result = plywise.match(Darts(players=1), "depth=2", "random", games=40)
    slips = [2 - record.moves[0] for record in list(result.records())[1::2]]
    assert (result.wins, result.draws, result.losses) == (2 * sum(map(bool, slips)), 2 * slips.count(0), 0)
    assert result.utilities[0] - result.utilities[1] == pytest.approx(sum(slips) / 20)
    (low, high), _ = result.utility_intervals
    assert low < result.utilities[0] < high


def test_utilities_survive_a_log_and_unfinished_games_have_none(tmp_path):
    log = tmp_path / "log"
    plywise.match(Darts(), "random", "random", games=4, log=log)
    resumed, whole = (plywise.match(Darts(), "random", "random", games=8, log=file) for file in (log, None))
    assert resumed.utility_intervals == whole.utility_intervals
    assert plywise.match(Darts(), "random", "random", games=2, max_plies=2).utilities is None
    damaged = json.loads(log.read_text().splitlines()[-1]) | {"utilities": [1, 2]}
    log.write_text(log.read_text() + json.dumps(damaged) + "\n")
    with pytest.raises(plywise.NotationError, match="line 10 is not a finished game"):
        plywise.match(Darts(), "random", "random", games=8, log=log)


def test_the_interval_of_a_mean_is_students():
    assert mean_interval([0, 2]) == pytest.approx((1 - 12.706, 1 + 12.706), abs=1e-3)
    assert mean_interval([-1, 1] * 15)[1] == pytest.approx(2.045 / 29**0.5, abs=1e-3)


def test_the_engine_beats_random_players_at_pig():
    result = plywise.match(Pig(players=3, goal=40), "depth=2", "random", games=40)
    assert result.interval[0] > 0 and result.utility_intervals[0][0] > 0


@pytest.mark.parametrize(
    ("start", "player", "options", "cause"),
    [
        (Kuhn(), "gtp true", {}, "hidden information, which a GTP engine"),
        (Kuhn(), "random", {"adjudicate_win": 1}, "hidden information, which adjudication"),
        (Darts(), "book=default", {}, "players = 3, which an opening book"),
    ],
)
def test_what_cannot_serve_a_kind_of_game_is_refused(start, player, options, cause):
    with pytest.raises(UnsupportedGameError, match=cause):
        plywise.match(start, player, "random", **options)
