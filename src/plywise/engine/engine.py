"""`Engine`: it checks what is asked, admits books, models and tables, and hands the request to a method."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from plywise.engine.knowledge import BookChoice, Knowledge
from plywise.engine.own_book import SOLVER_SHARE, OwnBook
from plywise.engine.setting import Setting, Wishes
from plywise.game import CHANCE, Game, SettingError
from plywise.game.base import legal_move
from plywise.game.quantities import check_count
from plywise.learning.choice import ModelChoice
from plywise.rules.substitutes import Evaluate, Opponents
from plywise.runtime.limits import Limits, search_limits
from plywise.searches import methods
from plywise.searches.call import Call
from plywise.searches.core.compiled.ordering import Aid
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.levels.ladder import level_numbered
from plywise.searches.perft import Count, count_leaves
from plywise.searches.searcher import DEFAULT_TABLE_MB, Searcher

if TYPE_CHECKING:
    from plywise.certificates.writer import Writer
    from plywise.formats.stored_files import FilePath
    from plywise.tablebases.endgames import Source


class Engine:
    """A searcher that keeps its transposition table from one move to the next. It runs one call at a time.

    `threads` share a table of `table_mb` megabytes. With one thread, a search to a depth or a number of nodes
    is repeatable. `interpreted=True` runs the rules in Python, on one thread, so that debuggers work.
    """

    def __init__(
        self, *, threads: int = 1, table_mb: float = DEFAULT_TABLE_MB, interpreted: bool = False
    ) -> None:
        self._searcher = Searcher(threads, table_mb, interpreted)
        self._state = self._searcher.state
        self._writer: Writer | None = None

    @property
    def nodes(self) -> int:
        """The moves played by the call that is running, or by the last one. Any thread may read it."""
        return self._state.threads.nodes

    def stop(self) -> None:
        """End the running call as if its time were up. Call it from another thread or from `on_depth`."""
        self._state.threads.stop()

    def clear(self) -> None:
        """Forget what earlier searches found."""
        self._searcher.clear()

    def search(
        self,
        position: Game,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        level: int | None = None,
        algorithm: str | None = None,
        exact: bool = False,
        lines: int = 1,
        moves: Iterable[Any] | None = None,
        model: ModelChoice = None,
        on_depth: Callable[[Result], object] | None = None,
        book: BookChoice = None,
        seed: int | None = None,
        endgames: "Source | None" = None,
        evaluate: Evaluate | None = None,
        opponents: Opponents | None = None,
        **techniques: Any,
    ) -> Result:
        """Find the best move as `plywise.search` does, reusing what this engine's earlier calls found."""
        limits, exact = search_limits(time, depth, nodes, level is not None), bool(exact)
        check_count("lines", lines, least=1)
        rung = None if level is None else level_numbered(level)
        if rung is not None and exact:
            raise SettingError("a level makes mistakes on purpose, so it cannot be exact")
        asked = depth, nodes, level, algorithm, moves, model, endgames, evaluate, opponents
        is_plain = lines == 1 and not (exact or self._state.interpreted)
        is_plain = is_plain and all(each is None for each in (*asked, *techniques.values()))
        has_own_book = is_plain and (book is True or book is time is None)
        wishes = Wishes(algorithm, depth, rung is not None, exact, lines, model, endgames, techniques)
        with self._searcher.call(position, limits) as call:
            call.substitute(evaluate, methods.opponents_for(algorithm, opponents))
            setting = Setting(call, wishes, self._state.interpreted)
            moves = _legal(call.root, moves)
            seed = methods.fresh_seed(setting.algorithm, limits, rung is not None) if seed is None else seed
            seed = check_count("seed", seed, least=0)
            opening_book = setting.knowledge.book(book)
            if opening_book and (result := opening_book._choice(call.game, seed, moves, limits.time)):
                return call.answer(dataclasses.replace(result, algorithm=setting.algorithm))
            if has_own_book and (result := self._by_own_book(call)):
                if on_depth is not None:
                    on_depth(result)
                return result
            tell = None if on_depth is None else lambda result: on_depth(call.answer(result))
            return call.search(*setting.request(seed=seed, moves=moves, on_depth=tell), rung)

    def _by_own_book(self, call: Call) -> Result | None:
        """The book's proof. Where the book has run out it is the solver's, which is faster than a search."""
        own = OwnBook.of(call.root)
        if own is not None and (proof := own.proof()):
            return call.answer(proof)
        if own is None or not own.has_run_out:
            return None
        with self._state.threads.until(SOLVER_SHARE):
            result = self._solve(call, None, False, None, {})
        return result if result.proven else None

    def solve(
        self,
        position: Game,
        *,
        time: float | None = None,
        nodes: int | None = None,
        lines: int = 1,
        book: BookChoice = None,
        endgames: "Source | None" = None,
        opponents: Opponents | None = None,
        proof: "FilePath | None" = None,
        **options: Any,
    ) -> Result:
        """Prove the value as `plywise.solve` does, reusing what this engine's earlier calls found."""
        check_count("lines", lines, least=1)
        asked = time, nodes, book, endgames, opponents, proof, *options.values()
        is_plain = lines == 1 and not self._state.interpreted and all(each is None for each in asked)
        own = OwnBook.of(position) if is_plain else None
        if own and (result := own.solution(functools.partial(self.solve, book=False))):
            return result
        with self._searcher.call(position, Limits(time, None, nodes)) as call:
            call.substitute(None, opponents)
            if proof is None:
                if methods.may_reveal(None, options):
                    call.reveal()
                return self._solve(call, time, book, endgames, options, lines)
            if opponents is not None:
                raise SettingError("a certificate is of perfect play, so proof cannot go with opponents")
            from plywise.certificates.writer import Writer

            self._writer = Writer(call.root, self._state)
            try:
                return self._writer.write(
                    lambda: self._solve(call, time, book, endgames, options, lines), proof
                )
            finally:
                self._writer = None

    def _solve(
        self,
        call: Call,
        time: float | None,
        book: BookChoice,
        endgames: "Source | None",
        options: dict[str, Any],
        lines: int = 1,
    ) -> Result:
        algorithm, knowledge = call.method_to_solve(options), Knowledge(call.game, False, lines, call.root)
        if lines > 1 and algorithm != "alpha-beta":
            raise SettingError(f"solve takes lines for two opponents with no chance, and not for {algorithm}")
        tables = knowledge.tables(endgames, algorithm, self._state.interpreted)
        if (opening_book := knowledge.book(book)) and (proof := opening_book._proof(call.game, time)):
            return call.answer(proof)
        request = SearchRequest(
            call.root,
            lines=lines,
            algorithm=algorithm,
            options=options,
            endgames=tables,
            own_model=knowledge.model,
        )
        return call.solve(request)

    def _search_with(
        self, aids: Aid, position: Game, *, depth: int | None = None, nodes: int | None = None
    ) -> Result:
        """An exact search from an empty table, with only some of the aids to ordering."""
        methods.checked(position, "alpha-beta")
        self.clear()
        with self._searcher.call(position, Limits(None, depth, nodes)) as call:
            return call.search(SearchRequest(call.root, exact=True, aids=aids))

    def _count(self, position: Game, depth: int) -> Count:
        """Perft, which `nodes` and `stop` follow as they do a search."""
        with self._searcher.call(position, Limits()) as call:
            return count_leaves(call.root, depth, self._state)


def _legal(position: Game, moves: Iterable[Any] | None) -> list[Any] | None:
    if moves is None:
        return None
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise SettingError(f"moves must be a list of moves, not {moves!r}")
    chosen = list(moves)
    if not chosen:
        raise SettingError("moves must name at least one move")
    if position.turn == CHANCE:
        raise SettingError("moves names a player's moves, but it is chance's turn")
    return [legal_move(position, move) for move in chosen]
