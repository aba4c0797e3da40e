"""Makes a book's node for a position by searching it or solving it."""

import functools
from dataclasses import dataclass
from typing import Any

from plywise.books import nodes as graph
from plywise.books.nodes import BookEntry, BookNode, BookNodes, PositionPath
from plywise.books.recipe import Recipe
from plywise.books.searching import BookSearcher
from plywise.game import Game
from plywise.game.base import child_of
from plywise.rules import contract
from plywise.rules.book_keys import key_of
from plywise.runtime.limits import Limits, search_limits
from plywise.searches.core.result import Result

BEST_WEIGHT = 100


@dataclass
class Analyser:
    """The job that analyses one position. It is given the moves from `start`, whose own path is `path`."""

    start: Game
    path: PositionPath
    plies: int
    recipe: Recipe
    threads: int
    table_mb: float

    @functools.cached_property
    def _searcher(self) -> BookSearcher:
        return BookSearcher(self.threads, self.table_mb)

    def __call__(self, names: tuple[str, ...]) -> BookNodes:
        position = functools.reduce(graph.after_name, names, self.start)
        path = PositionPath(self.path.origin, self.path.moves + names)
        results = self._solved(position) if self.recipe.solve else self._searched(position)
        is_proven = self.recipe.solve and all(result.proven for result in results)
        nodes = {key_of(position): BookNode(path, is_proven, self._entries(position, results))}
        if is_proven and self.recipe.margin is None:
            nodes = _along(position, path, results[0], self.plies - len(names)) | nodes
        return nodes

    def _searched(self, position: Game) -> list[Result]:
        """From an empty table, so that a node does not depend on which worker made it."""
        recipe, lines = self.recipe, 1 if self.recipe.margin is None else len(contract.moves_of(position))
        self._searcher.clear()
        best = self._searcher.search(position, search_limits(recipe.time, recipe.depth, recipe.nodes), lines)
        return [best, *best.alternatives]

    def _solved(self, position: Game) -> list[Result]:
        """The table is kept: most of a proof is shared with those of the positions around it."""
        limits = Limits(self.recipe.time, None, self.recipe.nodes)
        solve = functools.partial(self._searcher.solve, limits=limits)
        if self.recipe.margin is None:
            return [solve(position)]
        moves = {key_of(child_of(position, move)): move for move in contract.moves_of(position)}
        after = ((move, solve(child_of(position, move))) for move in moves.values())
        results = [graph.result_before(position, move, result) for move, result in after]
        return sorted(results, key=_rank, reverse=True)

    def _entries(self, position: Game, results: list[Result]) -> tuple[BookEntry, ...]:
        """The weight falls from the best move's to 1 at the edge of the margin."""
        best, margin, entries = results[0], self.recipe.margin or 0, dict[int, BookEntry]()
        for result in results:
            gap = 0 if result.value == best.value else best.value - result.value
            if gap <= margin and _is_alike(position, best, result):
                share = 1 - gap / margin if gap > 0 and margin < float("inf") else 1
                facts = {"value": result.value, "ends_in": result.ends_in, "depth": result.depth}
                entry = graph.entry_for(position, result.move, 1 + round((BEST_WEIGHT - 1) * share), **facts)
                entries.setdefault(entry.child, entry)
        return tuple(entries.values())


def _outcome(result: Result) -> int:
    """1 for a forced win, -1 for a forced loss, and 0 for whatever compares as an estimate."""
    is_decided = result._outranks_estimates or (result.proven and result.ends_in is not None)
    return int(result._lead > 0) - int(result._lead < 0) if is_decided else 0


def _rank(result: Result) -> tuple[Any, ...]:
    return _outcome(result), result.value, -_outcome(result) * (result.ends_in or 0)


def _is_alike(position: Game, best: Result, other: Result) -> bool:
    """Whether a move keeps the best outcome. A slower win does not, as it could be put off for ever."""
    if _outcome(best) > 0 and position.__anatomy__.rank_by_length and other.value == best.value:
        return other.ends_in == best.ends_in
    return _outcome(other) == _outcome(best)


def _along(position: Game, path: PositionPath, proof: Result, plies: int) -> BookNodes:
    """The nodes along a proven line. Each of its moves is a best one, so they need no proofs of their own."""
    nodes: BookNodes = {}
    player = position.turn
    for played, move in enumerate(proof.line[:plies] if proof.ends_in is not None else []):
        value = proof.value if position.turn == player else proof._for_opponent
        left = len(proof.line) - played
        entry = graph.entry_for(position, move, BEST_WEIGHT, value=value, ends_in=left, depth=left)
        nodes[key_of(position)] = BookNode(path, True, (entry,))
        position, path = child_of(position, move), path.then(entry.name)
    return nodes
