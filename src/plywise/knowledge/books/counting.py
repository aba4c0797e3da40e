"""Pages from the records of games."""

import dataclasses
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from plywise.engine.admission import admit, provenance_in
from plywise.engine.books import Book
from plywise.engine.books.keys import key_of
from plywise.engine.books.pages import Entry, Page, Pages, Walker
from plywise.game import CHANCE, Game, NotationError, Record
from plywise.game.base import child_of, moves_played, play_moves
from plywise.game.identity import behaviour, digest
from plywise.game.record import NoGamesError, read_records
from plywise.game.stored_files import check_intact, heading, is_intact, read_heading

MATCH_LOG = "match log", 2
STORED = re.compile(r'\s*\{.*"(format|identity)"')
"""The first line of a file that Plywise has stored."""


@dataclass(frozen=True)
class Count:
    """What some records come to."""

    pages: Pages
    games: int
    errors: list[NotationError]


@dataclass(frozen=True)
class Counter:
    """One job of a build: an item is a file's name and its text."""

    start: Game
    plies: int

    def __call__(self, file: tuple[str, str]) -> Count:
        name, text = file
        game = Walker(self.start).game
        count = self.count(_logged(game(), name, text) if STORED.match(text) else read_records(game, text))
        errors = [
            NotationError(f"{name}: {error}") for error in count.errors if type(error) is not NoGamesError
        ]
        if not count.games and not errors:
            errors = [NotationError(f"{name} has no games")]
        return dataclasses.replace(count, errors=errors)

    def count(self, records: Iterable[Record | NotationError]) -> Count:
        """A move weighs 3 for each game that its player won, 1 for each lost, and 2 for any other."""
        pages, games, errors, walker = Pages(), 0, [], Walker(self.start)
        for record in records:
            if isinstance(record, NotationError):
                errors.append(record)
                continue
            games, position, path = games + 1, record.start, walker.path_of(record.start)
            key, seen = key_of(position), set()
            for move in record.moves[: min([self.plies, *record.forbidden])]:
                child = child_of(position, move)
                entry = Entry(
                    str(position.format_move(move)), key_of(child), _weight(record, position), games=1
                )
                if position.turn != CHANCE and (key, entry.child) not in seen:
                    seen.add((key, entry.child))
                    _merge(pages, key, Page(path, False, (entry,)), walker)
                position, path, key = child, path.then(entry.name), entry.child
        return Count(pages, games, errors)


def add(book: Book, counts: Iterable[Count], min_games: int) -> None:
    """Add the moves of enough games to a book. A position that is proven has nothing to learn from them."""
    pages, walker = Pages(), Walker(book._sample)
    for key, page in itertools.chain.from_iterable(count.pages.items() for count in counts):
        _merge(pages, key, page, walker)
    if book._table:
        for position, page in walker.positions(pages.values()):
            if known := tuple(_entry(position, each.move, each.weight) for each in book._in_table(position)):
                book._pages.setdefault(key_of(position), Page(page.path, False, known))
    for key, page in pages.items():
        entries = tuple(entry for entry in page.entries if entry.games >= min_games)
        if entries and not (key in book._pages and book._pages[key].is_proven):
            _merge(book._pages, key, page._replace(entries=entries), walker)


def _entry(position: Game, move: Any, weight: float) -> Entry:
    return Entry(str(position.format_move(move)), key_of(child_of(position, move)), int(weight))


def _weight(record: Record, position: Game) -> int:
    if record.score is None or position.players != 2:
        return 2
    return 1 + round(2 * (1 - record.score if position.turn else record.score))


def _merge(pages: Pages, key: int, new: Page, walker: Walker) -> None:
    if (old := pages.get(key)) is None:
        pages[key] = new
        return
    entries = {entry.child: entry for entry in old.entries}
    for entry in new.entries:
        if (known := entries.get(entry.child)) is not None:
            entry = known._replace(weight=known.weight + entry.weight, games=known.games + entry.games)
        elif new.path != old.path:
            entry = _renamed(entry, old, walker)
        entries[entry.child] = entry
    pages[key] = old._replace(entries=tuple(sorted(entries.values(), key=lambda entry: -entry.weight)))


def _renamed(entry: Entry, page: Page, walker: Walker) -> Entry:
    """Another way to a position may lead to its mirror image, where the same move has another name."""
    for position, _ in walker.positions([page]):
        for move in position.moves():
            if key_of(child_of(position, move)) == entry.child:
                return entry._replace(name=str(position.format_move(move)))
    return entry


def _logged(start: Game, name: str, text: str) -> Iterator[Record | NotationError]:
    """The games of a match's log. It names its openings only by a hash, so they must be the start."""
    (_, first), *lines = ((at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip())
    plan = read_heading(name, first, heading(*MATCH_LOG))
    admit(provenance_in(plan), start, f"{name} is")
    if plan.get("openings") != {"count": 1, "hash": digest([behaviour(start), str(start.notation())])}:
        raise NotationError(f"{name} is the log of a match with openings: give what its --records wrote")
    check_intact(name, plan)
    for at, line in lines:
        try:
            game = json.loads(line)
            score = 1 - game["score"] if game["number"] % 2 else float(game["score"])
            if (
                score not in (0, 0.5, 1)
                or type(game["moves"]) is not list
                or not is_intact(game, plan["version"])
            ):
                raise ValueError
            yield Record(start, list(moves_played(play_moves(start, game["moves"]))), score=score)
        except NotationError as error:
            yield NotationError(f"line {at}: {error}")
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            yield NotationError(f"line {at} is not a finished game")
