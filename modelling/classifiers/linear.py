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

ALWAYS, NEVER = 0.5, -1.5  # the scores of a label that all examples have, or none


def nb_scale(matrix: csr_array, present: NDArray[np.bool_]) -> NDArray:
    """For each feature, how much commoner or rarer it is with the label than without."""
    share = present.mean()
    beside = np.bincount(
        matrix.indices[np.repeat(present, np.diff(matrix.indptr))], minlength=matrix.shape[1]
    )
    apart = np.bincount(matrix.indices, minlength=matrix.shape[1]) - beside
    ratio = np.log((beside / share + 1.5) / (apart / (1 - share) + 1.5))
    return 0.25 + np.abs(ratio) ** 0.75 * np.where(ratio > 0, 0.7, 1)


def fit_svms(
    matrix: csr_array, targets: NDArray[np.int8], sample_weight: NDArray, seed: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights (features by labels) and biases."""
    weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    used, columns = used_columns(matrix)
    matrix = csr_array((matrix.data.astype(np.float64), columns, matrix.indptr), (len(targets), len(used)))
    for label, column in enumerate(targets.T):
        known = (column != UNKNOWN) & (sample_weight > 0)
        present = column[known] == 1
        if present.all() or not present.any() or not len(used):
            bias[label] = ALWAYS if present.sum() > len(present) / 2 else NEVER
            continue
        rows = matrix if known.all() else matrix[known]
        scale = nb_scale(rows, present)
        rows = csr_array((rows.data * scale[rows.indices], rows.indices, rows.indptr), rows.shape)
        balance = np.where(present, (present.mean() * max(targets.shape[1], 2)) ** -0.5, 1)
        svm = LinearSVC(C=1.5, dual=True, tol=0.1, max_iter=100, intercept_scaling=0.5, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(rows, present, sample_weight[known] * balance)
        weights[used, label], bias[label] = svm.coef_[0] * scale, svm.intercept_[0]
    return weights, bias


def used_columns(matrix: csr_array) -> tuple[NDArray, NDArray]:
    """The columns that hold anything, and each entry's place among them. A few rows use few of a pool's."""
    is_used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[matrix.indices]
