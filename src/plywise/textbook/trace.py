"""`explain`, and the trace that it returns."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from plywise.game import SettingError
from plywise.game.blame import blamed
from plywise.game.move_lists import shown_as_text
from plywise.game.text import shorten
from plywise.game.wording import counted, one_of
from plywise.textbook.methods import Method, best_index, choose_method
from plywise.textbook.picture import Picture
from plywise.textbook.pictures.figure import Figure
from plywise.textbook.pictures.folding import SIBLINGS_DRAWN, Folder
from plywise.textbook.problems.place import Place, Setup, path_to
from plywise.textbook.problems.ranking import is_decided
from plywise.textbook.problems.roots import root_of
from plywise.textbook.stepper.script import LEAVES_WITH_BOARDS, SIBLINGS, script_of
from plywise.textbook.tracing.catalogue import catalogue, saved_leaves
from plywise.textbook.tracing.data import Cut, Step, TraceNode
from plywise.textbook.tracing.listing import listing_of
from plywise.textbook.tracing.record import ORDERS, SORTED_ORDERS, Recorded, Recording
from plywise.textbook.tracing.replay import Replay
from plywise.textbook.wording import number_text

if TYPE_CHECKING:
    from plywise.rules.substitutes import Opponents

MOST_STEPPED_UNASKED = 50_000
"""The nodes visited by the largest search that a notebook shows as a stepper."""


def explain(
    problem: object,
    /,
    depth: int | None = None,
    *,
    algorithm: str | None = None,
    branching: int | Sequence[int] | None = None,
    min_root: bool = False,
    order: str = "left-to-right",
    strict: bool = False,
    fail_hard: bool = False,
    width: int | None = None,
    cutoff: Callable[[Any, int], object] | None = None,
    evaluate: Callable[[Any, int], float] | None = None,
    forcing: Callable[[Any, Any], object] | None = None,
    opponents: "Opponents | None" = None,
) -> "Trace":
    """Search a typed-in tree or a position as a textbook does, and show the work.

    - `depth`: the players' moves to look ahead. By default, to the end.
    - `algorithm`: `alpha-beta`, `minimax`, `negamax`, `expectiminimax`, `iterative-deepening`, `quiescence`
      or `beam`. By default alpha-beta, or expectiminimax where there is chance.
    - `branching` groups a flat row of leaves, and `min_root` has MIN move first in a tree.
    - `order`: `left-to-right`, `right-to-left`, `best-first`, `worst-first` or `by-estimate`.
    - `strict` cuts only on a strict inequality, and `fail_hard` clamps results to the window.
    - `width` is the beam's, and `forcing(position, move)` picks the moves for quiescence.
    - `cutoff(position, moves_from_the_root)` stops the search early; `evaluate(position, player)` estimates.
    - `opponents` is as for `search`. Their moves become chance nodes, and still use up `depth`.
    """
    with blamed():
        root = root_of(problem, Setup(cutoff, evaluate, forcing, opponents), branching, min_root)
        method = choose_method(root, algorithm, depth, strict=strict, fail_hard=fail_hard, width=width)
        order = one_of("order", order, ORDERS)
        if order in SORTED_ORDERS and root.setup.has_chance:
            raise SettingError(f"expectiminimax reads every leaf, so there is no {order} order for it")
        return Trace(root, method, order)


class Trace(Picture):
    """What a search did. `explain` makes one; the details are worked out on first use."""

    value: Any
    """For MAX in a tree. In a game, for the player to move, or player 0 at a chance node."""
    move: Any
    """The first best move that was searched: in a tree, the child's index. None at a leaf or chance node."""
    evaluated: int
    """The leaves read, over all rounds of iterative deepening."""
    visited: int
    """The nodes entered, the root and the leaves included."""
    algorithm: str
    """The name of the algorithm that ran."""

    def __init__(self, root: Place, method: Method, order: str) -> None:
        self._root, self._method = root, method
        self._featured: int | None = None
        """The index of a move at the root that a folded picture opens, in place of the best."""
        self._record = record = Recording(root, order, method.depth)
        value, move = method.run(record.root)
        record.room = inf
        self._skipped = list(record.skipped())
        self._index = best_index(root, method, move, next(iter(record.root.played), 0))
        self._is_decided = record.has_estimates and is_decided(value)
        self.value, self.move = root.plain(value), None if self._index is None else root.own_move(self._index)
        self.evaluated, self.visited, self.algorithm = record.evaluated, record.visited, method.name

    @cached_property
    def pruned(self) -> list[list[int]]:
        """The root of each skipped subtree, as a path of 0-based indexes, from left to right."""
        return [[*path_to(node), move] for node, move in self._skipped]

    @cached_property
    def saved(self) -> int | None:
        """The leaves in the skipped subtrees.

        None where minimax gives nothing to compare with (iterative deepening, quiescence), and for a game
        whose skipped subtrees hold more than 50,000 positions.
        """
        if self.algorithm in ("iterative-deepening", "quiescence"):
            return None
        with blamed():
            return saved_leaves(self._record, self._skipped)

    @property
    def nodes(self) -> list[TraceNode]:
        """Every node with its value or bound, parents before children. The root is first."""
        _ = self._replay
        return self._catalogue[0]

    @cached_property
    def cuts(self) -> list[Cut]:
        """The reason for each subtree in `pruned`, in the same order."""
        replay = self._replay
        halts = {node: halt for halt in replay.halts for node in halt.skipped}
        cuts = []
        for parent, move in self._skipped:
            node = parent.child(move)
            halt = halts[node]
            reason = replay.sentences.skipped([node], halt.because)
            cuts.append(Cut(node=node.id, cause=halt.cause, is_deep=halt.is_deep, reason=reason))
        return cuts

    @property
    def steps(self) -> list[Step]:
        """What the algorithm did, in order."""
        return self._full_replay.steps

    @property
    def listing(self) -> list[str]:
        """The source of the algorithm that ran. `Step.line` is an index into it."""
        return list(listing_of(self._method.function).lines)

    @property
    def line(self) -> list[Any]:
        """The principal line, starting with `move`. It ends at a leaf or a chance node."""
        if not self._record.root.played:
            return [] if self._index is None else [self.move]
        line = [self._catalogue[1][node.id] for node in self.nodes if node.is_principal]
        return [self._record.place(node.parent).own_move(node.index) for node in line if node.parent]

    def path(self, node: int) -> list[int]:
        """The 0-based indexes that lead from the root to the node with this id."""
        return path_to(self._catalogue[1][node])

    def position(self, node: int) -> Any:
        """The position at the node with this id, or in a typed-in tree the subtree."""
        return self._catalogue[1][node].subject()

    def to_dict(self) -> dict[str, Any]:
        """The whole trace as dicts, lists, numbers and text. A game's moves are text here."""
        return {
            **self._answer(),
            "listing": self.listing,
            "nodes": list(map(_as_dict, self.nodes)),
            "cuts": list(map(_as_dict, self.cuts)),
            "steps": list(map(_as_dict, self.steps)),
        }

    def __repr__(self) -> str:
        move = self._record.is_game and shown_as_text(self._root.subject, self.move)
        return (
            f"<Trace of {self.algorithm}: value={self.value!r}, move={move or repr(self.move)}, "
            f"evaluated={self.evaluated}, {counted(len(self._skipped), 'subtree')} pruned>"
        )

    def _answer(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        index = self._index
        return {
            "value": self.value,
            "move": self._root.label(index) if self._record.is_game and index is not None else self.move,
            "evaluated": self.evaluated,
            "pruned": self.pruned,
            "algorithm": self.algorithm,
        }

    @cached_property
    def _catalogue(self) -> tuple[list[TraceNode], list[Recorded]]:
        with blamed():
            return catalogue(self._record)

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self._record, self._method, self._catalogue[0], with_steps=False)

    @cached_property
    def _full_replay(self) -> Replay:
        return Replay(self._record, self._method, self._catalogue[0], with_steps=True)

    def _script(self, max_leaves: int | None) -> dict[str, Any]:
        if max_leaves is None and self._record.is_game:
            max_leaves = LEAVES_WITH_BOARDS
        with blamed():
            figure = self._figure(max_leaves, SIBLINGS)
            return script_of(self._full_replay, self._catalogue[1], figure, self.evaluated, self.saved)

    def _repr_html_(self) -> str | None:
        """The stepper, for a notebook. A large search gives None, so that its SVG is shown instead."""
        return super()._repr_html_() if self.visited <= MOST_STEPPED_UNASKED else None

    def _figure(self, max_leaves: int | None, siblings: int = SIBLINGS_DRAWN) -> Figure:
        replay, record = self._replay, self._record
        root = Folder(self.nodes, self.cuts, record, self._featured).root(max_leaves, siblings)
        drawn = {spot.node for spot in root.walk()}
        halts = [halt for halt in replay.halts if any(node.id in drawn for node in halt.skipped)]
        reasons = [replay.sentences.skipped(halt.skipped, halt.because) for halt in halts]
        if len(halts) < len(replay.halts):
            reasons.append(
                f"The parts that are folded away hold {counted(len(replay.halts) - len(halts), 'cut')}."
            )
        return Figure(root, None if record.is_game else self._root.subject.title, self._summary(), reasons)

    def _summary(self) -> str:
        index, move = self._index, ""
        if index is not None and self._record.is_game and self._record.root.played:
            move = f", by the move {shorten(self._root.label(index) or '')}"
        elif index is not None and self._record.root.played:
            child = self.nodes[self._record.root.child(index).id]
            move = f", by move {index} ({shorten(child.move or f'to {child.name}')})"
        read = counted(self.evaluated, "leaf", "leaves")
        if self.saved:
            read = f"{self.evaluated:,} of {self.evaluated + self.saved:,} leaves and saved {self.saved:,}"
        elif self._skipped:
            read += f" and skipped {counted(len(self._skipped), 'subtree')}"
        order = " It went from right to left." if self._record.order == "right-to-left" else ""
        value = number_text(self.value, self._is_decided)
        return f"Value {value}{move}. {self._method.title} read {read}.{order}"


def _as_dict(item: Any) -> dict[str, Any]:
    values = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    return {name: list(value) if isinstance(value, tuple | list) else value for name, value in values.items()}
