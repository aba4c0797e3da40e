"""Settles how a player without Python searches a game, just as `Engine.search` does for each position."""

import itertools
import random
from collections.abc import Callable
from typing import Any

from plywise.books.rows import rows_of
from plywise.engine.knowledge import BookChoice
from plywise.engine.setting import Setting, Wishes
from plywise.game import Game, UnsupportedGameError
from plywise.game.base import start_of
from plywise.game.blame import blamed
from plywise.game.playouts import playout
from plywise.game.state.held_moves import is_plain
from plywise.learning.choice import ModelChoice
from plywise.rules import contract
from plywise.rules.valuation import valuation_of
from plywise.runtime.limits import Limits
from plywise.searches import methods
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.selectivity import selectivity_for
from plywise.searches.hidden import checks
from plywise.searches.mcts.driver import settings_of
from plywise.searches.searcher import DEFAULT_TABLE_MB, Searcher
from plywise.searches.standalone.compiled.positions import is_simple
from plywise.searches.standalone.player import Standalone

SAMPLED_PLIES, PLIES_BETWEEN_SAMPLES = 200, 7
PYTHON_ONLY_METHODS = ("expectimax", "mccfr", "simulation")
PYTHON_ONLY_HOOKS = ("convention", "face_up", "hands", "outline", "revealed", "strategy")


def standalone(
    position: Game,
    *,
    model: ModelChoice = None,
    book: BookChoice = None,
    algorithm: str | None = None,
    table_mb: float = DEFAULT_TABLE_MB,
    **techniques: Any,
) -> Standalone:
    """The player for the game that starts at `position`. The keywords are those of `search`."""
    searcher = Searcher(1, table_mb)
    with searcher.call(position, Limits()) as call:
        wishes = Wishes(algorithm, None, True, False, 1, model, None, techniques)
        setting = Setting(call, wishes, False)
        free = setting.request()
        _refuse_unless_compiled(free[0])
        deep_algorithm = algorithm if methods.METHODS[free[0].algorithm].has_depth else None
        deep = Setting(call, wishes._replace(algorithm=deep_algorithm, depth=1), False).request()
        with blamed():
            line = list(playout(call.root, SAMPLED_PLIES, random.Random(0)))
            samples = [each for each in line[::PLIES_BETWEEN_SAMPLES] if not each.is_over()]
            _refuse_varying_settings(samples, call.game.fingerprint)
            moves = [(move, is_plain(each, move)) for each in samples for move in contract.moves_of(each)]
        player = Standalone(free, deep, searcher.state, not all(is_value for _, is_value in moves))
        if player.compares_held_moves:
            _refuse_unless_told_apart(position, [move for move, is_value in moves if is_value])
        if opening_book := setting.knowledge.book(book):
            with blamed():
                player.take_book(rows_of(opening_book, call.game))
        return player


def _refuse_unless_compiled(request: SearchRequest) -> None:
    root, name = request.position, type(request.position).__name__
    needs = [f"the {hook} hook" for hook in PYTHON_ONLY_HOOKS if hook in root.__anatomy__.hooks]
    needs += [option for option, value in request.options.items() if value is not None]
    if request.algorithm in PYTHON_ONLY_METHODS:
        needs.insert(0, methods.METHODS[request.algorithm].title)
    if needs:
        raise UnsupportedGameError(
            f"{name} is searched with {needs[0]}, which does not yet run without Python"
        )
    if request.algorithm == "cfr" and root != start_of(root):
        raise UnsupportedGameError(f"CFR solves {name} from its start, so its player has to begin there")
    if "sample" in root.__anatomy__.hooks:
        with blamed():
            checks.vet(root)
    elif request.algorithm in ("determinized", "ismcts"):
        raise UnsupportedGameError(f"{name} has no sample hook, which {request.algorithm} needs")


def _refuse_unless_told_apart(position: Game, plain_moves: list[Any]) -> None:
    """Compiled code knows the plain moves from those that hold objects only by their being simple."""
    for move in itertools.filterfalse(is_simple, plain_moves):
        problem = f"some moves of {type(position).__name__} hold objects of their position"
        advice = f"the others must be numbers, strings or tuples of those, and not {move!r}"
        raise UnsupportedGameError(f"{problem}, so without Python {advice}")


def _refuse_varying_settings(samples: list[Game], rules: str) -> None:
    """Python asks for these at every root, and a player without it has only those of the start."""
    settings: dict[str, Callable[[Game], object]] = {
        "what monte_carlo() gives": settings_of,
        "what selectivity() gives": lambda position: selectivity_for(position, False, {}),
        "the sum of the utilities": lambda position: valuation_of(position, rules).even,
    }
    for what, setting_of in settings.items():
        if any(setting_of(each) != setting_of(samples[0]) for each in samples):
            name = type(samples[0]).__name__
            raise UnsupportedGameError(f"in {name}, {what} changes during a game, so its search needs Python")
