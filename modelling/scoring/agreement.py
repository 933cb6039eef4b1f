"""Figures from counted patterns of answers. An undefined figure is None."""

from dataclasses import dataclass, replace
from itertools import permutations
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelling.core.scheme import Scheme
from modelling.scoring.bootstrap import Estimate, Weights, estimate
from modelling.scoring.coefficients import MEASURES, Ratings, krippendorffs_alpha
from modelling.scoring.metrics import Floats, Interval, defined, macro

MISSING = -1  # in place of the mask of an answer that was not given, and of a mark that is unknown


class Figures(Struct):
    precision: float | None
    recall: float | None
    f1: float | None
    kappa: float | None
    alpha: float | None
    intervals: dict[str, Interval | None]  # 95%, by measure
    both: int  # how often both sides chose the label
    only_reference: int
    only_other: int


class Comparison(Struct):
    """One side against a reference: a group against gold, or against another group."""

    items: int
    macro_f1: float | None
    macro: Figures
    labels: dict[str, Figures]


class Alpha(Struct):
    macro: Estimate
    labels: dict[str, Estimate]


class Confusion(Struct):
    """One group chose `first` where another chose `second`, or, if that is null, nothing in its place."""

    first: str
    second: str | None
    items: int


def marks_of(scheme: Scheme, masks: NDArray, versions: NDArray) -> NDArray[np.int8]:
    """Stored label sets as rows of marks in today's scheme. A label not offered then is unknown."""
    bits = np.array([scheme.stored_as(label) for label in scheme.active])
    distinct, places = np.unique(versions, return_inverse=True)
    offered = np.array([scheme.known(version) for version in distinct.tolist()], np.int64)[places]
    known = (masks != MISSING)[:, None] & (offered[:, None] & bits != 0)
    return np.where(known, masks[:, None] & bits != 0, np.int8(MISSING))


def given(marks: NDArray) -> NDArray[np.bool_]:
    return (marks != MISSING).any(-1)


@dataclass(frozen=True)
class Tally:
    """A row for each pattern of gold and answers, with the number of items that show it."""

    codes: list[str]
    gold: NDArray  # rows by labels
    answers: NDArray  # groups by rows by labels
    counts: NDArray
    clusters: NDArray | None = None  # what the bootstrap draws; without them there are no intervals

    def where(self, rows: NDArray) -> Self:
        clusters = None if self.clusters is None else self.clusters[rows]
        chosen = {"gold": self.gold[rows], "answers": self.answers[:, rows], "counts": self.counts[rows]}
        return replace(self, clusters=clusters, **chosen)

    @property
    def compared(self) -> NDArray[np.bool_]:
        """The rows in which an answer meets another, or gold."""
        return given(self.answers).sum(0) + given(self.gold) > 1

    def compare(self, reference: NDArray, other: NDArray) -> Comparison:
        rows = given(reference) & given(other)
        weights = Weights(self.counts[rows], None if self.clusters is None else self.clusters[rows])
        ratings = Ratings(np.stack([reference[rows], other[rows]]), weights)
        measured = {name: _with_macro(measure(ratings)) for name, measure in MEASURES.items()}
        counts = np.stack([ratings.counts.tp[0], ratings.counts.fn[0], ratings.counts.fp[0]], -1).astype(int)
        figures = []
        for column, (both, missed, added) in enumerate([*counts.tolist(), counts.sum(0).tolist()]):
            estimates = {name: estimate(values[column]) for name, values in measured.items()}
            figures.append(
                Figures(
                    **{name: found.value for name, found in estimates.items()},
                    intervals={name: found.interval for name, found in estimates.items()},
                    both=both,
                    only_reference=missed,
                    only_other=added,
                )
            )
        mean = figures.pop()
        return Comparison(
            int(weights.counts.sum()), mean.f1, mean, dict(zip(self.codes, figures, strict=True))
        )

    def pooled_f1(self, pairs: list[tuple[int, int]]) -> float | None:
        """Macro F1 over the answers of all these pairs of groups."""
        sides = self.answers[np.array(pairs, dtype=int).reshape(-1, 2).T].reshape(2, -1, len(self.codes))
        return defined(Ratings(sides, Weights(np.tile(self.counts, len(pairs)))).counts.macro_f1[0])

    def gold_f1(self, group: int) -> float | None:
        ratings = Ratings(np.stack([self.gold, self.answers[group]]), Weights(self.counts))
        return defined(ratings.counts.macro_f1[0])

    def alpha(self) -> Alpha:
        """Over all groups at once."""
        shared = self.where(given(self.answers).sum(0) > 1)
        values = krippendorffs_alpha(Ratings(shared.answers, Weights(shared.counts, shared.clusters)))
        *labels, mean = map(estimate, _with_macro(values))
        return Alpha(mean, dict(zip(self.codes, labels, strict=True)))

    def confusions(self) -> list[Confusion]:
        """An item counts once for each pair of labels on which any two groups parted."""
        split = self.where(((self.answers == 1).any(0) & (self.answers == 0).any(0)).any(-1))
        size = len(self.codes)
        met = np.zeros((len(split.counts), size, size + 1), dtype=bool)
        for one, other in permutations(split.answers, 2):
            instead = (one == 0) & (other == 1)
            met |= ((one == 1) & (other == 0))[:, :, None] & np.c_[instead, ~instead.any(-1)][:, None]
        names = [*self.codes, None]
        return [
            Confusion(self.codes[row], names[column], int(items))
            for (row, column), items in np.ndenumerate(np.einsum("r,rij->ij", split.counts, met))
            if items and row < column
        ]


def _with_macro(figures: Floats) -> Floats:
    """The samples of each label, and lastly those of their mean."""
    return np.vstack([figures.T, macro(figures)])
