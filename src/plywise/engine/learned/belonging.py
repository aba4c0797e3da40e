"""Whether a model belongs to a game: the rules must behave the same, and show the model the same words.

Both are found by playing seeded games in Python, which is slow, so the answers go in the compile cache.
"""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

from plywise.compiler import cache
from plywise.compiler.program import name_for
from plywise.engine.identities import rules_key
from plywise.engine.learned.inputs import Inputs
from plywise.game import Game, RulesError, SettingError
from plywise.game.base import start_of
from plywise.game.identity import digest, identity, seeded_positions
from plywise.game.schema import schema_of
from plywise.game.stored_files import named_heading

MOST_REMEMBERED = 256

_remembered: dict[str, str] = {}


class Owner(NamedTuple):
    """The game that a model was made for."""

    game: str
    identity: str
    readings: str

    def heading(self, kind: str, version: int) -> dict[str, Any]:
        """The keys that every stored file starts with."""
        return named_heading(kind, version, self.game, self.identity)


def owner_for(position: Game, inputs: Inputs) -> Owner:
    """For a new model."""
    return Owner(type(position).__name__, identity(position), _readings(position, inputs))


def heading_for(kind: str, version: int, position: Game) -> dict[str, Any]:
    """What a file for the game of `position` starts with."""
    return named_heading(kind, version, type(position).__name__, _identity(position, rules_key(position)))


def check(owner: Owner, inputs: Inputs, position: Game, name: str) -> None:
    """Refuse a model, which messages call `name`, that is not for the game of `position`."""
    game, anatomy, rules = type(position).__name__, position.__anatomy__, rules_key(position)
    if _identity(position, rules) != owner.identity:
        cause = f"{owner.game}, not {game}" if owner.game != game else f"{game} with other rules or settings"
        raise SettingError(f"{name} is for {cause}")
    if inputs.fields is None and "features" not in anatomy.hooks:
        raise SettingError(f"{name} reads a features hook, which {game} does not have")
    for field in set(inputs.fields or ()).difference(schema_of(position).fields):
        raise SettingError(f"{name} reads the field {field}, which {game} does not have")
    nodes = inputs.paths.nodes.tobytes() if inputs.paths else b""
    slots = hashlib.blake2b(inputs.slots.tobytes() + nodes).hexdigest()
    if (
        _remember(lambda: _readings(position, inputs), rules, inputs.fields, inputs.corrects, slots)
        != owner.readings
    ):
        what = ("features" if inputs.fields is None else "fields") + " or evaluation" * inputs.corrects
        raise SettingError(f"{name} is for {game}, but with other {what}: train it again")


def _identity(position: Game, rules: object) -> str:
    return _remember(lambda: identity(position), rules)


def _readings(position: Game, inputs: Inputs) -> str:
    """The first few positions of each game are enough to tell."""
    try:
        positions = seeded_positions(start_of(position), plies=30)
        return digest([[*inputs.words(each, 0), f"{inputs.estimate(each) + 0.0:.6g}"] for each in positions])
    except RulesError:
        return ""


def _remember(find: Callable[[], str], *question: object) -> str:
    name = name_for("belonging", *question)
    if name not in _remembered:
        if len(_remembered) >= MOST_REMEMBERED:
            _remembered.clear()
        stored = cache.load(name)
        _remembered[name] = stored[0] if stored else find()
        if not stored:
            cache.save(name, _remembered[name], b"")
    return _remembered[name]
