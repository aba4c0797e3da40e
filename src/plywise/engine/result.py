"""What a search returns."""

from dataclasses import dataclass, field
from typing import Any

from plywise.engine import contract, kinds
from plywise.engine.running.crew import Crew
from plywise.game import Game


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer of `search` or `solve`."""

    move: Any
    """The best move found, or None if the game is over or chance is next."""
    value: Any
    """For the player to move, or player 0 if chance is next, in the game's own units."""
    proven: bool
    """Whether `value` holds under perfect play to the end of the game."""
    ends_in: int | None
    """The plies to the finished game that gave `value`, or None for an estimate or endless play."""
    line: list[Any]
    """The moves that the players are expected to make, from `move` until chance is next."""
    depth: int
    """The last depth that was searched in full. After `solve`, the length of `line`."""
    nodes: int
    """The moves played while searching."""
    seconds: float
    """The time spent searching, without compiling or preparing the table."""
    compiled: bool
    """Whether the rules ran as native code."""
    alternatives: list["Result"] = field(default_factory=list)
    """With `lines=`: the results for the next best moves, best first."""
    from_book: bool = False
    """Whether an opening book gave the move, so that nothing was searched."""
    algorithm: str = "alpha-beta"
    """The method that gave the answer, by the name that `search` takes."""
    playouts: int = 0
    """The simulations of Monte Carlo tree search."""
    exploitability: float | None = None
    """After solving a game with hidden information: the mean of what the players' best responses gain."""
    strategy: Any = None
    """After that too: the `Strategy` that was found."""


def result_of(
    root: Game, line: list[Any], end: Game, crew: Crew, *, depth: int, proven: bool, compiled: bool
) -> Result:
    """The result whose value is that of `end`, the position after `line`. Python's own rules give it."""
    is_duel = root.players == 2 and root.zero_sum
    value_of = contract.zero_sum_value if is_duel else contract.value_of
    is_over = bool(end.is_over())
    value = value_of(end, "utility" if is_over else "evaluate", kinds.viewer_of(root))
    ends_in = len(line) if is_over else None
    return result_with(value, ends_in, line, crew, depth=depth, proven=proven, compiled=compiled)


def result_with(
    value: Any, ends_in: int | None, line: list[Any], crew: Crew, *, depth: int, proven: bool, compiled: bool
) -> Result:
    """The result whose value is already known."""
    return Result(
        move=line[0] if line else None,
        value=value,
        proven=proven,
        ends_in=ends_in,
        line=line,
        depth=depth,
        nodes=crew.nodes,
        seconds=crew.seconds,
        compiled=compiled,
    )
