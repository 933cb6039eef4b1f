"""Turning a classifier's scores into probabilities that can be taken at their word."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from modelling.classifiers.base import UNKNOWN

Scale = NDArray[np.float64]  # weights of a label's score, of its strongest rival's, and of 1
MARGINS = np.array([3.0, -1.5, 0.0])  # about right for support vector machines
LOGITS = np.array([1.0, 0.0, 0.0])


def rivals(scores: NDArray) -> NDArray:
    """For each label, the highest score among the others."""
    if scores.shape[1] == 1:
        return np.zeros_like(scores)
    ranked = np.sort(scores)
    second, first = ranked[:, -2:-1], ranked[:, -1:]
    return np.where(scores == first, second, first)


def terms(scores: NDArray, single_label: bool) -> NDArray:
    rival = np.zeros_like(scores) if single_label else rivals(scores)  # the softmax weighs rivals itself
    return np.stack([scores, rival, np.ones_like(scores)], axis=-1)


def from_logits(logits: NDArray, single_label: bool) -> NDArray[np.float32]:
    return (softmax(logits, axis=1) if single_label else expit(logits)).astype(np.float32)


def scaled(scores: NDArray, scale: Scale, single_label: bool) -> NDArray[np.float32]:
    return from_logits(terms(scores, single_label) @ scale, single_label)


def fit_scale(scores: NDArray, targets: NDArray[np.int8], single_label: bool, prior: Scale) -> Scale:
    """Platt scaling for scores of unseen items. It never reverses their order."""
    bounds = [(1e-3, None), (None, 0), (None, None)]
    return fit_logistic(terms(scores, single_label), targets, single_label, prior, bounds)


def fit_logistic(
    inputs: NDArray,
    targets: NDArray[np.int8],
    single_label: bool,
    prior: Scale,
    bounds: Sequence[tuple[float | None, float | None]] | None = None,
    sample_weight: NDArray | None = None,
) -> Scale:
    """Weights that turn `inputs` (items by labels by terms) into logits; near `prior` with few items."""
    present = targets == 1
    known = present.any(1, keepdims=True) if single_label else targets != UNKNOWN
    counted = known if sample_weight is None else known * sample_weight[:, None]

    def cost(weights: Scale) -> tuple[float, NDArray]:
        logits = inputs @ weights
        if single_label:
            likelihood = log_softmax(logits, axis=1) * present * counted
        else:
            likelihood = log_expit(np.where(present, logits, -logits)) * counted
        slope = np.tensordot((from_logits(logits, single_label) - present) * counted, inputs, 2)
        return np.square(weights - prior).sum() - likelihood.sum(), slope + 2 * (weights - prior)

    return minimize(cost, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
