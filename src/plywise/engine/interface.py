"""`Engine`, and the functions that use one for a single call."""

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from plywise.engine import contract, endgame, root, solving
from plywise.engine.alphabeta import search_root
from plywise.engine.books.consulting import BookChoice, book_for, consult, proof
from plywise.engine.deepening import Deepening
from plywise.engine.graph import solve_graph
from plywise.engine.learned.choice import ModelChoice, model_for
from plywise.engine.leaves import count_root
from plywise.engine.limits import Limits, check_amount, check_count
from plywise.engine.ordering import Aid
from plywise.engine.prover import prove_root, trace_line
from plywise.engine.question import Question
from plywise.engine.repetition import report_key
from plywise.engine.result import Result
from plywise.engine.running.crew import Crew
from plywise.engine.running.fallback import run_job
from plywise.engine.running.kernel import Kernel, Runner
from plywise.engine.running.shared_table import SharedTable, installed_megabytes
from plywise.engine.scale import Scale
from plywise.engine.tablebases.loan import lend
from plywise.engine.tablebases.probing import look_up_root
from plywise.engine.tablebases.sources import Source, Tables, answers, tables_for
from plywise.engine.worker import MAX_PLY, LineTooLong, TooManyPositions
from plywise.game import Game, LimitError, SettingError
from plywise.game.base import ends_naturally
from plywise.game.hooks import SEARCH_HOOKS

DEFAULT_TIME = 1.0
DEFAULT_TABLE_MB = 64
MAX_THREADS = 256
SOLVE_CALLS = ("utility", *SEARCH_HOOKS)
SEARCH_CALLS = ("evaluate", *SOLVE_CALLS)
LAST_RESORT_NODES = {True: 20_000_000, False: 200_000}
"""For a game too large to list, compiled or not: the nodes in which to look for a forced win."""


@dataclasses.dataclass(frozen=True)
class Count:
    """The answer of a perft, with how it ran."""

    leaves: int
    seconds: float
    compiled: bool


