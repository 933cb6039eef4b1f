"""The items that still need labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modelling.learning.training_set import Ids


@dataclass(frozen=True)
class Pool:
    """Parallel arrays, in the order of the ids."""

    ids: Ids
    evaluation: NDArray[np.bool_]
    begun: NDArray[np.bool_]
    printed: NDArray[np.bool_]  # its batch keeps the printed order
    urgency: NDArray[np.float64]  # its batch's priority; the least if that is paused
    ever_begun: tuple[int, int]  # how many of the project's items, and how many of its evaluation set

    def where(self, kept: NDArray[np.bool_]) -> "Pool":
        columns = (
            self.ids[kept],
            self.evaluation[kept],
            self.begun[kept],
            self.printed[kept],
            self.urgency[kept],
        )
        return Pool(*columns, self.ever_begun)

    def without(self, ids: Ids) -> "Pool":
        return self.where(~np.isin(self.ids, ids))
