"""Settles how a root is searched: by which method, with which model, tables and techniques."""

from typing import TYPE_CHECKING, Any, NamedTuple

from plywise.engine.knowledge import Knowledge
from plywise.learning.choice import ModelChoice
from plywise.searches import methods
from plywise.searches.call import Call
from plywise.searches.core.knowledge import LearnedEvaluation
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.selectivity import TECHNIQUES, selectivity_for

if TYPE_CHECKING:
    from plywise.tablebases.endgames import Source


class Wishes(NamedTuple):
    """The arguments of `search` that bear on the choice."""

    algorithm: str | None
    depth: int | None
    has_level: bool
    exact: bool
    lines: int
    model: ModelChoice
    endgames: "Source | None"
    techniques: dict[str, Any]


class Setting:
    """Refuses wishes that do not suit the game, or each other. It may have the call reveal its root."""

    def __init__(self, call: Call, wishes: Wishes, interpreted: bool) -> None:
        algorithm, depth, has_level, exact, lines, model, endgames, techniques = wishes
        needs_depth = depth is not None or call.root.__anatomy__.given_evaluate is not None
        needs_depth = needs_depth or any((exact, endgames, *map(techniques.get, TECHNIQUES)))
        self._is_free = algorithm is None and not needs_depth
        if not has_level and methods.may_reveal(algorithm, techniques) and call.reveal():
            needs_depth, self._is_free, model = True, False, False
        self._root = root = call.root
        if algorithm is None:
            algorithm = methods.choose(root, needs_depth or bool(model), techniques, interpreted)
        self.algorithm = algorithm = methods.checked(root, algorithm)
        methods.check_request(root, algorithm, depth, exact, techniques)
        self._options = {
            name: techniques[name] for name in methods.options_of(algorithm) if name in techniques
        }
        self._switches = {name: value for name, value in techniques.items() if name not in self._options}
        self._exact, self._lines, self._choice = exact, lines, model
        self.knowledge = Knowledge(call.game, exact, lines, root)
        self._take_model(self.knowledge.model(model) if model or any(self._switches.values()) else None)
        self._tables = self.knowledge.tables(endgames, algorithm, interpreted)

    def request(self, **fields: Any) -> tuple[SearchRequest, bool]:
        """The request with some more fields, and whether other methods may help with it.

        The game's own model is loaded only now, so that a book's move need not wait for it.
        """
        if self._choice is None and (own := self.knowledge.model()):
            self._take_model(own)
        algorithm = self.algorithm
        if self._is_free and self._model:
            algorithm = methods.for_model(algorithm, self._model._style)
        request = SearchRequest(
            self._root,
            self._selectivity,
            self._exact,
            lines=self._lines,
            model=self._model,
            names_model=bool(self._choice),
            endgames=self._tables,
            algorithm=algorithm,
            options=self._options,
            **fields,
        )
        return request, self._is_free and (not self._choice or algorithm == "mcts")

    def _take_model(self, model: LearnedEvaluation | None) -> None:
        self._model = model
        self._selectivity = selectivity_for(
            self._root, self._exact, self._switches, model._style if model else None
        )
