"""The positions of a sitting. A worker remembers them, so each request plays only the new moves."""

import ast
import contextlib
import dataclasses
import functools
import random
from collections.abc import Iterator
from typing import Any

from plywise.apps.web.menu import Rules
from plywise.apps.web.play.sitting import Origin, Sitting, Step
from plywise.apps.web.play.texts import read
from plywise.game import CHANCE, Game, LimitError, NotationError
from plywise.game.base import child_of, is_legal, legal_moves
from plywise.game.views import has_hidden_information
from plywise.rules import contract
from plywise.rules.book_keys import spelling_of
from plywise.rules.contract import MAX_MOVES
from plywise.rules.traits import random_move

REMEMBERED = 8192
UNLISTED = MAX_MOVES
"""The place of a move that only the `allows` hook admits."""


@dataclasses.dataclass(frozen=True, eq=False)
class Moment:
    """A position, and the move that led to it, with the name that the present rules give that."""

    position: Game
    seed: int
    move: Any = None
    name: str = ""

    @functools.cached_property
    def moves(self) -> list[Any]:
        """The legal moves. There are none after a draw by rule either."""
        moves = [] if self.position.is_over() else contract.moves_of(self.position)
        if len(moves) > MAX_MOVES:
            raise LimitError(f"a position has more moves than the limit of {MAX_MOVES}")
        return moves

    @property
    def is_chances_turn(self) -> bool:
        """Whether a die or a card comes next."""
        return self.position.turn == CHANCE and not self.position.is_over()


class Replay:
    """A sitting's moments, as far as the present rules allow its steps.

    If they bar one, the sitting keeps every step until somebody moves. So undoing the edit restores the game.
    """

    def __init__(self, sitting: Sitting) -> None:
        origin = sitting.origin if sitting.is_set_up else None
        first = _first(sitting.rules, origin, sitting.start, sitting.seed)
        self.sitting, self.moments = sitting, _line(first, sitting.steps, by_name=False)
        if len(self.moments) <= len(sitting.steps):
            self.moments = max(self.moments, _line(first, sitting.steps, by_name=True), key=len)
        self.barred = len(self.moments) - 1 if len(self.moments) <= len(sitting.steps) else None
        """The index of the first step that the rules do not allow, if there is one."""
        while self.barred is not None and self.moments[1:] and self.moments[-1].is_chances_turn:
            self.moments.pop()
        self._steps = list(sitting.steps[: len(self.moments) - 1])
        self.ply = min(sitting.ply, len(self._steps))
        self.has_branched = False
        if self.barred is not None:
            self.pass_chance()

    @property
    def now(self) -> Moment:
        """The moment that is on the board."""
        return self.moments[self.ply]

    @property
    def is_hidden(self) -> bool:
        """Whether the players do not see everything."""
        return has_hidden_information(self.now.position)

    @property
    def is_paused(self) -> bool:
        """Whether a move now would replace others, so that the engine should wait to be asked."""
        return self.barred is not None or self.ply < len(self._steps)

    def is_persons_turn(self, ply: int) -> bool:
        """Whether a person, and not chance or the engine, has the move at a ply."""
        position = self.moments[ply].position
        return position.turn != CHANCE and self.sitting.seat in (None, position.turn)

    def play(self, move: Any) -> None:
        """Make a legal move, in place of any later ones. To correct just one turn is not to branch."""
        replaced_turns = sum(map(self.is_persons_turn, range(self.ply, len(self._steps))))
        self.has_branched |= self.barred is not None or replaced_turns > 1
        self._make(move)
        self.sitting = dataclasses.replace(self.sitting, steps=tuple(self._steps), ply=self.ply, marking=None)
        self.barred = None

    def pass_chance(self) -> None:
        """Go on to a player's turn, by the outcomes that are on record or else by new ones.

        If the rules bar the first deal, a new one is shown, which stays the same but is not yet recorded.
        """
        while self.now.is_chances_turn:
            if self.ply < len(self._steps):
                self.ply += 1
                self.sitting = dataclasses.replace(self.sitting, ply=self.ply)
            elif self.barred is None:
                self.play(random_move(self.now.position, random.SystemRandom()))
            else:
                self._make(random_move(self.now.position, random.Random(self.now.seed)))

    def _make(self, move: Any) -> None:
        step = step_for(self.now.position, move)
        moment = _following(self.now, step, False)
        assert moment is not None
        self.moments[self.ply + 1 :], self._steps[self.ply :] = [moment], [step]
        self.ply += 1


def step_for(position: Game, move: Any) -> Step:
    """A legal move in the form that a sitting keeps."""
    legal, name = legal_moves(position), str(position.format_move(move))
    place, value = (legal.index(move), _value_of(position, move)) if move in legal else (UNLISTED, repr(move))
    return Step(place, value, name, position.turn == CHANCE)


def _value_of(position: Game, move: Any) -> str:
    return spelling_of(move) or str(position.format_move(move))


def _line(first: Moment, steps: tuple[Step, ...], by_name: bool) -> list[Moment]:
    moments = [first]
    for step in steps:
        if (moment := _following(moments[-1], step, by_name)) is None:
            break
        moments.append(moment)
    return moments


@functools.lru_cache(maxsize=64)
def _first(rules: Rules, origin: Origin | None, start: str | None, seed: int) -> Moment:
    game = rules.game()
    with _seeded(seed):
        try:
            position = rules.position() if origin is None else read(game, origin).record.start
        except NotationError:
            if start is None:
                raise
            position = read(game, Origin(start, False)).record.start
    return Moment(position, seed + 1)


@functools.lru_cache(maxsize=REMEMBERED)
def _following(moment: Moment, step: Step, by_name: bool) -> Moment | None:
    position = moment.position
    if (position.turn == CHANCE) != step.is_chance:
        return None
    for move in _meanings(position, step, by_name):
        with _seeded(moment.seed):
            child = child_of(position, move)
        return Moment(child, moment.seed + 1, move, str(position.format_move(move)))
    return None


def _meanings(position: Game, step: Step, by_name: bool) -> Iterator[Any]:
    """The legal moves that a step may stand for, the likeliest first."""
    legal = legal_moves(position)
    for move in legal[step.place : step.place + 1] + legal:
        if (
            str(position.format_move(move)) == step.name
            if by_name
            else _value_of(position, move) == step.value
        ):
            yield move
    if step.place == UNLISTED:
        try:
            move = ast.literal_eval(step.value)
        except (ValueError, SyntaxError):
            by_name = True
        with contextlib.suppress(ValueError, LookupError):
            if is_legal(position, move := position.parse_move(step.name) if by_name else move):
                yield move


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Rules may shuffle or roll with `random`. Afterwards it is unpredictable again, for the engine."""
    random.seed(seed)
    try:
        yield
    finally:
        random.seed(random.SystemRandom().getrandbits(64))
