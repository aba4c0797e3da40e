"""The built-in games' files of records: how each is recognised, what it is called, and how it is added to."""

import re
from collections.abc import Callable
from typing import NamedTuple

from plywise.formats import sgf_syntax
from plywise.game import Game, Record
from plywise.games import BUILT_IN
from plywise.games.checkers import pdn
from plywise.games.chess import pgn
from plywise.games.go import sgf
from plywise.games.othello import records as othello

Continuation = Callable[[str, int, Record, int], str]
"""Takes a file, the number of one of its games, that game as it is now, and how many of its moves are new."""


class Format(NamedTuple):
    """`game` is a built-in game's name. `mark` is found in its files, and in few others."""

    game: str
    suffix: str
    mark: str
    continued: Continuation | None = None
    in_utf8: Callable[[str], str] = str
    """Corrects a file that names its encoding, since the browser saves every text as UTF-8."""

    def marks(self, text: str) -> bool:
        """Whether a text looks like one of these."""
        return bool(re.search(self.mark, text, re.MULTILINE))


def _gcg_in_utf8(text: str) -> str:
    return re.sub(r"(?m)^#character-encoding .*", "#character-encoding UTF-8", text)


FORMATS = (
    Format("go", "sgf", r"\(\s*;\s*(?!GM\[Othello)[A-Z]\w*\s*\[", sgf.continued, sgf_syntax.in_utf8),
    Format("othello", "ggf", r"GM\[Othello"),
    Format("bridge", "pbn", r'\[\s*Deal\s*"'),
    Format("bridge", "lin", r"\bmd\|"),
    Format("scrabble", "gcg", r"^#player1\b|^>\S+:", in_utf8=_gcg_in_utf8),
    Format("holdem", "phh", r"^\s*variant\s*="),
    Format("backgammon", "mat", r"(?i)\d[ -]+points? +match\b"),
    Format("backgammon", "txt", r"^XGID="),
    Format("checkers", "pdn", r'\b1\. *\d\d?[-x]\d|\[GameType "|\b[BW]:[BW]K?\d', pdn.continued),
    Format("chess", "pgn", r'\b1 ?\.+\s*N?[a-h][1-8]|(?:\w{1,8}/){7}\w{1,8} [wb]\b|\[White "', pgn.continued),
    Format("othello", "txt", r'(?i)\b1\.\s*[c-f][3-6]|^(?:[a-h][1-8]){5}|\[Black "', othello.continued),
)


def format_of(game: type[Game], text: str) -> Format | None:
    """The format of a text of this game, or of the built-in game that it derives from."""
    built_in = {each.__name__ for each in game.__mro__ if each.__module__.startswith("plywise.games.")}
    return next((each for each in FORMATS if BUILT_IN[each.game] in built_in and each.marks(text)), None)
