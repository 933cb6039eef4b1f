"""The one interface that every classifier has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from modelling.content import Content

UNKNOWN = -1
Progress = Callable[[int, int], None]  # done, total; may raise to cancel


@dataclass(frozen=True)
class Examples:
    """`targets` has a row per item and a column per label: 1, 0 or UNKNOWN."""

    items: Sequence[Content]
    targets: NDArray[np.int8]


class Classifier(ABC):
    def __init__(self, labels: Sequence[str], *, single_label: bool = False, seed: int = 0) -> None:
        self.labels = list(labels)
        self.single_label = single_label
        self.seed = seed

    @abstractmethod
    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        """Learn from `train`; `dev` serves only stopping, settings and calibration."""

    @abstractmethod
    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        """A row per item and a column per label. Rows sum to one if `single_label`."""

    @abstractmethod
    def save(self, path: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, path: Path) -> Self: ...
