"""Python's side of one thread's simulations, for MCTS and for information-set MCTS alike."""

import ctypes
import math
from typing import Any

from plywise.compiler.native import address_of
from plywise.compiler.program import EntryPoint
from plywise.compiler.runtime import Memory
from plywise.game import CHANCE, Game
from plywise.game.base import copy_position
from plywise.rules import contract
from plywise.rules.traits import MAX_PLAYERS
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.runtime.runner import Runner
from plywise.runtime.system_memory import LIST_BYTES
from plywise.runtime.workspace import Faulted
from plywise.searches.core.buffers import Buffers
from plywise.searches.mcts.compiled.records import HOOKED, RAVE_SLOTS, Tree, Walk, Waypoint

CALLS = ("utility", "evaluate", "bounds", "candidates", "drawn", "draw_clock", "key", "prior")
"""The methods that a simulation may call on a position, beside those that list and play moves."""
PYTHON_POSITION_BYTES = 16 << 10
"""What an interpreted position and its moves are taken to need."""


class Walker:
    """A `Walk` and the memory that it points to."""

    def __init__(self, tree: Tree) -> None:
        self.walk = Walk(tree=address_of(tree), low=math.inf, high=-math.inf)
        lists = dict.fromkeys(("places", "turns", "moves", "labels", "draws"), MAX_PLY + tree.horizon + 1)
        lists |= dict.fromkeys(("values", "estimates"), MAX_PLAYERS)
        self._buffers = Buffers(self.walk, random=1, first_played=RAVE_SLOTS, **lists)
        self._waypoints: Memory | None = None

    def begin(self, runner: Runner, seed: int) -> None:
        """Get ready for a search."""
        self.runner, self.walk.worker = runner, address_of(runner.worker)
        self.seed(seed)
        position_bytes = runner.kernel.position_bytes if runner.kernel.compiled else PYTHON_POSITION_BYTES
        self.walk.waypoints.position_bytes = position_bytes + ctypes.sizeof(Waypoint)
        if runner.interpreter is not None:
            runner.interpreter.allows_overflow = True

    def seed(self, seed: int) -> None:
        """Set the state of its random numbers."""
        self._buffers.bytes("random").cast("Q")[0] = seed

    def make_waypoints(self, room: int) -> None:
        """After `begin`: start with none, in so many bytes. The last one may go beyond that."""
        kernel, kept = self.runner.kernel, self.walk.waypoints
        count = room // kept.position_bytes + 1
        positions, items = count * kernel.position_bytes, count * ctypes.sizeof(Waypoint)
        size = positions + items + room + LIST_BYTES
        if self._waypoints is None or self._waypoints.size != size:
            self._waypoints = Memory(size)
        kept.positions = start = self._waypoints.address
        kept.items, kept.lists, kept.lists_end = start + positions, start + positions + items, start + size
        kept.room, kept.count, kept.list_bytes, kept.misses = room, 0, 0, 0

    def call(self, entry: EntryPoint) -> None:
        """Run an entry point. After a fault, raise the error that Python has for it, if it has one."""
        try:
            self.runner.call(entry, self.walk)
        except Faulted:
            self.replay()
            raise

    def replay(self) -> Game:
        """The position that the simulation had reached. Any error that the rules have there is raised."""
        position: Game = self._position()
        contract.exercise(position, CALLS)
        if position.is_over():
            self.runner.kernel.valuation.value_of(position, 0)
        return position

    def moves_of(self, position: Game, is_hooked: bool = False) -> list[Any]:
        """The moves that compiled rules choose among, in their order. The `playout` hook may choose any."""
        has_candidates = self.runner.worker.uses_candidates and "candidates" in position.__anatomy__.hooks
        is_narrowed = has_candidates and position.turn != CHANCE and not is_hooked
        return self.runner.moves_of(position, "candidates" if is_narrowed else "moves")

    def _position(self) -> Any:
        numbers, labels, draws = (
            self._buffers.ints(name)[: self.walk.ply].tolist() for name in ("moves", "labels", "draws")
        )
        if self.runner.interpreter is not None:
            return self.runner.replay(numbers)[1]
        position: Any = copy_position(self.runner.kernel.root)
        for label, state in zip(labels, draws, strict=True):
            moves = self.moves_of(position, label == HOOKED)
            move = position.playout(contract.resumed(state)) if label == HOOKED else moves[label]
            contract.check_playout(position, move, moves)
            position.play(move)
        return position
