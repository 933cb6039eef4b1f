"""Ridge regression by conjugate gradients, so that its cost grows with the examples and not their square."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg


def fit_ridge(
    rows: csr_array,
    values: NDArray,
    known: NDArray[np.bool_],
    noise: float,
    prior_variance: NDArray[np.float32],
) -> NDArray[np.float32]:
    """Weights, features by labels, each held towards zero the less the greater its `prior_variance`.

    Only `known` values count; the greater the `noise`, the looser the fit.
    """

    def weights(duals: NDArray) -> NDArray[np.float32]:
        return prior_variance * (rows.T @ duals.reshape(values.shape).astype(np.float32))

    def times(duals: NDArray) -> NDArray:
        return (known * (rows @ weights(duals))).ravel() + noise * duals

    system = LinearOperator((values.size, values.size), times, dtype=np.float32)
    duals, _ = cg(system, (known * values).ravel().astype(np.float32), rtol=0.02, maxiter=100)
    return weights(duals)
