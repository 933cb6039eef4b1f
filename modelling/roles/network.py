"""The built-in role model: a few small networks, trained on invented manuscripts.

`python -m modelling.roles.network` trains it anew, as any change to the features or the generator needs.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from modelling.classifiers.files import Arrays
from modelling.roles.features import COLUMN_GROUPS, featurize
from modelling.scheme import default_scheme

Matrix = NDArray[np.float32]
ROLES = [label.code for label in default_scheme("paragraph").labels]
PATH = Path(__file__).with_name("built_in.npz")
MANUSCRIPTS = 1800
KEPT = {"body": 0.35, "reference": 0.2, "heading": 0.45, "caption": 0.6}  # the common roles are thinned out
HIDDEN, EPOCHS = 64, 12
# Real manuscripts break the generator's habits, so training hides features and whole groups at random.
HIDE_FEATURE = 0.1
HIDE_GROUP = {
    "neighbours": 0.3,
    "position": 0.03,
    "layout": 0.2,
    "styles": 0.2,
    "syntactic": 0.2,
    "visual": 0.1,
}


def invented(seeds: Iterable[int]) -> tuple[Matrix, NDArray[np.intp]]:
    from modelling.roles.generator import generate

    rows, answers = [], []
    for seed in seeds:
        random = np.random.default_rng(seed)
        kept = [
            (p, role) for p, role in zip(*generate(seed), strict=True) if random.random() < KEPT.get(role, 1)
        ]
        rows.append(featurize([paragraph for paragraph, _ in kept]))
        answers += [ROLES.index(role) for _, role in kept]
    return np.concatenate(rows), np.array(answers)


def train(features: Matrix, answers: NDArray[np.intp], networks: int = 3) -> Arrays:
    from sklearn.neural_network import MLPClassifier

    random, trained = np.random.default_rng(0), []
    for seed in range(networks):
        network = MLPClassifier(
            (HIDDEN,), alpha=0.01, batch_size=128, learning_rate_init=0.002, random_state=seed
        )
        for _ in range(EPOCHS):
            shown = features * (random.random(features.shape, np.float32) > HIDE_FEATURE)
            for group, share in HIDE_GROUP.items():
                shown[np.ix_(random.random(len(shown)) < share, np.isin(COLUMN_GROUPS, group))] = 0
            network.partial_fit(shown, answers, classes=range(len(ROLES)))
        trained.append((*network.coefs_, *network.intercepts_))
    layers = zip(("inner", "outer", "inner_bias", "outer_bias"), zip(*trained, strict=True), strict=True)
    return {name: np.stack(layer).astype(np.float16) for name, layer in layers}


@cache
def built_in() -> Arrays:
    with np.load(PATH) as file:
        return dict(file)


def role_probabilities(features: Matrix, weights: Arrays) -> Matrix:
    hidden = np.maximum(features @ weights["inner"].astype(np.float32) + weights["inner_bias"][:, None], 0)
    scores = (hidden @ weights["outer"].astype(np.float32) + weights["outer_bias"][:, None]).mean(axis=0)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


if __name__ == "__main__":
    np.savez_compressed(PATH, allow_pickle=False, **train(*invented(range(MANUSCRIPTS))))
