"""Simulated annotators and their harmonizer. Only they know the true labels; every answer is paid for."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from modelling.learning.neighbours import Sketches, nearest
from modelling.learning.policies import DOUBLE, SINGLE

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
        self._paid = np.zeros(len(truth))

    def _answer(self, row: int, person: int) -> int:
        return int(self._tempting[row] if self._errs[row, person] else self._truth[row])

    def single(self, row: int) -> int:
        self._paid[row] = max(self._paid[row], SINGLE)
        return self._answer(row, 0)

    def gold(self, row: int) -> int:
        """What both groups say, or else the harmonizer."""
        self._paid[row] = DOUBLE
        first, second = self._answer(row, 0), self._answer(row, 1)
        return first if first == second else self._answer(row, 2)

    @property
    def decisions(self) -> float:
        return float(self._paid.sum())

    def wrong(self, masks: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For the report at the end, never for the project."""
        return masks != self._truth
