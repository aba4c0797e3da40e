"""Chess against GNU Chess at full strength, with no book."""

from collections.abc import Iterator

from benchmarks.chess_play import against
from benchmarks.common import Row


def run(quick: bool) -> Iterator[Row]:
    yield against("GNU Chess", "gnuchess", "--uci OwnBook=false", quick)
