import types

import pytest

from plywise import SettingError
from plywise.arena.clock import Clock
from plywise.arena.time_management import MOVE_OVERHEAD, budget_for


def test_reading_a_clock():
    assert Clock.parse("2+0.02") == Clock(2, 0.02) and Clock.parse(" 40 / 60 ") == Clock(60, 0, 40)
    for text in ("", "0+1", "0/5", "-1", "1+", "inf", "9" * 400):
        with pytest.raises(SettingError, match="a clock is"):
            Clock.parse(text)


def test_time_comes_back_at_each_control():
    start = Clock.parse("2/10+1")
    assert start.after(3, start) == Clock(8, 1, 1)
    assert start.after(3, start).after(4, start) == Clock(15, 1, 2)


@pytest.mark.parametrize("control", ["2+0.02", "0.5+0.05", "60", "40/5", "1/1", "5/1", "1+10"])
def test_taking_the_most_at_every_move_never_loses_on_time(control):
    clock = start = Clock.parse(control)
    for _ in range(100 if control == "60" else 300):
        seconds = budget_for(clock).most + MOVE_OVERHEAD / 2
        assert seconds < clock.left
        clock = clock.after(seconds, start)


def test_the_time_gets_used():
    assert 1 < budget_for(Clock(60)).target < 4 and budget_for(Clock(10, 0, 1)).target > 5
    assert budget_for(Clock(60, 2)).target > budget_for(Clock(60)).target + 1.5
    assert 0 < budget_for(Clock(-1)).most < 0.01


def test_a_change_of_mind_gets_more_time():
    budget = budget_for(Clock(60))
    spent = [budget.is_spent(types.SimpleNamespace(move=move), 0.8 * budget.target) for move in "abbb"]
    assert spent == [True, False, False, True]
