"""A field that may put things on a board, with all that the sampled games put there."""

import functools
from typing import Any

from plywise.game.drawing.layout.choosing.legends import legend_for
from plywise.game.drawing.layout.choosing.study import Step, Study, nearly_always
from plywise.game.drawing.layout.places import Reading, places_in, read
from plywise.game.drawing.layout.plain import is_int
from plywise.game.drawing.layout.plan import Field, Legend, key_of
from plywise.game.drawing.parts import Piece

MOST_PLACES = 1000

Changes = list[tuple[Step, set[Any]]]
"""The steps that change a board, with the places that each changes."""


class Candidate:
    """A field under one reading. `contents` has its places and their values in each sampled position.

    Places of one `family` may lie on one board. It is empty if the reading finds anything but places.
    """

    def __init__(self, study: Study, field: Field, reading: Reading) -> None:
        self.study, self.field, self.reading = study, field, reading
        contents_of = functools.cache(lambda value: frozenset(read(reading, value)))
        self.contents = [contents_of(value) for value in study.series(field.path)]
        shapes = {frozenset(place for place, _ in each) for each in set(self.contents)}
        self.places: set[Any] = set().union(*shapes)
        self.is_dense = len(shapes) == 1 and reading.kind in ("nested", "keys")
        self.is_doubtful = False
        """Whether it is on a board only if another layer has the same places."""
        families = {family_of(place) for place in self.places}
        self.family = families.pop() if len(families) == 1 else ""
        if reading.kind in ("heights", "edges") and None not in self.places:
            self.family = reading.kind

    @functools.cached_property
    def is_named(self) -> bool:
        """Whether the moves that change it name a place that they change."""
        changes = changes_of([self])
        return nearly_always(places.intersection(places_in(step.moment.move)) for step, places in changes)

    @functools.cached_property
    def legend(self) -> Legend:
        """What its values stand for."""
        return legend_for(self.study, self.field, self.contents, self.is_dense)

    @functools.cached_property
    def pieces(self) -> list[dict[Any, Piece]]:
        """The piece on each filled place, in each sampled position."""
        legend = self.legend
        pieces = {
            each: {
                place: legend.pieces[key_of(legend, value)]
                for place, value in each
                if value not in legend.blanks
            }
            for each in set(self.contents)
        }
        return [pieces[each] for each in self.contents]

    @property
    def has_owners(self) -> bool:
        """Whether any of its pieces is a player's."""
        return any(piece.player is not None for piece in self.legend.pieces.values())

    @property
    def has_numbers(self) -> bool:
        """Whether any of its pieces is written as a number."""
        return any(piece.symbol.lstrip("-").isdigit() for piece in self.legend.pieces.values())

    def changed(self, step: Step) -> set[Any]:
        """The places whose values a step changes."""
        return {place for place, _ in self.contents[step.before] ^ self.contents[step.after]}

    def overlaps(self, other: "Candidate") -> bool:
        """Whether both ever fill one place."""
        return any(ours.keys() & theirs for ours, theirs in zip(self.pieces, other.pieces, strict=True))

    def lies_within(self, other: "Candidate") -> bool:
        """Whether it only ever fills places that the other fills too."""
        pairs = zip(self.pieces, other.pieces, strict=True)
        return all(ours.keys() <= theirs.keys() for ours, theirs in pairs)


def changes_of(layers: list[Candidate]) -> Changes:
    """The changes to some layers, by the moves that the viewer knows."""
    steps = layers[0].study.own_steps
    changes = ((step, {place for layer in layers for place in layer.changed(step)}) for step in steps)
    return [(step, places) for step, places in changes if places]


def family_of(place: Any) -> str:
    """`int`, `name`, `2 ints` and so on, or nothing for what is not a place."""
    if isinstance(place, tuple):
        return f"{len(place)} ints" if all(map(is_int, place)) else ""
    return "int" if is_int(place) else "name" if isinstance(place, str) else ""
