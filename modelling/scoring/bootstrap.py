"""Sums over counted rows, as found and in bootstrap samples that draw whole clusters of rows."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelling.scoring.metrics import Floats, Interval, defined, interval

RESAMPLES = 1000
MIN_CLUSTERS = 10  # with fewer, a bootstrap interval is far too narrow


class Weights:
    """`weights @ values` sums a rows-by-columns matrix: first as found, then once for each sample.

    It stands in for a samples-by-rows matrix, which would be too large. Without clusters, or with too few,
    there are no samples. Rows of one cluster must be adjacent.
    """

    def __init__(self, counts: NDArray, clusters: NDArray | None = None) -> None:
        self.counts = counts.astype(np.float64)
        self.starts = np.unique([] if clusters is None else clusters, return_index=True)[1]

    def __matmul__(self, values: NDArray) -> Floats:
        if len(self.starts) < MIN_CLUSTERS:
            return (self.counts @ values)[None]
        return _draws(len(self.starts)) @ np.add.reduceat(self.counts[:, None] * values, self.starts)


@lru_cache(maxsize=4)
def _draws(clusters: int) -> Floats:
    """How often each cluster counts: once in the first row, as drawn in the others."""
    drawn = np.random.default_rng(0).integers(0, clusters, (RESAMPLES, clusters))
    return np.vstack([np.ones(clusters), *(np.bincount(row, minlength=clusters) for row in drawn)])


class Estimate(Struct):
    value: float | None
    interval: Interval | None  # 95%

    def spread(self) -> tuple[float | None, float | None, float | None]:
        low, high = self.interval or (None, None)
        return self.value, low, high


def estimate(figure: Floats) -> Estimate:
    """Of a figure that was computed from `Weights`.

    Samples that never vary, as after three right answers out of three, give no interval: it is not certain.
    """
    ends = interval(figure[1:])
    return Estimate(defined(figure[0]), ends if ends and ends[1] - ends[0] > 1e-9 else None)
