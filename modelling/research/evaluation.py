"""The paper's protocol: one class a table, a development set for stopping, and scores on a test set."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modelling.classifiers.base import Examples
from modelling.classifiers.loading import classifier
from modelling.classifiers.predictions import predict
from modelling.classifiers.starter import starter
from modelling.core.errors import UserError
from modelling.core.progress import Progress
from modelling.core.reduction import SEPARATOR, one_hot
from modelling.core.tables import Table
from modelling.scoring import metrics
from modelling.scoring.quality import resampled

COMBINED_CLASS = "SPECT|PHYS"  # the one combination of labels that the paper keeps


@dataclass(frozen=True)
class Classed:
    """Tables with one class each."""

    tables: Sequence[Table]
    classes: Sequence[str]

    def take(self, rows: NDArray[np.intp]) -> "Classed":
        return Classed([self.tables[row] for row in rows], [self.classes[row] for row in rows])

    def examples(self, labels: Sequence[str]) -> Examples:
        return Examples(self.tables, one_hot(self.classes, labels))


class Report(metrics.Scores):
    confusion: dict[str, dict[str, int]]  # true class, then predicted class
    micro_f1_interval: metrics.Interval | None
    calibration_error: float | None
    train_seconds: float


@dataclass(frozen=True)
class Outcome:
    """What a model said of each test table, in their order."""

    predicted: list[str]
    confidence: NDArray[np.float32]
    train_seconds: float

    def report(self, classes: Sequence[str], groups: NDArray | None = None) -> Report:
        """Tables without a class are left out."""
        rows = np.flatnonzero([bool(name) for name in classes])
        labels = sorted({*classes, *self.predicted} - {""})
        truth, answers = one_hot(classes, labels)[rows], one_hot(self.predicted, labels)[rows]
        scores = metrics.scores(metrics.Counts.of(truth, answers), labels)
        confusion = metrics.confusion(truth.argmax(1), answers.argmax(1), len(labels)).tolist()
        samples = resampled(truth, answers, None if groups is None else groups[rows])
        return Report(
            scores.micro_f1,
            scores.macro_f1,
            scores.weighted_f1,
            scores.per_label,
            {name: dict(zip(labels, row, strict=True)) for name, row in zip(labels, confusion, strict=True)},
            metrics.interval(samples.micro_f1[1:]),
            metrics.calibration_error(self.confidence[rows], (truth & answers).sum(1)),
            self.train_seconds,
        )


def train_and_predict(
    name: str,
    train: Classed,
    dev: Classed | None,
    test: Sequence[Table],
    *,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """The test tables come without their classes, and each is judged by itself."""
    labels = sorted(set(train.classes))
    if len(labels) < 2:
        raise UserError("The training tables must be of at least two classes.")
    model = classifier(name)(labels, single_label=True, seed=seed, settings=settings)
    shuffled = train.take(np.random.default_rng(seed).permutation(len(train.tables)))  # folds come sorted
    start = time.perf_counter()
    model.fit(shuffled.examples(labels), dev.examples(labels) if dev else None, progress)
    seconds = time.perf_counter() - start
    probabilities = model.probabilities(test)
    return Outcome([labels[best] for best in probabilities.argmax(1)], probabilities.max(1), seconds)


def first_day_outcome(test: Sequence[Table]) -> Outcome:
    """The first-day model's answers as the paper's classes: any other combination is its likeliest label."""
    predictions = predict(starter(), test)
    classes = [
        COMBINED_CLASS
        if set(COMBINED_CLASS.split(SEPARATOR)) <= set(prediction.labels)
        else max(prediction.labels, key=prediction.probabilities.__getitem__)
        for prediction in predictions
    ]
    return Outcome(classes, np.array([prediction.confidence for prediction in predictions], np.float32), 0)
