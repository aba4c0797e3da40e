"""An exported program in this process's memory, at the start of its game."""

import ctypes
import math
import time
from collections.abc import Sequence

from plywise.compiler.native import WORD, address_of
from plywise.exporting.compiled import entries
from plywise.exporting.compiled.session import Session
from plywise.game import Game
from plywise.game.base import moves_played
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.kernel import Kernel
from plywise.runtime.limits import Limits
from plywise.runtime.runner import Runner
from plywise.runtime.system_memory import LIST_BYTES
from plywise.runtime.threads import SearchThreads
from plywise.searches.alphabeta.compiled.proof_handover import HANDS_OVER_TO_PROVER
from plywise.searches.core import root
from plywise.searches.core.buffers import Buffers
from plywise.searches.standalone.player import Standalone

ROOM = MAX_MOVES + 1
POSITIONS_BYTES = 256 << 20
"""The most moves along one line, and the most memory for their positions."""
HEAP_BYTES = 128 << 20
"""Room for the stack of moves and for the lists that the rules build, beside what a search says it needs."""
PATIENCE = Limits(time=60.0)
"""A call that lasts longer is taken to be in an endless loop."""

_clock = ctypes.CFUNCTYPE(ctypes.c_int64)(time.monotonic_ns)


class Stage:
    """The records that an export carries. Here the moves of each call go on from those of the last."""

    def __init__(self, plan: Standalone, kernel: Kernel) -> None:
        self.plan, self.kernel = plan, kernel
        self.runner = _runner_for(kernel, plan.extra_bytes)
        _, self.query = plan.prepare(kernel, self.runner)
        root.recall_past(self.runner, kernel.root)
        self.query.plies = len(moves_played(kernel.root))
        self.session = session = Session()
        self._buffers = Buffers(session, **{name: room.words for name, room in Session.rooms.items()})
        session.query, session.draws_seeds = address_of(self.query), plan.draws_seeds
        session.draws_seeds_with_time = plan.draws_seeds_with_time
        session.is_lenient = type(kernel.root).parse_move is Game.parse_move

    def show(self, moves: Sequence[str]) -> list[str]:
        """Play some moves, and return the legal ones after them."""
        text = "".join(f"{move}\0" for move in moves).encode()
        self._buffers.bytes("given")[: len(text)] = text
        self.session.given_count = len(moves)
        SearchThreads(PATIENCE).call(self.runner, entries.show, self.session)
        return bytes(self._buffers.bytes("text")[: self.session.text_bytes]).decode().split("\0")[:-1]

    @property
    def probabilities(self) -> list[float]:
        """Those of the moves that `show` gave, if chance moves."""
        return list(self._buffers.floats("numbers")[: self.session.number_count])

    def search(self, nodes: int) -> None:
        """Search the position that has been reached."""
        session = self.session
        session.time = session.depth = session.level = math.nan
        session.given_count, session.nodes, session.seed = 0, nodes, 0
        self.query.clock = ctypes.c_void_p.from_buffer(_clock).value or 0
        for entry, record in (entries.pose, session), (self.plan.entry, self.query), (entries.tell, session):
            SearchThreads(PATIENCE).call(self.runner, entry, record)


def _runner_for(kernel: Kernel, extra_bytes: int) -> Runner:
    """One with the heap that the export will have. It is smaller than usual, so that a phone can give it."""
    is_proving = HANDS_OVER_TO_PROVER in kernel.program.parameters
    positions = POSITIONS_BYTES // max(kernel.position_bytes, WORD) if is_proving else 0
    runner = Runner(kernel, extra_bytes + HEAP_BYTES - LIST_BYTES, most_room=min(positions, ROOM))
    if not is_proving:  # Only the prover keeps a position for each move along its line.
        runner.worker.room = ROOM
    return runner
