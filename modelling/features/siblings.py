"""Tables that are so alike that they probably come from one patent."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

ALIKE = 0.6
BLOCK = 512


def similarities(rows: csr_array, others: csr_array) -> Iterator[NDArray[np.float32]]:
    """`rows @ others.T`, a block of rows at a time. Common features go through the faster dense product."""
    common = np.bincount(others.indices, minlength=others.shape[1]) > others.shape[0] / 25
    dense, sparse = others[:, common].toarray().T, others[:, ~common].T.tocsr()
    for start in range(0, rows.shape[0], BLOCK):
        block = rows[start : start + BLOCK]
        yield block[:, common].toarray() @ dense + (block[:, ~common] @ sparse).toarray()


def sibling_groups(matrix: csr_array) -> NDArray[np.int32]:
    """A number for each row of a `Weighting`'s matrix: rows joined by a chain of close matches share one."""
    links = vstack([csr_array(block > ALIKE) for block in similarities(matrix, matrix)])
    return connected_components(links, directed=False)[1]
