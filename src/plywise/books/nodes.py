"""A book as a graph: a node for each position, with an entry for each of its moves."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from plywise.game import Game
from plywise.game.base import child_of, class_with_settings, moves_played
from plywise.rules.book_keys import key_of
from plywise.searches.core.result import Result


class BookEntry(NamedTuple):
    """One move. It is looked up by its `child`'s key, since a mirror image has another `name` for it."""

    name: str
    child: int
    weight: int
    value: Any = None
    ends_in: int | None = None
    depth: int = 0
    games: int = 0


class PositionPath(NamedTuple):
    """A position as text, which outlasts any change to the game's fields or its `key`."""

    origin: str | None
    """A position's notation. It is empty for the start, and None where the notation cannot give it."""
    moves: tuple[str, ...] = ()

    def then(self, name: str) -> "PositionPath":
        """The path that is one move longer."""
        return PositionPath(self.origin, (*self.moves, name))


class BookNode(NamedTuple):
    """One position. The names of its entries are for the position that `path` leads to."""

    path: PositionPath
    is_proven: bool
    entries: tuple[BookEntry, ...]


BookNodes = dict[int, BookNode]


@dataclasses.dataclass(frozen=True)
class Replayer:
    """Turns paths into positions, and back, for the game and the settings of `sample`."""

    sample: Game

    @functools.cached_property
    def game(self) -> type[Game]:
        """A class whose own start and `parse` have the settings."""
        return class_with_settings(self.sample)

    def path_of(self, position: Game) -> PositionPath:
        """From the start if the moves that were played lead there, or else from its notation."""
        if position.__held__ is not None:  # An adapted game may be loaded with another start.
            return PositionPath(None)
        with contextlib.suppress(Exception):  # A game need not have a start, or a notation.
            reached, path = self.game(), PositionPath("")
            for move in moves_played(position):
                reached, path = reached.after(move), path.then(str(reached.format_move(move)))
            if key_of(reached) == key_of(position):
                return path
        with contextlib.suppress(Exception):
            if (text := str(position.notation())) and key_of(self.game.parse(text)) == key_of(position):
                return PositionPath(text)
        return PositionPath(None)

    def positions(self, nodes: Iterable[BookNode]) -> Iterator[tuple[Game, BookNode]]:
        """Each node that has an origin, with its position. Raises `NotationError`."""
        last, line = PositionPath(None), list[Game]()
        for node in sorted((node for node in nodes if node.path.origin is not None), key=lambda p: p.path):
            origin, moves = node.path
            if origin != last.origin:
                last, line = PositionPath(origin), [self.game.parse(origin) if origin else self.game()]
            pairs = enumerate(zip(last.moves, moves, strict=False))
            shared = next((at for at, (old, new) in pairs if old != new), len(last.moves))
            del line[shared + 1 :]
            for name in moves[shared:]:
                line.append(after_name(line[-1], name))
            last = node.path
            yield line[-1], node

    def keyed_again(self, nodes: Iterable[BookNode]) -> BookNodes:
        """The nodes under the keys that the game gives now."""
        keyed: BookNodes = {}
        for position, node in self.positions(nodes):
            entries = [each._replace(child=key_of(after_name(position, each.name))) for each in node.entries]
            keyed.setdefault(key_of(position), node._replace(entries=tuple(entries)))
        return keyed


def entry_for(position: Game, move: Any, weight: int, **facts: Any) -> BookEntry:
    """The entry for a legal move. `facts` are its other fields."""
    return BookEntry(str(position.format_move(move)), key_of(child_of(position, move)), weight, **facts)


def merged_entries(node: BookNode) -> list[BookEntry]:
    """The first entry for each child, with the weights of all that lead there."""
    merged: dict[int, BookEntry] = {}
    for entry in node.entries:
        first = merged.get(entry.child)
        merged[entry.child] = entry if first is None else first._replace(weight=first.weight + entry.weight)
    return list(merged.values())


def after_name(position: Game, name: str) -> Game:
    """The position after the move that is so named."""
    return child_of(position, position.parse_move(name))


def result_before(position: Game, move: Any, after: Result) -> Result:
    """The result for a move, from that of the position that it leads to."""
    is_same_player = (child_of(position, move).turn == 1) == (position.turn == 1)
    return dataclasses.replace(
        after,
        move=move,
        value=after.value if is_same_player else after._for_opponent,
        ends_in=None if after.ends_in is None else after.ends_in + 1,
        depth=after.depth + 1,
    )
