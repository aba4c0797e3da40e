"""What `search` is asked, other than its limits."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from plywise.compiler.program import EntryPoint
from plywise.game import Game
from plywise.game.hooks import SEARCH_HOOKS
from plywise.game.views import has_hidden_information
from plywise.runtime.compiled.worker import NO_LIMIT
from plywise.searches.core.compiled.endgames.probing import look_up_root
from plywise.searches.core.compiled.ordering import EVERY_AID, Aid
from plywise.searches.core.compiled.random_games import play_at_random
from plywise.searches.core.compiled.repetition import report_key
from plywise.searches.core.knowledge import EndgameTables, LearnedEvaluation
from plywise.searches.core.result import Result
from plywise.searches.core.selectivity import FULL_WIDTH, Selectivity, selectivity_for

SOLVE_CALLS = ("utility", *SEARCH_HOOKS)
SEARCH_CALLS = ("evaluate", *SOLVE_CALLS)
"""The methods of a game that are tried in Python after a fault."""


@dataclass(frozen=True)
class SearchRequest:
    """The arguments of `Engine.search`, checked and completed."""

    position: Game
    selectivity: Selectivity = FULL_WIDTH
    exact: bool = False
    moves: list[Any] | None = None
    lines: int = 1
    on_depth: Callable[[Result], object] | None = None
    aids: Aid = EVERY_AID
    model: LearnedEvaluation | None = None
    names_model: bool = False
    """Whether the caller asked for the model, which is otherwise the game's own."""
    own_model: Callable[[], LearnedEvaluation | None] = lambda: None
    """Loads the game's own model, which `solve` needs only if it falls back on a search."""
    endgames: EndgameTables | None = None
    algorithm: str = "alpha-beta"
    seed: int = 0
    runners_up: int = 0
    """MCTS ends by giving at least so many alternatives, for which it does no extra work."""
    samples: int = NO_LIMIT
    """A method that samples stops after this many playouts, worlds or iterations."""
    guess: Any = None
    """The value that a proof is expected to give, if a position like this one has shown it."""
    options: dict[str, Any] = field(default_factory=dict)
    """The keywords that only this algorithm takes."""

    def as_search(self, exact: bool) -> "SearchRequest":
        """The search that a `solve` falls back on, with the game's default techniques and its own model."""
        model = None if exact else self.own_model()
        selectivity = selectivity_for(self.position, exact, {}, None if model is None else model._style)
        return replace(self, selectivity=selectivity, model=model, exact=exact)

    @property
    def probes(self) -> list[EntryPoint]:
        """The entry point that brings the probing of endgame tables into a program, if there are any."""
        return [look_up_root] if self.endgames else []

    @property
    def beside_deepening(self) -> list[EntryPoint]:
        """The entry points that every search to a depth has in its program, beside its own."""
        return [report_key, play_at_random, *self.probes]

    @property
    def can_prove(self) -> bool:
        """Whether the method's values are those of perfect play, by players who see everything."""
        return self.algorithm != "paranoid" and not has_hidden_information(self.position)

    @property
    def prunes(self) -> bool:
        """Whether the search may leave out moves that minimax would try."""
        chosen = self.selectivity
        return bool(chosen.null_move or chosen.reductions or chosen.futility or chosen.probcut or chosen.beam)
