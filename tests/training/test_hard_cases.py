"""Training with odd utilities, with a harmed checkpoint, and after a change to a hook."""

import dataclasses
import math
import random

import numpy as np
import pytest

import plywise
from plywise import SettingError
from plywise.formats.stored_files import heading
from plywise.searches.core.style import Style
from plywise.training import generations, schedule
from plywise.training.inputs.symmetries import Symmetry
from plywise.training.logs import Lists
from plywise.training.replay import SHARD_FORMAT, Replay
from plywise.training.samples import Choices, Samples, Values
from plywise.training.schedule import Pace

torch = pytest.importorskip("torch")


class Wheel(plywise.Game, interpreted=True):
    plies: int = 0
    spot: int = 0
    prize: float = 1.0

    def moves(self):
        return range(3)

    def play(self, move):
        self.plies, self.spot, self.turn = self.plies + 1, (self.spot + move + 1) % 7, 1 - self.turn

    def is_over(self):
        return self.plies == 9

    def utility(self, player):
        return self.prize if self.spot % 2 == player else -self.prize


class Lottery(Wheel, interpreted=True):
    zero_sum = False

    def utility(self, player):
        return self.prize if self.spot % 3 == player else 0


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_POSITIONS", 1000)
    monkeypatch.setattr(schedule, "BASE_GROWTHS", 0)
    for name in ("TRIAL_GAMES", "MATCH_JOB", "LEAST_MATCH", "LAST_MATCH"):
        monkeypatch.setattr(generations, name, 8)


def one_position(turn, targets):
    inputs, none = Lists(np.array([0]), np.array([1])), Lists(np.zeros(0, int), np.zeros(0, int))
    values = Values(inputs, np.array([turn]), np.zeros(1), np.array([targets]), np.array([targets]))
    return Samples(values, Choices(none, none, np.zeros((0, 1))))


@pytest.mark.parametrize(("turn", "mover"), [(0, 1), (1, 0), (-1, 0)])
def test_an_exchange_of_players_exchanges_their_targets_where_sums_vary(turn, mover):
    from plywise.training.batches import value_batches

    values, exchange = one_position(turn, [1.0, 5.0]).values, Symmetry(np.arange(1), True)
    batch = next(value_batches(values, 1, [exchange], np.random.default_rng(0), torch.device("cpu")))
    assert (batch.movers.tolist(), batch.lows.tolist(), batch.highs.tolist()) == ([mover], [[5, 1]], [[5, 1]])


@pytest.mark.parametrize("start", [Lottery(prize=math.inf), Lottery(prize=-math.inf), Wheel(prize=1e-200)])
def test_extreme_utilities_leave_the_weights_finite(start):
    heard = []
    model = plywise.train(start, generations=1, jobs=1, on_generation=heard.append)
    assert math.isfinite(heard[0].error) and model._is_sound()


def test_a_shard_that_is_missing_or_damaged_is_left_out(tmp_path):
    replay = Replay(tmp_path, heading(*SHARD_FORMAT), 0)
    for number in range(1, 8):
        replay.add(one_position(0, [number]))
    for number in (2, 5):
        (tmp_path / f"shard-{number}").unlink()
    (tmp_path / "shard-6").write_bytes((tmp_path / "shard-6").read_bytes()[:-9])
    with pytest.warns(RuntimeWarning, match="shard-[56].*goes on without it"):
        drawn = replay.drawn(4, random.Random(0))
    assert sorted(each.values.lows[0, 0] for each in drawn) == [4, 7]
    replay.trim()
    assert sorted(path.name for path in tmp_path.glob("shard-*")) == ["shard-4", "shard-6", "shard-7"]


def test_a_network_is_restrained_only_while_it_overfits():
    pace = Pace(passes=3)
    for _ in range(20):
        pace.note_errors(fresh=0.013, replayed=0.009)
    assert (pace.restraint, pace.allowed_passes) == (4, 1)
    for _ in range(20):
        pace.note_errors(fresh=0.013, replayed=0.013)
    assert (pace.restraint, pace.allowed_passes) == (1, 3)


def test_a_policy_does_not_outlive_its_move_features(tmp_path):
    class Described(Wheel, interpreted=True):
        @plywise.hook
        def move_features(self, move):
            return (move, self.spot)

    out = tmp_path / "wheel.model"
    plywise.train(Described(), out, generations=1, jobs=1)
    with pytest.raises(SettingError, match="move_features hook, which Wheel does not have"):
        plywise.train(Wheel(), out, generations=2, jobs=1)
    assert len(plywise.train(Wheel(), base=out, generations=1, jobs=1).policy(Wheel())) == 3


def test_a_margin_may_rest_on_the_futility_of_the_games_own_model(tmp_path):
    path = str(tmp_path / "wheel.model")

    class Supplied(Wheel, interpreted=True):
        @plywise.hook
        def model(self):
            return path

    model = plywise.train(Wheel(), generations=1, jobs=1)
    dataclasses.replace(model, _style=Style(futility=0.2)).save(path)
    assert plywise.search(Supplied(), depth=2, razor_margin=1).depth == 2
    with pytest.raises(SettingError, match="needs futility"):
        plywise.search(Supplied(), depth=2, razor_margin=1, model=False)
