"""Measures of agreement. Each takes `Ratings` and gives a figure for each sample and label."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from modelling.scoring.bootstrap import Weights
from modelling.scoring.metrics import Counts, Floats, ratio


@dataclass(frozen=True)
class Ratings:
    """Raters by rows by labels: 1 is chosen, 0 not chosen, -1 unknown. The first rater is the reference."""

    marks: NDArray
    weights: Weights

    @cached_property
    def counts(self) -> Counts:
        reference, other = self.marks
        return Counts.of(reference, other, cast(NDArray, self.weights))


def cohens_kappa(ratings: Ratings) -> Floats:
    """For two raters; chance is that of each keeping their own frequency of the label."""
    tp, fp, fn = ratings.counts.tp, ratings.counts.fp, ratings.counts.fn
    tn = ratings.weights @ (ratings.marks == 0).all(0)
    return ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def krippendorffs_alpha(ratings: Ratings) -> Floats:
    """For any number of raters, who need not all rate every row; chance is that of their pooled marks."""
    yes, no = ((ratings.marks == mark).sum(0, dtype=np.int16) for mark in (1, 0))
    pairable = yes + no > 1
    clashes = ratings.weights @ (yes * no / np.maximum(yes + no - 1, 1))
    all_yes, all_no = ratings.weights @ (yes * pairable), ratings.weights @ (no * pairable)
    return 1 - ratio((all_yes + all_no - 1) * clashes, all_yes * all_no)


MEASURES: dict[str, Callable[[Ratings], Floats]] = {
    "precision": lambda ratings: ratings.counts.precision,
    "recall": lambda ratings: ratings.counts.recall,
    "f1": lambda ratings: ratings.counts.f1,
    "kappa": cohens_kappa,
    "alpha": krippendorffs_alpha,
}
