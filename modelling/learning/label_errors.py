"""Which gold is likeliest to be wrong."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from modelling.learning.neighbours import Sketches, nearest

FOLDS = 5
NEAR_IDENTICAL = 0.85
SUSPECT = 0.5  # from this score on, gold is worth a second look
CONFLICT = 0.5  # the least suspicion of an item whose near-identical neighbour has other gold


def folds(count: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Rows to train on, and rows to score with a model that has not seen them."""
    fold = np.random.default_rng(0).permutation(count) % FOLDS
    for held in range(min(FOLDS, count)):
        yield np.flatnonzero(fold != held), np.flatnonzero(fold == held)


def suspicion(
    unseen: NDArray[np.float32], targets: NDArray[np.int8], sketches: Sketches
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """From out-of-fold probabilities: a score from 0 to 1, and each row's near-identical rival or -1."""
    against = np.where(targets < 0, 0, np.abs(targets - unseen))
    # A wrong label is both implausible and in the place of a plausible one.
    score = np.sort(against)[:, -2:].mean(axis=1)
    rows, similarities = nearest(sketches, sketches, 4)
    differs = (targets[:, None] + targets[rows] == 1).any(axis=2) & (similarities >= NEAR_IDENTICAL)
    rivals = np.where(differs.any(axis=1), rows[np.arange(len(rows)), differs.argmax(axis=1)], -1)
    return np.where(rivals < 0, score, np.maximum(score, CONFLICT)), rivals
