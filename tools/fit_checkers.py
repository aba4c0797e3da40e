"""`python -m tools.fit_checkers`: one round of fitting the weights of checkers to its own searches.

It rewrites `weights.py`. Each round learns from the play of the last one's weights.
"""

import numpy as np
import typer

from plywise.games.checkers import Checkers, weights
from plywise.games.checkers.evaluation import ALL_PIECES, EARLY, LATE
from plywise.games.checkers.features import Features, features_of
from tools.self_play import Plan, samples
from tools.weight_files import save

DEPTH, MAN, WIN, STEPS = 5, 100, 800, 12
SPREAD = 200
"""Values are compared as `tanh(value / SPREAD)`, since it matters little how large a winning lead is."""
STIFFNESS = 0.002
"""Holds a weight near its last value where the samples say little of it."""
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


def fitted(terms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weights of least squared error, by Gauss-Newton steps, scaled to keep the worth of a man."""
    last = np.array([*EARLY, *LATE], dtype=float)
    solution, stiffness = last.copy(), STIFFNESS * len(labels) / SPREAD**2
    for _ in range(STEPS):
        guesses = np.tanh(terms @ solution / SPREAD)
        errors, slopes = np.tanh(labels / SPREAD) - guesses, terms * ((1 - guesses**2) / SPREAD)[:, None]
        curvature = slopes.T @ slopes + stiffness * np.eye(len(last))
        solution += np.linalg.solve(curvature, slopes.T @ errors - stiffness * (solution - last))
    typer.echo(f"{len(labels):,} positions, with an error of {np.std(errors):.3f}")
    table = solution.reshape(2, -1).T
    return (table * MAN / table[Features._fields.index("men")].mean()).round().astype(int)


def main(games: int = 1000, seed: int = 0) -> None:
    """Play, fit and save."""
    rows = [(terms_of(position), label) for position, label in samples(Checkers(), PLAN, games, seed)]
    save(weights, Features._fields, fitted(*map(np.array, zip(*rows, strict=True))))


if __name__ == "__main__":
    typer.run(main)
