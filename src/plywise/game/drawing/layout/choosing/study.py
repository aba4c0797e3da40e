"""The evidence about one game, as one viewer sees it."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from plywise.game.drawing.layout.choosing.clues import Clues
from plywise.game.drawing.layout.choosing.samples import Moment
from plywise.game.drawing.layout.plain import ABSENT, Path, is_int, part_at
from plywise.game.drawing.layout.plan import Field

NEARLY_ALWAYS = 0.9


class Step(NamedTuple):
    """A player's move. `before` and `after` count the sampled positions."""

    mover: int
    before: int
    after: int
    moment: Moment


class Study:
    """`viewer` is the player whose observations are laid out, or None for the state itself."""

    def __init__(self, games: list[list[Moment]], clues: Clues, players: int, viewer: int | None) -> None:
        self._games, self.clues, self.players, self.viewer = games, clues, players, viewer
        self.moments = [moment for game in games for moment in game]
        self.steps: list[Step] = []
        first = 0
        for game in games:
            turns = enumerate(game[:-1], first)
            self.steps += [Step(each.turn, at, at + 1, each) for at, each in turns if each.turn >= 0]
            first += len(game)
        self.own_steps = [step for step in self.steps if viewer in (None, step.mover)]
        """The steps whose moves the viewer knows."""
        self.seen_by = functools.cache(self._seen_by)

    def with_states(self, state_of: Callable[[Moment], Any]) -> "Study":
        """The study of the same games, with another form of their states."""
        games = [[moment._replace(sights=(state_of(moment),)) for moment in game] for game in self._games]
        return Study(games, self.clues, self.players, None)

    def series(self, path: Path) -> list[Any]:
        """The value at a path in each sampled position."""
        return self.seen_by(self.viewer, path)

    def values(self, path: Path) -> list[Any]:
        """The different values at a path."""
        return [value for value in dict.fromkeys(self.series(path)) if value is not ABSENT]

    def changes(self, path: Path) -> list[tuple[Step, Any, Any]]:
        """The steps that change the value at a path, with the value before and after each."""
        series = self.series(path)
        pairs = ((step, series[step.before], series[step.after]) for step in self.steps)
        return [(step, old, new) for step, old, new in pairs if old != new]

    def is_turn(self, series: list[Any]) -> bool:
        """Whether a value is always the number of the player who is about to move."""
        has_turns = len({step.mover for step in self.steps}) > 1
        return has_turns and all(is_int(series[at]) and series[at] == mover for mover, at, *_ in self.steps)

    def _seen_by(self, viewer: int | None, path: Path) -> list[Any]:
        if not path:
            return [moment.sights[0 if viewer is None else viewer + 1] for moment in self.moments]
        return [part_at(value, path[-1:]) for value in self.seen_by(viewer, path[:-1])]


def nearly_always(trials: Iterable[Any], share: float = NEARLY_ALWAYS) -> bool:
    """Whether there are any trials, and this share of them hold."""
    held = [bool(trial) for trial in trials]
    return bool(held) and sum(held) >= share * len(held)


def is_function(pairs: Iterable[tuple[Any, Any]]) -> bool:
    """Whether the first of each pair always goes with the same second."""
    seconds: dict[Any, Any] = {}
    return all(seconds.setdefault(first, second) == second for first, second in pairs)


def is_called(name: str, choices: str) -> bool:
    """Whether a word of a name is one of some choices, in the singular or the plural."""
    return re.search(rf"\b({choices})s?\d?\b", name) is not None


def attribute_of(field: Field) -> str:
    """The last attribute on the way to a field, by which the bytecode names it."""
    return next((step for step in reversed(field.path) if isinstance(step, str)), "")
