"""Runs any game on the compiled engine, through a stand-in that calls back into Python."""

import array
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from plywise.compiler.native import Wide, bits_float, call_python, float_bits, location, peek, poke
from plywise.engine import contract
from plywise.engine.running.state_keys import StateKeys
from plywise.engine.scale import Scale
from plywise.engine.valuation import Valuation
from plywise.engine.worker import MAX_MOVES, TooManyMoves
from plywise.game import Bitboard, Game, LimitError, hook
from plywise.game.base import copy_position, iterate_moves, rule_of
from plywise.game.graph import Graph
from plywise.game.held_moves import PortableMove, portable_moves
from plywise.game.schema import schema_of

if TYPE_CHECKING:
    from plywise.engine.learned.inputs import Inputs

# The words that the two sides share: the id of each callback, or 0 for a hook that the game lacks; the
# handle for the next position; the rank of the best utility there is; and what a callback has to say.
MOVES, PLAY, VALUE, KEY, MOVE_IN, WORDS, NUMBER, PROBABILITY = range(8)
BOUNDS, PRIORITY, THREATENED, NULL_MOVE, DRAWN, DRAW_CLOCK, PRIOR, GAIN, DESTINATION, IS_OVER = range(8, 18)
CEILING = 18
OPTIONAL = ("bounds", "priority", "threatened", "null_move", "drawn", "draw_clock", "prior", "gain")
OUTPUT = CEILING + 2
ALL_MOVES, CANDIDATES, FORCING = range(3)
AS_UTILITY, AS_ESTIMATE, AS_BOUNDS, NUMBER_KINDS = range(4)
"""One of these, plus the player times `NUMBER_KINDS`, says which value is wanted."""
OVER = -(1 << 32)
"""Stands in place of the turn."""
ROOT = 0
NEVER = 1 << 32
SMALL = 1 << 16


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
        return self.turn == OVER or (peek(self.shared, IS_OVER) != 0 and self.ask(IS_OVER, 0) != 0)

    def can_repeat(self) -> bool:
        return peek(self.shared, DRAW_CLOCK) != 0

    def utility(self, player: int) -> int:
        self.ask(VALUE, player * NUMBER_KINDS + AS_UTILITY)
        return self.rank_at(OUTPUT)

    def evaluate(self, player: int) -> int:
        self.ask(VALUE, player * NUMBER_KINDS + AS_ESTIMATE)
        return self.rank_at(OUTPUT)

    def number(self, kind: int, player: int) -> float:
        return bits_float(self.ask(NUMBER, player * NUMBER_KINDS + kind))

    def bounds_as_floats(self, player: int) -> tuple[float, float]:
        if not peek(self.shared, BOUNDS):
            return -math.inf, math.inf
        return self.number(AS_BOUNDS, player), bits_float(peek(self.shared, OUTPUT))

    def probability(self, move: int) -> float:
        return bits_float(self.ask(PROBABILITY, move))

    @hook
    def prior(self, move: int) -> float:
        return bits_float(self.ask(PRIOR, move)) if peek(self.shared, PRIOR) else 1.0

    @hook
    def gain(self, move: int) -> float:
        return bits_float(self.ask(GAIN, move)) if peek(self.shared, GAIN) else math.inf

    def words_seen_by(self, view: int) -> Iterator[int]:
        for place in range(self.ask(WORDS, view)):
            yield peek(self.shared, OUTPUT + place)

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
    def forcing(self) -> Iterator[int]:
        for place in range(self.ask(MOVES, FORCING)):
            yield peek(self.shared, OUTPUT + place)

    @hook
    def threatened(self) -> bool:
        return peek(self.shared, THREATENED) != 0 and self.ask(THREATENED, 0) != 0

    @hook
    def null_move(self) -> bool:
        turn = self.ask(NULL_MOVE, location(self))
        is_made = turn != self.turn
        self.turn, self.handle = turn, location(self)
        return is_made

    @hook
    def drawn(self) -> bool:
        return peek(self.shared, DRAWN) != 0 and self.ask(DRAWN, 0) != 0

    @hook
    def draw_clock(self) -> tuple[int, int]:
        return (
            (self.ask(DRAW_CLOCK, 0), peek(self.shared, OUTPUT))
            if peek(self.shared, DRAW_CLOCK)
            else (0, NEVER)
        )

    @hook
    def key(self) -> int:
        return self.ask(KEY, False)

    def whole_key(self) -> int:
        return self.ask(KEY, True)