class Engine:
    """A searcher that keeps its transposition table from one move to the next. It runs one call at a time.

    `threads` share a table of `table_mb` megabytes. Interpreted rules use one thread.
    `interpreted=True` leaves the rules uncompiled, so that a debugger or `print` works inside them.
    """

    def __init__(
        self, *, threads: int = 1, table_mb: float = DEFAULT_TABLE_MB, interpreted: bool = False
    ) -> None:
        check_count("threads", threads, least=1, most=MAX_THREADS)
        check_amount("table_mb", table_mb, "megabytes")
        if table_mb >= installed_megabytes():
            raise SettingError(
                f"table_mb is {table_mb:g}, but this machine has {installed_megabytes():.0f} MB"
            )
        self._threads, self._table_mb, self._interpreted = threads, table_mb, interpreted
        self._table: SharedTable | None = None
        self._scale: Scale | None = None
        self._crew = Crew(Limits())
        self._endgames: Tables = ()
        self._busy = threading.Lock()

    @property
    def nodes(self) -> int:
        """The moves played by the call that is running, or by the last one. Any thread may read it."""
        return self._crew.nodes

    def stop(self) -> None:
        """From another thread or from `on_depth`: end the running call as if its time were up."""
        self._crew.stop()

    def clear(self) -> None:
        """Forget what earlier searches found."""
        with self._exclusively():
            if self._table is not None:
                self._table.clear()

    def search(
        self,
        position: Game,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        exact: bool = False,
        lines: int = 1,
        moves: Iterable[Any] | None = None,
        model: ModelChoice = None,
        on_depth: Callable[[Result], object] | None = None,
        book: BookChoice = None,
        seed: int = 0,
        endgames: "Source | None" = None,
        **techniques: Any,
    ) -> Result:
        """The best move, by ever deeper searches until a limit is reached or the value is proven.

        With no limit, `time` is 1 second. `exact=True` gives minimax's value at the depth reached, and its
        first best move. `lines` asks for that many best moves, and `moves` allows only those at the root.
        `model` is a learned evaluation or its file, or False for the game's own `evaluate`.
        `on_depth` is called, on the search's thread, with the result of each finished depth. Any field of
        `Selectivity`, such as `quiescence=False`, overrides the game's default for that technique.
        `book` is a `Book`, its file, or True for the game's own. It gives a move by `seed` if it has one,
        unless the search is exact or for several lines.
        `endgames` names endgame tables, which an exact search leaves unused.
        """
        contract.check_adversarial(position)
        check_count("lines", lines, least=1)
        limits = Limits(DEFAULT_TIME) if time is depth is nodes is None else Limits(time, depth, nodes)
        selectivity = root.selectivity_for(position, exact, techniques)
        moves, known = _legal(position, moves), book_for(position, book)
        tables = tables_for(endgames, position, self._interpreted)
        with self._exclusively(limits, () if exact else tables):
            if known and not exact and lines == 1 and (result := consult(known, position, seed, moves)):
                return result
            question = Question(position, selectivity, bool(exact), moves, lines, on_depth)
            return self._search(question, model)

    def solve(
        self,
        position: Game,
        *,
        time: float | None = None,
        nodes: int | None = None,
        book: BookChoice = None,
        endgames: "Source | None" = None,
    ) -> Result:
        """The value under perfect play, and a line that reaches it. Play that never ends is worth 0.

        There is no limit unless one is given. If one is reached, the result is a short search's, not proven.
        A `book` answers for the positions that the solver proved for it.
        """
        contract.check_adversarial(position)
        tables = tables_for(endgames, position, self._interpreted)
        with self._exclusively(Limits(time, None, nodes), tables):
            if (known := book_for(position, book)) and (proven := proof(known, position)):
                return proven
            if "draw_clock" in position.__anatomy__.hooks or answers(tables, position, self._interpreted):
                return self._solve_by_search(position, True, "its draws depend on the moves played")
            try:
                result = run_job(
                    position,
                    [prove_root, trace_line, *self._probes()],
                    lambda kernel: solving.prove_value(kernel, self._runners(kernel, "solve"), self._crew),
                    calls=SOLVE_CALLS,
                    interpreted=self._interpreted,
                )
            except LineTooLong:
                result = self._solve_with_cycles(position)
            return result or dataclasses.replace(self._search(_plain_question(position)), proven=False)

    def _search_with(
        self, aids: Aid, position: Game, *, depth: int | None = None, nodes: int | None = None
    ) -> Result:
        """An exact search from an empty table, with only some of the aids to ordering."""
        contract.check_adversarial(position)
        self.clear()
        with self._exclusively(Limits(None, depth, nodes)):
            return self._search(Question(position, exact=True, aids=aids))

    def _count(self, position: Game, depth: int) -> Count:
        contract.check_position(position)
        check_count("depth", depth, least=0)

        def count(kernel: Kernel) -> Count:
            runner = Runner(kernel)
            runner.worker.depth, runner.worker.total = min(depth, MAX_PLY + 1), depth == 0
            if depth and not ends_naturally(position):
                self._crew.call(runner, count_root)
            return Count(runner.worker.total, self._crew.seconds, kernel.compiled)

        with self._exclusively(Limits()):
            try:
                return run_job(position, [count_root], count, calls=(), interpreted=self._interpreted)
            except LineTooLong:
                raise LimitError(f"a line of play is longer than the limit of {MAX_PLY} moves") from None

    def _search(self, question: Question, choice: ModelChoice = None) -> Result:
        model = model_for(question.position, choice, question.exact)
        deepening = Deepening(dataclasses.replace(question, model=model), self._crew)
        purpose = question.exact, question.selectivity, model and model._digest
        provers = [prove_root, trace_line] if endgame.is_solvable(question.position) else []
        return run_job(
            question.position,
            [search_root, report_key, *provers, *self._probes()],
            lambda kernel: deepening.run(kernel, self._runners(kernel, purpose)),
            calls=SEARCH_CALLS,
            interpreted=self._interpreted,
            inputs=None if model is None else model._inputs,
        )

    def _solve_with_cycles(self, position: Game) -> Result | None:
        kernels: list[Kernel] = []

        def by_graph(kernel: Kernel) -> Result | None:
            kernels.append(kernel)
            return solving.solve_by_graph(kernel, self._crew)

        try:
            return run_job(
                position, [solve_graph], by_graph, calls=(), interpreted=self._interpreted, wide=True
            )
        except TooManyPositions:
            positions = f"{solving.graph_capacity(kernels[-1]):,} positions"
        cause = f"its play repeats or lasts over {MAX_PLY} moves, it has over {positions}"
        return self._solve_by_search(position, kernels[-1].compiled, cause)

    def _solve_by_search(self, position: Game, compiled: bool, cause: str) -> Result:
        """For a game that has no end to search to. A forced win can still be proven."""
        is_unlimited = self._crew.limits == Limits()
        if is_unlimited:
            self._crew.limits = Limits(nodes=self._crew.nodes + LAST_RESORT_NODES[compiled])
        result = self._search(_plain_question(position))
        if result.proven or not is_unlimited or self._crew.is_stopped:
            return result
        raise LimitError(
            f"{type(position).__name__} cannot be solved: {cause}, and neither side forces the best result "
            f"within {result.depth} moves. Give a limit to search for longer"
        )

    def _probes(self) -> list[Callable[[Any], None]]:
        return [look_up_root] if self._endgames else []

    def _runners(self, kernel: Kernel, purpose: Hashable) -> list[Runner]:
        self._table = self._table or SharedTable(self._table_mb)
        if self._scale is not None and self._scale.generation is not None:
            self._table.clear()  # Its scores have labels, which only that scale can read.
        self._scale = kernel.scale
        self._table.begin((kernel.rules, kernel.program, purpose, self._endgames))
        runners = [Runner(kernel) for _ in range(self._threads if kernel.compiled else 1)]
        for thread, runner in enumerate(runners):
            self._table.lend(runner.worker, thread)
            runner.loan = lend(runner, self._endgames)
        return runners

    @contextlib.contextmanager
    def _exclusively(self, limits: Limits | None = None, endgames: Tables = ()) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this Engine is already searching: give each thread an Engine of its own")
        try:
            if limits is not None:
                self._crew, self._endgames = Crew(limits), endgames
            yield
        finally:
            self._busy.release()


