"""The default model: a linear support vector machine per label, on the views of `modelling.features`."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from modelling import features
from modelling.classifiers.base import UNKNOWN, Classifier, Examples, Progress
from modelling.classifiers.files import Arrays
from modelling.classifiers.scaling import MARGINS, fit_scale, scaled
from modelling.content import Content
from modelling.features import Features, featurize, located
from modelling.tables import Table
from modelling.weighting import Weighting


class Quick(Classifier):
    name = "quick"
    version = features.VERSION

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        self.fit_features([featurize(cast(Table, item)) for item in train.items], train.targets, progress)

    def fit_features(
        self, rows: Sequence[Features], targets: NDArray[np.int8], progress: Progress | None = None
    ) -> None:
        weighting = Weighting.fit(rows)
        self.fit_matrix(weighting, weighting.matrix(rows), targets)

    def fit_matrix(
        self,
        weighting: Weighting,
        matrix: csr_array,
        targets: NDArray[np.int8],
        *,
        importance: NDArray | None = None,
        calibrate: bool = True,
    ) -> None:
        """`matrix` is rows of `weighting.matrix`; `importance` is how much each counts, 1 by default."""
        self.weighting, self.scale = weighting, MARGINS
        importance = np.ones(len(targets)) if importance is None else importance
        if calibrate:
            held = np.random.default_rng(self.seed).random(len(targets)) < 0.2
            self.solve(matrix[~held], targets[~held], importance[~held])
            self.scale = fit_scale(self.scores(matrix[held]), targets[held], self.single_label, MARGINS)
        self.solve(matrix, targets, importance)

    def solve(self, matrix: csr_array, targets: NDArray[np.int8], importance: NDArray) -> None:
        self.weights = np.zeros((matrix.shape[1], len(self.labels)), np.float32)
        self.bias = np.zeros(len(self.labels), np.float32)
        for label, column in enumerate(targets.T):
            known = column != UNKNOWN
            if len(set(column[known])) < 2:
                self.bias[label] = 0.5 if column[known].any() else -1.5
                continue
            machine = LinearSVC(tol=0.1, random_state=self.seed).fit(
                matrix[known], column[known], importance[known]
            )
            self.weights[:, label], self.bias[label] = machine.coef_[0], machine.intercept_[0]

    def scores(self, matrix: csr_array) -> NDArray:
        return matrix @ self.weights + self.bias

    def matrix_probabilities(self, matrix: csr_array) -> NDArray[np.float32]:
        return scaled(self.scores(matrix), self.scale, self.single_label)

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        return self.feature_probabilities([featurize(cast(Table, item)) for item in items])

    def feature_probabilities(self, rows: Sequence[Features]) -> NDArray[np.float32]:
        return self.matrix_probabilities(self.weighting.matrix(rows))

    def evidence(self, table: Table, label: str, count: int = 5) -> list[tuple[int, int, float]]:
        """The cells that speak most for `label`, as (row, column, weight); row -1 is the caption."""
        row = self.weighting.matrix([featurize(table)])
        pulls = row.data * self.weights[row.indices, self.labels.index(label)]
        pull = dict(zip(self.weighting.vocabulary[row.indices].tolist(), pulls.tolist(), strict=True))
        cells: dict[tuple[int, int], float] = {}
        for code, number, column in located(table):
            cells[number, column] = cells.get((number, column), 0) + pull.pop(code, 0)
        return sorted(((*cell, w) for cell, w in cells.items() if w > 0), key=lambda cell: -cell[2])[:count]

    def arrays(self) -> Arrays:
        return {**vars(self.weighting), "weights": self.weights, "bias": self.bias, "scale": self.scale}

    def restore(self, arrays: Arrays) -> None:
        self.weighting = Weighting(arrays["vocabulary"], arrays["rarity"])
        self.weights, self.bias, self.scale = arrays["weights"], arrays["bias"], arrays["scale"]
