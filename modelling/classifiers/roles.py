"""Paragraph roles: the built-in model, corrected by a project's own gold."""

from collections.abc import Sequence
from typing import cast
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from modelling.classifiers.base import UNKNOWN, Classifier, Examples
from modelling.core.content import Content
from modelling.core.model_file import Arrays
from modelling.core.paragraphs import Paragraph
from modelling.core.progress import Progress
from modelling.roles.features import featurize
from modelling.roles.labels import labels_of_role
from modelling.roles.landmarks import unnumbered
from modelling.roles.network import ROLES, Matrix, built_in, role_probabilities

HABITS = 1024  # columns for where a project's own styles, parts and words overrule a guess
PENALTY = 1.0
ENOUGH = 30  # examples of a label, from which its absence elsewhere counts in full
LEAST = 0.002  # the built-in model is never taken to be surer than this
MOST_EXAMPLES = 20_000


class Roles(Classifier):
    """A logistic regression on top of the built-in model's log odds, which stand as they are without gold.

    A label that the built-in model lacks starts as unlikely, and is learned like the rest.
    """

    name = "roles"
    weights: Matrix | None = None
    same: Matrix | None = None  # a row for each built-in role, with a 1 at the label that stands for it

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        if not len(train.items):
            self.weights = None
            return
        from scipy.optimize import minimize  # slow to import, and `structure` never fits

        train = train.take(np.random.default_rng(self.seed).permutation(len(train.items))[:MOST_EXAMPLES])
        features, prior = self._inputs(train.items)
        truth = train.targets == 1
        # Aligned gold holds only what was published, so a role that it lacks must not be unlearned.
        trust = np.minimum(truth.sum(axis=0) / ENOUGH, 1).astype(np.float32)
        weight = np.where(truth, 1, trust) * (train.targets != UNKNOWN)
        shape = features.shape[1], len(self.labels)

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            scores = prior + features @ flat.reshape(shape).astype(np.float32)
            errors = ((np.logaddexp(0, scores) - scores * truth) * weight).sum(dtype=np.float64)
            slope = features.T @ ((expit(scores) - truth) * weight)
            return errors + PENALTY * (flat @ flat) / 2, slope.ravel() + PENALTY * flat

        fitted = minimize(
            loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options={"maxiter": 100}
        )
        self.weights = fitted.x.reshape(shape).astype(np.float32)

    def probabilities(self, items: Sequence[Content]) -> Matrix:
        features, scores = self._inputs(items)
        found = expit(scores if self.weights is None else scores + features @ self.weights)
        return found / found.sum(axis=1, keepdims=True) if self.single_label else found

    def _inputs(self, items: Sequence[Content]) -> tuple[Matrix, Matrix]:
        paragraphs = cast(Sequence[Paragraph], items)
        features = featurize(paragraphs)
        roles = role_probabilities(paragraphs, features, built_in())
        habits = np.zeros((len(paragraphs), HABITS), np.float32)
        for row, p, guess in zip(habits, paragraphs, roles.argmax(axis=1), strict=True):
            opening = unnumbered(p.text).casefold().split()[:2]
            for habit in (p.look.style, p.landmark, p.section.casefold(), *opening):
                row[crc32(f"{guess} {habit}".encode()) % HABITS] = 1
        # Scaled down, a feature costs more to use: the built-in model has weighed these already.
        inputs = np.hstack([features * 0.3, habits, roles * 3, np.ones((len(paragraphs), 1), np.float32)])
        return inputs, logit(np.clip(roles @ self._same(), LEAST, 1 - LEAST))

    def _same(self) -> Matrix:
        """By the scheme's permanent ids if it is known, since a label may have been renamed."""
        if self.same is None:
            scheme = self.scheme
            codes = [scheme.codes(labels_of_role(scheme, role)) if scheme else [role] for role in ROLES]
            found = [[label in own or label.casefold() in own for label in self.labels] for own in codes]
            self.same = np.array(found, np.float32)
        return self.same

    def arrays(self) -> Arrays:
        return {"same": self._same()} | ({} if self.weights is None else {"weights": self.weights})

    def restore(self, arrays: Arrays) -> None:
        self.weights, self.same = arrays.get("weights"), arrays.get("same")


def predict_roles(
    paragraphs: Sequence[Paragraph], model: Classifier | None = None
) -> list[tuple[str, float]]:
    """Each paragraph's likeliest role and its probability; by the built-in model unless given another."""
    model = model or Roles(ROLES, single_label=True)
    return [
        (model.labels[row.argmax()], round(float(row.max()), 3)) for row in model.probabilities(paragraphs)
    ]
