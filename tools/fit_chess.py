"""`python -m tools.fit_chess`: one round of fitting the weights of chess to its own searches.

It rewrites `weights.py`. Each round learns from the play of the last one's weights.
"""

import importlib
from collections.abc import Iterator
from unittest import mock

import numpy as np
import typer

from plywise.games.chess import Chess, evaluation, fen, terms, weights
from tools.regression import fitted
from tools.self_play import Plan, samples
from tools.weight_files import save

DEPTH, WIN, DECIDED, SPREAD, STIFFNESS = 4, 1500, 900, 400, 0.008
PLAN = Plan(openings=(2, 4, 6, 8, 10), depth=lambda _: DEPTH, worth_of_end=lambda end: np.sign(end) * WIN)
NAMES = list(weights.WEIGHTS)
DIGIT_BITS = 16


def terms_of(positions: list[Chess]) -> Iterator[np.ndarray]:
    """For the player to move: what the middlegame weights multiply, and then the endgame ones.

    With each weight replaced by a digit of its own in one long int, the evaluation's sum spells the counts.
    """
    scales = [
        evaluation.scale_for(each, int(each.evaluate(0) < 0)) / evaluation.FULL_SCALE for each in positions
    ]
    digits = {name: (1 << DIGIT_BITS * place, 0) for place, name in enumerate(NAMES)}
    above_zero = sum(digit for digit, _ in digits.values()) << DIGIT_BITS - 1
    with mock.patch.dict(weights.WEIGHTS, digits):
        importlib.reload(terms)
    try:
        for position, scale in zip(positions, scales, strict=True):
            fen.settle(position)
            spelt = (evaluation.weighted_sum(position) + above_zero).to_bytes(2 * len(NAMES), "little")
            counts = (np.frombuffer(spelt, "<u2") - 2.0 ** (DIGIT_BITS - 1)) * (
                -scale if position.turn else scale
            )
            share = evaluation.phase_of(position) / terms.FULL_PHASE
            yield np.concatenate([counts * share, counts * (1 - share)])
    finally:
        importlib.reload(terms)


def fit_and_save(rows: list[tuple[Chess, float]]) -> None:
    """Fit the weights to labelled positions."""
    last = np.array(list(weights.WEIGHTS.values()), dtype=float).T.flatten()
    counts = np.array(list(terms_of([position for position, _ in rows])))
    solution = fitted(counts, np.array([label for _, label in rows]), last, SPREAD, STIFFNESS)
    save(weights, NAMES, solution.reshape(2, -1).T.round().astype(int))


def main(games: int = 2000, seed: int = 0) -> None:
    """Play, fit and save. Only the quiet positions of undecided games count."""
    played = samples(Chess(), PLAN, games, seed)
    fit_and_save([(p, label) for p, label in played if abs(label) < DECIDED and not list(p.forcing())])


if __name__ == "__main__":
    typer.run(main)
