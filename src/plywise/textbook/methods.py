"""Chooses an algorithm by name, checks its options, and runs it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from plywise.game import Game, SettingError, UnsupportedGameError
from plywise.game.blame import blamed
from plywise.game.quantities import check_count
from plywise.game.wording import one_of
from plywise.textbook.algorithms import variants
from plywise.textbook.algorithms.alpha_beta import alpha_beta
from plywise.textbook.algorithms.beam import beam
from plywise.textbook.algorithms.deepening import iterative_deepening
from plywise.textbook.algorithms.expectiminimax import expectiminimax
from plywise.textbook.algorithms.minimax import minimax
from plywise.textbook.algorithms.negamax import negamax
from plywise.textbook.algorithms.node import CHANCE, MIN, Best, Node
from plywise.textbook.algorithms.quiescence import quiescence
from plywise.textbook.limits import deep_stack
from plywise.textbook.problems.place import Place

_FUNCTIONS: dict[str, Callable[..., Best]] = {
    "alpha-beta": alpha_beta,
    "minimax": minimax,
    "negamax": negamax,
    "expectiminimax": expectiminimax,
    "iterative-deepening": iterative_deepening,
    "quiescence": quiescence,
    "beam": beam,
}
ALGORITHMS = tuple(_FUNCTIONS)
DEFAULT_WIDTH = 2


@dataclass(frozen=True)
class Method:
    """An algorithm with all its arguments but the root."""

    name: str
    function: Callable[..., Best]
    depth: float
    arguments: tuple[Any, ...] = ()
    strict: bool = False
    fail_hard: bool = False

    @property
    def title(self) -> str:
        """Its name for the start of a sentence, with any rule that is not the usual one."""
        rules = ["no cut on a tie"] * self.strict + ["fail-hard"] * self.fail_hard
        return self.name.replace("-d", " d").capitalize() + (f" ({', '.join(rules)})" if rules else "")

    def run(self, root: Node) -> Best:
        """The value for MAX, and the index of the best move."""
        with deep_stack(), blamed():
            value, move = self.function(root, self.depth, *self.arguments)
        return self.for_max(root, value), move

    def negates(self, node: Node) -> bool:
        """Whether the algorithm's values at `node` are for MIN."""
        return self.function is negamax and node.player == MIN

    def for_max(self, node: Node, value: Any) -> Any:
        """One of the algorithm's values at `node`, as MAX sees it."""
        return -value if self.negates(node) else value


def choose_method(
    root: Place,
    algorithm: str | None,
    depth: int | None,
    *,
    strict: bool = False,
    fail_hard: bool = False,
    width: int | None = None,
) -> Method:
    """The method that the options describe, unless they contradict each other or the game."""
    default = "expectiminimax" if root.setup.has_chance else "alpha-beta"
    is_expectimax = algorithm == "expectimax" and root.setup.opponents is not None  # `search` calls it that.
    name = default if algorithm is None or is_expectimax else one_of("algorithm", algorithm, ALGORITHMS)
    limit = inf if depth is None else check_count("depth", depth, least=0)
    is_game = isinstance(root.subject, Game)
    if root.setup.has_chance and name != "expectiminimax":
        what = "the tree has chance nodes"
        if is_game:
            is_modelled = root.setup.opponents is not None
            what = (
                "opponents move by chance"
                if is_modelled
                else f"{type(root.subject).__name__} is a game of chance"
            )
        raise UnsupportedGameError(f"{what}, for which {name} is unsound: use expectiminimax")
    for option, is_given, owner in (
        ("strict", strict, "alpha-beta"),
        ("fail-hard", fail_hard, "alpha-beta"),
        ("width", width is not None, "beam"),
        ("forcing", root.setup.forcing is not None, "quiescence"),
    ):
        if is_given and name != owner:
            raise SettingError(f"{option} is an option of the algorithm {owner}, not of {name}")
    is_told = not is_game or root.setup.forcing is not None or "forcing" in root.subject.__anatomy__.hooks
    if name == "quiescence" and not is_told:
        raise SettingError(
            "quiescence must know the forcing moves: give the game a forcing hook, or from Python give "
            "forcing=, a function of a position and a move"
        )
    if name == "beam":
        width = DEFAULT_WIDTH if width is None else check_count("width", width, least=1)
        return Method(name, beam, limit, (width,))
    if strict or fail_hard:
        return Method(name, variants.alpha_beta, limit, (-inf, inf, strict, fail_hard), strict, fail_hard)
    return Method(name, _FUNCTIONS[name], limit)


def best_index(root: Place, method: Method, move: int | None, first: int = 0) -> int | None:
    """The move that a search chose.

    At depth 0, or if every move is worth the infinity that the player starts from, no move is better than
    another, and so `first` is best. Only quiescence may choose none, by standing pat.
    """
    if move is not None or root.player == CHANCE or root.is_terminal():
        return move
    return None if method.name == "quiescence" and (method.depth == 0 or root.is_cut_off()) else first
