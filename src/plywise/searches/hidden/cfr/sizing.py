"""Judges the size of a game's tree, and lists it for CFR if it fits."""

import itertools
import random

from plywise.game import Game
from plywise.game.blame import blamed
from plywise.game.playouts import playout
from plywise.rules import contract
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.runtime.fallback import run_job
from plywise.runtime.limits import Limits
from plywise.runtime.threads import SearchThreads
from plywise.searches.hidden.cfr.compiled import regrets, sequence_form
from plywise.searches.hidden.cfr.public_solver import PublicSolver
from plywise.searches.hidden.cfr.solver import Solver
from plywise.searches.hidden.cfr.whole_tree import WholeTreeSolver, too_large

Capacities = dict[bool, int]
"""The most positions in a tree, if the rules are compiled and if they are not."""

LARGEST: Capacities = {True: 20_000_000, False: 500_000}
PROBES, WITNESSES, HOPELESS = 32, 4, 1000
"""A tree is refused at once if `WITNESSES` of `PROBES` random games show it `HOPELESS` times too large."""


def solver_for(
    start: Game, threads: SearchThreads, interpreted: bool, capacities: Capacities = LARGEST
) -> Solver:
    """A solver whose tree is complete, whatever the limits. Refuses a game that CFR cannot solve."""
    if "hands" in start.__anatomy__.hooks:
        return run_job(
            start,
            [regrets.improve, regrets.conclude],
            lambda kernel: PublicSolver(kernel, capacities[True]),
            interpreted=True,
            calls=("utility",),
            parameters=frozenset([regrets.PUBLIC_TREE]),
        )
    with blamed():
        if is_hopeless(start, capacities[True]):
            raise too_large(start, capacities[True])
    with threads.within(Limits()):
        return run_job(
            start,
            [sequence_form.build, sequence_form.locate, regrets.improve, regrets.conclude],
            lambda kernel: WholeTreeSolver(kernel, threads, capacities[kernel.compiled]),
            calls=("utility",),
            interpreted=interpreted,
            threads=threads,
        )


def is_hopeless(start: Game, capacity: int, player: int | None = None) -> bool:
    """Whether the tree has far more positions than `capacity`. With a `player`, only its moves branch."""
    witnesses = (seed for seed in range(PROBES) if _suggests_over(start, seed, HOPELESS * capacity, player))
    return len(list(itertools.islice(witnesses, WITNESSES))) == WITNESSES


def _suggests_over(start: Game, seed: int, size: int, player: int | None) -> bool:
    """Knuth's estimate: the product of the numbers of moves along a random game is on average the leaves."""
    estimate = 1
    for position in playout(start, MAX_PLY, random.Random(seed), in_place=True):
        is_branching = not position.is_over() and player in (None, position.turn)
        if is_branching and (estimate := estimate * len(contract.moves_of(position))) > size:
            return True
    return False
