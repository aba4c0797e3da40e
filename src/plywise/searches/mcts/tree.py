"""The memory of a tree and of the threads that grow it, which an engine keeps from call to call."""

import ctypes
import math
import threading
from typing import Any

from plywise.compiler.runtime import Memory
from plywise.game import Game
from plywise.game.base import copy_position, legal_moves, moves_played
from plywise.game.draws import past_positions
from plywise.game.monte_carlo import MonteCarlo
from plywise.game.randomness import Random
from plywise.game.state.held_moves import portable_moves
from plywise.rules import traits
from plywise.rules.contract import MAX_MOVES, nearest_float
from plywise.rules.valuation import ZERO_SUM
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.searches.core import root as roots
from plywise.searches.core.compiled.model.records import Weights
from plywise.searches.core.knowledge import LearnedEvaluation
from plywise.searches.mcts.compiled.compaction import make_room
from plywise.searches.mcts.compiled.records import ROOT, Node, Tree, result_for
from plywise.searches.mcts.compiled.simulation import grow
from plywise.searches.mcts.reading import children_of
from plywise.searches.mcts.walker import Walker

NO_PRIOR_WEIGHT = 1e-3
"""With no `prior` hook every move's is 1, which has it tried once and then counts for nothing."""
NODE_BYTES, SPARE_NODES = ctypes.sizeof(Node), MAX_MOVES + 2
"""The root always gets its children, so there is room for them beyond a tree's capacity."""
WAYPOINT_SHARE = 1 / 3
"""Of `table_mb`. It is set aside in every game, so that compiled and interpreted rules grow the same tree."""


def tree_for(root: Game, settings: MonteCarlo) -> Tree:
    """A record with no nodes yet, and with what every simulation needs to know of the game."""
    return Tree(
        has_one_value=root.players == 1 or (root.players == 2 and bool(root.zero_sum)),
        is_duel=traits.has_two_opponents(root),
        has_priors="prior" in root.__anatomy__.hooks,
        decided=settings.decided,
        exploration=settings.exploration,
        rave=settings.rave,
        prior_weight=settings.prior_weight if "prior" in root.__anatomy__.hooks else 0,
        horizon=settings.horizon,
        puct=settings.puct,
        first_play=settings.first_play,
        model_share=settings.model_share or 0,
    )


