"""`python -m tools.fit_checkers`: one round of fitting the weights of checkers to its own searches.

It rewrites `weights.py`. Each round learns from the play of the last one's weights.
"""

import numpy as np
import typer

from plywise.games.checkers import Checkers, weights
from plywise.games.checkers.evaluation import ALL_PIECES, EARLY, LATE
from plywise.games.checkers.features import Features, features_of
from tools.regression import fitted
from tools.self_play import Plan, samples
from tools.weight_files import save

DEPTH, MAN, WIN, SPREAD, STIFFNESS = 5, 100, 800, 200, 0.002
PLAN = Plan(openings=(2, 3, 4, 6, 8, 12), depth=lambda _: DEPTH, worth_of_end=lambda end: np.sign(end) * WIN)


def terms_of(position: Checkers) -> np.ndarray:
    """What the early weights multiply, and then the late ones."""
    own, other, kings, player = position.own, position.other, position.kings, position.turn
    mover, waiter = (
        features_of(own, other, kings, player, True),
        features_of(other, own, kings, 1 - player, False),
    )
    lead, share = np.subtract(mover, waiter), (own | other).bit_count() / ALL_PIECES
    return np.concatenate([lead * share, lead * (1 - share)])


def fitted_table(terms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The best weights, scaled to keep the worth of a man."""
    solution = fitted(terms, labels, np.array([*EARLY, *LATE], dtype=float), SPREAD, STIFFNESS)
    table = solution.reshape(2, -1).T
    return (table * MAN / table[Features._fields.index("men")].mean()).round().astype(int)


def main(games: int = 1000, seed: int = 0) -> None:
    """Play, fit and save."""
    rows = [(terms_of(position), label) for position, label in samples(Checkers(), PLAN, games, seed)]
    save(weights, Features._fields, fitted_table(*map(np.array, zip(*rows, strict=True))))


if __name__ == "__main__":
    typer.run(main)
