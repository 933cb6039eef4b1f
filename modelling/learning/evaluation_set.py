"""The evaluation set's place in the queue."""

import numpy as np
from numpy.typing import NDArray

MIXED_IN_ONE_IN = 5
FIRST_SCORE = 100  # items that are labelled early even where audits will later do for the rest


def mix_in(
    ordinary: NDArray, evaluation: NDArray, begun: int, evaluation_begun: int, *, hold_back: bool = False
) -> NDArray:
    """One order in which every fifth item begun is of the evaluation set, until that is done.

    It goes by what has been begun, not by place: most places are never reached before the next ordering.
    With `hold_back`, all that a first score doesn't need come last.
    """
    number = np.arange(len(evaluation))
    ordinary_before = (MIXED_IN_ONE_IN - 1) * (evaluation_begun + number + 1) - (begun - evaluation_begun)
    places = np.clip(np.maximum(ordinary_before, number), 0, len(ordinary))
    if hold_back:
        places[evaluation_begun + number >= FIRST_SCORE] = len(ordinary)
    return np.insert(ordinary, places, evaluation)


def moved_forward(members: NDArray[np.bool_], strata: NDArray) -> NDArray[np.bool_]:
    """The set drawn afresh among items in a random order: of each stratum as many as before, the first."""
    _, numbers = np.unique(strata, axis=0, return_inverse=True)
    order = np.argsort(numbers, kind="stable")
    places = np.empty(len(numbers), np.intp)
    places[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return places < np.bincount(numbers, members)[numbers]
