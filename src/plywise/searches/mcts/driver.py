"""One call of `search` by Monte Carlo tree search."""

import dataclasses
import functools
from typing import Any

from plywise.compiler.program import EntryPoint
from plywise.game import CHANCE, Game
from plywise.game.base import copy_position, portable_move
from plywise.game.breaches import breach
from plywise.game.monte_carlo import MonteCarlo
from plywise.rules import contract, traits
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled.worker import NO_LIMIT, TooManyMoves
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.threads import SearchThreads
from plywise.searches.core.compiled.repetition import report_key
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result, ranked_visits, result_of
from plywise.searches.core.root import are_among
from plywise.searches.mcts.compiled import rules
from plywise.searches.mcts.compiled.compaction import make_room, move_root
from plywise.searches.mcts.compiled.records import ROOT, UNSOLVED
from plywise.searches.mcts.compiled.simulation import grow, open_root
from plywise.searches.mcts.reading import Reader, children_of
from plywise.searches.mcts.tree import KeptTree, has_policy

FIRST_REPORT, REPORT_GROWTH = 64, 1.3
"""`on_depth` is called after this many playouts, and again whenever they have grown by this factor."""
SHARE_BESIDE_PLAYOUTS = 0.5


def search(request: SearchRequest, state: EngineState) -> Result:
    """The best move, by playouts until a limit is reached or the value is proven."""
    settings, request = with_settings(request)
    return state.run_job(
        request,
        entries_for(request),
        lambda kernel: _Search(request, settings, state, kernel).run(),
        calls=(),
        parameters=parameters_for(request.position),
    )


def with_settings(request: SearchRequest) -> tuple[MonteCarlo, SearchRequest]:
    """The settings for a request, and the request without a model that they have no use for."""
    settings, model = settings_of(request.position), request.model
    if has_policy(model):
        return settings_with_policy(request.position), request
    if model is None or settings.horizon < MonteCarlo().horizon:
        return settings, request
    if request.names_model:
        return dataclasses.replace(settings, horizon=0), request
    return settings, dataclasses.replace(request, model=None)  # Playouts run to the end.


def entries_for(request: SearchRequest) -> list[EntryPoint]:
    """The entry points of the program."""
    can_repeat = "draw_clock" in request.position.__anatomy__.hooks
    return [open_root, grow, make_room, move_root, *([report_key] if can_repeat else [])]


def settings_of(position: Any) -> MonteCarlo:
    """What the game's `monte_carlo` hook gives, or the defaults."""
    settings = position.monte_carlo() if "monte_carlo" in position.__anatomy__.hooks else MonteCarlo()
    if not isinstance(settings, MonteCarlo):
        problem = f"monte_carlo() returned {settings!r}: return a plywise.MonteCarlo"
        raise breach(position, "monte_carlo", problem)
    if position.__anatomy__.given_evaluate is not None and settings.horizon >= MonteCarlo().horizon:
        return dataclasses.replace(settings, horizon=0)  # Playouts to the end would never ask it.
    return settings


def settings_with_policy(position: Game) -> MonteCarlo:
    """The settings for a model with a policy. There are playouts only if the game asks for them."""
    settings = settings_of(position)
    if (share := settings.model_share) is None:
        has_playouts = "playout" in position.__anatomy__.hooks or settings.horizon < MonteCarlo().horizon
        share = SHARE_BESIDE_PLAYOUTS if has_playouts else 1.0
    if share == 1 or settings.horizon == 0:
        return dataclasses.replace(settings, model_share=1.0, horizon=0, rave=0)
    return dataclasses.replace(settings, model_share=share)


def parameters_for(root: Game) -> frozenset[str]:
    """The compile-time parameters of a search that draws the outcomes of chance."""
    return frozenset([] if type(root).probability is Game.probability else [rules.LOADED_DICE])