class _Node:
    __slots__ = ("graph", "held", "moves", "position")

    def __init__(self, position: Any) -> None:
        self.position = position
        self.graph: Graph | None = None
        self.held = False
        """Whether some move holds objects of the position."""
        self.moves: dict[int, Any]


class Interpreter:
    """Answers the questions of the stand-ins for one root."""

    def __init__(
        self, root: Game, scale: Scale, valuation: Valuation, ceiling: float, inputs: "Inputs | None"
    ) -> None:
        self._scale, self._keys, self._inputs = scale, StateKeys(root), inputs
        self._schema, self._valuation = schema_of(root), valuation
        self._lead_of = valuation.lead_of if valuation.is_off_centre else contract.value_of
        self._nodes: dict[int, _Node] = {}
        self._numbers: dict[Any, int] = {}
        self._numbered: list[Any] = []
        self._rule, self._is_over = rule_of(type(root).play), rule_of(type(root).is_over)
        self._players = root.players
        self._turn_word: Callable[[Game], int] = self._turn_or_over
        self._ranks: dict[int, tuple[int, int]] = {}
        """The two words for each small int that has been a value."""
        self._copies_itself = type(root).__copy__ is not Game.__copy__
        self._hooks = root.__anatomy__.hooks
        self._shared = array.array("q", bytes(8 * (OUTPUT + MAX_MOVES)))
        self._callbacks: list[Any] = [self._moves, self._play, self._value, self._key]
        self._callbacks += [self._move_in, self._words, self._number, self._probability]
        self._callbacks += [getattr(self, f"_{name}") if name in self._hooks else None for name in OPTIONAL]
        for question, callback in enumerate(self._callbacks):
            self._shared[question] = 0 if callback is None else id(callback)
        self._put(CEILING, ceiling)

    def stand_in(self, root: Game) -> StandIn:
        """Make `root` the root, and return its stand-in."""
        self._nodes[ROOT] = _Node(copy_position(root))  # Rules may change it for a while, to try a move.
        self._root = root
        return StandIn(shared=self._shared.buffer_info()[0], turn=self._turn_word(root))

    def count_only(self) -> None:
        """Have `play` no longer ask whether the game is over, which a perft need not know of its leaves."""
        self._callbacks.append(self._has_ended)
        self._shared[IS_OVER], self._turn_word = id(self._callbacks[-1]), lambda position: 0

    def position_at(self, handle: int) -> Any:
        """The position that a stand-in stands for."""
        return self._nodes[handle].position

    def numbers_of(self, moves: list[Any]) -> list[int]:
        """The numbers of some moves of the root."""
        return self._numbers_of(_Node(self._root), moves)

    def _numbers_of(self, node: _Node, moves: list[Any]) -> list[int]:
        """Each new move gets the next number. One that is not a plain value is numbered by its name."""
        numbers = self._numbers
        try:
            return list(map(numbers.__getitem__, moves))
        except (KeyError, TypeError):
            pass
        names = portable_moves(node.position, moves, known=numbers, schema=self._schema)
        if PortableMove in map(type, names):
            contract.check_hashable(node.position, moves)
            node.held, node.graph = True, None
        return [numbers.setdefault(name, len(numbers)) for name in names]

    def move_numbered(self, number: int) -> Any:
        """The inverse of `numbers_of`."""
        if number >= len(self._numbered):
            self._numbered = list(self._numbers)
        return self._numbered[number]

    def _moves(self, handle: int, which: int) -> int:
        node = self._nodes[handle]
        if which == FORCING:
            moves = list(iterate_moves(node.position, "forcing")) if "forcing" in self._hooks else []
        else:
            has_candidates = which == CANDIDATES and "candidates" in self._hooks
            moves = contract.moves_of(node.position, "candidates" if has_candidates else "moves")
        if len(moves) > MAX_MOVES:
            raise TooManyMoves
        listed = self._numbers_of(node, moves)
        node.moves = dict(zip(listed, moves, strict=True))
        self._shared[OUTPUT : OUTPUT + len(listed)] = array.array("q", listed)
        return len(listed)

    def _null_move(self, handle: int, destination: int) -> int:
        position = self._nodes[handle].position
        child: Any = copy_position(position)
        self._nodes[destination] = _Node(child)
        return self._turn_word(child if child.null_move() else position)

    def _threatened(self, handle: int, _: int) -> int:
        return bool(self._nodes[handle].position.threatened())

    def _drawn(self, handle: int, _: int) -> int:
        return bool(self._nodes[handle].position.drawn())

    def _draw_clock(self, handle: int, _: int) -> int:
        plies, limit = self._nodes[handle].position.draw_clock()
        self._shared[OUTPUT] = min(limit, NEVER)
        return int(plies)

    def _has_ended(self, handle: int, _: int) -> int:
        return self._turn_or_over(self._nodes[handle].position) == OVER

    def _turn_or_over(self, position: Game) -> int:
        if self._is_over(position):
            return OVER
        turn = position.turn
        return turn if type(turn) is int and 0 <= turn < self._players else contract.turn_of(position)

    def _play(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        if node.held or self._copies_itself:
            child, move = self._copy_with(node, node.moves[number])
        else:
            child, move = (node.graph or self._graph(node)).copies()[0], node.moves[number]
        child._played = child._past = ()
        child._schema = self._schema
        self._rule(child, move)
        self._nodes[self._shared[DESTINATION]] = _Node(child)
        return self._turn_word(child)

    def _move_in(self, handle: int, destination: int) -> int:
        self._nodes[destination] = self._nodes[handle]
        return 0

    def _value(self, handle: int, which: int) -> int:
        player, kind = divmod(which, NUMBER_KINDS)
        method = "utility" if kind == AS_UTILITY else "evaluate"
        return self._put(OUTPUT, self._lead_of(self._nodes[handle].position, method, player))

    def _number(self, handle: int, which: int) -> int:
        position, (player, kind) = self._nodes[handle].position, divmod(which, NUMBER_KINDS)
        if kind != AS_BOUNDS:
            return _bits(contract.value_of(position, "utility" if kind == AS_UTILITY else "evaluate", player))
        least, most = contract.bounds_of(position, player)
        self._shared[OUTPUT] = _bits(most)
        return _bits(least)

    def _probability(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        if type(node.position).probability is Game.probability:
            return _bits(1 / len(node.moves))
        return _bits(contract.value_of(node.position, "probability", node.moves[number]))

    def _prior(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        return _bits(contract.value_of(node.position, "prior", node.moves[number]))

    def _gain(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        return _bits(contract.value_of(node.position, "gain", node.moves[number]))

    def _words(self, handle: int, view: int) -> int:
        assert self._inputs is not None
        words = self._inputs.words(self._nodes[handle].position, view)
        self._shared[OUTPUT : OUTPUT + len(words)] = array.array("q", words)
        return len(words)

    def _bounds(self, handle: int, player: int) -> int:
        least, most = self._valuation.bounds_of(self._nodes[handle].position, player)
        self._put(OUTPUT, least)
        return self._put(OUTPUT + 2, most)

    def _priority(self, handle: int, number: int) -> int:
        node = self._nodes[handle]
        return contract.coarse_rank(contract.value_of(node.position, "priority", node.moves[number]))

    def _key(self, handle: int, is_whole: int) -> int:
        node = self._nodes[handle]
        if not is_whole and ("key" in self._hooks or "draw_clock" in self._hooks):
            return self._keys.of_value(node.position.key())
        return self._keys.of_state(node.graph or self._graph(node))

    def _graph(self, node: _Node) -> Graph:
        node.graph = Graph(node.position, schema=self._schema)
        return node.graph

    def _copy_with(self, node: _Node, move: Any) -> tuple[Any, Any]:
        """A copy of a position, and the move with the copy's own objects."""
        if not node.held:
            return copy_position(node.position), move
        graph = node.graph or self._graph(node)
        copies = Graph(copy_position(node.position)).objects if self._copies_itself else graph.copies()
        return copies[0], graph.carry(move, copies)

    def _put(self, place: int, value: Any) -> int:
        if (words := self._ranks.get(value)) is None:
            high, low = divmod(self._scale.rank(value) + (1 << 63), 1 << 64)
            low -= 1 << 63
            words = low, high - (low < 0)
            if type(value) is int and abs(value) < SMALL:
                self._ranks[value] = words
        self._shared[place], self._shared[place + 1] = words
        return 0


def _bits(number: Any) -> int:
    try:
        return float_bits(float(number))
    except OverflowError:
        raise LimitError("a value is too large for a float, which this method of search works in") from None
