"""A linear support vector machine per label, on features scaled by what they tell of that label.

The scaling is by naive Bayes's log ratio, as in Wang and Manning's NBSVM.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from modelling.classifiers.base import UNKNOWN
from modelling.core.progress import in_chunks

ALWAYS, NEVER = 0.5, -1.5  # the scores of a label that all examples have, or none
# liblinear takes five times the memory of the rows that it is given. Of more than MOST_ROWS it gets a share:
# first a random one, then those that the last fit found hardest. Rows beyond the margin would change nothing.
MOST_ROWS, SHARE, ROUNDS = 6500, 0.4, 3
CHUNK = 2000  # rows counted at a time


def nb_scale(matrix: csr_array, present: NDArray[np.bool_], absent: NDArray[np.bool_]) -> NDArray:
    """For each feature, how much commoner or rarer it is with the label than without."""
    share = present.sum() / (present | absent).sum()
    beside, apart = _column_counts(matrix, present), _column_counts(matrix, absent)
    ratio = np.log((beside / share + 1.5) / (apart / (1 - share) + 1.5))
    return 0.25 + np.abs(ratio) ** 0.75 * np.where(ratio > 0, 0.7, 1)


def _column_counts(matrix: csr_array, chosen: NDArray[np.bool_]) -> NDArray:
    counts = np.zeros(matrix.shape[1], np.intp)
    for rows in in_chunks(np.flatnonzero(chosen), CHUNK):
        counts += np.bincount(matrix[rows].indices, minlength=len(counts))
    return counts


def fit_svms(
    matrix: csr_array, targets: NDArray[np.int8], sample_weight: NDArray, seed: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights (features by labels) and biases. A row of weight zero is left out."""
    weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    used, columns = used_columns(matrix)
    matrix = csr_array((matrix.data, columns, matrix.indptr), (len(targets), len(used)))
    for label, column in enumerate(targets.T):
        known = (column != UNKNOWN) & (sample_weight > 0)
        present, absent = known & (column == 1), known & (column != 1)
        if not (present.any() and absent.any() and len(used)):
            bias[label] = ALWAYS if present.sum() > absent.sum() else NEVER
            continue
        balance = np.where(present, (present[known].mean() * max(targets.shape[1], 2)) ** -0.5, 1)
        weights[used, label], bias[label] = _fit_svm(matrix, present, absent, sample_weight * balance, seed)
    return weights, bias


def _fit_svm(
    matrix: csr_array, present: NDArray[np.bool_], absent: NDArray[np.bool_], costs: NDArray, seed: int
) -> tuple[NDArray, float]:
    scale, known = nb_scale(matrix, present, absent), np.flatnonzero(present | absent)

    def fit(chosen: NDArray) -> tuple[NDArray, float]:
        rows = matrix[chosen]
        rows.data = scale[rows.indices] * rows.data
        svm = LinearSVC(C=1.5, dual=True, tol=0.1, max_iter=100, intercept_scaling=0.5, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(rows, present[chosen], costs[chosen])
        return svm.coef_[0] * scale, svm.intercept_[0]

    if len(known) <= MOST_ROWS:
        return fit(known)
    ease = np.random.default_rng(seed).random(len(present))
    for _ in range(ROUNDS):
        hardest = known[np.argsort(ease[known])[: max(MOST_ROWS, int(SHARE * len(known)))]]
        of_each = [np.where(side, ease, np.inf).argmin() for side in (present, absent)]
        weights, bias = fit(np.union1d(hardest, of_each))
        ease = np.where(present, 1, -1) * (matrix @ weights.astype(np.float32) + bias)
    return weights, bias


def used_columns(matrix: csr_array) -> tuple[NDArray, NDArray]:
    """The columns that hold anything, and each entry's place among them. A few rows use few of a pool's."""
    is_used = np.zeros(matrix.shape[1], bool)
    is_used[matrix.indices] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[matrix.indices]
