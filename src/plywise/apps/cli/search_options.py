"""The options that choose a search's method and techniques, and what it knows beforehand.

Their functions give keywords for `Engine.search`, and refuse a bad choice before any position is read.
"""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from plywise.apps.cli.options import option
from plywise.apps.common.loading import load_function, load_opponents
from plywise.game import Game, SettingError
from plywise.game.wording import did_you_mean

if TYPE_CHECKING:
    from plywise.books.book import Book

OWN_BOOK = "default"

Algorithm = Annotated[str | None, option("NAME", "The method, such as mcts. By default, one that suits.")]
Strategy = Annotated[str | None, option("FILE", "Play a strategy that `solve --out` saved.")]
Evaluate = Annotated[str | None, option("FILE.py:F", "Evaluate by your own function f(position, player).")]
Opponents = Annotated[
    str | None, option("HOW", "How the others move: random, FILE.py:POLICY, or by player 1=random,2=...")
]
Lines = Annotated[int, option("N", "Give the N best moves, each with its line.")]
NoBook = Annotated[bool, typer.Option("--no-book", help="Do without the game's own opening book.")]
BookFile = Annotated[str | None, option("FILE", f"An opening book, or the game's own for {OWN_BOOK}.")]
Endgames = Annotated[list[str] | None, option("PATH", "Endgame tables: a file or a folder. May be repeated.")]
Tuning = Annotated[
    list[str] | None, option("NAME=NUMBER", "A number of the search, such as razor_margin. May be repeated.")
]
NoProbcut = Annotated[bool, typer.Option("--no-probcut", help="Do without the game's own ProbCut.")]
ModelFile = Annotated[str | None, option("FILE", "Evaluate by a model that `plywise train` made.")]
NoModel = Annotated[
    bool, typer.Option("--no-model", help="Evaluate by the game's rules, not by its own model.")
]


def _switch(effect: str) -> Any:
    return typer.Option(help=effect, show_default=False)


class Techniques(NamedTuple):
    """The selective search and the evaluation. An option that is not given keeps the game's default."""

    quiescence: Annotated[bool | None, _switch("Play out forcing moves past the depth.")] = None
    extensions: Annotated[bool | None, _switch("Search a threat one move deeper.")] = None
    null_move: Annotated[bool | None, _switch("Cut off where even a pass is good enough.")] = None
    reductions: Annotated[bool | None, _switch("Search late quiet moves less deeply.")] = None
    futility: Annotated[float | None, option("MARGIN", "Skip shallow moves this far behind; 0 is off.")] = (
        None
    )
    beam: Annotated[int | None, option("K", "Search only the K best moves; 0 is off.")] = None
    probcut: Annotated[str | None, option("FILE", "Use ProbCut as `plywise probcut` fitted it.")] = None
    no_probcut: NoProbcut = False
    tuning: Tuning = None
    model: ModelFile = None
    no_model: NoModel = False
    evaluate: Evaluate = None

    def keywords(self, game: type[Game], exact: bool = False) -> dict[str, Any]:
        """Those that were given, with their files read."""
        from plywise.searches.core.selectivity import TECHNIQUES, selectivity_for

        chosen = {name: value for name in TECHNIQUES if (value := getattr(self, name, None)) is not None}
        chosen |= dict(map(_named_number, self.tuning or ()))
        chosen |= _file_or_none(game, "probcut", self.probcut, self.no_probcut)
        if chosen:
            selectivity_for(game(), exact, chosen)
        chosen |= _file_or_none(game, "model", self.model, self.no_model)
        return chosen | function_keywords(self.evaluate, None)


def function_keywords(evaluate: str | None, opponents: str | None) -> dict[str, Any]:
    """The functions that `--evaluate` and `--opponents` name. The game must have been loaded first."""
    chosen = {} if evaluate is None else {"evaluate": load_function("--evaluate", evaluate)}
    return chosen if opponents is None else chosen | {"opponents": load_opponents("--opponents", opponents)}


def _named_number(text: str) -> tuple[str, float]:
    """The keyword for `--tuning NAME=NUMBER`."""
    from plywise.searches.core.selectivity import NUMBERS

    name, _, number = text.partition("=")
    if (name := name.replace("-", "_")) not in NUMBERS:
        guess = did_you_mean(name, NUMBERS)
        raise SettingError(f"the search has no number {name!r}.{guess} It has: {', '.join(NUMBERS)}")
    try:
        return name, float(number)
    except ValueError:
        raise SettingError(f"--tuning takes NAME=NUMBER, as in {name}=2, not {text!r}") from None


def _file_or_none(game: type[Game], name: str, path: str | None, is_off: bool) -> dict[str, Any]:
    """The keyword for `--NAME FILE` and `--no-NAME`, where the name is "model" or "probcut"."""
    if path is None:
        return {name: False} if is_off else {}
    if is_off:
        raise SettingError(f"give --{name} or --no-{name}, not both")
    from plywise.learning.model import Model
    from plywise.searches.core.probcut import ProbCut

    return {name: (Model if name == "model" else ProbCut).load(path, game())}


def method_keywords(start: Game, algorithm: str | None, strategy: str | None) -> dict[str, str]:
    """The method, unless it is unsound for the game."""
    from plywise.searches import methods

    if algorithm is not None:
        methods.checked(start, algorithm)
    given = {"algorithm": algorithm, "strategy": strategy}
    return {name: value for name, value in given.items() if value is not None}


def endgames_keyword(game: type[Game], paths: list[str] | None, interpreted: bool) -> dict[str, Any]:
    """The tables that `--endgames` names."""
    if not paths:
        return {}
    from plywise.tablebases import endgames

    return {"endgames": endgames.Endgames.load(paths, game(), interpreted=interpreted)}


def book_keyword(game: type[Game], name: str | None, is_off: bool) -> dict[str, Any]:
    """The keyword for `--book` and `--no-book`, if either is given."""
    if name is None:
        return {"book": False} if is_off else {}
    if is_off:
        raise SettingError("give --book or --no-book, not both")
    return {"book": load_book(game, name)}


def load_book(game: type[Game], name: str) -> "Book":
    """The book that `--book` names."""
    from plywise.books.book import Book, own_book

    return Book.load(own_book(game()) if name == OWN_BOOK else name, game())
