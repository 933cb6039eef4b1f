"""`quick` as the labelling loop trains it: it also learns from cue words and from the unlabelled tables."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self, cast

import numpy as np
from msgspec import field
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from modelling.classifiers.base import Examples, Progress
from modelling.classifiers.quick import Quick
from modelling.content import Content
from modelling.features import Features, featurize
from modelling.learning.cues import Cues, Hits
from modelling.learning.selection import doubt
from modelling.scheme import Scheme, default_scheme
from modelling.tables import Table
from modelling.weighting import Weighting

EACH_CUE, ALL_CUES = 0.7, 0.4  # the scale of the columns for single cues, and for each label's together
TYPICAL_STRENGTH = 2.0
LEAN = 0.1  # how much cues count beyond what the gold says of them
SELF_TRAINING_BELOW = 600  # examples; with more, it no longer helps
MOST_GUESSES = 4000


def cues_of(scheme: Scheme) -> dict[str, list[str]]:
    return {label.code: list(label.cues) for label in scheme.active}


class Cued(Quick):
    name = "quick-cued"

    class Settings(Quick.Settings):  # type: ignore[name-defined]
        cues: dict[str, list[str]] = field(default_factory=lambda: cues_of(default_scheme()))

    @classmethod
    def of(cls, scheme: Scheme, seed: int = 0) -> Self:
        return cls(list(cues_of(scheme)), seed=seed, settings={"cues": cues_of(scheme)})

    @cached_property
    def cues(self) -> Cues:
        return Cues([self.settings.cues.get(label, []) for label in self.labels])

    def describe(self, items: Sequence[Content]) -> tuple[list[Features], list[Hits]]:
        tables = cast(Sequence[Table], items)
        return [featurize(table) for table in tables], [self.cues.hits(table) for table in tables]

    def matrix(self, rows: Sequence[Features], hits: Sequence[Hits]) -> csr_array:
        """The columns of `self.weighting`, then one for each cue, then one for each label's cues."""
        found = np.array(hits, np.float32).reshape(len(rows), len(self.cues.owners))
        each = found / np.maximum(np.linalg.norm(found, axis=1, keepdims=True), 1)
        cue_columns = csr_array(np.hstack([EACH_CUE * each, ALL_CUES * self.cues.strengths(found)]))
        return hstack([self.weighting.matrix(rows), cue_columns], format="csr", dtype=np.float32)

    def taught(self, matrix: csr_array, targets: NDArray[np.int8], importance: NDArray | None = None) -> Self:
        """A copy trained on these examples, and on an imagined table for each label, of nothing but its cues."""
        model, cued = copy(self), np.flatnonzero(self.cues.owners.any(axis=0))
        own = np.eye(len(self.labels), dtype=np.int8)[cued]
        strengths = csr_array(ALL_CUES * TYPICAL_STRENGTH * (own - 1 / len(self.labels)))
        blank = csr_array((len(cued), matrix.shape[1] - len(self.labels)))
        model.fit_matrix(
            self.weighting,
            vstack([matrix, hstack([blank, strengths], format="csr", dtype=np.float32)], format="csr"),
            np.vstack([targets, own]),
            importance=None if importance is None else np.concatenate([importance, np.ones(len(cued))]),
            calibrate=False,
        )
        model.weights[cued - len(self.labels), cued] += LEAN / ALL_CUES
        return model

    def self_taught(self, matrix: csr_array, targets: NDArray[np.int8], unlabelled: csr_array) -> Self:
        """A copy trained on the examples again, and on its own guesses, each counted by how sure it is."""
        if not 0 < len(targets) < SELF_TRAINING_BELOW or not unlabelled.shape[0]:
            return self
        unlabelled = unlabelled[np.random.default_rng(self.seed).permutation(unlabelled.shape[0])[:MOST_GUESSES]]
        probabilities = self.matrix_probabilities(unlabelled)
        guesses = probabilities >= np.minimum(probabilities.max(axis=1, keepdims=True), 0.5)
        importance = np.concatenate([np.ones(len(targets)), np.maximum(1 - 2 * doubt(probabilities), 0.01)])
        return self.taught(vstack([matrix, unlabelled], format="csr"), np.vstack([targets, guesses]), importance)

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        rows, hits = self.describe(train.items)
        self.weighting = Weighting.fit(rows)
        vars(self).update(vars(self.taught(self.matrix(rows, hits), train.targets)))

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        return self.matrix_probabilities(self.matrix(*self.describe(items)))

    def evidence(self, table: Table, label: str, count: int = 5) -> list[tuple[int, int, float]]:
        """Each of the label's cues adds an equal part of what they bring together, to the first cell with it."""
        column = self.labels.index(label)
        cells = Counter({(row, place): pull for row, place, pull in super().evidence(table, label, 50)})
        found = {cue: (row, place) for cue, row, place, _ in reversed(list(self.cues.find(table)))}
        own = [cell for cue, cell in found.items() if self.cues.owners[cue, column]]
        for cell in own:
            cells[cell] += ALL_CUES * self.weights[column - len(self.labels), column] / len(own) ** 0.5
        return [(*cell, float(pull)) for cell, pull in cells.most_common(count) if pull > 0]
