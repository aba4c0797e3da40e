"""The clicks that make a move on a board, from the pieces that it changes and the spots that it names."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from plywise.game.drawing.layout.silence import silenced
from plywise.game.drawing.parts import Piece

LARGEST_SHAPE = 8

Standing = set[tuple[Hashable, Piece]]
"""The pieces of a picture, each with its spot."""
Steps = list[Any]
"""As the `clicks` hook gives them. A move with none gets a button."""


class Effect(NamedTuple):
    """What a move does to a board. `named` are the spots that it names and changes, in its own order."""

    gone: Standing
    come: Standing
    named: list[Hashable]

    @property
    def changed(self) -> set[Hashable]:
        """The spots on which anything changes."""
        return _spots(self.gone | self.come)

    def travel(self, mover: int) -> tuple[set[Hashable], set[Hashable]]:
        """The spots that the mover's pieces leave and reach, or else those of one piece that is nobody's."""
        left, reached = _spots(self.gone, mover), _spots(self.come, mover)
        is_one_piece = (
            len(self.gone) == len(self.come) == len({piece for _, piece in self.gone | self.come}) == 1
        )
        if is_one_piece and not (left or reached):
            return _spots(self.gone), _spots(self.come)
        return left - reached, reached - left


def tried(outcome: Callable[[Any], Any], move: Any, otherwise: Any) -> Any:
    """What a move leads to. One that raises an error changes nothing here, and shows it when it is played."""
    try:
        with silenced():
            return outcome(move)
    except (Exception, SystemExit):
        return otherwise


def effect_of(before: Standing, after: Standing, named: Iterable[Hashable]) -> Effect:
    """The difference between two pictures. A spot that a move names counts only if it changes."""
    changed = _spots(before ^ after)
    return Effect(before - after, after - before, [spot for spot in named if spot in changed])


def steps_by_effect(effects: Sequence[Effect], standing: Standing, mover: int) -> list[Steps]:
    """The steps of each of a position's moves, where `standing` has the pieces before any of them."""
    taken = {spot for spot, piece in standing if piece.player is not None}
    have_one_size = len({len(effect.changed) for effect in effects} - {0}) == 1
    found = [_shape(effect, have_one_size) or _path(effect, taken, mover) for effect in effects]
    counts = Counter(map(repr, found))
    for steps, effect in zip(found, effects, strict=True):
        if steps and counts[repr(steps)] > 1 and not isinstance(steps[0], set):
            steps += _further_spot(effect, steps, mover)
    own = list(_spots(standing, mover))
    if len(own) == 1 and all(len(steps) != 1 for steps in found):  # A player's only piece needs no click.
        return [steps[1:] if steps[:1] == own else steps for steps in found]
    return found


def _shape(effect: Effect, have_one_size: bool) -> Steps:
    """Several spots that are all filled alike, or all emptied, as a domino's are.

    A move that names only one of them is made there, unless all the moves cover as many.
    """
    is_alike = len({piece for _, piece in effect.gone | effect.come}) == 1 and not (
        effect.gone and effect.come
    )
    is_shape = 1 < len(effect.changed) <= LARGEST_SHAPE and (have_one_size or len(set(effect.named)) != 1)
    return [effect.changed] if is_alike and is_shape else []


def _path(effect: Effect, taken: set[Hashable], mover: int) -> Steps:
    """A piece that moves, then what the move names, and failing both the one spot that is filled."""
    (left, reached), named = effect.travel(mover), effect.named
    if len(left) == 1 and reached:
        if set(named) - left:
            return [*left, *(named[1:] if named[0] in left else named)]
        targets = reached if len(reached) == 1 else reached - taken
        return [*left, *targets] if len(targets) == 1 else []
    if named or (left and reached):
        return list(named)
    filled = _spots(effect.come) - _spots(effect.gone)
    return next((list(spots) for spots in (effect.changed, filled) if len(spots) == 1), [])


def _further_spot(effect: Effect, steps: Steps, mover: int) -> Steps:
    """What tells a move from others with the same steps, such as the man that it takes."""
    others = {spot for spot, piece in effect.come if piece.player != mover} | _spots(effect.gone) - set(steps)
    others.discard(steps[-1])
    return list(others) if len(others) == 1 else []


def _spots(standing: Standing, player: int | None = None) -> set[Hashable]:
    return {spot for spot, piece in standing if player is None or piece.player == player}
