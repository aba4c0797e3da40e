"""Games with the interface of the code for *Artificial Intelligence: A Modern Approach*."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from plywise.adapters.foreign import Sharing, by_name, require
from plywise.game import CHANCE, Game, hook
from plywise.game.state import ATOMS

INITIAL: Any = object()


def from_aima(
    game: Any, state: Any = INITIAL, *, evaluate: Callable[[Any, Any], float] | None = None
) -> Game:
    """The position for `state`, by default `game.initial`. Player 0 is whoever moves in it.

    `evaluate(state, player)` estimates an unfinished game for one of the game's own player labels.
    """
    require(game, "AIMA", "actions", "result", "utility", "terminal_test|is_terminal")
    if state is INITIAL:
        require(game, "AIMA", "initial")
        state = game.initial
    has_chance = hasattr(game, "chances")
    kind = AimaPosition if evaluate is None else EstimatedPosition
    return kind(rules=game, first=_to_move(game, state), estimate=evaluate, chance=has_chance).at(state)


class AimaPosition(Sharing):
    """In a game with `chances`, a chance node follows every move."""

    rules: ClassVar[Any] = None
    first: ClassVar[Any] = None
    """The label of player 0."""
    estimate: ClassVar[Any] = None
    state: Any = None

    def at(self, state: Any) -> "AimaPosition":
        """Take on a state as it is, where the constructor would copy it."""
        self.state, self.turn = state, int(_to_move(self.rules, state) != self.first)
        return self

    def moves(self) -> list[Any]:
        return list(self._named_moves())

    def play(self, move: Any) -> None:
        move = self._named_moves()[move]
        if self.turn == CHANCE:
            self.at(self.rules.outcome(self.state, move))
            return
        self.at(self.rules.result(self.state, move))
        if self.chance and not self.is_over():
            self.turn = CHANCE

    def is_over(self) -> bool:
        test = getattr(self.rules, "is_terminal", None) or self.rules.terminal_test
        return bool(test(self.state))

    def utility(self, player: int) -> Any:
        value = self.rules.utility(self.state, self.first)
        return -value if player else value

    def probability(self, move: Any) -> Any:
        return self.rules.probability(self._named_moves()[move])

    @hook
    def key(self) -> object:
        return _canonical(self.state)

    def _named_moves(self) -> dict[Any, Any]:
        return by_name((self.rules.chances if self.turn == CHANCE else self.rules.actions)(self.state))


class EstimatedPosition(AimaPosition):
    """With an evaluation. Without one, a search may turn to MCTS."""

    def evaluate(self, player: int) -> Any:
        value = self.estimate(self.state, self.first)
        return -value if player else value


def _to_move(game: Any, state: Any) -> Any:
    if hasattr(game, "to_move"):
        return game.to_move(state)
    require(state, "AIMA", "to_move")
    return state.to_move


def _canonical(value: Any) -> object:
    """A state without the order in which its dicts and sets were filled, so that lines of play transpose."""
    if type(value) in ATOMS:
        return value
    if isinstance(value, Mapping):
        items: list[Any] = sorted(
            ([_canonical(key), _canonical(item)] for key, item in value.items()), key=repr
        )
    elif isinstance(value, set | frozenset):
        items = sorted(map(_canonical, value), key=repr)
    elif isinstance(value, list | tuple):
        items = list(map(_canonical, value))
    else:
        return value
    return (items, _canonical(vars(value))) if hasattr(value, "__dict__") else items
