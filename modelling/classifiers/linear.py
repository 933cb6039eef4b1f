"""A linear support vector machine per label, on features scaled by what they tell of that label.

The scaling is by naive Bayes's log ratio, as in Wang and Manning's NBSVM.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from modelling.classifiers.base import UNKNOWN
from modelling.core.progress import in_chunks
from modelling.core.splits import Rows

ALWAYS, NEVER = 0.5, -1.5  # the scores of a label that all examples have, or none
COST, BIAS_SCALE, TOLERANCE, MOST_STEPS = 1.5, 0.5, 0.1, 100
HELD_BYTES, COPIED_BYTES = 8, 28  # for each entry of the matrix, and more for each that liblinear is given
CHUNK = 1000  # rows counted at a time


def nb_scale(beside: NDArray, counts: NDArray, share: float) -> NDArray:
    """For each feature, how much commoner or rarer it is with the label than without.

    Of the `counts` of examples that have it, `beside` have the label, as does `share` of all examples.
    """
    ratio = np.log((beside / share + 1.5) / ((counts - beside) / (1 - share) + 1.5))
    return 0.25 + np.abs(ratio) ** 0.75 * np.where(ratio > 0, 0.7, 1)


def column_counts(matrix: csr_array, rows: Rows) -> NDArray:
    counts = np.zeros(matrix.shape[1], np.intp)
    for part in in_chunks(rows, CHUNK):
        counts += np.bincount(matrix[part].indices, minlength=len(counts))
    return counts


def fit_svms(
    matrix: csr_array,
    targets: NDArray[np.int8],
    seed: int,
    rows: Rows | None = None,
    most_bytes: float = np.inf,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights (features by labels) and biases. With `rows`, those of the matrix are the examples.

    Where liblinear's copies would take more than `most_bytes`, a slower way finds the same machines.
    """
    rows = np.arange(len(targets)) if rows is None else rows
    weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    counts = column_counts(matrix, rows)
    used = np.flatnonzero(counts)
    has_room = HELD_BYTES * matrix.nnz + COPIED_BYTES * counts.sum() <= most_bytes
    for label, column in enumerate(targets.T):
        known = column != UNKNOWN
        present = column[known] == 1
        if present.all() or not present.any() or not len(used):
            bias[label] = ALWAYS if present.sum() > len(present) / 2 else NEVER
            continue
        beside, left_out = (
            column_counts(matrix, some)[used] for some in (rows[known][present], rows[~known])
        )
        scale = nb_scale(beside, counts[used] - left_out, present.mean())
        balance = np.where(present, (present.mean() * max(targets.shape[1], 2)) ** -0.5, 1)
        machine = _Machine(matrix, rows[known], present, balance, used, scale)
        weights[used, label], bias[label] = machine.by_liblinear(seed) if has_room else machine.in_place()
    return weights, bias


@dataclass(frozen=True)
class _Machine:
    """One label's problem. Its solution is a weight for each used column, and a bias."""

    matrix: csr_array
    rows: Rows
    present: NDArray[np.bool_]
    costs: NDArray
    used: NDArray[np.intp]  # the columns that the rows have. A few rows use few of a pool's.
    scale: NDArray  # for each of those

    def by_liblinear(self, seed: int) -> tuple[NDArray, float]:
        # These take a second to load, and classifying needs neither.
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        svm = LinearSVC(
            C=COST,
            dual=True,
            tol=TOLERANCE,
            max_iter=MOST_STEPS,
            intercept_scaling=BIAS_SCALE,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(self._scaled_rows(), self.present, self.costs)
        return svm.coef_[0] * self.scale, svm.intercept_[0]

    def _scaled_rows(self) -> csr_array:
        part, places = self.matrix[self.rows], np.zeros(self.matrix.shape[1], np.int32)
        places[self.used] = np.arange(len(self.used))
        columns = places[part.indices]
        values = self.scale[columns]
        values *= part.data
        return csr_array((values, columns, part.indptr), (len(self.rows), len(self.used)))

    def in_place(self) -> tuple[NDArray, float]:
        """Minimizes what liblinear does, the dual of the squared hinge loss, and copies no row."""
        signs, squares = np.where(self.present, 1, -1), np.zeros(self.matrix.shape[1], np.float32)
        squares[self.used] = self.scale**2

        def machine(duals: NDArray) -> tuple[NDArray, float]:
            pulls = np.bincount(self.rows, signs * duals, self.matrix.shape[0]).astype(np.float32)
            return squares * (pulls @ self.matrix), BIAS_SCALE**2 * (signs @ duals)

        def objective(duals: NDArray) -> tuple[float, NDArray]:
            weights, bias = machine(duals)
            margins = signs * ((self.matrix @ weights)[self.rows] + bias) + duals / (2 * COST * self.costs)
            return duals @ (margins / 2 - 1), margins - 1

        start, limits = np.zeros(len(signs)), {"gtol": TOLERANCE, "maxiter": 3 * MOST_STEPS}
        with threadpool_limits(1, "blas"):  # on vectors this short, threads only wait for each other
            found = minimize(
                objective, start, jac=True, method="L-BFGS-B", bounds=Bounds(0, np.inf), options=limits
            )
        weights, bias = machine(found.x)
        return weights[self.used], bias
