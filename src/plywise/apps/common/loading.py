"""Finds the game class that a GAME argument names."""

import contextlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from plywise import games
from plywise.apps.common.importing import import_file, imported
from plywise.game import Game, SettingError
from plywise.game.anatomy import REQUIRED_METHODS
from plywise.game.settings import parts_of, settable, value_like, with_settings
from plywise.game.wording import did_you_mean
from plywise.games import BUILT_IN, SWITCHES

if TYPE_CHECKING:
    from plywise.books.book import Book


def load_game(name: str, settings: list[str] | None = None, module: ModuleType | None = None) -> type[Game]:
    """The class for a built-in name or `file.py[:Class]`, with `--set` applied to all its positions.

    The file is run, unless its `module` is given.
    """
    game, settings = _find(name) if module is None else _game_in(module, *_split(name)), settings or []
    if name.casefold() in SWITCHES:
        game, settings = _switched(game, settings, *SWITCHES[name.casefold()])
    if file_named(name) and any(parts_of(each)[0] not in settable(game) for each in settings):
        from plywise.playtesting.variants import Variations

        variations = Variations(game, origin_of(name))
        settings, game = variations.fix(settings), variations.game
    return with_settings(game, settings)


def load_function(option: str, text: str) -> Any:
    """The callable that `file.py:name` names. The game's own file is not run again, so its classes stay."""
    file, name = _split(text)
    if name is None:
        raise SettingError(f"{option} takes a function as file.py:function, not {text!r}")
    if not Path(file).is_file():
        raise SettingError(f"there is no file {file}")
    members = vars(imported(Path(file)) or import_file(Path(file)))
    if not callable(members.get(name)):
        guess = did_you_mean(name, [each for each, member in members.items() if callable(member)])
        raise SettingError(f"{file} has no function named {name!r}.{guess}")
    return members[name]


def load_opponents(option: str, text: str) -> Any:
    """The `opponents` for `random`, `file.py:function`, or a list such as `1=random,2=file.py:chase`."""

    def policy(word: str) -> Any:
        if word.casefold() == "random":
            return "random"
        if file_named(word) is None:
            forms = "random, file.py:function, or one for each player as in 1=random,2=file.py:function"
            raise SettingError(f"{option} takes {forms}, not {text!r}")
        return load_function(option, word)

    before, *parts = re.split(r"(?:^|,)\s*([0-9]{1,9})=", text)
    if before or not parts:
        return policy(text)
    policies = {int(player): policy(word) for player, word in zip(parts[::2], parts[1::2], strict=True)}
    if 2 * len(policies) < len(parts):
        raise SettingError(f"{option} names a player twice, in {text!r}")
    return policies


def origin_of(name: str) -> tuple[str, Callable[[ModuleType], type[Game]]] | None:
    """For a loaded `file.py[:Class]`: its module's name, and what finds the game in a copy of the module."""
    file, class_name = _split(name)
    module = imported(Path(file)) if file_named(name) else None
    return None if module is None else (module.__name__, lambda copy: _game_in(copy, file, class_name))


def game_names(module: ModuleType) -> list[str]:
    """The games of a file: its own complete classes if it has any, with one name for each."""
    games = _classes_in(module) or _adapted_in(module)
    games = {name: game for name, game in games.items() if game.__module__ == module.__name__} or games
    games = {name: game for name, game in games.items() if _is_complete(game)} or games
    return [next(name for name in games if games[name] is game) for game in dict.fromkeys(games.values())]


def names_a_game(name: str) -> bool:
    """Whether an argument has the form of a GAME."""
    return name.casefold() in BUILT_IN or file_named(name) is not None


def file_named(name: str) -> Path | None:
    """The file in `file.py[:Class]`, or None for any other name."""
    file = _split(name)[0]
    return Path(file) if file.casefold().endswith(".py") else None


def usual_book(game: type[Game]) -> "Book | None":
    """The game's own book. None if it has none, or has inherited one that is for other rules or settings."""
    from plywise.engine.knowledge import Knowledge
    from plywise.rules.provenance import GameKey

    with contextlib.suppress(SettingError):
        return Knowledge(GameKey(game())).book(True) if "book" in game.__anatomy__.hooks else None
    return None


def _switched(game: type[Game], settings: list[str], switch: str, other: str) -> tuple[type[Game], list[str]]:
    """The class that a built-in game's switch chooses, and the remaining settings."""
    texts = [text for name, text in map(parts_of, settings) if name == switch]
    if texts and value_like(False, "bool", texts[-1], f"--set {switch}"):
        game = getattr(sys.modules[game.__module__.rpartition(".")[0]], other)
    return game, [each for each in settings if parts_of(each)[0] != switch]


def _split(name: str) -> tuple[str, str | None]:
    file, colon, class_name = name.rpartition(":")
    return (file, class_name or None) if colon and file.casefold().endswith(".py") else (name, None)


def _find(name: str) -> type[Game]:
    file, class_name = _split(name)
    if file.casefold().endswith(".py"):
        if not Path(file).is_file():
            raise SettingError(f"there is no file {file}")
        return _game_in(import_file(Path(file)), file, class_name)
    if name.casefold() in BUILT_IN:
        game: type[Game] = getattr(games, BUILT_IN[name.casefold()])
        return game
    guess = f" Did you mean {name}.py?" if Path(f"{name}.py").is_file() else did_you_mean(name, BUILT_IN)
    raise SettingError(
        f"there is no game named {name!r}.{guess} Give file.py[:Class], or one of: {', '.join(BUILT_IN)}"
    )


def _classes_in(module: ModuleType) -> dict[str, type[Game]]:
    return {
        name: member
        for name, member in vars(module).items()
        if isinstance(member, type) and issubclass(member, Game) and member is not Game
    }


def _game_in(module: ModuleType, file: str, class_name: str | None) -> type[Game]:
    games = _classes_in(module)
    if class_name not in games and (class_name is not None or not games):
        games |= _adapted_in(module)
    if class_name in games:
        return games[class_name]
    if class_name is not None:
        fault = "is not a subclass of plywise.Game" if class_name in vars(module) else "does not exist"
        raise SettingError(f"{class_name} {fault} in {file}. Its games are: {', '.join(games) or 'none'}")
    if not games:
        advice = "write a subclass of plywise.Game at its top level, or position = from_object(...)"
        raise SettingError(f"{file} has no game: {advice}")
    if len(names := game_names(module)) > 1:
        choices = ", ".join(f"{file}:{name}" for name in names)
        raise SettingError(f"{file} has several games. Choose one of: {choices}")
    return games[names[0]]


def _adapted_in(module: ModuleType) -> dict[str, type[Game]]:
    """For each variable that holds an adapted position, a game that starts there."""
    from plywise.adapters.foreign import Adapted, starting_at

    return {name: starting_at(each) for name, each in vars(module).items() if isinstance(each, Adapted)}


def _is_complete(game: type[Game]) -> bool:
    return all(getattr(game, name) is not getattr(Game, name) for name in REQUIRED_METHODS)
