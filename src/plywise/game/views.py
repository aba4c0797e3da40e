"""What one player may be shown and told of a game with hidden information."""

import enum
import numbers
from collections import deque
from typing import Any

from plywise.game.base import Game, label_of
from plywise.game.breaches import breach, takes
from plywise.game.drawing.layout.games import has_own_text, has_spots, laid_out
from plywise.game.drawing.parts import Part
from plywise.game.drawing.pictures import hooks_picture, picture_of
from plywise.game.drawing.reading import read
from plywise.game.errors import RulesError
from plywise.game.state.analysis.parts import Kind, kind_in
from plywise.game.state.values import attributes_of


def has_hidden_information(position: Game) -> bool:
    """Whether the game says that its players do not see everything."""
    return not position.__anatomy__.hooks.isdisjoint(("observation", "sample"))


def picture_for(position: Any, player: int) -> Part:
    """The `draw_observation` hook's picture, or else the observation. Neither is given the position."""
    if not has_hidden_information(position):
        return picture_of(position, player)
    seen = observation_of(position, player)
    if "draw_observation" not in position.__anatomy__.hooks:
        return read(laid_out(position, player, player))
    draw = position.draw_observation
    return hooks_picture(position, "draw_observation", draw(seen) if takes(draw, 1) else draw(seen, player))


def check_view(position: Game, player: int) -> None:
    """Raise any error in the hooks that show `player` the game. It spares the work of choosing a layout."""
    (picture_for if "draw_observation" in position.__anatomy__.hooks else observation_of)(position, player)


def picture_to_click(position: Game, player: int) -> Part:
    """As `picture_for`, but a game's own text cannot be clicked, so it goes beside a layout that can."""
    picture = picture_for(position, player)
    is_text = "draw" not in position.__anatomy__.hooks and has_own_text(position)
    if is_text and not has_hidden_information(position) and has_spots(position):
        return read([*laid_out(position, nearest=player), picture])
    return picture


def told(position: Any, move: Any, player: int) -> str | None:
    """What `player` is told when `move` is played in `position`. None is nothing but that it was made."""
    if "announcement" in position.__anatomy__.hooks:
        text = position.announcement(move, player)
        if text is not None and not isinstance(text, str):
            advice = "return a string, or None to tell nothing"
            raise breach(position, "announcement", f"announcement() returned {text!r}: {advice}")
        return text
    is_seen = position.turn == player or not has_hidden_information(position)
    return label_of(position, move) if is_seen else None


def observation_of(position: Any, player: int) -> Any:
    """What the `observation` hook returns."""
    if "observation" not in position.__anatomy__.hooks:
        problem = f"{type(position).__name__} has a sample hook, so it needs an observation hook"
        raise breach(position, "sample", f"{problem}: what a player has seen")
    return position.observation(player)


def observation_text(position: Game, player: int) -> str:
    """An observation in one spelling: equal ones have the same text, in any process."""
    return _text_of(position, "observation", observation_of(position, player))


def bucket_of(position: Any, player: int) -> Any:
    """What sampling CFR goes by: the `bucket` hook's answer, or else the observation."""
    return (
        position.bucket(player)
        if "bucket" in position.__anatomy__.hooks
        else observation_of(position, player)
    )


def bucket_text(position: Game, player: int) -> str:
    """`bucket_of`, spelled as an observation is."""
    hook = "bucket" if "bucket" in position.__anatomy__.hooks else "observation"
    return _text_of(position, hook, bucket_of(position, player))


def _text_of(position: Game, hook: str, value: Any) -> str:
    try:
        return _spelled(value)
    except RulesError as error:
        raise breach(position, hook, f"{hook}() {error}") from None


def _spelled(value: Any, holders: tuple[type, ...] = ()) -> str:
    """The canonical text of a value. `holders` are the classes around it, by which a cycle shows."""
    if hasattr(value, "dtype"):
        value = value.tolist()
    if isinstance(value, numbers.Real):
        return str(int(value)) if value % 1 == 0 else repr(float(value))  # type: ignore[call-overload]
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if value is None or isinstance(value, str | bytes):
        return repr(value)
    if isinstance(value, list | tuple | deque):
        return f"({','.join(_spelled(item, holders) for item in value)}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{{{','.join(sorted(_spelled(item, holders) for item in items))}}}"
    if kind_in(object, type(value)) is Kind.INSTANCE and type(value) not in holders:
        named = sorted(attributes_of(value).items())
        parts = [f"{name}={_spelled(part, (*holders, type(value)))}" for name, part in named]
        return f"{type(value).__name__}({','.join(parts)})"
    advice = "use numbers, strings, enums, None, and containers or simple instances of them"
    raise RulesError(f"holds a {type(value).__name__}: {advice}")
