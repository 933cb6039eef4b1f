"""How alike the texts of two versions are: the weighted share of words and word pairs in common."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modelling.core.errors import UserError

Scores = NDArray[np.float32]
Terms = set[str]
MOST_COMPARISONS = 25_000_000
PAIR_WEIGHT = 0.5  # one changed word spoils two pairs


def terms(words: Sequence[str]) -> Terms:
    return {*words, *map(" ".join, pairwise(words))}


class Overlap:
    """Rare terms weigh more. A pair of words is a term with a space in it."""

    def __init__(self, a: Sequence[Terms], b: Sequence[Terms]) -> None:
        if len(a) * len(b) > MOST_COMPARISONS:
            raise UserError(
                f"Aligning {len(a):,} with {len(b):,} items is over the limit of 5,000 with 5,000."
            )
        self.sides = a, b
        self.ids: dict[str, int] = {}
        columns = [self.ids.setdefault(term, len(self.ids)) for text in chain(a, b) for term in text]
        starts = np.cumsum([0, *map(len, chain(a, b))])
        shape = len(a) + len(b), len(self.ids)
        has = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
        # Whatever occurs once in each version is as telling as can be; occurring in only one adds nothing.
        idf = np.log1p(shape[0] / np.maximum(has.sum(axis=0), 2))
        self.weights = (idf * [PAIR_WEIGHT if " " in term else 1 for term in self.ids]).astype(np.float32)
        weighted = has.multiply(self.weights).tocsr()
        totals = np.maximum(weighted.sum(axis=1), 1e-9)
        self.totals = totals[: len(a)], totals[len(a) :]
        self.shared: Scores = (weighted[: len(a)] @ has[len(a) :].T).toarray()

    def similarities(self) -> Scores:
        return self.shared / np.sqrt(np.outer(*self.totals))

    def weight(self, found: Terms) -> float:
        return float(self.weights[[self.ids[term] for term in found]].sum(dtype=np.float64))

    def similarity(self, a: Terms, b: Terms) -> float:
        return self.weight(a & b) / max((self.weight(a) * self.weight(b)) ** 0.5, 1e-9)
