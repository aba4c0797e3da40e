"""A game in progress as plain data, from which any worker can rebuild it."""

import dataclasses
import secrets
from typing import Any, NamedTuple

from plywise.apps.web.menu import Rules


class Step(NamedTuple):
    """A move. After the rules are edited, its value finds it again, or else its name does."""

    place: int
    """Its index among the legal moves, which tells lookalikes apart."""
    value: str
    name: str
    is_chance: bool


class Origin(NamedTuple):
    """The text that a game was loaded from."""

    text: str
    is_record: bool
    number: int = 1
    """Which of a file's games it is."""


class Marking(NamedTuple):
    """The count of a finished game of Go, as the players have settled it on the page."""

    dead: tuple[str, ...]
    lead: float
    """Black's, after komi."""

    @property
    def score(self) -> float:
        """As in a record."""
        return 1 if self.lead > 0 else 0 if self.lead < 0 else 0.5


@dataclasses.dataclass(frozen=True)
class Sitting:
    """One game. It holds hidden information too, so it is never sent to the page."""

    rules: Rules
    seat: int | None
    """The person's player, or None if people move for all."""
    origin: Origin | None = None
    is_set_up: bool = False
    """Whether the start is read from `origin`. Otherwise it is the rules' own, whatever they become."""
    start: str | None = None
    """That start as a position, for when edited rules can no longer read all of `origin`."""
    steps: tuple[Step, ...] = ()
    ply: int = 0
    """How many of the steps are on the board. The rest have been taken back."""
    marking: Marking | None = None
    seed: int = dataclasses.field(default_factory=lambda: secrets.randbits(62))
    """Each game has its own, for rules that call `random`, so that every replay of it is the same."""

    def stored(self) -> dict[str, Any]:
        """All but the rules, as JSON can hold it."""
        return {name: value for name, value in vars(self).items() if name != "rules"}

    @classmethod
    def restored(cls, rules: Rules, stored: dict[str, Any]) -> "Sitting":
        """The sitting that `stored` describes."""
        origin = stored["origin"] and Origin(*stored["origin"])
        steps = tuple(Step(*step) for step in stored["steps"])
        marked = stored.get("marking")
        marking = marked and Marking(tuple(marked[0]), marked[1])
        return dataclasses.replace(cls(rules, **stored), origin=origin, steps=steps, marking=marking)


class Shown(NamedTuple):
    """A sitting for the server to keep, and the view of it for the page."""

    sitting: Sitting
    view: dict[str, Any]
    has_branched: bool = False
    """Whether a move has replaced a line of play, which is worth keeping as a game of its own."""
