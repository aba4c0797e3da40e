"""Phrases that the messages of every layer share, and choices as users spell them."""

import difflib
import re
from collections.abc import Collection, Iterable
from typing import Any

from plywise.game.errors import SettingError

TRUTHS = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 move`, `2,000 moves`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def player_name(position: Any, player: int) -> str:
    """What the `player_name` hook calls a player, or else `Player 0`."""
    is_named = "player_name" in position.__anatomy__.hooks
    return str(position.player_name(player)) if is_named else f"Player {player}"


def did_you_mean(given: object, known: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest known name. Empty if none is near."""
    return "".join(
        f" Did you mean {close}?" for close in difflib.get_close_matches(str(given), list(known), 1)
    )


def one_of(option: str, given: object, choices: Collection[str]) -> str:
    """The choice that `given` names, whatever its letter case and hyphens."""
    squeezed = re.sub(r"[-_\s]", "", str(given).lower())
    for choice in choices:
        if re.sub("[-_]", "", choice) == squeezed:
            return choice
    guess = did_you_mean(given, choices)
    raise SettingError(f"there is no {option} named {given!r}.{guess} The choices are {', '.join(choices)}.")
