"""Dividing examples into parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.intp]


def stratified(strata: ArrayLike, shares: Sequence[float], seed: int) -> list[Rows]:
    """Row numbers for each share, in which every stratum (a class, a row of targets) keeps its proportion."""
    _, numbers = np.unique(strata, axis=0, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(numbers))
    order = order[np.argsort(numbers[order], kind="stable")]
    # Each row goes to the part that is furthest behind its share.
    parts: list[list[int]] = [[] for _ in shares]
    for dealt, row in enumerate(order, 1):
        min(zip(parts, shares, strict=True), key=lambda pair: len(pair[0]) - pair[1] * dealt)[0].append(row)
    return [np.array(sorted(part), dtype=np.intp) for part in parts]


def grouped(groups: ArrayLike, count: int) -> list[Rows]:
    """Parts of about equal size that never divide a group. They are those of scikit-learn's `GroupKFold`."""
    from sklearn.model_selection import GroupKFold

    return [rows for _, rows in GroupKFold(count).split(groups, groups=groups)]