class _Search:
    """Grows the engine's tree for one request, and reads the result from it."""

    def __init__(
        self, request: SearchRequest, settings: MonteCarlo, state: EngineState, kernel: Kernel
    ) -> None:
        self.request, self.root, self.threads, self.kernel = request, request.position, state.threads, kernel
        count = state.thread_count if kernel.compiled else 1
        model = request.model
        subject: tuple[Any, ...]
        subject = "mcts", kernel.rules, kernel.program, kernel.valuation, settings, model and model._digest
        subject += tuple(self.root.__anatomy__.policies)
        self.tree = state.kept(subject, lambda: KeptTree(kernel, settings, model, state.table_mb, count))
        self.earlier_playouts = self.tree.playouts

    def run(self) -> Result:
        root, request, tree = self.root, self.request, self.tree
        if root.is_over():
            return result_of(self.kernel, [], root, self.threads, depth=0, proven=True)
        is_choice = contract.turn_of(root) != CHANCE
        is_restricted = is_choice and request.moves is not None
        wants_lines = is_choice and request.lines > 1
        is_ordinary = not (is_restricted or wants_lines)
        is_reused = tree.begin(self.kernel, request.seed, is_ordinary)
        tree.record.wants_every_move, main = wants_lines, tree.walkers[0]
        if is_restricted:
            self._restrict(main.runner)

        def start(_: Runner) -> bool:
            for entry in (move_root, open_root) if is_reused else (open_root,):
                main.call(entry)
            return True

        self.threads.spare(main.runner, NO_LIMIT if self.kernel.compiled else 0)
        self.threads.run([main.runner], start)
        self.threads.run([walker.runner for walker in tree.walkers], self._simulate)
        result = self._read(request.runners_up)
        if is_ordinary:
            tree.keep(root)
        if request.on_depth is not None:
            asked = result.alternatives[: request.lines - 1]
            request.on_depth(dataclasses.replace(result, alternatives=asked))
        return result

    def _restrict(self, runner: Runner) -> None:
        moves, allowed = runner.moves_of(self.root), self.request.moves or []
        if len(moves) > MAX_MOVES:
            raise TooManyMoves
        runner.worker.is_restricted = True
        runner.set_words("allowed", are_among(self.root, moves, allowed))

    def _simulate(self, runner: Runner) -> bool:
        tree, on_depth = self.tree, self.request.on_depth if runner.worker.number == 0 else None
        walker = tree.walkers[runner.worker.number]
        walk, start = walker.walk, walker.walk.playouts
        last = min(start + self.request.samples, NO_LIMIT)
        walk.pause_at = last if on_depth is None else min(start + FIRST_REPORT, last)
        while tree.nodes[ROOT].plies == UNSOLVED and walk.playouts < last:
            if on_depth is not None and walk.playouts >= walk.pause_at:
                with tree.at_rest():
                    result = self._read()
                on_depth(result)
                walk.pause_at = min(start + int((walk.playouts - start) * REPORT_GROWTH), last)
            tree.grow(walker)
        return True

    def _read(self, runners_up: int = 0) -> Result:
        tree, reader = self.tree, _Reader(self.tree, self.kernel, self.threads)
        result = reader.result(self.request.lines, runners_up, tree.playouts - self.earlier_playouts)
        if self.root.turn == CHANCE:
            return result
        visits = [(move, tree.nodes[place].visits) for place, move in reader.first_moves.items()]
        return dataclasses.replace(result, visits=ranked_visits(visits))


class _Reader(Reader):
    """Gives the moves and the values as the user's own objects."""

    def __init__(self, tree: KeptTree, kernel: Kernel, threads: SearchThreads) -> None:
        super().__init__(tree.record, tree.nodes, kernel, threads, int(kernel.root.turn))
        self._kept, self._root, self._valuation = tree, kernel.root, kernel.valuation

    @functools.cached_property
    def first_moves(self) -> dict[int, Any]:
        """The move to each child of the root."""
        children = children_of(self._nodes, ROOT)
        return dict(zip(children, self._kept.moves_of(self._root, children), strict=True))

    def moves_to(self, line: list[int]) -> list[Any]:
        """Any copy of their positions can play them."""
        position, moves = self._root, [portable_move(self._root, self.first_moves[line[0]])]
        for place in line[1:]:
            position = copy_position(position)
            position.play(moves[-1])
            moves.append(portable_move(position, *self._kept.moves_of(position, [place])))
        return moves

    def estimate(self) -> float:
        """It is the game's own."""
        return contract.nearest_float(self._valuation.value_of(self._root, traits.viewer_of(self._root)))

    def exact(self, lead: float) -> Any:
        """It has the type that the game gave it."""
        utility: float = self._kept.valuation.utility_for(lead)
        return int(utility) if not self._tree.has_floats and utility.is_integer() else utility
