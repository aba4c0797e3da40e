"""`Call`: one `search` or `solve`, from the caller's position to the result that the caller gets."""

import dataclasses
import functools
import warnings
from typing import Any

from plywise.game import Game, RulesError
from plywise.game.base import child_of, legal_move, legal_moves, portable_move, private_copy
from plywise.game.blame import blamed, caller_level
from plywise.game.move_lists import with_names
from plywise.game.state.held_moves import is_plain, lookalikes, portable_moves
from plywise.rules import contract
from plywise.rules.provenance import GameKey
from plywise.rules.substitutes import Evaluate, Opponents, with_all_revealed, with_substitutes
from plywise.rules.unseen import LEAST_REPLAYED, MOST_REPLAYED, Watch
from plywise.searches import hosted, methods
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.levels.ladder import Level


class Call:
    """Runs a request on `root`, a private copy of the caller's position.

    It also watches for interpreted rules that draw random numbers or keep state outside the position. These
    void any proof, and with it all that the transposition table holds.
    """

    def __init__(self, position: Game, state: EngineState) -> None:
        contract.check_position(position)
        self.root = private_copy(position)
        self.game = state.game = GameKey(self.root)
        self._position, self._state, self._watch = position, state, Watch(self.root)

    def substitute(self, evaluate: Evaluate | None, opponents: Opponents | None) -> None:
        """Search with the caller's functions. `game` stays the game that books and tables were made for."""
        self._take(with_substitutes(self.root, evaluate, opponents))

    def reveal(self) -> bool:
        """Search as in a game of perfect information if the `revealed` hook allows it, and say if it does."""
        with blamed():
            self._take(with_all_revealed(self.root))
        return self.root.__anatomy__.is_revealed

    def _take(self, root: Game) -> None:
        if root is not self.root:
            self.root, self._watch, self._state.game = root, Watch(root), GameKey(root)

    def search(self, request: SearchRequest, may_combine: bool = False, level: Level | None = None) -> Result:
        """The result of a request, at a level if it has one. With `may_combine`, other methods may help."""
        result = hosted.search(request, self._state, may_combine, level)
        if not result.compiled and (flaw := self._flaw(_replayed(result))):
            warnings.warn(flaw, RuntimeWarning, stacklevel=caller_level())
        return self.answer(result)

    def method_to_solve(self, options: dict[str, Any]) -> str:
        """The method that solves the game. Refuses a game that has none, and any option that it lacks."""
        self._watch.refuse_chance()
        algorithm = methods.checked(self.root, methods.to_solve(self.root, options))
        if options:
            methods.check_request(self.root, algorithm, None, False, options)
            for name in options.keys() - methods.options_of(algorithm):
                raise TypeError(f"there is no option named {name!r} for solving {type(self.root).__name__}")
        return algorithm

    def solve(self, request: SearchRequest) -> Result:
        """The proof by the request's method. A `RulesError` takes the place of one that is void."""
        state = self._state
        solve = functools.partial(methods.METHODS[request.algorithm].code.solve, request, state)
        result: Result = solve() if state.threads.limits.nodes is None else state.repeatably(solve)
        if not result.compiled and (flaw := self._flaw(_replayed(result))):
            raise RulesError(flaw)
        if result.algorithm != request.algorithm:
            result = dataclasses.replace(result, algorithm=methods.name_for(result, request.algorithm))
        return self.answer(result)

    def answer(self, result: Result) -> Result:
        """A result with the caller's own objects in its moves, and with no proof that is void."""
        line = self._line(result.line)
        move = line[0] if line else result.move
        proven = result.proven and (result.compiled or self._watch.flaw(_replayed(result)) is None)
        is_changed = line is not result.line or move is not result.move or proven != result.proven
        if is_changed or result.alternatives:
            others = [self.answer(other) for other in result.alternatives]
            result = dataclasses.replace(result, move=move, line=line, proven=proven, alternatives=others)
        if not all(is_plain(self.root, move) for move, _ in result.visits):
            result = dataclasses.replace(result, visits=self._visits(result.visits))
        return with_names(result, self.root, "move", "line")

    def blame_unseen_state(self, error: Exception) -> None:
        """Rules that do not give the same answer twice make a search fail in many ways, so name the cause."""
        if (flaw := self._flaw(MOST_REPLAYED)) and flaw != str(error):
            raise RulesError(flaw) from error

    def _flaw(self, plies: int) -> str | None:
        """What voids the proofs of this call, if anything. The transposition table is then cleared."""
        if flaw := self._watch.flaw(plies):
            self._state.clear()
        return flaw

    def _visits(self, visits: list[tuple[Any, int]]) -> list[tuple[Any, int]]:
        """The visits, with the caller's own objects in the moves."""
        position, (moves, counts) = _owner_of(self._position), zip(*visits, strict=True)
        legal = legal_moves(position)
        own = dict(zip(portable_moves(position, legal), legal, strict=True))
        names = portable_moves(self.root, moves)
        found = [own[name] if name in own else self._line([name])[0] for name in names]
        return list(zip(found, counts, strict=True))

    def _line(self, line: list[Any]) -> list[Any]:
        """The line in the caller's own objects.

        A later move that looks just like another of its position is given as a `PortableMove` instead.
        """
        if all(is_plain(self.root, move) for move in line):
            return line
        position, moves = _owner_of(self._position), list[Any]()
        for move in line:
            named = move if moves else portable_move(self.root, legal_move(self.root, move))
            own = legal_move(position, named)
            is_clear = not moves or len(lookalikes(own, legal_moves(position))) == 1
            moves.append(own if is_clear else portable_move(position, own))
            position = child_of(position, own)
        return moves


def _owner_of(position: Game) -> Game:
    """An adapted position is a copy of one with the user's own board, on which the move is to be played."""
    parent: Game | None = getattr(position, "_parent", None)
    if position.__held__ is None or parent is None or parent != position:
        return position
    return _owner_of(parent)


def _replayed(result: Result) -> int:
    """How many plies are worth replaying to vet a result: none unless it is a proof."""
    return LEAST_REPLAYED + result.nodes if result.proven else 0
