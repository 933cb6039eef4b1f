"""The two ways to pair rows with columns, as in He (2017), section 3.5.

Both take gains, the similarity above the threshold, and never pair at a loss.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment

from modelling.alignment.similarity import Scores

Links = list[tuple[int, int]]


def greedy(gains: Scores) -> Links:
    """Each column in turn takes the best row that is still free."""
    free, links = np.ones(len(gains), bool), []
    for column, candidates in enumerate(gains.T):
        row = int(np.argmax(np.where(free, candidates, 0)))
        if free[row] and candidates[row] > 0:
            free[row] = False
            links.append((row, column))
    return links


def hungarian(gains: Scores) -> Links:
    """The largest total gain. Staying unmatched gains nothing, so a loss counts as that."""
    rows, columns = linear_sum_assignment(np.maximum(gains, 0), maximize=True)
    return [
        (int(row), int(column)) for row, column in zip(rows, columns, strict=True) if gains[row, column] > 0
    ]


METHODS: dict[str, Callable[[Scores], Links]] = {"hungarian": hungarian, "greedy": greedy}


def in_place(similarity: Scores) -> Scores:
    """From 0 to 1, how well a pair fits the order: it tells apart items that read the same."""
    padded = np.pad(similarity, 1)
    beside = (padded[:-2, :-2] + padded[2:, 2:]) / 2
    best = similarity.argmax(axis=1)
    sure = np.flatnonzero((similarity.max(axis=1) > 0.6) & ((similarity > 0.6).sum(axis=1) == 1))
    rows, columns = similarity.shape
    steps = np.arange(rows)
    expected = steps + np.interp(steps, sure, best[sure] - sure) if len(sure) else steps * columns / rows
    distance = np.abs(np.arange(columns, dtype=np.float32) - expected[:, None].astype(np.float32))
    return (beside + 1 / (1 + distance / 4)) / 2
