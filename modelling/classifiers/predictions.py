"""A trained model's answers under a scheme's rules."""

from collections.abc import Sequence

from msgspec import Struct
from numpy.typing import NDArray

from modelling.classifiers.base import Classifier
from modelling.core.content import Content
from modelling.core.scheme import Scheme


class Prediction(Struct):
    labels: list[str]
    confidence: float
    probabilities: dict[str, float]


def in_order(scheme: Scheme, model: Classifier, items: Sequence[Content]) -> NDArray:
    """Probabilities for `scheme.active`, however the labels were renamed or reordered since training."""
    assert model.scheme
    trained = [label.id for label in model.scheme.active]
    return model.probabilities(items)[:, [trained.index(label.id) for label in scheme.active]]


def predict(model: Classifier, items: Sequence[Content], scheme: Scheme | None = None) -> list[Prediction]:
    """By default, under the scheme that the model was trained with."""
    scheme = scheme or model.scheme
    assert scheme
    predictions = []
    for row in in_order(scheme, model, items).tolist():
        mask, confidence = scheme.decide(row)
        by_label = {label.code: round(chance, 4) for label, chance in zip(scheme.active, row, strict=True)}
        predictions.append(Prediction(scheme.codes(mask), round(confidence, 4), by_label))
    return predictions
