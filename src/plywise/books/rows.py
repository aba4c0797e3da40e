"""A book as a table that compiled code can read, under the keys that compiled code can work out."""

import math
import time
from collections.abc import Iterator
from typing import Any

from plywise.books import verification
from plywise.books.book import Book
from plywise.books.nodes import BookNode, Replayer, after_name, merged_entries
from plywise.compiler import cache
from plywise.game import Game, SettingError
from plywise.game.base import ends_naturally
from plywise.game.state.graph import is_flat_position
from plywise.rules.provenance import GameKey
from plywise.rules.stable_keys import stable_code, stable_key
from plywise.searches.core.book_choice import SALT_MASK
from plywise.searches.standalone.compiled.query import BookRow

VERIFYING_SECONDS = 10.0


def rows_of(book: Book, game: GameKey) -> bytes:
    """A `BookRow` for each entry, in the order of their positions' keys. They are kept in the compile cache.

    Proofs that are in doubt are verified now, as far as `VERIFYING_SECONDS` allow. The rest count as none.
    """
    position, doubted = game.position, book._doubted_in(game)
    _refuse_unless_listed(book, position)
    name = cache.name_for("book rows", game.fingerprint, game.text, book._digest, sorted(doubted))
    if stored := cache.load(name):
        return stored[1]
    keys = {id(node): key for key, node in book._nodes.items()}
    can_prove, rows = "draw_clock" not in position.__anatomy__.hooks, list[BookRow]()
    deadline = time.perf_counter() + VERIFYING_SECONDS
    for reached, node in Replayer(position).positions(book._nodes.values()):
        key, seconds = keys[id(node)], min(verification.SECONDS, deadline - time.perf_counter())
        if key in doubted and seconds > 0 and not book._moves(GameKey(reached), seconds):
            continue
        rows += _rows(reached, node, key, can_prove and node.is_proven and key not in doubted)
    table = b"".join(map(bytes, sorted(rows, key=lambda row: row.position)))
    cache.save(name, None, table)
    return table


def _refuse_unless_listed(book: Book, position: Game) -> None:
    nodes = book._nodes.values()
    if book._table or any(node.path.origin is None for node in nodes):
        raise SettingError("the book has only hashes of some of its positions, so it needs Python")
    is_told_apart = "key" in position.__anatomy__.hooks or is_flat_position(position)
    if not is_told_apart and any(node.is_proven for node in nodes):
        raise SettingError("the book's proofs may rest on the order of a dict: give the game a key hook")


def _rows(position: Game, node: BookNode, key: int, is_proven: bool) -> Iterator[BookRow]:
    own, entries = _key(position), merged_entries(node)
    best = max(entry.value for entry in entries) if is_proven else None
    for entry in sorted(entries, key=lambda each: each.child):
        yield BookRow(
            position=own,
            child=_key(after_name(position, entry.name)),
            salt=key & SALT_MASK,
            weight=entry.weight,
            value=math.nan if entry.value is None else entry.value,
            depth=entry.depth,
            is_proven=is_proven and entry.value == best,
        )


def _key(position: Any) -> int:
    """As in the book, finished games differ by their result alone."""
    if ends_naturally(position):
        return int(stable_code([position.utility(player) for player in range(position.players)]))
    return int(stable_key(position))
