"""How good a model's suggestions are, on gold that it never saw."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from modelling.core.scheme import Scheme
from modelling.scoring.bootstrap import MIN_CLUSTERS, Estimate, Weights, estimate
from modelling.scoring.metrics import Counts, calibration_error

FEWEST_ITEMS = 30
FEWEST_OF_LABEL = 10


class LabelQuality(Struct):
    support: int
    f1: Estimate | None  # None: too few


class Quality(Struct):
    """With too few items, there are no figures."""

    items: int
    micro_f1: Estimate | None = None
    macro_f1: Estimate | None = None
    exact: float | None = None  # the share of suggestions right in every label
    calibration_error: float | None = None
    labels: dict[int, LabelQuality] = {}  # by the label's id


def too_few(items: int, clusters: ArrayLike) -> bool:
    """Whether an evaluation set of so many items, from these documents, is too small to quote."""
    return bool(items < FEWEST_ITEMS or len(np.unique(clusters)) < MIN_CLUSTERS)


def resampled(truth: NDArray, answers: NDArray, groups: ArrayLike | None = None) -> Counts:
    """Counts as found, and then a row per bootstrap sample. Items of one group are drawn together."""
    clusters = np.arange(len(truth)) if groups is None else np.asarray(groups)
    order = np.argsort(clusters, kind="stable")
    weights: Any = Weights(np.ones(len(order)), clusters[order])
    return Counts.of(truth[order], answers[order], weights)


def quality(scheme: Scheme, probabilities: NDArray, targets: NDArray[np.int8], groups: ArrayLike) -> Quality:
    if too_few(len(targets), groups):
        return Quality(len(targets))
    masks, confidence = map(np.array, zip(*map(scheme.decide, probabilities.tolist()), strict=True))
    answers = masks[:, None] & np.array([label.bit for label in scheme.active]) > 0
    counts = resampled(targets, answers, groups)
    exact = ((targets == answers) | (targets < 0)).all(1)
    labels = {
        label.id: LabelQuality(int(n), estimate(f1) if n >= FEWEST_OF_LABEL else None)
        for label, n, f1 in zip(scheme.active, counts.support[0], counts.f1.T, strict=True)
    }
    return Quality(
        len(targets),
        estimate(counts.micro_f1),
        estimate(counts.macro_f1),
        float(exact.mean()),
        calibration_error(confidence, exact),
        labels,
    )
