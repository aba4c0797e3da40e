"""The entry point of a player that needs no Python, and the searches that it offers to the plans."""

from typing import Any

from plywise.compiler.native import allocate, heap_mark, plan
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
from plywise.searches.standalone.compiled import positions
from plywise.searches.standalone.compiled.deepening import Deepening, Table
from plywise.searches.standalone.compiled.query import NO_DEPTH, USES_MCTS, Query
from plywise.searches.standalone.compiled.sampling import Sampling
from plywise.searches.standalone.compiled.workers import Account, Values, free_since, fresh_worker

NOT_PREPARED = "the player has no such method"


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
        self.lines, self.seed = 1, choice.seed_for(query.seed, query.plies) if level else query.seed
        self._samples = LADDER[level - 1].samples if level else NO_LIMIT
        self.has_chance, self.is_chance_next = bool(root.chance), root.turn == CHANCE

    def search(self, limits: Limits, lines: int) -> Result:
        """It is MCTS or a search to a depth."""
        if self.route.is_mcts:
            return self.sample(limits, 0)
        return self._deepen(limits, lines, None)

    def sample(self, limits: Limits, runners_up: int) -> Result:
        """No plan asks for this twice."""
        if not USES_MCTS:
            raise ValueError(NOT_PREPARED)
        return Sampling(self._query, self._account, self._sizes, self.seed).search(
            limits, self._samples, runners_up
        )

    def look_ahead(self, limits: Limits, moves: list[Any] | None) -> Result | None:
        """Chance alone can make its lines too long."""
        try:
            return self._deepen(limits, 1, moves)
        except LineTooLong:
            return None

    def looks_ahead(self) -> bool:
        """It is the same in every position."""
        return self._query.looks_ahead

    def ends_within(self, plies: int) -> bool:
        """The games count as no nodes."""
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
        styles, at = self._query.styles, 3 * (level - 1)
        return styles[at], int(styles[at + 1]), styles[at + 2]

    def _deepen(self, limits: Limits, lines: int, moves: list[int] | None) -> Result:
        return Deepening(self._query, self._account, self._table, limits, lines, moves).search()
