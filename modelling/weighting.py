"""From tables' features to a matrix: rare features weigh more, and each view has a fixed length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modelling.features import VIEW_SHIFT, Features


@dataclass(frozen=True)
class Weighting:
    vocabulary: Features  # the feature of each column
    rarity: NDArray[np.float32]

    @classmethod
    def fit(cls, rows: Sequence[Features]) -> Self:
        """It needs no labels, so `rows` may include the unlabelled pool."""
        vocabulary, counts = np.unique(np.concatenate([*rows, np.zeros(1, np.uint32)]), return_counts=True)
        return cls(vocabulary, (1 + np.log((1 + len(rows)) / counts)).astype(np.float32))

    def matrix(self, rows: Sequence[Features]) -> csr_array:
        codes = np.concatenate([*rows, np.zeros(0, np.uint32)])
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
        columns = np.searchsorted(self.vocabulary[:-1], codes).astype(np.int32)
        seen = self.vocabulary[columns] == codes
        owners, columns = owners[seen], columns[seen]
        views = owners * 16 + (codes[seen] >> VIEW_SHIFT)
        values = self.rarity[columns] / np.sqrt(np.bincount(views, self.rarity[columns] ** 2))[views]
        return csr_array((values, (owners, columns)), shape=(len(rows), len(self.vocabulary)))