def room_in(megabytes: float, threads: int) -> tuple[int, int]:
    """The capacity of a tree, and the bytes for each thread's waypoints."""
    room = megabytes * (1 << 20)
    return max(int(room * (1 - WAYPOINT_SHARE)) // NODE_BYTES, ROOT + 1), int(room * WAYPOINT_SHARE / threads)


def has_policy(model: LearnedEvaluation | None) -> bool:
    """Whether there is a model, and it has a policy."""
    return model is not None and bool(Weights.from_address(model._address).policy)


class KeptTree:
    """A tree for one game's rules and settings."""

    def __init__(
        self,
        kernel: Kernel,
        settings: MonteCarlo,
        model: LearnedEvaluation | None,
        megabytes: float,
        threads: int,
    ) -> None:
        root = kernel.root
        self._capacity, self._waypoint_bytes = room_in(megabytes, threads)
        self._memory = Memory((self._capacity + SPARE_NODES) * NODE_BYTES, huge_pages=True)
        self._growers, self._growth_lock = 0, threading.Condition()
        self._root: Game | None = None
        self._model = model
        self.record = tree = tree_for(root, settings)
        self.walkers = [Walker(tree) for _ in range(threads)]
        least, most = kernel.utility_span
        tree.nodes = self._memory.address
        self.nodes: Any = ctypes.cast(self._memory.address, ctypes.POINTER(Node))
        tree.is_shared, tree.has_chance = threads > 1, traits.is_averaged(root)
        self.valuation = kernel.valuation if tree.has_one_value else ZERO_SUM
        """What turns the tree's values into the game's."""
        tree.even = float(self.valuation.even)
        if tree.has_one_value and root.players == 2:
            least, most = -kernel.best_utility, kernel.best_utility
        tree.least, tree.most = nearest_float(least), nearest_float(most)
        tree.prior_weight = max(tree.prior_weight, NO_PRIOR_WEIGHT)
        is_ranked = traits.has_two_opponents(root) and not tree.has_chance
        tree.has_own_estimates = is_ranked and traits.has_evaluation(root)
        if is_ranked and model is not None and Weights.from_address(model._address).unit:
            tree.win = min(tree.most, 1.0) or 1.0
        low, high = (result_for(tree, bound) for bound in (tree.least, tree.most))
        for walker in self.walkers:
            walker.walk.largest = tree.most if math.isfinite(most) else 0
            if has_policy(model) and math.isfinite(high - low):
                walker.walk.low, walker.walk.high = low, high

    @property
    def playouts(self) -> int:
        """The simulations of all searches so far."""
        return sum(walker.walk.playouts for walker in self.walkers)

    def begin(self, kernel: Kernel, seed: int, is_ordinary: bool) -> bool:
        """Get ready to search the kernel's root. Return whether `record.new_root` is a node for it.

        Only ordinary searches share a tree: those that want one line, and may choose any move.
        """
        root, tree, seeds = kernel.root, self.record, Random(seed)
        place = self._find(root) if is_ordinary else None
        self._root = None
        tree.new_root, tree.used = place or ROOT, 0 if place is None else tree.used
        tree.capacity, tree.is_full = self._capacity, False
        for walker in self.walkers:
            runner = Runner(kernel)
            self.set_up(runner, is_ordinary)
            if place is not None and runner.interpreter and walker.runner.interpreter:
                runner.interpreter.number_as(walker.runner.interpreter)
            roots.recall_past(runner, root)
            walker.begin(runner, seeds.bits())
            walker.make_waypoints(self._waypoint_bytes)
        return place is not None

    def set_up(self, runner: Runner, is_ordinary: bool) -> None:
        """Fill in a worker. Only an exact search waits for the third repetition, as the rules do."""
        runner.worker.uses_candidates, runner.worker.exact = is_ordinary, True
        roots.use_model(runner, self._model)

    def lend_to(self, runner: Runner) -> Walker:
        """Get ready for a compiled loop of searches on one thread, as `compiled/playing.py` describes."""
        self.record.capacity, [walker] = self._capacity, self.walkers
        runner.worker.uses_candidates = runner.worker.exact = True
        walker.begin(runner, 0)
        walker.make_waypoints(self._waypoint_bytes)
        return walker

    def keep(self, root: Game) -> None:
        """Let the next search start from the tree that an ordinary search of `root` has left."""
        self._root = copy_position(root)

    def moves_of(self, position: Game, places: list[int]) -> list[Any]:
        """The moves that lead from a position to some of its children."""
        if (interpreter := self.walkers[0].runner.interpreter) is not None:
            return [interpreter.move_numbered(self.nodes[place].move) for place in places]
        listed = self.walkers[0].moves_of(position)
        return [listed[self.nodes[place].label] for place in places]

    def at_rest(self) -> threading.Condition:
        """A lock under which no node moves, so that the tree can be read while it grows."""
        return self._growth_lock

    def grow(self, walker: Walker) -> None:
        """Simulate for a while. A full tree is cut back first, once no thread is in it."""
        with self._growth_lock:
            self._growth_lock.wait_for(lambda: not (self.record.is_full and self._growers))
            if self.record.is_full:
                walker.call(make_room)
            self._growers += 1
        try:
            walker.call(grow)
        finally:
            with self._growth_lock:
                self._growers -= 1
                self._growth_lock.notify_all()

    def _find(self, root: Game) -> int | None:
        """The node of a position that was reached by playing on from the last root."""
        if self._root is None:
            return None
        position, place = self._root, ROOT
        for move in moves_played(root)[len(moves_played(position)) :] if root != position else ():
            children = children_of(self.nodes, place)
            moves = portable_moves(position, self.moves_of(position, children)) if children else []
            if move not in moves:
                return None
            place, position = children[moves.index(move)], copy_position(position)
            position.play(move)
        is_same = position == root or _after_listing(position) == _after_listing(root)
        return place if is_same and past_positions(position) == past_positions(root) else None


def _after_listing(position: Game) -> Game:
    """Rules may keep their moves in the position, so that equal ones differ until both have listed them."""
    position = copy_position(position)
    legal_moves(position)
    return position
