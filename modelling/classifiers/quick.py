"""The default model: linear, on the views of `modelling.features.views`."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modelling.classifiers.base import Classifier, Examples
from modelling.classifiers.linear import fit_svms
from modelling.classifiers.scaling import MARGINS, fit_scale, scaled
from modelling.core.content import Content
from modelling.core.model_file import Arrays
from modelling.core.progress import Progress, no_progress
from modelling.core.splits import Rows, stratified
from modelling.core.tables import Table
from modelling.features import views
from modelling.features.views import NOWHERE, VIEW_SHIFT, Features, featurize, located
from modelling.features.weighting import Weighting

CHUNK = 2000  # tables scored at a time
SMOOTHING = 4  # a handful of examples looks surer than it is: most kinds of table are still unseen


def featurized(items: Sequence[Content], progress: Progress | None = None) -> list[Features]:
    rows = []
    for done, item in enumerate(items):
        if done % 100 == 0:
            (progress or no_progress)(done, len(items))
        rows.append(featurize(cast(Table, item)))
    return rows


class Quick(Classifier):
    name = "quick"
    version = views.VERSION
    most_bytes = np.inf  # see `fit_svms`

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        rows = featurized(train.items, progress)
        weighting = Weighting.fit(rows)
        self.fit_matrix(weighting, weighting.matrix(rows), train.targets, calibrate=dev is None)
        if dev is not None:
            self.calibrate(weighting.matrix(featurized(dev.items)), dev.targets)

    def fit_features(self, rows: Sequence[Features], targets: NDArray[np.int8]) -> None:
        weighting = Weighting.fit(rows)
        self.fit_matrix(weighting, weighting.matrix(rows), targets)

    def fit_matrix(
        self,
        weighting: Weighting,
        matrix: csr_array,
        targets: NDArray[np.int8],
        *,
        rows: Rows | None = None,
        calibrate: bool = True,
    ) -> None:
        """`matrix` is of `weighting.matrix`. The examples are its `rows`, by default all.

        Calibration fits once more, on four fifths of the rows, and sees how that does on the rest.
        """
        self.weighting, self.scale = weighting, MARGINS
        self.smoothing = SMOOTHING / (SMOOTHING + len(targets) + 1) if calibrate else 0.0
        rows = np.arange(len(targets)) if rows is None else rows
        fit = partial(fit_svms, matrix, seed=self.seed, most_bytes=self.most_bytes)
        if calibrate:
            kept, held = stratified(targets, (0.8, 0.2), self.seed)
            self.weights, self.bias = fit(targets[kept], rows=rows[kept])
            self.calibrate(matrix[rows[held]], targets[held])
        self.weights, self.bias = fit(targets, rows=rows)

    def calibrate(self, unseen: csr_array, targets: NDArray[np.int8]) -> None:
        self.scale = fit_scale(self.scores(unseen), targets, self.single_label, MARGINS)

    def scores(self, matrix: csr_array) -> NDArray:
        return matrix @ self.weights + self.bias

    def matrix_probabilities(self, matrix: csr_array) -> NDArray[np.float32]:
        probabilities = scaled(self.scores(matrix), self.scale, self.single_label)
        return (1 - self.smoothing) * probabilities + self.smoothing * self.single_label / len(self.labels)

    def feature_probabilities(self, rows: Sequence[Features]) -> NDArray[np.float32]:
        chunks = (rows[start : start + CHUNK] for start in range(0, len(rows) or 1, CHUNK))
        return np.vstack([self.matrix_probabilities(self.weighting.matrix(batch)) for batch in chunks])

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        return self.feature_probabilities(featurized(items))

    def evidence(self, table: Table, label: str, count: int = 5) -> list[tuple[int, int, float]]:
        """The cells that speak most for `label`, as (row, column, weight); row -1 is outside the grid."""
        row = self.weighting.matrix([featurize(table)])
        pulls = row.data * self.weights[row.indices, self.labels.index(label)]
        pull = dict(zip(self.weighting.vocabulary[row.indices].tolist(), pulls.tolist(), strict=True))
        found = [(view << VIEW_SHIFT | code, cell) for view, codes, cell in located(table) for code in codes]
        sharers = Counter(code for code, _ in found)
        cells: dict[tuple[int, int], float] = {}
        for code, cell in found:
            if cell != NOWHERE:
                cells[cell[:2]] = cells.get(cell[:2], 0) + pull.get(code, 0) / sharers[code]
        speaking = [(row, column, weight) for (row, column), weight in cells.items() if weight > 0]
        return sorted(speaking, key=lambda cell: -cell[2])[:count]

    def arrays(self) -> Arrays:
        learned = {"weights": self.weights, "bias": self.bias, "scale": self.scale}
        return {**self.weighting.arrays(), **learned, "doubt": np.array(self.smoothing)}

    def restore(self, arrays: Arrays) -> None:
        self.weighting = Weighting.restored(arrays)
        self.weights, self.bias, self.scale = arrays["weights"], arrays["bias"], arrays["scale"]
        self.smoothing = float(arrays["doubt"])
