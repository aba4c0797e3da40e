"""What the benchmarks of strength share."""

from typing import Any

from benchmarks.common import Row, data
from plywise import MatchResult
from plywise.games import Checkers, Chess, Othello
from plywise.jobs.machine import cores

JOBS = cores()
"""The games that are played at once. Only one side of each is thinking."""
ENDINGS: dict[Any, dict[str, Any]] = {
    Chess: {"adjudicate_win": 600, "adjudicate_draw": 10, "max_plies": 240},
    Checkers: {"adjudicate_win": 300, "adjudicate_draw": 5, "max_plies": 160},
}
OPENINGS = {Chess: "chess/openings/Fens.txt", Othello: "othello/xot-openingssmall.txt"}


def conditions_for(game: Any) -> dict[str, Any]:
    """How games begin and end when Plywise plays itself. With no file of openings, they are random."""
    return ENDINGS.get(game, {}) | ({"openings": data(OPENINGS[game])} if game in OPENINGS else {})


def rating_of(result: MatchResult) -> str:
    """The Elo difference, with its 95% interval."""
    low, high = result.interval
    return f"{result.elo:+.0f} ({low:+.0f} to {high:+.0f})"


def standing(what: str, peer: str, result: MatchResult) -> Row:
    """The row for a match."""
    score = f"{result.score:.0%}: +{result.wins} ={result.draws} -{result.losses}"
    return Row(f"{result.games} games of {what}", score, peer, f"Elo {rating_of(result)}")
