"""`quick` as the labelling loop trains it: it also learns from the unlabelled tables.

It starts from the first-day model and the scheme's cue words, and gold corrects them.

With little gold, ridge regression on the same features does better than the support vector machines.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self, cast

import numpy as np
from msgspec import field
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from modelling.classifiers.base import UNKNOWN, BaseSettings, Examples
from modelling.classifiers.linear import column_counts, nb_scale
from modelling.classifiers.quick import Quick
from modelling.classifiers.ridge import fit_ridge
from modelling.classifiers.starter import known_labels, starter
from modelling.core.content import Content
from modelling.core.progress import Progress
from modelling.core.scheme import Scheme, default_scheme
from modelling.core.splits import Rows
from modelling.core.tables import Table
from modelling.features.cues import Cues, Hits
from modelling.features.views import Features, featurize
from modelling.features.weighting import PLACEHOLDER, Weighting

CUE_SCALE = 0.17  # of the cues' columns, beside features of length 1
CUE_PRIOR = 0.8  # how far cues move a score before there is gold; gold overrules that
STARTER_FADES_BY = 150  # examples, at which the first-day model counts for 0.7
GOLD_NOISE, PSEUDO_LABEL_NOISE = 0.1, 1.0
SELF_TRAINING_BELOW = 600  # examples; with more, it no longer helps, and selecting features begins to
RIDGE_BELOW = 3000  # examples; with more, the support vector machines of `quick` are as good, and faster
MOST_PSEUDO_LABELS = 4000
# Fitted on fold 3 after labelling from folds 1 and 2: a project's own gold is picked for being hard.
SCALE = np.array([4.6, -1.3, 0.25])


def cues_of(scheme: Scheme) -> dict[str, list[str]]:
    return {label.code: list(label.cues) for label in scheme.active}


class Cued(Quick):
    name = "quick-cued"
    most_bytes = 140e6  # it is trained unasked, beside the server

    class Settings(BaseSettings):
        cues: dict[str, list[str]] = field(default_factory=lambda: cues_of(default_scheme()))
        starter_labels: dict[str, str] = {}  # the first-day model's code for each label that it knows

    @classmethod
    def of(cls, scheme: Scheme, seed: int = 0) -> Self:
        settings = {"cues": cues_of(scheme), "starter_labels": known_labels(scheme)}
        return cls(list(cues_of(scheme)), seed=seed, settings=settings)

    def fit_weighting(self, rows: Sequence[Features]) -> None:
        """On the whole pool. The first-day model's features are kept, for tables from outside it."""
        also = starter().weighting.vocabulary if self.settings.starter_labels else PLACEHOLDER
        self.weighting = Weighting.fit(rows, also=also)

    @cached_property
    def cues(self) -> Cues:
        return Cues([self.settings.cues.get(label, []) for label in self.labels])

    def describe(self, items: Sequence[Content]) -> tuple[list[Features], list[Hits]]:
        tables = cast(Sequence[Table], items)
        return [featurize(table) for table in tables], [self.cues.hits(table) for table in tables]

    def matrix(self, rows: Sequence[Features], hits: Sequence[Hits]) -> csr_array:
        """The columns of `self.weighting`, then one for each label's cues."""
        found = np.array(hits, np.float32).reshape(len(rows), len(self.cues.owners))
        columns = [self.weighting.matrix(rows), csr_array(CUE_SCALE * self.cues.strengths(found))]
        return hstack(columns, format="csr", dtype=np.float32)

    def fitted(self, matrix: csr_array, rows: Rows, targets: NDArray[np.int8]) -> Self:
        """A copy that is fitted to these rows of a `self.matrix`."""
        model = copy(self)
        model._fit_rows(matrix, rows, targets)
        return model

    def self_trained(self, matrix: csr_array, targets: NDArray[np.int8], unlabelled: csr_array) -> Self:
        """A copy that learns this model's pseudo-labels, loosely, and then the training set again."""
        if not 0 < len(targets) < SELF_TRAINING_BELOW or not unlabelled.shape[0]:
            return self
        unlabelled = unlabelled[
            np.random.default_rng(self.seed).permutation(unlabelled.shape[0])[:MOST_PSEUDO_LABELS]
        ]
        model, pseudo_labels = copy(self), self.matrix_probabilities(unlabelled)
        model._reset(matrix)
        both = vstack([matrix, unlabelled], format="csr"), np.vstack([targets, pseudo_labels])
        model._fit_residuals(*both, PSEUDO_LABEL_NOISE)
        model._fit_residuals(matrix, targets, GOLD_NOISE)
        model.scale = 0.78 * model.scale  # it is too sure of the very tables that it guessed at
        return model

    def _fit_rows(self, matrix: csr_array, rows: Rows, targets: NDArray[np.int8]) -> None:
        """The first-day model and the cue words are the prior, and the training set corrects it."""
        if len(targets) >= RIDGE_BELOW:
            self.fit_matrix(self.weighting, matrix, targets, rows=rows)
            return
        matrix = matrix[rows]
        self._reset(matrix)
        width = len(self.labels)
        self.weights[-width:] = CUE_PRIOR / CUE_SCALE / np.sqrt(1 + len(targets) / 30) * np.eye(width)
        self._start_from_first_day(1 / np.sqrt(1 + len(targets) / STARTER_FADES_BY))
        self._fit_residuals(matrix, targets, GOLD_NOISE, select=len(targets) >= SELF_TRAINING_BELOW)

    def _start_from_first_day(self, trust: float) -> None:
        """Both models read the same features, so its weights carry over. Other labels keep to their cues."""
        if not self.settings.starter_labels:
            return
        first = starter()
        _, own, theirs = np.intersect1d(
            self.weighting.vocabulary, first.weighting.vocabulary, assume_unique=True, return_indices=True
        )
        for code, known in self.settings.starter_labels.items():
            label, source = self.labels.index(code), first.labels.index(known)
            self.weights[own, label] = trust * first.weights[theirs, source]
            self.weights[label - len(self.labels), label] /= 2  # its cues now say little that is new
            self.bias[label] += trust * (first.bias[source] - self.bias[label])

    def _reset(self, training_set: csr_array) -> None:
        """All labels are equally likely. How often the queue has turned each one up says little."""
        width, (count, columns) = len(self.labels), training_set.shape
        self.weights = np.zeros((columns, width), np.float32)
        self.bias = np.full(width, 2 / width - 1, np.float32)
        self.scale, self.smoothing = SCALE * (count + 25) / (count + 40), 0.0

    def _fit_residuals(
        self, matrix: csr_array, targets: NDArray, noise: float, *, select: bool = False
    ) -> None:
        """Bring the scores near 1 for a yes and -1 for a no; with `select`, by informative features."""
        counts = column_counts(matrix, np.arange(len(targets)))
        used, columns = np.flatnonzero(counts), (np.cumsum(counts > 0, dtype=np.int32) - 1)[matrix.indices]
        rows = csr_array((matrix.data, columns, matrix.indptr), (len(targets), len(used)))
        prior_variance = np.ones((len(used), len(self.labels)), np.float32)
        for label, present in enumerate((targets == 1).T):
            if select and 0 < present.sum() < len(present):
                scale = nb_scale(column_counts(rows, np.flatnonzero(present)), counts[used], present.mean())
                prior_variance[:, label] = np.where(used < len(self.weights) - len(self.labels), scale, 1)
        residuals = 2 * targets - 1 - self.scores(matrix)
        self.weights[used] += fit_ridge(rows, residuals, targets != UNKNOWN, noise, prior_variance)

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        rows, hits = self.describe(train.items)
        self.fit_weighting(rows)
        self._fit_rows(self.matrix(rows, hits), np.arange(len(rows)), train.targets)

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        return self.matrix_probabilities(self.matrix(*self.describe(items)))

    def evidence(self, table: Table, label: str, count: int = 5) -> list[tuple[int, int, float]]:
        """The label's cues share what they bring together, each in the first cell that holds it."""
        column = self.labels.index(label)
        cells = Counter({(row, place): pull for row, place, pull in super().evidence(table, label, 50)})
        found = {cue: (row, place) for cue, row, place, _ in reversed(list(self.cues.find(table)))}
        own = [cell for cue, cell in found.items() if self.cues.owners[cue, column]]
        for cell in own:
            cells[cell] += CUE_SCALE * self.weights[column - len(self.labels), column] / len(own) ** 0.5
        return [(*cell, float(pull)) for cell, pull in cells.most_common(count) if pull > 0]
