"""Labelled items, and which of them the automatic model learns from."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from modelling.classifiers.base import UNKNOWN
from modelling.core.scheme import Scheme

AWAY = 25  # so many single annotations mean that a group is away, and the model need not wait for it
MOST_EXAMPLES = 15_000  # bounds the time and memory of the automatic model
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Labelled:
    """Items with their stored masks, and a row of targets each whose columns are `scheme.active`."""

    ids: Ids
    masks: NDArray[np.int64]
    targets: NDArray[np.int8]

    @classmethod
    def of(cls, scheme: Scheme, answers: Iterable[tuple]) -> Self:
        """From (item, mask, scheme version) rows, less those with none of today's labels."""

        @cache
        def targets(mask: int, version: int) -> list[int]:
            chosen, known = scheme.current(mask), scheme.known(version)
            return [1 if chosen & each.bit else 0 if known & each.bit else UNKNOWN for each in scheme.active]

        rows = [row for row in answers if 1 in targets(*row[1:])]
        return cls(
            np.array([row[0] for row in rows], np.int64),
            np.array([row[1] for row in rows], np.int64),
            np.array([targets(*row[1:]) for row in rows], np.int8).reshape(-1, len(scheme.active)),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: "Labelled") -> "Labelled":
        return Labelled(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def take(self, rows: NDArray | slice) -> "Labelled":
        return Labelled(self.ids[rows], self.masks[rows], self.targets[rows])

    def digest(self, scheme: Scheme) -> str:
        parts = self.ids.tobytes(), self.targets.tobytes(), str(scheme.version).encode()
        return hashlib.blake2b(b"".join(parts), digest_size=16).hexdigest()


def training_sets(gold: Labelled, singles: Labelled) -> tuple[Labelled, Labelled]:
    """The gold that the automatic model learns from, and that followed by any single annotations."""
    gold = gold.take(np.sort(np.argsort(scrambled(gold.ids))[:MOST_EXAMPLES]))
    return gold, gold + singles.take(slice(MOST_EXAMPLES - len(gold) if len(singles) >= AWAY else 0))


def scrambled(ids: Ids) -> Ids:
    """Keys for an order that is as good as random, and the same each time."""
    return ids * 2654435761 % 2**32
