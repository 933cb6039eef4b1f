"""Precision, recall and F1, for agreement and for evaluation alike.

Labels run along the last axis, and any axes before it (bootstrap samples, say) are kept.
An undefined figure is NaN in arrays and None in reports, never 0 or 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.not_equal(whole, 0), np.divide(part, whole), np.nan)


def defined(value: ArrayLike) -> float | None:
    number = float(np.asarray(value))
    return None if np.isnan(number) else number


@dataclass(frozen=True)
class Counts:
    """True positives, false positives and false negatives."""

    tp: NDArray
    fp: NDArray
    fn: NDArray

    @classmethod
    def of(cls, truth: NDArray, answers: NDArray, weights: NDArray | None = None) -> Self:
        """From two items-by-labels matrices of 1 and 0; a position negative in either is left out.

        `weights` says how often each item counts, and may have a row per bootstrap sample.
        """
        weights = np.ones(len(truth), dtype=np.int64) if weights is None else weights
        return cls(
            weights @ ((truth == 1) & (answers == 1)),
            weights @ ((truth == 0) & (answers == 1)),
            weights @ ((truth == 1) & (answers == 0)),
        )

    @property
    def support(self) -> NDArray:
        return self.tp + self.fn

    @property
    def precision(self) -> Floats:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Floats:
        return ratio(self.tp, self.support)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def micro_f1(self) -> Floats:
        return Counts(self.tp.sum(-1), self.fp.sum(-1), self.fn.sum(-1)).f1

    @property
    def macro_f1(self) -> Floats:
        return macro(self.f1)

    @property
    def weighted_f1(self) -> Floats:
        return ratio(np.nansum(self.f1 * self.support, -1), self.support.sum(-1))


def macro(scores: Floats) -> Floats:
    """The mean over the labels for which the score is defined."""
    return ratio(np.nansum(scores, -1), (~np.isnan(scores)).sum(-1))


class LabelScore(Struct):
    precision: float | None
    recall: float | None
    f1: float | None
    support: int


class Scores(Struct):
    micro_f1: float | None
    macro_f1: float | None
    weighted_f1: float | None
    per_label: dict[str, LabelScore]


def scores(counts: Counts, labels: Sequence[str]) -> Scores:
    columns = zip(labels, counts.precision, counts.recall, counts.f1, counts.support, strict=True)
    return Scores(
        defined(counts.micro_f1),
        defined(counts.macro_f1),
        defined(counts.weighted_f1),
        {name: LabelScore(defined(p), defined(r), defined(f), int(n)) for name, p, r, f, n in columns},
    )


def interval(samples: Floats) -> Interval | None:
    """The central 95% of a figure's bootstrap samples."""
    ordered = np.sort(samples[~np.isnan(samples)])
    if not len(ordered):
        return None
    # As np.nanquantile, whose checks would be half of the time that the Agreement page takes.
    low, high = np.interp(np.array([0.025, 0.975]) * (len(ordered) - 1), np.arange(len(ordered)), ordered)
    return float(low), float(high)


def confusion(truth: ArrayLike, answers: ArrayLike, classes: int) -> NDArray[np.int64]:
    """From class numbers: a row per true class, a column per answer."""
    pairs = np.asarray(truth, dtype=np.int64) * classes + np.asarray(answers, dtype=np.int64)
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def calibration_error(confidence: NDArray, correct: NDArray, bins: int = 10) -> float | None:
    """Expected calibration error: how far confidence lies from accuracy, over bins of equal width."""
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return defined(ratio(np.abs(np.bincount(which, confidence - correct)).sum(), len(confidence)))
