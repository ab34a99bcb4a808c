"""Refits the minimax polynomials of assembly/math/elementary.ts and assembly/radio/array-factor.ts. It needs NumPy."""

import numpy as np

POINTS, ROUNDS = 4000, 3000


def minimax(name, function, low, high, powers, relative, constant=0):
    """Lawson's method: least squares, with weight moved to wherever the error is largest."""
    x = low + (high - low) * (1 - np.cos(np.pi * (np.arange(POINTS) + 0.5) / POINTS)) / 2
    scale = 1 / np.abs(function(x)) if relative else np.ones(POINTS)
    terms, wanted = scale[:, None] * x[:, None] ** powers, scale * (function(x) - constant)
    weights = np.ones(POINTS)
    for _ in range(ROUNDS):
        root = np.sqrt(weights)
        coefficients = np.linalg.lstsq(root[:, None] * terms, root * wanted, rcond=None)[0]
        error = np.abs(terms @ coefficients - wanted)
        weights *= error / np.sum(weights * error)
    listed = ", ".join(f"{coefficient:.9g}" for coefficient in coefficients)
    print(f"{name}: {listed}  ({'relative' if relative else 'absolute'} error {error.max():.1e})")


ODD = np.arange(1, 10, 2)
minimax("EXP2", np.exp2, -0.5, 0.5, np.arange(1, 6), relative=True, constant=1)
# log2(m) in s = (m - 1) / (m + 1), for m from the root of 1/2 to that of 2.
minimax("LOG2", lambda s: np.log2((1 + s) / (1 - s)), 0, 3 - 2 * np.sqrt(2), ODD[:3], relative=True)
minimax("SIN", lambda turns: np.sin(2 * np.pi * turns), 0, 0.25, ODD, relative=True)
minimax("SINE", lambda x: np.sin(np.pi * x), 0, 0.5, ODD, relative=True)
