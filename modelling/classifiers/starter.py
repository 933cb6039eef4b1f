"""The first-day model: `quick`, trained on invented tables of the default scheme."""

from functools import cache
from pathlib import Path

from modelling.classifiers.quick import Quick
from modelling.core.scheme import Scheme, default_counterpart

PATH = Path(__file__).with_name("starter.npz")


@cache
def starter() -> Quick:
    return Quick.load(PATH)


def known_labels(scheme: Scheme) -> dict[str, str]:
    """The first-day model's code for each label that it knows."""
    return {label.code: own.code for label in scheme.active if (own := default_counterpart(label))}
