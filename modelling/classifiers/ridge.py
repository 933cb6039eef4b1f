"""Ridge regression by conjugate gradients, so that its cost grows with the examples and not their square."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from modelling.classifiers.linear import used_columns


def fit_ridge(
    matrix: csr_array, values: NDArray, known: NDArray[np.bool_], noise: float
) -> NDArray[np.float32]:
    """Weights, features by labels. Only `known` values count; the greater the `noise`, the looser the fit."""
    used, columns = used_columns(matrix)
    rows = csr_array((matrix.data, columns, matrix.indptr), (len(values), len(used)))

    def times(flat: NDArray) -> NDArray:
        duals = flat.reshape(values.shape).astype(np.float32)
        return (known * (rows @ (rows.T @ duals)) + noise * duals).ravel()

    system = LinearOperator((values.size, values.size), times, dtype=np.float32)
    duals, _ = cg(system, (known * values).ravel().astype(np.float32), rtol=0.02, maxiter=100)
    weights = np.zeros((matrix.shape[1], values.shape[1]), np.float32)
    weights[used] = rows.T @ duals.reshape(values.shape)
    return weights
