"""What suggestions do to annotators, from items that one labelled with a suggestion and another without."""

from collections.abc import Sequence
from math import sqrt
from statistics import median

from msgspec import Struct

FEWEST = 10


class Pair(Struct, frozen=True):
    """Masks of one item, and the seconds that each annotator spent on it."""

    suggested: int
    gold: int
    assisted: int
    unassisted: int
    assisted_seconds: float | None = None
    unassisted_seconds: float | None = None


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float


class Anchoring(Struct, frozen=True):
    wrong_suggestions: int
    followed_assisted: int
    followed_unassisted: int  # gave the same wrong answer without seeing it
    excess: Estimate | None  # the difference of the two shares; None if there are too few
    timed: int
    seconds_saved: Estimate | None  # the median, per item


def anchoring(pairs: Sequence[Pair]) -> Anchoring:
    wrong = [pair for pair in pairs if pair.suggested != pair.gold]
    followed = [(pair.assisted == pair.suggested, pair.unassisted == pair.suggested) for pair in wrong]
    saved = sorted(
        pair.unassisted_seconds - pair.assisted_seconds
        for pair in pairs
        if pair.unassisted_seconds is not None and pair.assisted_seconds is not None
    )
    return Anchoring(
        len(wrong),
        sum(assisted for assisted, _ in followed),
        sum(unassisted for _, unassisted in followed),
        _paired_difference(followed) if len(followed) >= FEWEST else None,
        len(saved),
        _median(saved) if len(saved) >= FEWEST else None,
    )


def _paired_difference(outcomes: Sequence[tuple[bool, bool]]) -> Estimate:
    """With a 95% Wald interval, after adding half a case to each of the four kinds of pair."""
    more, fewer = outcomes.count((True, False)), outcomes.count((False, True))
    size = len(outcomes) + 2
    centre = (more - fewer) / size
    spread = 1.96 * sqrt(more + fewer + 1 - (more - fewer) ** 2 / size) / size
    return Estimate((more - fewer) / len(outcomes), max(centre - spread, -1), min(centre + spread, 1))


def _median(ordered: Sequence[float]) -> Estimate:
    """With the order statistics that hold it with 95% confidence."""
    outer = max(0, int((len(ordered) - 1.96 * sqrt(len(ordered))) / 2 - 0.5))
    return Estimate(median(ordered), ordered[outer], ordered[-1 - outer])
