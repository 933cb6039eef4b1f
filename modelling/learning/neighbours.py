"""Which items resemble which, from short dense sketches of their features and in bounded memory."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Sketches = NDArray[np.float32]  # a row of length one per item: a dot product estimates their cosine
WIDTH = 1024
BLOCK = 2_000_000  # similarities held at a time


def sketch(matrix: csr_array) -> Sketches:
    """A count sketch: each column is added to, or taken from, one of WIDTH sums."""
    draws = np.random.default_rng(0).integers(0, 2 * WIDTH, matrix.shape[1], dtype=np.int32)[matrix.indices]
    signed = np.where(draws < WIDTH, matrix.data, -matrix.data).astype(np.float32)
    sums = csr_array((signed, draws % WIDTH, matrix.indptr), shape=(matrix.shape[0], WIDTH)).toarray()
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)


def nearest(queries: Sketches, others: Sketches, count: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """For each query, up to `count` rows of `others` and their similarities, closest first."""
    count = min(count, len(others))
    rows = np.zeros((len(queries), count), np.intp)
    similarities = np.zeros((len(queries), count), np.float32)
    if not count:
        return rows, similarities
    step = max(1, BLOCK // len(others))
    for start in range(0, len(queries), step):
        block, part = queries[start : start + step] @ others.T, slice(start, start + step)
        best = block.argmax(1)[:, None] if count == 1 else np.argpartition(block, -count)[:, -count:]
        rows[part] = np.take_along_axis(best, np.argsort(-np.take_along_axis(block, best, 1)), 1)
        similarities[part] = np.take_along_axis(block, rows[part], 1)
    return rows, similarities
