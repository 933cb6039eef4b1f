"""Simulated annotators and their harmonizer. Only they know the true labels."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from modelling.learning.neighbours import Sketches, nearest

HARMONIZER = 2  # after the members of two groups
HARDER = 3  # times as many errors fall on a table with a hard label
CORRELATION = 0.5  # between two people's lapses on one table, on the normal scale


class Experts:
    """Errors are not independent: some tables mislead everyone, and all who err fall for the same answer.

    That answer is the label of the most similar table that has another, so the model is often misled as well.
    """

    def __init__(
        self,
        truth: NDArray[np.int64],
        sketches: Sketches,
        error_rate: float,
        hard: int,
        random: np.random.Generator,
    ) -> None:
        self._truth = truth
        self._tempting = self._truth.copy()
        for mask in np.unique(self._truth) if error_rate else ():
            own, others = np.flatnonzero(self._truth == mask), np.flatnonzero(self._truth != mask)
            if len(others):
                self._tempting[own] = self._truth[
                    others[nearest(sketches[own], sketches[others], 1)[0][:, 0]]
                ]
        difficulty = np.where(self._truth & hard, HARDER, 1)
        shared, separate = random.normal(size=(len(truth), 1)), random.normal(size=(len(truth), 3))
        lapse = ndtr(CORRELATION**0.5 * shared + (1 - CORRELATION) ** 0.5 * separate)
        self._errs = lapse < (error_rate * difficulty / difficulty.mean())[:, None]

    def answer(self, row: int, person: int) -> int:
        return int(self._tempting[row] if self._errs[row, person] else self._truth[row])
