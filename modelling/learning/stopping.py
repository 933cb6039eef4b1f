"""Whether more labels are likely to make the model better."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from modelling.scoring.bootstrap import MIN_CLUSTERS
from modelling.scoring.quality import FEWEST_ITEMS

SMALL_GAIN = 0.01


class Point(Struct, frozen=True):
    """The evaluation set's micro-F1, with its 95% interval, after training on `labels` items."""

    labels: int
    micro_f1: float
    low: float
    high: float


class Advice(Struct, frozen=True):
    verdict: Literal["too-few", "go-on", "unclear", "stop"]
    text: str


def advice(curve: Sequence[Point], evaluated: int) -> Advice:
    """Learning curves flatten, so the next doubling of the labels will bring less than the last one did."""
    if evaluated < FEWEST_ITEMS:
        return Advice(
            "too-few",
            f"Too few to tell: the evaluation set has gold for {evaluated}, and {FEWEST_ITEMS} are needed. "
            "The queue mixes them in as you label.",
        )
    earlier = [point for point in curve if 0 < 2 * point.labels <= curve[-1].labels]
    if not earlier:
        return Advice(
            "too-few",
            "Too few to tell: a trend takes a few dozen gold items to train on, "
            f"and evaluation gold from {MIN_CLUSTERS} patent families.",
        )
    before, now = earlier[-1], curve[-1]
    gain, noise = now.micro_f1 - before.micro_f1, (now.high - now.low) / 2
    change = f"From {before.labels:,} to {now.labels:,} labels micro-F1 changed by {100 * gain:+.1f} points"
    if gain > max(SMALL_GAIN, noise / 2):
        return Advice("go-on", f"Keep labelling. {change}; doubling them again should bring somewhat less.")
    if noise > 4 * SMALL_GAIN:
        return Advice(
            "unclear",
            f"Too close to call. {change}, but the score is only known to ±{100 * noise:.0f}. "
            "It would take more gold in the evaluation set to tell.",
        )
    return Advice("stop", f"More labels will do little for the model. {change}.")
