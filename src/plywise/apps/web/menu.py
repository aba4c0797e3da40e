"""The games that a server offers. A request names one of these, and never a file."""

import contextlib
import dataclasses
import functools
import hashlib
import os
from collections.abc import Iterable
from http import HTTPStatus

from plywise.adapters.foreign import Adapted, starting_at
from plywise.apps.common.importing import import_file
from plywise.apps.common.loading import file_named, game_names, load_game
from plywise.apps.common.positions import position_from
from plywise.apps.web.refusals import Refusal
from plywise.formats.stored_files import stamp_of
from plywise.game import Game, SettingError
from plywise.game.base import class_with_settings, own_start, play_moves
from plywise.games import BUILT_IN
from plywise.games.scrabble.lexicon import SYSTEM_LIST
from plywise.jobs import parcel
from plywise.rules.book_keys import key_of

TITLES = {
    "tictactoe": "Tic-tac-toe",
    "connect4": "Connect Four",
    "kuhn": "Kuhn poker",
    "leduc": "Leduc poker",
    "holdem": "Texas hold'em",
}
VARIANTS = {
    "go": {f"go-{size}": (f"Go, {size} by {size}", f"size={size}") for size in (13, 19)},
    "backgammon": {
        "backgammon-cube": ("Backgammon, with the cube", "cube=true"),
        "backgammon-match": ("Backgammon, match to 5", "match_length=5"),
    },
    "holdem": {"holdem-no-limit": ("Texas hold'em, no limit", "limit=false")},
    "bridge": {"double-dummy": ("Bridge, double dummy", "double_dummy=true")},
}
SPOTS = {"holdem": {"river": "Texas hold'em, the river", "push-or-fold": "Texas hold'em, push or fold"}}
"""The games within a game. Each one's key is the position that starts it."""


@dataclasses.dataclass(frozen=True)
class Rules:
    """Where a worker finds a game. Only a worker calls the methods."""

    key: str
    """What the page calls it."""
    title: str
    name: str
    """As on the command line."""
    settings: tuple[str, ...] = ()
    start: bytes | None = dataclasses.field(default=None, repr=False)
    """A parcel with the position that was given from Python, whose class may have no file."""
    home: str = ""
    """The user's file, or the position from Python. It tells apart the stored games of different servers."""
    spot: str | None = None
    """The position that starts a game within the named one, which has a class of its own."""

    @property
    def has_variants(self) -> bool:
        """Whether the menu has this game with other settings too."""
        return self.name in VARIANTS

    def game(self) -> type[Game]:
        """The class."""
        game = _loaded(self.name, self.settings) if self.start is None else _unpacked(self.start)[0]
        return game if self.spot is None else type(game.parse(self.spot))

    def position(self, text: str | None = None, moves: Iterable[str] = ()) -> Game:
        """The start, or the position that `text` describes, after the moves that are named."""
        is_given = text is None and self.start is not None
        return play_moves(_unpacked(self.start)[1] if is_given else position_from(self.game(), text), moves)


_module_of = functools.cache(import_file)


@functools.cache
def _loaded(name: str, settings: tuple[str, ...]) -> type[Game]:
    """The name of a file with several games means the first."""
    if (file := file_named(name)) is None or not file.is_file():
        return load_game(name, list(settings))
    module = _module_of(file)
    if name.casefold().endswith(".py") and (names := game_names(module))[1:]:
        name = f"{name}:{names[0]}"
    return load_game(name, list(settings), module)


def own_games(menu: "Menu") -> list[dict[str, str]]:
    """The entries for the games in the user's file. Only a worker calls this."""
    assert menu.file is not None and menu.named is not None
    names, given = game_names(_module_of(menu.file)), menu.named.removeprefix(menu.file.name)[1:]
    first = given or next(iter(names), "")
    others = [{"key": f"{menu.file.name}:{name}", "title": name} for name in names if name != first]
    return [{"key": menu.named, "title": first if others or given else menu.named}, *others]


