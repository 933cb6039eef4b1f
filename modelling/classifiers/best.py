"""The most accurate model: three base models on quick's features, stacked by how they do on unseen tables.

They are quick's one-vs-rest support vector machines; one-vs-one machines for pairs of labels;
and the nearest training table with each label. They are weighed on cross-validated scores, with siblings
mixed and with siblings apart, since new tables come both from familiar patents and from others.
If an encoder is named, Table-BERT is fine-tuned from it as a fourth.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack
from scipy.special import logsumexp

from modelling.classifiers.base import UNKNOWN, BaseSettings, Classifier, Examples
from modelling.classifiers.linear import fit_svms
from modelling.classifiers.loading import classifier
from modelling.classifiers.quick import CHUNK, featurized
from modelling.classifiers.scaling import fit_logistic, from_logits, rivals
from modelling.core.content import Content
from modelling.core.model_file import Arrays
from modelling.core.progress import Progress, no_progress
from modelling.core.splits import grouped, stratified
from modelling.features import views
from modelling.features.siblings import sibling_groups, similarities
from modelling.features.weighting import Weighting

FOLDS = 8
MOST_NEIGHBOURS = 10_000  # comparing every table with every other is quadratic
MOST_ONE_VS_ONE = 12  # labels; their pairs are quadratic too
ENCODER_SHARE = 0.3  # fixed, since cross-validating an encoder would take hours
PRIOR = (2.0, -1.0, 1.0, 0.0, 1.0, 0.0)  # for each base model, the weights of a score and of its rival


@dataclass(frozen=True)
class BaseModels:
    weights: csc_array  # features by labels, and then by pairs
    bias: NDArray[np.float32]
    pairs: NDArray[np.intp]  # of labels, one for each one-vs-one machine
    examples: csr_array
    targets: NDArray[np.int8]

    @classmethod
    def fit(cls, matrix: csr_array, targets: NDArray[np.int8], seed: int) -> Self:
        weights, bias = fit_svms(matrix, targets, seed)
        columns, biases, fitted = [csc_array(weights)], [bias], []
        commonest = np.argsort(-(targets == 1).sum(0), kind="stable")[:MOST_ONE_VS_ONE]
        for pair in combinations(commonest, 2):
            first, second = targets[:, pair].T
            differ = (first != second) & (first != UNKNOWN) & (second != UNKNOWN)
            if len(set(first[differ])) == 2:
                weights, bias = fit_svms(matrix[differ], first[differ, None], seed)
                columns.append(csc_array(weights))
                biases.append(bias)
                fitted.append(pair)
        kept = np.random.default_rng(seed).permutation(len(targets))[:MOST_NEIGHBOURS]
        pairs = np.array(fitted, np.intp).reshape(-1, 2)
        return cls(hstack(columns, "csc"), np.concatenate(biases), pairs, matrix[kept], targets[kept])

    def terms(self, matrix: csr_array) -> NDArray:
        """Items by labels by: each base model's score and its rival, then which label it is."""
        count, labels = matrix.shape[0], self.targets.shape[1]
        own, margins = np.split((matrix @ self.weights).toarray() + self.bias, [labels], axis=1)
        one_vs_one = np.full((count, labels, labels), 2.0)  # a pair without a machine counts against neither
        one_vs_one[:, *self.pairs.T], one_vs_one[:, *self.pairs.T[::-1]] = margins, -margins
        worst_pair = -logsumexp(-3 * one_vs_one, axis=2) / 3
        nearest = np.vstack(
            [
                np.stack([block[:, column == 1].max(1, initial=0) for column in self.targets.T], axis=1)
                for block in similarities(matrix, self.examples)
            ]
        )
        base_scores = [term for scores in (own, worst_pair, nearest) for term in (scores, rivals(scores))]
        return np.dstack([*base_scores, np.broadcast_to(np.eye(labels), (count, labels, labels))])


class BestSettings(BaseSettings):
    encoder: str = ""


class Best(Classifier):
    name = "best"
    Settings = BestSettings
    version = views.VERSION

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        """Cross-validation does the work of a development set."""
        progress = progress or no_progress
        self.check_enough(train)
        if self.settings.encoder:
            self.fine_tuned = self.table_bert()
            self.fine_tuned.fit(train, dev, progress)
        rows = featurized(train.items, lambda done, total: progress(done, total * (2 * FOLDS + 2)))
        self.weighting = Weighting.fit(rows)
        matrix = self.weighting.matrix(rows)
        folds = stratified(train.targets, [1 / FOLDS] * FOLDS, self.seed)
        sample_weight: list[NDArray] = [np.ones(len(rows))]
        if len(rows) <= MOST_NEIGHBOURS and (groups := sibling_groups(matrix)).max() >= FOLDS:
            apart = grouped(groups, FOLDS)
            folds += apart
            # One patent with a hundred tables is not a hundred examples of unfamiliar patents.
            sample_weight += [np.bincount(groups)[groups[held]] ** -0.5 for held in apart]
        terms = []
        for done, held in enumerate(folds, 1):
            progress(done, len(folds) + 2)
            kept = np.setdiff1d(np.arange(len(rows)), held)
            terms.append(BaseModels.fit(matrix[kept], train.targets[kept], self.seed).terms(matrix[held]))
        prior = np.array([*PRIOR, *[0.0] * len(self.labels)])
        targets, weights = train.targets[np.concatenate(folds)], np.concatenate(sample_weight)
        self.blend = fit_logistic(np.vstack(terms), targets, self.single_label, prior, sample_weight=weights)
        self.base_models = BaseModels.fit(matrix, train.targets, self.seed)

    def table_bert(self) -> Classifier:
        settings = {"encoder": self.settings.encoder}
        kind = classifier("table-bert")
        return kind(self.labels, single_label=self.single_label, seed=self.seed, settings=settings)

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        logits = np.zeros((len(items), len(self.labels)))
        for start in range(0, len(items), CHUNK):
            matrix = self.weighting.matrix(featurized(items[start : start + CHUNK]))
            logits[start : start + CHUNK] = self.base_models.terms(matrix) @ self.blend
        own = from_logits(logits, self.single_label)
        if not self.settings.encoder:
            return own
        return own + np.float32(ENCODER_SHARE) * (self.fine_tuned.probabilities(items) - own)

    def arrays(self) -> Arrays:
        base = self.base_models
        arrays = self.weighting.arrays() | {"blend": self.blend}
        arrays |= {
            "bias": base.bias,
            "duels": base.pairs,
            "targets": base.targets,
        }  # the names in model files
        for name, sparse in (("lines", base.weights), ("examples", base.examples)):
            arrays |= {f"{name}.{part}": getattr(sparse, part) for part in ("data", "indices", "indptr")}
        return arrays | self.fine_tuned.arrays() if self.settings.encoder else arrays

    def restore(self, arrays: Arrays) -> None:
        self.weighting, self.blend = Weighting.restored(arrays), arrays["blend"]
        width, bias, targets = len(self.weighting.vocabulary), arrays["bias"], arrays["targets"]
        weights, examples = (
            kind(tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr")), shape)
            for kind, name, shape in (
                (csc_array, "lines", (width, len(bias))),
                (csr_array, "examples", (len(targets), width)),
            )
        )
        weights.check_format()  # SciPy would follow a wrong index out of bounds
        examples.check_format()
        self.base_models = BaseModels(weights, bias, arrays["duels"], examples, targets)
        if self.settings.encoder:
            self.fine_tuned = self.table_bert()
            self.fine_tuned.restore(arrays)
