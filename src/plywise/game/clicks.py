"""The clicks that make each move, as plain data for the page.

A route is a spot's name, a list of routes to take in order, `{"all": routes}` to take in any order, or
`{"one": routes}` of which one will do. A `Choice` is a spot whose name starts with `ASKED`.
"""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from plywise.game.base import child_of, label_of
from plywise.game.breaches import breach, brief, move_repr
from plywise.game.drawing.layout.drawn import guessed_steps
from plywise.game.drawing.layout.effects import Steps
from plywise.game.drawing.layout.games import inferred_steps
from plywise.game.drawing.parts import Amount, AnyOrder, Choice, OneOf, Part
from plywise.game.drawing.pictures import picture_of
from plywise.game.drawing.reading import PartError, read
from plywise.game.drawing.spots import spot_name
from plywise.game.views import has_hidden_information
from plywise.game.wording import did_you_mean

ASKED = "choice:"
SPOTS_LISTED = 8


@dataclass
class Routes:
    """`of_moves` has a route for each move, or None. `choices` has each choice's label and picture.

    `spots` are the names that the picture has, and `used` are those of them that are in a route.
    """

    spots: Collection[str]
    of_moves: list[Any] = field(default_factory=list)
    choices: dict[str, tuple[str, Part | None]] = field(default_factory=dict)
    amounts: list[Amount] = field(default_factory=list)
    used: set[str] = field(default_factory=set)

    def add(self, steps: Any) -> None:
        """Add a move, by what the `clicks` hook returns. One with an `Amount` keeps its button too."""
        if isinstance(steps, Amount):
            self.amounts.append(cast(Amount, read(steps)))
        self.of_moves.append(None if steps is None or isinstance(steps, Amount) else self.route(steps))

    def route(self, step: Any) -> Any:
        """The route for a step, or for a list of them."""
        if isinstance(step, list):
            return self._routes(step)
        if isinstance(step, set | frozenset):
            return {"all": sorted(self._routes(step), key=str)}
        if isinstance(step, AnyOrder | OneOf):
            return {"all" if isinstance(step, AnyOrder) else "one": self._routes(step.steps)}
        if isinstance(step, Choice):
            name = f"{ASKED}{step.label}"
            if name not in self.choices:
                self.choices[name] = (str(step.label), None if step.part is None else read(step.part))
            return name
        if (name := spot_name(step)) not in self.spots:
            raise PartError(step, self._advice(step, name))
        self.used.add(name)
        return name

    def _routes(self, steps: Any) -> list[Any]:
        if isinstance(steps, str) or not (routes := [self.route(step) for step in steps]):
            raise PartError(steps, "give a list of one step or more, or None for a move that has a button")
        return routes

    def _advice(self, step: Any, name: str) -> str:
        if isinstance(step, tuple) and step and all(spot_name(each) in self.spots for each in step):
            return "a tuple is the name of one spot, so give a list for several clicks"
        some = ", ".join(map(repr, list(self.spots)[:SPOTS_LISTED]))
        known = f"Its spots include {some}.{did_you_mean(name, self.spots)}" if some else "It has none."
        return f"the picture has no such spot. {known}"


def routes_of(position: Any, moves: Sequence[Any], spots: Collection[str]) -> Routes:
    """How to make each of the legal `moves`, in a picture that has these `spots`."""
    routes = Routes(spots)
    if "clicks" not in position.__anatomy__.hooks:
        for steps in _inferred(position, moves, spots):
            routes.add(None if not steps else steps[0] if len(steps) == 1 else steps)
        return routes
    for move in moves:
        steps = position.clicks(move)
        try:
            routes.add(steps)
        except PartError as error:
            problem = f"in {brief(position)}, clicks({move_repr(position, move)}) gave {error}"
            raise breach(position, "clicks", problem) from None
    return routes


def _inferred(position: Any, moves: Sequence[Any], spots: Collection[str]) -> list[Steps]:
    """Where information is hidden no move is tried, since that would show what it finds."""
    if not moves:
        return []
    viewer = int(position.turn) if has_hidden_information(position) else None
    after = functools.partial(child_of, position)
    if ("draw" if viewer is None else "draw_observation") not in position.__anatomy__.hooks:
        return inferred_steps(position, viewer, moves, after)
    named = [_own_spot(position, move, spots) for move in moves]
    if viewer is not None:
        return [[] if spot is None else [spot] for spot in named]
    return guessed_steps(
        picture_of(position), position.turn, moves, named, lambda move: picture_of(after(move))
    )


def _own_spot(position: Any, move: Any, spots: Collection[str]) -> str | None:
    """The spot that is named by the move's label, its text or the move itself."""
    names = (label_of(position, move), str(position.format_move(move)), spot_name(move))
    return next((name for name in names if name in spots), None)
