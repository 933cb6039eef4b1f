"""From tables' features to a matrix: rare features weigh more, and each view has its share of a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modelling.core.model_file import Arrays
from modelling.features.views import VIEW_SHIFT, Features, View

# Fitted on folds 1 to 3 with siblings kept apart, and rounded.
SHARES = {
    View.WORDS: 5.0,
    View.VOCABULARY: 3.0,
    View.TOP_WORDS: 1.5,
    View.TITLE_WORDS: 2.4,
    View.HEADER_WORDS: 0.6,
    View.STUB_WORDS: 0.8,
    View.HEAD_LETTERS: 2.4,
    View.BODY_LETTERS: 0.7,
    View.HEAD_SUBJECTS: 1.3,
    View.BODY_SUBJECTS: 1.3,
    View.CELLS: 1.2,
    View.SHAPES: 0.6,
    View.NUMBERS: 0.3,
    View.COLUMNS: 1.0,
    View.HEADED_COLUMNS: 0.9,
    View.LAYOUT: 1.2,
    View.CONTEXT: 2.0,  # a guess: the folds have none
}
MANY = 10_000  # among so many tables, a feature seen once says next to nothing, and most are such
IDF_POWER = 0.75
PLACEHOLDER = np.zeros(1, np.uint32)  # a feature that is always kept, so that there is a column


@dataclass(frozen=True)
class Weighting:
    vocabulary: Features  # the feature of each column
    idf: NDArray[np.float32]

    @classmethod
    def fit(cls, rows: Sequence[Features], *, fewest: int = 0, also: Features = PLACEHOLDER) -> Self:
        """It needs no labels, so `rows` may include the unlabelled pool.

        Kept are the features that at least `fewest` rows have, and those in `also`.
        """
        vocabulary, counts = np.unique(np.concatenate([*rows, also]), return_counts=True)
        kept = counts >= (fewest or 1 + (len(rows) >= MANY))
        always = np.searchsorted(vocabulary, also)
        kept[always] = True
        counts[always] -= 1
        idf = (1 + np.log((2 + len(rows)) / (1 + counts[kept]))) ** IDF_POWER
        return cls(vocabulary[kept], np.maximum(idf, 1).astype(np.float32))

    def arrays(self) -> Arrays:
        return {"vocabulary": self.vocabulary, "rarity": self.idf}  # the names in model files

    @classmethod
    def restored(cls, arrays: Arrays) -> Self:
        return cls(arrays["vocabulary"], arrays["rarity"])

    def matrix(self, rows: Sequence[Features]) -> csr_array:
        """A row has length 1, less the part of its unknown features: an unfamiliar table gets weak scores."""
        codes = np.concatenate([*rows, np.zeros(0, np.uint32)])
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        columns = np.searchsorted(self.vocabulary[:-1], codes)
        known = self.vocabulary[columns] == codes
        values = np.where(known, self.idf[columns], self.idf.max())
        places = owners * len(View) + (codes >> VIEW_SHIFT)
        squares = np.bincount(places, values**2, len(rows) * len(View)).reshape(len(rows), len(View))
        present = (squares > 0) * np.array([SHARES[view] for view in View])
        # Context comes on top, so a model that saw none answers the same with it as without.
        total = np.delete(present, View.CONTEXT, axis=1).sum(1, keepdims=True)
        values *= np.sqrt(present / (total * squares + 1e-9)).ravel()[places]
        starts = np.searchsorted(owners[known], np.arange(len(rows) + 1))
        parts = values[known], columns[known].astype(np.int32), starts.astype(np.int32)
        return csr_array(parts, shape=(len(rows), len(self.vocabulary)))
