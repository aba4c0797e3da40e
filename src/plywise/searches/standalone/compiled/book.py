"""Looks the root up in the table that `books/rows.py` has made of a book."""

from typing import Any

from plywise.compiler.native import Buffer, allocate, heap_mark, heap_release, signed, unoptimised
from plywise.game import Bitboard
from plywise.rules.stable_keys import chained
from plywise.runtime.compiled import rules
from plywise.searches.core.book_choice import draw
from plywise.searches.core.compiled import line
from plywise.searches.core.compiled.endgames.keys import compiled_code, compiled_key
from plywise.searches.standalone.compiled import positions
from plywise.searches.standalone.compiled.query import Query
from plywise.searches.standalone.compiled.workers import Values, free_since


def answer_from_book(query: Query) -> bool:
    """Fill in the answer if the book has a move for the root, and return whether it has."""
    worker, children = query.searcher[0], allocate(int, query.move_count)
    key, rows = _list_keys(worker, children), query.book
    at = _first_row(query, key)
    moves: list[tuple[int, int]] = []
    weights: list[float] = []
    while at < query.book_rows and rows[at].position == key:
        mirrors = [label for label in range(query.move_count) if children[label] == rows[at].child]
        moves += [(at, label) for label in mirrors]
        weights += [rows[at].weight / len(mirrors) for _ in mirrors]
        at += 1
    if not moves or (index := draw(weights, rows[moves[0][0]].salt, query.seed)) is None:
        return False
    at, query.label = moves[index]
    query.value, query.is_proven, query.reached = rows[at].value, rows[at].is_proven, rows[at].depth
    if query.value != query.value:
        query.value = positions.value_of_root(worker, Values(query.deepening).valuation, False)
    return True


def _first_row(query: Query, key: int) -> int:
    """Binary search for the first row whose position's key is not below this one."""
    low, high = 0, query.book_rows
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if query.book[middle].position < key else (low, middle)
    return low


@unoptimised
def _list_keys(worker: Any, children: Buffer[int]) -> int:
    """Fill in the key of the position after each of the root's moves, and return the root's own."""
    start = heap_mark()
    rules.prepare(worker, 2)
    key, mark = _key(worker.positions[0]), heap_mark()
    for label in range(line.list_moves(worker, 0, True)):
        line.follow(worker, 0, label)
        children[label] = _key(worker.positions[1])
        heap_release(mark)
    free_since(start)
    return key


@unoptimised
def _key(position: Any) -> int:
    if not position.is_over():
        return signed(compiled_key(position))
    total = Bitboard(0)
    for player in range(position.players):
        total = chained(total, compiled_code(position.utility(player)))
    return signed(total)