@functools.cache
def _unpacked(start: bytes) -> tuple[type[Game], Game]:
    position = parcel.unpack(start)
    if isinstance(position, Adapted) or own_start(position) is None:
        game = starting_at(position)
        return game, game()
    return class_with_settings(position), position


class Menu:
    """The built-in games, and the user's own, given by name or as a position. `settings` go with a name."""

    def __init__(self, name: Game | str | None = None, settings: Iterable[str] = ()) -> None:
        self.games = dict(_built_in())
        self.file = file_named(name) if isinstance(name, str) else None
        self.named: str | None = None
        """The key of the game that the command names."""
        settings = tuple(settings)
        if name is None:
            if settings:
                raise SettingError("--set needs a GAME")
        elif isinstance(name, Game):
            title = type(name).__name__
            self.named = f"your-{title}"
            own = Rules(self.named, title, title, start=parcel.pack(name), home=_home_of(name))
            self.games = {self.named: own} | self.games
        elif self.file is None or not self.file.is_file():
            load_game(name, list(settings))()  # What is wrong shows now, as the page could not mend it.
            self.named = name.casefold()
            self.games[self.named] = Rules(self.named, _title_of(self.named), self.named, settings)
        else:
            given = "" if name.casefold().endswith(".py") else name.rpartition(":")[2]
            self.named = f"{self.file.name}:{given}" if given else self.file.name
            own = Rules(self.named, given or self.named, name, settings, home=str(self.file.resolve()))
            self.games = {self.named: own} | self.games

    def __contains__(self, key: str) -> bool:
        """Besides those that are listed, there are `file.py` for the first game in the user's file, and
        `file.py:Class` for each. So a key means the same game, whichever class the command names."""
        if key in self.games or self.file is None:
            return key in self.games
        file, _, class_name = key.rpartition(":")
        return key == self.file.name or (file == self.file.name and class_name.isidentifier())

    def rules(self, key: str) -> Rules:
        """The game that the page calls `key`."""
        if key not in self:
            message = f"there is no game named {key!r:.80} here. There are: {', '.join(self.games)}"
            raise Refusal(message, HTTPStatus.NOT_FOUND)
        if key in self.games:
            return self.games[key]
        assert self.file is not None and self.named is not None
        own, ending = self.games[self.named], key.removeprefix(self.file.name)
        settings = own.settings if self.named == self.file.name else ()
        return Rules(key, ending[1:] or key, f"{self.file}{ending}", settings, home=own.home)

    def variants_of(self, rules: Rules) -> list[Rules]:
        """The other entries for the same game."""
        return [each for each in self.games.values() if each.name == rules.name and each.key != rules.key]

    def edition(self) -> str:
        """A hash that changes whenever the user's file is saved, or a module or package beside it."""
        if self.file is None:
            return ""
        folder = self.file.resolve().parent
        files = {self.file, *folder.glob("*.py")}
        with contextlib.suppress(OSError):
            files.update(file for mark in folder.glob("*/__init__.py") for file in mark.parent.rglob("*.py"))
        return hashlib.sha256(str([stamp_of(file) for file in sorted(files)]).encode()).hexdigest()


def _home_of(position: Game) -> str:
    with contextlib.suppress(Exception):
        return f"position {key_of(position):x}"
    return "position"


def _built_in() -> Iterable[tuple[str, Rules]]:
    for name in BUILT_IN:
        lacks_words = name == "scrabble" and not os.path.isfile(SYSTEM_LIST)
        yield name, Rules(name, _title_of(name) + (" (needs a word list)" if lacks_words else ""), name)
        for key, (title, setting) in VARIANTS.get(name, {}).items():
            yield key, Rules(key, title, name, (setting,))
        for key, title in SPOTS.get(name, {}).items():
            yield key, Rules(key, title, name, spot=key)


def _title_of(name: str) -> str:
    return TITLES.get(name, name.capitalize())
