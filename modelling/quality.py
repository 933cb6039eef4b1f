"""How good a model's suggestions are, on gold that it never saw."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from modelling import metrics
from modelling.metrics import Counts, Interval, defined, interval
from modelling.scheme import Scheme

FEWEST_ITEMS = 30
FEWEST_OF_LABEL = 10


class Figure(Struct):
    value: float | None
    interval: Interval | None


class LabelQuality(Struct):
    support: int
    f1: Figure | None  # None: too few


class Quality(Struct):
    """With too few items, there are no figures."""

    items: int
    micro_f1: Figure | None = None
    macro_f1: Figure | None = None
    exact: float | None = None  # the share of suggestions right in every label
    calibration_error: float | None = None
    labels: dict[int, LabelQuality] = {}  # by the label's id


def figure(value: ArrayLike, samples: NDArray, count: int) -> Figure:
    """Resampling flawless answers shows no doubt, so the interval reaches at least Wilson's bound."""
    doubt = 1.96**2 / (int(count) + 1.96**2)
    span = interval(samples)
    return Figure(defined(value), span and (min(span[0], 1 - doubt), max(span[1], doubt)))


def quality(scheme: Scheme, probabilities: NDArray, targets: NDArray[np.int8], groups: ArrayLike) -> Quality:
    """Items of one of `groups` are alike, so the intervals count them as one draw."""
    if len(np.unique(groups)) < 2 or len(targets) < FEWEST_ITEMS:
        return Quality(len(targets))
    masks, confidence = map(np.array, zip(*map(scheme.decide, probabilities.tolist()), strict=True))
    answers = masks[:, None] & np.array([label.bit for label in scheme.active]) > 0
    counts, samples = Counts.of(targets, answers), metrics.resampled(targets, answers, groups)
    exact = ((targets == answers) | (targets < 0)).all(1)
    labels = {
        label.id: LabelQuality(int(n), figure(f1, spread, n) if n >= FEWEST_OF_LABEL else None)
        for label, n, f1, spread in zip(scheme.active, counts.support, counts.f1, samples.f1.T, strict=True)
    }
    return Quality(
        len(targets),
        figure(counts.micro_f1, samples.micro_f1, len(targets)),
        figure(counts.macro_f1, samples.macro_f1, len(targets)),
        float(exact.mean()),
        metrics.calibration_error(confidence, exact),
        labels,
    )
