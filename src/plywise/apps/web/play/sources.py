"""The text of a record that was loaded. To write it anew would lose its comments and the file's other games.

So new moves are added to the text itself. Where they cannot be, the new game goes before it.
"""

import contextlib
import dataclasses
import functools
import re
from typing import Any

from plywise.apps.web.menu import Rules
from plywise.apps.web.play.headings import heading_for, parted
from plywise.apps.web.play.record_formats import format_of
from plywise.apps.web.play.sitting import Origin
from plywise.apps.web.play.texts import has_own_players, read, written
from plywise.game import Record
from plywise.game.base import legal_moves
from plywise.rules.book_keys import spelling_of

ANNOTATION = re.compile(r"[][{(;#$!?|%]|//")


class Source:
    """A loaded text, and the `record` of the game in it that was opened."""

    def __init__(self, rules: Rules, origin: Origin) -> None:
        self._game, self.number = rules.game(), origin.number
        self.record, self._earlier, self._has_next = read(self._game, origin)
        self._format = format_of(self._game, origin.text)
        self.text = self._format.in_utf8(origin.text) if self._format else origin.text

    @functools.cached_property
    def says_more(self) -> bool:
        """Whether it has more than one game's moves. Bare moves do not, nor does the page's own text."""
        record, (_, text) = self.record, parted(self.text)
        if self._earlier or self._has_next or self.number > 1 or has_own_players(record):
            return True
        if record.score is None and not record.tags and not ANNOTATION.search(text):
            return False
        *_, end = record.positions()
        return (record.score is not None and not end.is_over()) or text.split() != written(record).split()

    def begins(self, moves: list[Any]) -> bool:
        """Whether its moves are the first of these."""
        return _are_alike(self.record.moves, moves[: len(self.record.moves)])

    def continued(self, record: Record) -> str | None:
        """The text with a longer record's new moves, if its format allows. A result is never taken out."""
        is_possible = self.record.score is None and self.begins(record.moves) and self._can_continue
        return self._continued(record) if is_possible else None

    def preceded(self, text: str) -> str:
        """Another game, and then this text."""
        return f"{text.rstrip()}\n\n{self.text}"

    def _continued(self, record: Record) -> str:
        assert self._format is not None and self._format.continued is not None
        return self._format.continued(
            self.text, self.number, record, len(record.moves) - len(self.record.moves)
        )

    @functools.cached_property
    def _can_continue(self) -> bool:
        """Whether a move that is added is read back as one of the same game."""
        with contextlib.suppress(Exception):
            *_, end = self.record.positions()
            longer = dataclasses.replace(self.record, moves=[*self.record.moves, legal_moves(end)[0]])
            return self._reads_as(self._continued(longer), self.number, longer)
        return False

    @functools.cached_property
    def can_be_preceded(self) -> bool:
        """Whether both are still read after `preceded`, which a table is not."""
        with contextlib.suppress(Exception):
            text = self.preceded(written(self.record, heading_for("game", self.record.start, None)))
            return all(self._reads_as(text, number, self.record) for number in (1, self.number + 1))
        return False

    def _reads_as(self, text: str, number: int, record: Record) -> bool:
        return _are_alike(read(self._game, Origin(text, True, number)).record.moves, record.moves)


@functools.lru_cache(maxsize=16)
def source_of(rules: Rules, origin: Origin | None) -> Source | None:
    """None if a game was not loaded from a record, or if the rules as they are now cannot read that."""
    with contextlib.suppress(Exception):
        return Source(rules, origin) if origin is not None and origin.is_record else None
    return None


def _are_alike(moves: list[Any], others: list[Any]) -> bool:
    """Moves that hold their position's objects are equal only by their values."""
    return moves == others or list(map(spelling_of, moves)) == list(map(spelling_of, others))
