"""Runs any game on the compiled engine, through a stand-in that calls back into Python."""

import array
from collections.abc import Iterator
from typing import Any

from plywise.compiler.native import Wide, call_python, location, peek, poke
from plywise.engine import contract
from plywise.engine.running.snapshots import Snapshots
from plywise.engine.scale import Scale
from plywise.engine.worker import MAX_MOVES, TooManyMoves
from plywise.game import Bitboard, Game, hook
from plywise.game.base import rule_of

# The words that the two sides share: the id of each callback, or 0 for a hook that the game lacks; the
# handle for the next position; the rank of the best utility there is; and what a callback has to say.
MOVES, PLAY, VALUE, BOUNDS, PRIORITY, KEY, MOVE_IN, DESTINATION, CEILING = range(9)
OUTPUT = CEILING + 2
ALL_MOVES, CANDIDATES = range(2)
UTILITY, ESTIMATE = 0, 2
"""One of these plus the player says which value is wanted."""
OVER = -(1 << 32)
"""Stands in place of the turn."""
ROOT = 0


class StandIn(Game, checks=False):
    """A compiled position that stands for a Python one. Its values are ranks, and its moves are numbers."""

    shared: int = 0
    handle: int = ROOT
    """What Python knows the position by: its address."""

    def ask(self, question: int, detail: int) -> int:
        return call_python(peek(self.shared, question), self.handle, detail)

    def rank_at(self, place: int) -> int:
        return Wide(peek(self.shared, place + 1)) << 64 | Wide(Bitboard(peek(self.shared, place)))

    def moves(self) -> Iterator[int]:
        for place in range(self.ask(MOVES, ALL_MOVES)):
            yield peek(self.shared, OUTPUT + place)

    def play(self, move: int) -> None:
        poke(self.shared, DESTINATION, location(self))
        self.turn, self.handle = self.ask(PLAY, move), location(self)

    def move_in(self) -> None:
        self.ask(MOVE_IN, location(self))
        self.handle = location(self)

    def is_over(self) -> bool:
        return self.turn == OVER

    def utility(self, player: int) -> int:
        self.ask(VALUE, UTILITY + player)
        return self.rank_at(OUTPUT)

    def evaluate(self, player: int) -> int:
        self.ask(VALUE, ESTIMATE + player)
        return self.rank_at(OUTPUT)

    @hook
    def candidates(self) -> Iterator[int]:
        for place in range(self.ask(MOVES, CANDIDATES)):
            yield peek(self.shared, OUTPUT + place)

    @hook
    def bounds(self, player: int) -> tuple[int, int]:
        if not peek(self.shared, BOUNDS):
            return -self.rank_at(CEILING), self.rank_at(CEILING)
        self.ask(BOUNDS, player)
        return self.rank_at(OUTPUT), self.rank_at(OUTPUT + 2)

    @hook
    def priority(self, move: int) -> float:
        return self.ask(PRIORITY, move) if peek(self.shared, PRIORITY) else 0

    @hook
    def key(self) -> int:
        return self.ask(KEY, 0)


class _Node:
    __slots__ = ("moves", "position", "snapshot")

    def __init__(self, position: Any) -> None:
        self.position = position
        self.snapshot: bytes | None = None
        self.moves: dict[int, Any]


class Interpreter:
    """Answers the questions of the stand-ins for one root."""

    def __init__(self, root: Game, scale: Scale, ceiling: float) -> None:
        self._root, self._scale, self._snapshots = root, scale, Snapshots(root)
        self._nodes = {ROOT: _Node(root)}
        self._numbers: dict[Any, int] = {}
        self._rule = rule_of(type(root).play)
        self._copies_itself = type(root).__copy__ is not Game.__copy__
        self._hooks = root.__anatomy__.hooks
        self._shared = array.array("q", bytes(8 * (OUTPUT + MAX_MOVES)))
        self._callbacks = [
            self._moves,
            self._play,
            self._value,
            self._bounds,
            self._priority,
            self._key,
            self._move_in,
        ]
        for question, callback in enumerate(self._callbacks):
            self._shared[question] = id(callback)
        for question, name in ((BOUNDS, "bounds"), (PRIORITY, "priority")):
            self._shared[question] *= name in self._hooks
        self._put(CEILING, ceiling)

    def stand_in(self) -> StandIn:
        """The stand-in for the root."""
        return StandIn(shared=self._shared.buffer_info()[0], turn=_turn_word(self._root))

    def moves_numbered(self, numbers: list[int]) -> list[Any]:
        """The moves that have these numbers."""
        moves = list(self._numbers)
        return [moves[number] for number in numbers]

    def _moves(self, handle: int, which: int) -> int:
        node, numbers = self._nodes[handle], self._numbers
        method = "candidates" if which == CANDIDATES and "candidates" in self._hooks else "moves"
        moves = contract.moves_of(node.position, method)
        if len(moves) > MAX_MOVES:
            raise TooManyMoves
        try:
            listed = [numbers.setdefault(move, len(numbers)) for move in moves]
        except TypeError:
            contract.check_hashable(moves)
            raise
        node.moves = dict(zip(listed, moves, strict=True))
        self._shared[OUTPUT : OUTPUT + len(listed)] = array.array("q", listed)
        return len(listed)

    def _play(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        snapshot = None if self._copies_itself else node.snapshot or self._snapshot(node)
        child = self._snapshots.restore(snapshot, node.position)
        self._rule(child, node.moves[number])
        self._nodes[self._shared[DESTINATION]] = _Node(child)
        return _turn_word(child)

    def _move_in(self, handle: int, destination: int) -> int:
        self._nodes[destination] = self._nodes[handle]
        return 0

    def _value(self, handle: int, which: int) -> int:
        method = "utility" if which < ESTIMATE else "evaluate"
        return self._put(OUTPUT, contract.value_of(self._nodes[handle].position, method, which & 1))

    def _bounds(self, handle: int, player: int) -> int:
        least, most = contract.bounds_of(self._nodes[handle].position, player)
        self._put(OUTPUT, least)
        return self._put(OUTPUT + 2, most)

    def _priority(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        return contract.coarse_rank(contract.value_of(node.position, "priority", node.moves[number]))

    def _key(self, handle: int, _: int) -> int:
        node = self._nodes[handle]
        if "key" in self._hooks:
            return self._snapshots.key_of_value(node.position.key())
        return self._snapshots.key(node.snapshot or self._snapshot(node))

    def _snapshot(self, node: _Node) -> bytes | None:
        node.snapshot = self._snapshots.take(node.position)
        return node.snapshot

    def _put(self, place: int, value: Any) -> int:
        high, low = divmod(self._scale.rank(value) + (1 << 63), 1 << 64)
        low -= 1 << 63
        self._shared[place], self._shared[place + 1] = low, high - (low < 0)
        return 0


def _turn_word(position: Game) -> int:
    return OVER if position.is_over() else contract.turn_of(position)
