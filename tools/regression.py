"""Fits the weights of a linear evaluation to labelled positions."""

import numpy as np
import typer

STEPS = 12


def fitted(
    terms: np.ndarray, labels: np.ndarray, last: np.ndarray, spread: float, stiffness: float
) -> np.ndarray:
    """The weights of least squared error, by Gauss-Newton steps.

    Values are compared as `tanh(value / spread)`, since it matters little how large a winning lead is.
    `stiffness` holds a weight near its `last` value where the samples say little of it.
    """
    solution, pull = last.copy(), stiffness * len(labels) / spread**2
    for _ in range(STEPS):
        guesses = np.tanh(terms @ solution / spread)
        errors, slopes = np.tanh(labels / spread) - guesses, terms * ((1 - guesses**2) / spread)[:, None]
        curvature = slopes.T @ slopes + pull * np.eye(len(last))
        solution += np.linalg.solve(curvature, slopes.T @ errors - pull * (solution - last))
    before = np.std(np.tanh(labels / spread) - np.tanh(terms @ last / spread))
    typer.echo(f"{len(labels):,} positions: the error falls from {before:.3f} to {np.std(errors):.3f}")
    return solution
