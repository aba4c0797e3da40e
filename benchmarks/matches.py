"""What the benchmarks of strength share."""

from benchmarks.common import Row
from plywise import MatchResult

JOBS = 2
"""The games that are played at once. Only one side of each is thinking."""


def rating_of(result: MatchResult) -> str:
    """The Elo difference, with its 95% interval."""
    low, high = result.interval
    return f"{result.elo:+.0f} ({low:+.0f} to {high:+.0f})"


def standing(what: str, peer: str, result: MatchResult) -> Row:
    """The row for a match."""
    score = f"{result.score:.0%}: +{result.wins} ={result.draws} -{result.losses}"
    return Row(f"{result.games} games of {what}", score, peer, f"Elo {rating_of(result)}")
