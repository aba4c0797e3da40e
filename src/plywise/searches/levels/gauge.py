"""Plays a few seeded games with a shallow search, to find the ten styles that suit a game.

The answer is the same for every position, and is kept in the compile cache.
"""

import dataclasses
import functools
import math
import random

from plywise.game import CHANCE, Game, UnsupportedGameError
from plywise.game.base import child_of, copy_position, legal_move, own_start
from plywise.game.blame import blamed
from plywise.game.playouts import playout
from plywise.rules import contract, traits
from plywise.rules.book_keys import key_of
from plywise.rules.provenance import GameKey, remembered
from plywise.runtime.limits import Limits
from plywise.runtime.threads import SearchThreads
from plywise.searches import methods
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.levels import spacing
from plywise.searches.levels.choice import is_decided
from plywise.searches.levels.ladder import LADDER, Style, horizon
from plywise.searches.levels.spacing import MOST_LINES, Choice

GAUGE = LADDER[0]
"""The level whose search values the moves."""
MOST_CHOICES, MOST_GAMES, MOST_PLIES, MOST_NODES = 400, 40, 4000, 400_000
"""Play ends at the first of these totals."""
INTERPRETED_COST = 10
"""A node of interpreted rules counts as this many, so that a slow game's first move is not long delayed."""
BEST_SHARE = 0.5
"""The share of the moves that are the best ones. The others are any that is not seen to lose."""
LONG_GAME = 32
"""A position from which play lasts this many plies is as good as the start."""


def styles_for(request: SearchRequest, state: EngineState) -> list[Style]:
    """A style for each level. The call's limits do not hold for the games that measure them."""
    position, model = request.position, request.model
    rules = (state.game or GameKey(position)).fingerprint
    with blamed():
        start = own_start(position) or _stand_in(position, rules)
        subject = rules, _key_or_none(start), state.interpreted, *position.__anatomy__.policies
    searcher = request.algorithm, request.selectivity, model and model._digest

    def find() -> list[Style]:
        plain = dataclasses.replace(request, position=start, moves=None, on_depth=None, endgames=None, seed=0)
        plain, threads = dataclasses.replace(plain, lines=MOST_LINES, samples=GAUGE.samples), state.threads
        try:
            return spacing.styles(_games(plain, state))
        finally:
            state.clear()
            state.threads = threads

    return [Style(*style) for style in remembered(find, "styles", subject, searcher)]


def _key_or_none(start: Game) -> int | None:
    """A state that cannot be hashed leaves only the rules to go by."""
    try:
        return key_of(start)
    except UnsupportedGameError:
        return None


@dataclasses.dataclass
class _StandIn:
    """A position, and the plies of a random game from it, up to `LONG_GAME`."""

    position: Game | None = None
    plies: int = 0


@functools.lru_cache(maxsize=64)
def _recent_stand_in(rules: str) -> _StandIn:
    return _StandIn()


def _stand_in(position: Game, rules: str) -> Game:
    """In place of a start: the first position that is searched, unless a later one has far more play left."""
    kept = _recent_stand_in(rules)
    if kept.position is None or 2 * kept.plies < LONG_GAME:
        plies = sum(1 for _ in playout(position, LONG_GAME, random.Random(0), in_place=True))
        if kept.position is None or plies > 2 * kept.plies:
            kept.position, kept.plies = copy_position(position), plies
    return kept.position


def _games(request: SearchRequest, state: EngineState) -> list[list[Choice]]:
    """The choices of each game in which neither side saw the end. The last game may be unfinished."""
    start = position = request.position
    rng, games, nodes = random.Random(0), [list[Choice]()], 0
    for _ in range(0 if start.is_over() else MOST_PLIES):
        with blamed():
            if position.is_over():
                position = start
                games.append([])
            move = traits.random_move(position, rng)
        if len(games) > MOST_GAMES or sum(map(len, games)) >= MOST_CHOICES or nodes >= MOST_NODES:
            break
        if position.turn != CHANCE and position.turn not in position.__anatomy__.policies:
            state.clear()
            state.threads = SearchThreads(Limits(None, horizon(GAUGE.depth, start.chance), MOST_NODES))
            here = dataclasses.replace(request, position=position)
            chosen = state.repeatably(functools.partial(methods.search, here, state))
            nodes += chosen.nodes * (1 if chosen.compiled else INTERPRETED_COST)
            if _is_open(chosen):
                lines = list(filter(_is_open, [chosen, *chosen.alternatives]))
                chosen = chosen if rng.random() < BEST_SHARE else rng.choice(lines)
                games[-1].append(Choice(int(position.turn), list(map(_value, lines)), _value(chosen)))
            move = legal_move(position, chosen.move)
        with blamed():
            position = child_of(position, move)
    return games


def _is_open(line: Result) -> bool:
    return not is_decided(line) and math.isfinite(_value(line))


def _value(line: Result) -> float:
    return contract.nearest_float(line.value)
