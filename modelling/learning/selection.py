"""What to label next. A strategy orders the open items, the most useful first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from modelling.learning.neighbours import Sketches, nearest

CANDIDATES = 2000  # covering looks at this many items, so its cost doesn't grow with the pool
REACH = 50  # how many neighbours one label is taken to speak for


@dataclass(frozen=True)
class Choice:
    """What a strategy may know. It holds no labels."""

    probabilities: NDArray[np.float32]  # a row per open item
    sketches: Callable[[NDArray[np.intp]], Sketches]  # of some open items
    labelled: Sketches  # of the items that are labelled, or being labelled
    count: int  # how many will be labelled before the next ordering
    random: np.random.Generator


def doubt(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    """The chance that the least certain yes or no is wrong. The likeliest label is always a yes."""
    return np.maximum(np.minimum(probabilities, 1 - probabilities).max(1), 1 - probabilities.max(1))


def by_chance(choice: Choice) -> NDArray[np.intp]:
    return choice.random.permutation(len(choice.probabilities))


def _highest_first(scores: NDArray, random: np.random.Generator) -> NDArray[np.intp]:
    return np.lexsort((random.random(len(scores)), -scores))


def by_margin(choice: Choice) -> NDArray[np.intp]:
    return _highest_first(doubt(choice.probabilities), choice.random)


def by_entropy(choice: Choice) -> NDArray[np.intp]:
    bits = entr(choice.probabilities) + entr(1 - choice.probabilities)
    return _highest_first(bits.sum(1), choice.random)


def by_coverage(choice: Choice) -> NDArray[np.intp]:
    """Greedy facility location: next comes the item that brings most doubtful items closer to a label.

    Once an item is chosen its near-copies have little left to bring, so they fall back.
    """
    weights = doubt(choice.probabilities) + 1e-6
    candidates = np.argsort(choice.random.exponential(size=len(weights)) / weights)[:CANDIDATES]
    sketches = choice.sketches(candidates)
    neighbours, similarities = nearest(sketches, sketches, REACH)
    covered = nearest(sketches, choice.labelled, 1)[1].max(axis=1, initial=0)
    at_stake = weights[candidates][neighbours]
    chosen: list[int] = []
    for _ in range(min(choice.count, len(candidates))):
        gains = (np.maximum(similarities - covered[neighbours], 0) * at_stake).sum(1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, sketches @ sketches[chosen[-1]])
    head, rest = candidates[chosen], by_margin(choice)
    return np.concatenate([head, rest[~np.isin(rest, head)]])


STRATEGIES = {"coverage": by_coverage, "random": by_chance, "margin": by_margin, "entropy": by_entropy}
