"""What sets a game apart from one of two opponents who see everything and roll no dice."""

import enum
import functools
import random
from typing import Any

from plywise.compiler.native import has_hook
from plywise.game import CHANCE, Game, UnsupportedGameError
from plywise.game.breaches import breach
from plywise.game.hooks import GIVEN_EVALUATE
from plywise.game.views import has_hidden_information
from plywise.rules import contract

MAX_PLAYERS = 32


class Trait(enum.Flag):
    """Each of these rules out some methods."""

    HIDDEN = enum.auto()
    ONE_PLAYER = enum.auto()
    MANY_PLAYERS = enum.auto()
    GENERAL_SUM = enum.auto()
    CHANCE = enum.auto()


CAUSES = {
    Trait.HIDDEN: "has hidden information",
    Trait.ONE_PLAYER: "has players = 1",
    Trait.MANY_PLAYERS: "has players = {players}",
    Trait.GENERAL_SUM: "is not zero-sum",
    Trait.CHANCE: "is a game of chance",
}


def traits_of(position: Game) -> Trait:
    """The traits of a game. With one player, `zero_sum` means nothing."""
    contract.check_position(position)
    players = position.players
    if isinstance(players, bool) or not isinstance(players, int) or not 1 <= players <= MAX_PLAYERS:
        name = type(position).__name__
        problem = f"{name} has players = {players!r}: give a whole number from 1 to {MAX_PLAYERS}"
        raise breach(position, "players", problem)
    return _traits(has_hidden_information(position), players, bool(position.zero_sum), bool(position.chance))


@functools.cache
def _traits(is_hidden: bool, players: int, is_zero_sum: bool, has_chance: bool) -> Trait:
    present = {
        Trait.HIDDEN: is_hidden,
        Trait.ONE_PLAYER: players == 1,
        Trait.MANY_PLAYERS: players > 2,
        Trait.GENERAL_SUM: players > 1 and not is_zero_sum,
        Trait.CHANCE: has_chance,
    }
    return Trait(sum(trait.value for trait, is_present in present.items() if is_present))


def objection(position: Game, allowed: Trait) -> str | None:
    """A clause that names the first of a game's traits that is not allowed, if it has one."""
    if not (traits := traits_of(position)) or traits in allowed:
        return None
    cause = CAUSES[next(iter(traits & ~allowed))]
    return f"{type(position).__name__} {cause.format(players=position.players)}"


def require(position: Game, what: str, allowed: Trait | None = None) -> None:
    """Refuse a game that `what`, such as "an opening book", cannot serve."""
    if cause := objection(position, allowed or Trait(0)):
        raise UnsupportedGameError(f"{cause}, which {what} does not allow for")


def team_of(position: Any, player: int) -> list[int]:
    """A player and its partners."""
    if not has_hook(position, "team"):
        return [player]
    return [other for other in range(position.players) if position.team(other) == position.team(player)]


def allies_of(position: Game, player: int) -> int:
    """A bit for a player and for each of its partners."""
    return sum(1 << ally for ally in team_of(position, player))


def has_two_opponents(position: Game) -> bool:
    """Whether a game has two players, each of whom loses what the other gains."""
    return position.players == 2 and bool(position.zero_sum)


def has_two_sides(position: Game) -> bool:
    """Whether a game is zero-sum between two players or two teams."""
    teams = {tuple(team_of(position, player)) for player in range(position.players)}
    return len(teams) == 2 and bool(position.zero_sum)


def has_evaluation(position: Game) -> bool:
    """Whether a game has an `evaluate` of its own, or a search has been given one."""
    return type(position).evaluate is not Game.evaluate or has_hook(position, GIVEN_EVALUATE)


def is_averaged(position: Game) -> bool:
    """Whether values are expectations: over chance, or over the moves of opponents who follow a policy."""
    return bool(position.chance or position.__anatomy__.policies)


def viewer_of(position: Game) -> int:
    """The player whom a result's value is for: the one to move, or else player 0."""
    return int(position.turn) if position.turn in range(position.players) else 0


def random_move(position: Game, rng: random.Random) -> Any:
    """Any of a player's moves, each as likely, or an outcome of chance by its probability."""
    moves = contract.moves_of(position)
    if position.turn != CHANCE:
        return rng.choice(moves)
    return rng.choices(moves, contract.probabilities_of(position, moves))[0]
