"""The entry point of a player that needs no Python, and the searches that it offers to the plans."""

from typing import Any

from plywise.compiler.native import Signal, allocate, has_hook, heap_mark, plan
from plywise.game import CHANCE
from plywise.runtime.compiled.worker import NO_LIMIT, NO_MOVE, LineTooLong
from plywise.runtime.limits import Limits, search_limits
from plywise.searches.core.compiled.random_games import play_at_random
from plywise.searches.core.compiled.state import SearchWorker
from plywise.searches.core.plans import Searches
from plywise.searches.core.result import Result
from plywise.searches.decision import decide
from plywise.searches.levels import choice
from plywise.searches.levels.ladder import LADDER
from plywise.searches.standalone.compiled import hidden, positions
from plywise.searches.standalone.compiled.book import answer_from_book
from plywise.searches.standalone.compiled.deepening import Deepening, Table
from plywise.searches.standalone.compiled.query import (
    NO_DEPTH,
    USES_BOOK,
    USES_CFR,
    USES_ISMCTS,
    USES_MCTS,
    USES_STYLES,
    USES_WORLDS,
    Query,
)
from plywise.searches.standalone.compiled.sampling import Sampling
from plywise.searches.standalone.compiled.workers import Account, Values, free_since, fresh_worker

NOT_PREPARED = "the player has no such method"


class LevelWithDepth(Signal):
    """the levels of this game sample, so give a level or a depth, and not both"""


@plan
def answer(query: Query) -> None:
    """Do what `search` does with a new engine."""
    query.searcher = allocate(SearchWorker, 1)
    worker = fresh_worker(query, query.deepening.template)
    if not positions.survey_root(query):
        query.value = positions.value_of_root(worker, Values(query.deepening).valuation, False)
        query.label, query.reached, query.searched = NO_MOVE, 0, 0
        query.is_proven = query.deepening.can_prove or (query.free_route.is_mcts and query.depth == NO_DEPTH)
        return
    if USES_BOOK and answer_from_book(query):
        return
    depth, level = None if query.depth == NO_DEPTH else query.depth, query.level
    limits = search_limits(query.seconds or None, depth, query.nodes or None, level > 0)
    result = decide(NativeSearches(query), limits, LADDER[level - 1] if level else None)
    query.label, query.value = NO_MOVE if result.move is None else result.move, result.value
    query.is_proven, query.reached, query.searched = result.proven, result.depth, result.nodes


class NativeSearches(Searches):
    """They run on the caller's thread, in the memory that has been prepared."""

    def __init__(self, query: Query) -> None:
        root, level = query.worker[0].root[0], query.level
        self._query, self._sizes = query, query.level_sizes if level else query.usual_sizes
        self.spending = self._account = Account(query)
        self._table = Table(query, self._sizes.buckets)
        self.route = query.free_route if query.depth == NO_DEPTH else query.route_to_depth
        self.lines, self.seed = 1, query.seed
        if level and has_hook(root, "observation"):
            self.seed = hidden.seed_for(root, query.seed)
        elif level:
            self.seed = choice.seed_for(query.seed, query.plies)
        self._samples = LADDER[level - 1].samples if level else NO_LIMIT
        self.has_chance, self.is_chance_next = bool(root.chance), root.turn == CHANCE

    def search(self, limits: Limits, lines: int) -> Result:
        """The program has the two methods that the routes lead to, or one for both."""
        query, route = self._query, self.route
        if not has_hook(query.worker[0].root[0], "observation"):
            return self.sample(limits, 0) if route.is_mcts else self._deepen(limits, lines, None)
        if USES_CFR and not route.has_depth:
            return hidden.by_cfr(query, self._account, limits, self.seed, self._samples)
        if not USES_WORLDS:
            raise hidden.NoSample
        sampling = hidden.WorldSampling(query, self._account, limits, lines, self.seed, self._samples)
        return (
            sampling.by_tree(self._sizes.words)
            if USES_ISMCTS and not route.has_depth
            else sampling.by_depth()
        )

    def sample(self, limits: Limits, runners_up: int) -> Result:
        """No plan asks for this twice."""
        if not USES_MCTS:
            raise ValueError(NOT_PREPARED)
        return Sampling(self._query, self._account, self._sizes, self.seed).search(
            limits, self._samples, runners_up
        )

    def look_ahead(self, limits: Limits, moves: list[Any] | None) -> Result | None:
        """Chance alone can make its lines too long."""
        if not USES_MCTS:
            raise ValueError(NOT_PREPARED)
        try:
            return self._deepen(limits, 1, moves)
        except LineTooLong:
            return None

    def looks_ahead(self) -> bool:
        """It is the same in every position."""
        return self._query.looks_ahead

    def ends_within(self, plies: int) -> bool:
        """The games count as no nodes."""
        if not USES_MCTS:
            raise ValueError(NOT_PREPARED)
        worker, mark = fresh_worker(self._query, self._query.worker), heap_mark()
        worker.depth = plies
        play_at_random(worker)
        free_since(mark)
        return bool(worker.settled)

    def allowed(self, moves: list[Any]) -> list[Any]:
        """Each is a label of the root already, if it is allowed."""
        return [label for label in moves if label != NO_MOVE]

    def style(self, level: int) -> tuple[float, int, float]:
        """Python has measured it."""
        if not USES_STYLES:
            raise LevelWithDepth
        styles, at = self._query.styles, 3 * (level - 1)
        return styles[at], int(styles[at + 1]), styles[at + 2]

    def _deepen(self, limits: Limits, lines: int, moves: list[int] | None) -> Result:
        return Deepening(self._query, self._account, self._table, limits, lines, moves).search()
