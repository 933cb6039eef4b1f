"""Which gold is likeliest to be wrong."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from modelling.learning.neighbours import Sketches, nearest

FOLDS = 5
NEAR_IDENTICAL = 0.85
NEIGHBOURS = 5
SUSPECT = 0.2  # from this chance on, gold is worth a second look; over half of such gold is wrong
# A logistic regression, fitted on projects drawn from folds 1 and 2 with 5% of their labels changed.
BASE, DISPUTE, CONTRADICTION, SUPPORT = -4.55, 0.84, 1.66, -6.02


def folds(count: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Rows to train on, and rows to score with a model that has not seen them."""
    fold = np.random.default_rng(0).permutation(count) % FOLDS
    for held in range(min(FOLDS, count)):
        yield np.flatnonzero(fold != held), np.flatnonzero(fold == held)


def suspicion(
    unseen: NDArray[np.float32], targets: NDArray[np.int8], sketches: Sketches
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """From out-of-fold probabilities: each row's chance of error, and its near-identical rival or -1."""
    against = np.where(targets < 0, 0, np.abs(targets - unseen)).max(axis=1).clip(0.001, 0.999)
    rows, similarities = nearest(sketches, sketches, NEIGHBOURS + 1)
    own = np.arange(len(rows))
    closeness = np.where(rows == own[:, None], 0, similarities.clip(0)) ** 2
    differs = (targets[:, None] + targets[rows] == 1).any(axis=2)
    # Neighbours vote, so one slip in a series doesn't cast doubt on the rest of it.
    votes = (closeness * np.where(differs, CONTRADICTION, SUPPORT)).sum(axis=1)
    conflicts = differs & (similarities >= NEAR_IDENTICAL)
    rivals = np.where(conflicts.any(axis=1), rows[own, conflicts.argmax(axis=1)], -1)
    return expit(BASE + DISPUTE * logit(against) + votes).astype(np.float32), rivals
