"""What the river and push-or-fold share. Each is a spot: a part of hold'em that is small enough to solve."""

from collections.abc import Mapping
from typing import Any

from plywise.game import CHANCE, NotationError, Random, hook
from plywise.game.base import AnyGame, Game, play_moves
from plywise.game.drawing.parts import Panel, Part, Table
from plywise.game.settings import declaration, value_like
from plywise.game.text import normalised
from plywise.game.wording import did_you_mean
from plywise.games.holdem.notation import start_for
from plywise.games.holdem.ranges import format_range
from plywise.games.poker import FACE_DOWN, UNDEALT


class Spot:
    """The hooks of a game in which chance deals each player a hidden hand, and they then bet in the open."""

    turn: int
    held: list[str]

    @hook
    def announcement(self: Any, move: str, player: int) -> str | None:
        return self.move_label(move) if self.turn != CHANCE or len(self.held) == player else None


def hands_seen(held: list[str], player: int, is_shown: bool) -> tuple[str, str]:
    """A player's own hand and the other's, as far as they have been dealt and may be seen."""
    own = held[player] if player < len(held) else UNDEALT
    if 1 - player >= len(held):
        return own, UNDEALT
    return own, held[1 - player] if is_shown else FACE_DOWN


def drawn(hands: list[str], weights: list[float], random: Random) -> str:
    """One of the hands, by their weights."""
    left = random.random() * sum(weights)
    for hand, weight in zip(hands, weights, strict=True):
        left -= weight
        if left < 0:
            return hand
    return hands[-1]


def described(share: float, by_class: Mapping[str, float]) -> str:
    """How often a move is made, and by which starting hands."""
    return f"{share:.1%}: {format_range(by_class) or 'no hand'}"


def both_hands(held: list[str]) -> list[str]:
    """The two players' hands, with `UNDEALT` for one that is still to come."""
    return held + [UNDEALT] * (2 - len(held))


def by_seat(own: str, other: str, player: int) -> list[str]:
    """The hands that a player sees, in the order of the seats."""
    return [other, own] if player else [own, other]


def table(seats: list[Panel], centre: Part | None, bets: list[str], viewer: int) -> Part:
    """The two seats with the viewer's at the bottom, and the betting so far."""
    return [
        Table([seats[viewer], seats[1 - viewer]], centre),
        f"Betting: {', '.join(bets)}." if bets else None,
    ]


def parse(game: type[AnyGame], name: str, text: str) -> AnyGame:
    """A position: the spot's name, which may be left out, any settings as `pot=100`, and the moves."""
    words = normalised(text).replace(", ", ",").split()
    words = words[1:] if words and words[0].casefold() == name else words
    start = start_for(game, (_setting(game, word) for word in words if "=" in word))
    return play_moves(start, [move for word in words if "=" not in word for move in word.split(",") if move])


def write(position: Game, name: str, moves: list[str]) -> str:
    """The text that `parse` reads."""
    values = {key: vars(position)[key] for key in _settings(type(position)) if key in vars(position)}
    texts = {
        key: ",".join(map(str, each)) if isinstance(each, tuple | list) else each
        for key, each in values.items()
    }
    return " ".join([name, *(f"{key}={text}".replace(" ", "") for key, text in texts.items()), *moves])


def _settings(game: type[Game]) -> list[str]:
    return [name for name in game.__anatomy__.settings if name not in Game.__anatomy__.settings]


def _setting(game: type[Game], word: str) -> tuple[str, Any]:
    name, _, text = word.partition("=")
    if name not in (known := _settings(game)):
        raise NotationError(
            f"there is no setting {name!r}.{did_you_mean(name, known)} Give any of {', '.join(known)}"
        )
    default, annotation = declaration(game, name)
    if isinstance(default, str):
        return name, text
    return name, value_like(default, annotation, f"[{text}]" if isinstance(default, tuple) else text, name)
