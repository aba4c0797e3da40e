"""What a search returns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from plywise.game import Game
from plywise.game.move_lists import repr_with_names
from plywise.rules import traits
from plywise.rules.valuation import Valuation
from plywise.runtime.kernel import Kernel
from plywise.runtime.threads import SearchThreads


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer of `search` or `solve`."""

    move: Any
    """The best move found, or None if the game is over or chance is next."""
    value: Any
    """For the player to move, or player 0 if chance is next, in the game's own units."""
    proven: bool
    """Whether `value` holds to the end of the game: under perfect play, or against the given `opponents`."""
    ends_in: int | None
    """The plies to the finished game that gave `value`, or None for an estimate or endless play."""
    line: list[Any]
    """The principal variation: the expected moves, from `move` until chance is next."""
    depth: int
    """The last depth that was searched in full. After `solve`, the length of `line`."""
    nodes: int
    """The moves played while searching."""
    seconds: float
    """The time spent searching, without compiling or preparing the table."""
    compiled: bool
    """Whether the rules ran as native code. A stored strategy or a public tree only reads them, in Python."""
    alternatives: list["Result"] = field(default_factory=list)
    """With `lines=`: the results for the next best moves, best first."""
    from_book: bool = False
    """Whether an opening book gave the move, so that nothing was searched."""
    algorithm: str = "alpha-beta"
    """The method that gave the answer, by the name that `search` takes."""
    playouts: int = 0
    """The simulations of Monte Carlo tree search."""
    visits: list[tuple[Any, int]] = field(default_factory=list, repr=False)
    """After MCTS or ISMCTS: each move with its simulations, those of a kept tree included, most first."""
    exploitability: float | None = None
    """After CFR: the mean of what the players' best responses gain, or None if that was not measured."""
    strategy: Any = None
    """After CFR: the `Strategy` that was found or played."""
    error_bound: float | None = None
    """After value iteration, or a proof by tables with chance: the most that `value` can be out by."""
    _score: float | None = field(default=None, repr=False, compare=False)
    """After value iteration in a game whose wins are all alike: the share of wins, with half of the draws."""
    _is_looked_up: bool = field(default=False, repr=False, compare=False)
    """Whether a strategy that was given, or the game's own, answered with no search."""
    _growth: float = field(default=math.inf, repr=False, compare=False)
    """After a search to a depth: how many times more nodes that depth took than half of it did."""
    _even: Any = field(default=0, repr=False, compare=False)
    _is_plain: bool = field(default=False, repr=False, compare=False)

    @property
    def _lead(self) -> Any:
        """How far `value` is above that of an even game."""
        return self.value - self._even

    @property
    def _for_opponent(self) -> Any:
        """`value`, for the other of two players."""
        return Valuation(self._even).for_opponent(self.value)

    @property
    def _outranks_estimates(self) -> bool:
        """Whether it is a win above every estimate, or a loss below every one."""
        return self.ends_in is not None and self._lead != 0 and not self._is_plain

    __repr__ = repr_with_names


class Valued(Protocol):
    """What a result needs to know of the program that found it. A `Kernel` is one."""

    @property
    def valuation(self) -> Valuation:
        """How its values compare."""

    @property
    def is_averaged(self) -> bool:
        """Whether its values are expectations."""

    @property
    def compiled(self) -> bool:
        """Whether the rules are native code."""


class Spending(Protocol):
    """The account of one call, which `SearchThreads` keeps."""

    @property
    def nodes(self) -> int:
        """The moves played so far."""

    @property
    def seconds(self) -> float:
        """The time spent searching so far."""


def ranked_visits(visits: Iterable[tuple[Any, int]]) -> list[tuple[Any, int]]:
    """Moves and their visits, as `Result.visits` has them. They are pairs, since a move need have no hash."""
    return sorted(visits, key=lambda pair: -pair[1])


def with_lines(result: Result, lines: int) -> Result:
    """A result with no more than so many lines."""
    others = [replace(each, alternatives=[]) for each in result.alternatives[: lines - 1]]
    return replace(result, alternatives=others)


def result_of(
    kernel: Kernel, line: list[Any], end: Game, threads: SearchThreads, *, depth: int, proven: bool
) -> Result:
    """The result whose value is that of `end`, the position after `line`. Python's own rules give it."""
    value = kernel.valuation.value_of(end, traits.viewer_of(kernel.root))
    ends_in = len(line) if end.is_over() else None
    return result_with(kernel, value, ends_in, line, threads, depth=depth, proven=proven)


def result_with(
    kernel: Valued,
    value: Any,
    ends_in: int | None,
    line: list[Any],
    threads: Spending,
    *,
    depth: int,
    proven: bool,
) -> Result:
    """The result whose value is already known."""
    valuation, is_estimate = kernel.valuation, ends_in is None and not (proven or kernel.is_averaged)
    return Result(
        move=line[0] if line else None,
        value=value,
        proven=proven,
        ends_in=ends_in,
        line=line,
        depth=depth,
        nodes=threads.nodes,
        seconds=threads.seconds,
        compiled=kernel.compiled,
        _even=valuation.even_estimate if is_estimate else valuation.even,
        _is_plain=valuation.is_plain,
    )