def _plain_question(position: Game) -> Question:
    return Question(position, root.selectivity_for(position, False, {}))


def _legal(position: Game, moves: Iterable[Any] | None) -> list[Any] | None:
    if moves is None:
        return None
    chosen = list(moves)
    if not chosen:
        raise SettingError("moves must name at least one move")
    for move in chosen:
        position.after(move)
    return chosen


_spare_tables: list[SharedTable] = []
"""One table of the default size is kept between calls, since getting a new one takes milliseconds."""


@contextlib.contextmanager
def _fresh_engine(threads: int, table_mb: float, interpreted: bool) -> Iterator[Engine]:
    engine = Engine(threads=threads, table_mb=table_mb, interpreted=interpreted)
    if table_mb == DEFAULT_TABLE_MB:
        with contextlib.suppress(IndexError):
            engine._table = _spare_tables.pop()
            engine.clear()
    yield engine
    if table_mb == DEFAULT_TABLE_MB and engine._table is not None:
        _spare_tables[:] = [engine._table]


def search(
    position: Game,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    exact: bool = False,
    lines: int = 1,
    moves: Iterable[Any] | None = None,
    model: ModelChoice = None,
    on_depth: Callable[[Result], object] | None = None,
    book: BookChoice = None,
    seed: int = 0,
    endgames: "Source | None" = None,
    threads: int = 1,
    table_mb: float = DEFAULT_TABLE_MB,
    interpreted: bool = False,
    **techniques: Any,
) -> Result:
    """The best move in `position`: `Engine.search` on a new engine."""
    with _fresh_engine(threads, table_mb, interpreted) as engine:
        return engine.search(
            position,
            time=time,
            depth=depth,
            nodes=nodes,
            exact=exact,
            lines=lines,
            moves=moves,
            model=model,
            on_depth=on_depth,
            book=book,
            seed=seed,
            endgames=endgames,
            **techniques,
        )


def solve(
    position: Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    book: BookChoice = None,
    endgames: "Source | None" = None,
    threads: int = 1,
    table_mb: float = DEFAULT_TABLE_MB,
    interpreted: bool = False,
) -> Result:
    """The value of `position` under perfect play: `Engine.solve` on a new engine."""
    with _fresh_engine(threads, table_mb, interpreted) as engine:
        return engine.solve(position, time=time, nodes=nodes, book=book, endgames=endgames)


def perft(position: Game, depth: int, *, interpreted: bool = False) -> int:
    """The number of lines of play from `position` that are exactly `depth` moves long."""
    return Engine(interpreted=interpreted)._count(position, depth).leaves
