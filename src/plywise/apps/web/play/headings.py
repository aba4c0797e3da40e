"""The comment above a saved text, for what the game's own notation leaves out.

As in `# plywise go seat=1 size=13 komi=6.5`, it has the game, the person's seat, and values as for `--set`.
"""

import re
import shlex
from typing import Any, NamedTuple

from plywise.game import Game, NotationError, SettingError
from plywise.game.settings import declaration, parts_of, value_like, with_values

HEADING = re.compile(r"^[^\S\n]*#[^\S\n]*plywise[^\S\n]+(\S.*)", re.IGNORECASE | re.MULTILINE)
EVERYONE = "all"
UNSAID_FIELDS = {"Backgammon": ["roller"]}
"""The fields that a built-in game's notation leaves out. A Position ID does not say who is on roll."""


class Heading(NamedTuple):
    """`key` is the game's in the menu, and `seat` is empty if it is not given."""

    key: str = ""
    seat: str = ""
    settings: tuple[str, ...] = ()

    def applied_to(self, game: type[Game]) -> type[Game]:
        """The game with these settings. Only numbers can be set, since a text might name a file."""
        values = {}
        for name, text in map(parts_of, self.settings):
            if name not in _settable(game):
                raise NotationError(f"the first line sets {name!r:.60}, which is not a setting of this game")
            default, annotation = declaration(game, name)
            if not _is_numeric(value := value_like(default, annotation, text, f"{name} in the first line")):
                raise NotationError(f"{name} in the first line: {text!r:.60} is not a number")
            if value != default:
                values[name] = value
        return with_values(game, values)


def parted(text: str, number: int = 1) -> tuple[Heading, str]:
    """The heading of one of a text's games, which is empty if it has none, and the text without any."""
    if not (lines := HEADING.findall(text)):
        return Heading(), text
    try:
        key, *words = shlex.split(lines[:number][-1])
        named = dict(map(parts_of, words))
    except (ValueError, SettingError):
        return Heading(), text
    seat, settings = named.pop("seat", ""), tuple(f"{name}={value}" for name, value in named.items())
    return Heading(key, seat, settings), HEADING.sub("", text)


def heading_for(key: str, position: Game, seat: int | None) -> str:
    """The line, with its end."""
    values = {name: getattr(position, name) for name in _settable(type(position))}
    named = {"seat": EVERYONE if seat is None else seat}
    named |= {
        name: value for name, value in values.items() if name in _unusual(position) or _is_scalar(value)
    }
    words = (f"{name}={value}".replace(" ", "") for name, value in named.items())
    return f"# plywise {shlex.join([key, *words])}\n"


def needs_heading(position: Game) -> bool:
    """Whether the game's notation, read with its usual settings, would give another position."""
    return bool(_unusual(position))


def _unusual(position: Game) -> list[str]:
    """The values that differ from those in the game's source. `--set` makes a subclass of the same name."""
    game = type(position)
    *_, declared = (each for each in game.__mro__ if each.__name__ == game.__name__)
    return [name for name in _settable(game) if getattr(position, name) != getattr(declared, name, None)]


def _settable(game: type[Game]) -> list[str]:
    settings = [name for name in game.__anatomy__.settings if name not in ("chance", "zero_sum")]
    built_in = (each.__name__ for each in game.__mro__ if each.__module__.startswith("plywise.games."))
    fields = [name for each in dict.fromkeys(built_in) for name in UNSAID_FIELDS.get(each, ())]
    return [name for name in settings + fields if _is_numeric(getattr(game, name, None))]


def _is_scalar(value: Any) -> bool:
    return type(value) in (bool, int, float)


def _is_numeric(value: Any) -> bool:
    return _is_scalar(value) or (type(value) is tuple and all(map(_is_scalar, value)))
