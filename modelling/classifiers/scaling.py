"""Turning a classifier's scores into probabilities that can be taken at their word."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from modelling.classifiers.base import UNKNOWN

Scale = NDArray[np.float64]  # weights of a label's score, of its strongest rival's, and of 1
MARGINS = np.array([3.0, -1.5, 0.0])  # about right for support vector machines
LOGITS = np.array([1.0, 0.0, 0.0])


def terms(scores: NDArray, single_label: bool) -> NDArray:
    if single_label or scores.shape[1] == 1:
        return np.stack([scores, np.zeros_like(scores), np.ones_like(scores)], axis=-1)
    second, first = np.sort(scores)[:, -2:].T[:, :, None]
    return np.stack([scores, np.where(scores == first, second, first), np.ones_like(scores)], axis=-1)


def scaled(scores: NDArray, scale: Scale, single_label: bool) -> NDArray[np.float32]:
    logits = terms(scores, single_label) @ scale
    return (softmax(logits, axis=1) if single_label else expit(logits)).astype(np.float32)


def fit_scale(scores: NDArray, targets: NDArray[np.int8], single_label: bool, prior: Scale) -> Scale:
    """The likeliest scale for scores of unseen items. With few of them it stays near `prior`."""
    inputs = terms(scores, single_label).astype(np.float64)

    def cost(scale: Scale) -> float:
        logits = inputs @ scale
        if single_label:
            likelihood = log_softmax(logits, axis=1)[targets == 1]
        else:
            likelihood = log_expit(np.where(targets == 1, logits, -logits))[targets != UNKNOWN]
        return np.square(scale - prior).sum() - likelihood.sum()

    return minimize(cost, prior, method="L-BFGS-B", bounds=[(1e-3, None), (None, 0), (None, None)]).x
