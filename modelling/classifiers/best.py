"""The most accurate model: three opinions on quick's features, weighed by how they do on unseen tables.

The opinions are quick's own; duels, each trained only on the tables that tell one label from another;
and the nearest training table with each label. They are weighed on cross-validated scores, with siblings
mixed and with siblings apart, since new tables come both from familiar patents and from others.
If an encoder is named, Table-BERT is fine-tuned from it as a fourth opinion.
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
from modelling.classifiers.linear import fit_lines
from modelling.classifiers.loading import classifier
from modelling.classifiers.quick import BATCH, featurized
from modelling.classifiers.scaling import likeliest, rivals, squashed
from modelling.core.content import Content
from modelling.core.model_file import Arrays
from modelling.core.progress import Progress, no_progress
from modelling.core.splits import grouped, stratified
from modelling.features import views
from modelling.features.siblings import sibling_groups, similarities
from modelling.features.weighting import Weighting

FOLDS = 8
MOST_NEIGHBOURS = 10_000  # comparing every table with every other is quadratic
MOST_DUELLING = 12  # labels; duels are quadratic too
ENCODER_SHARE = 0.3  # fixed, since cross-validating an encoder would take hours
PRIOR = (2.0, -1.0, 1.0, 0.0, 1.0, 0.0)  # for each opinion, the weights of a score and of its rival


@dataclass(frozen=True)
class Panel:
    lines: csc_array  # features by labels, and then by duels
    bias: NDArray[np.float32]
    duels: NDArray[np.intp]  # pairs of labels
    examples: csr_array
    targets: NDArray[np.int8]

    @classmethod
    def fit(cls, matrix: csr_array, targets: NDArray[np.int8], seed: int) -> Self:
        weights, bias = fit_lines(matrix, targets, np.ones(len(targets)), seed)
        lines, biases, duels = [csc_array(weights)], [bias], []
        commonest = np.argsort(-(targets == 1).sum(0), kind="stable")[:MOST_DUELLING]
        for pair in combinations(commonest, 2):
            first, second = targets[:, pair].T
            telling = (first != second) & (first != UNKNOWN) & (second != UNKNOWN)
            if len(set(first[telling])) == 2:
                weights, bias = fit_lines(matrix[telling], first[telling, None], np.ones(telling.sum()), seed)
                lines.append(csc_array(weights))
                biases.append(bias)
                duels.append(pair)
        kept = np.random.default_rng(seed).permutation(len(targets))[:MOST_NEIGHBOURS]
        pairs = np.array(duels, np.intp).reshape(-1, 2)
        return cls(hstack(lines, "csc"), np.concatenate(biases), pairs, matrix[kept], targets[kept])

    def terms(self, matrix: csr_array) -> NDArray:
        """Items by labels by: each opinion's score and its rival, then which label it is."""
        count, labels = matrix.shape[0], self.targets.shape[1]
        own, margins = np.split((matrix @ self.lines).toarray() + self.bias, [labels], axis=1)
        duels = np.full((count, labels, labels), 2.0)  # a duel that was never fought is no defeat
        duels[:, *self.duels.T], duels[:, *self.duels.T[::-1]] = margins, -margins
        worst_duel = -logsumexp(-3 * duels, axis=2) / 3
        nearest = np.vstack(
            [
                np.stack([block[:, column == 1].max(1, initial=0) for column in self.targets.T], axis=1)
                for block in similarities(matrix, self.examples)
            ]
        )
        opinions = [term for scores in (own, worst_duel, nearest) for term in (scores, rivals(scores))]
        return np.dstack([*opinions, np.broadcast_to(np.eye(labels), (count, labels, labels))])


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
        importance: list[NDArray] = [np.ones(len(rows))]
        if len(rows) <= MOST_NEIGHBOURS and (groups := sibling_groups(matrix)).max() >= FOLDS:
            apart = grouped(groups, FOLDS)
            folds += apart
            # One patent with a hundred tables is not a hundred lessons about unfamiliar patents.
            importance += [np.bincount(groups)[groups[held]] ** -0.5 for held in apart]
        terms = []
        for done, held in enumerate(folds, 1):
            progress(done, len(folds) + 2)
            kept = np.setdiff1d(np.arange(len(rows)), held)
            terms.append(Panel.fit(matrix[kept], train.targets[kept], self.seed).terms(matrix[held]))
        prior = np.array([*PRIOR, *[0.0] * len(self.labels)])
        targets, weights = train.targets[np.concatenate(folds)], np.concatenate(importance)
        self.blend = likeliest(np.vstack(terms), targets, self.single_label, prior, importance=weights)
        self.panel = Panel.fit(matrix, train.targets, self.seed)

    def table_bert(self) -> Classifier:
        settings = {"encoder": self.settings.encoder}
        kind = classifier("table-bert")
        return kind(self.labels, single_label=self.single_label, seed=self.seed, settings=settings)

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        logits = np.zeros((len(items), len(self.labels)))
        for start in range(0, len(items), BATCH):
            matrix = self.weighting.matrix(featurized(items[start : start + BATCH]))
            logits[start : start + BATCH] = self.panel.terms(matrix) @ self.blend
        own = squashed(logits, self.single_label)
        if not self.settings.encoder:
            return own
        return own + np.float32(ENCODER_SHARE) * (self.fine_tuned.probabilities(items) - own)

    def arrays(self) -> Arrays:
        arrays = {**vars(self.weighting), **vars(self.panel), "blend": self.blend}
        for name in ("lines", "examples"):
            sparse = arrays.pop(name)
            arrays |= {f"{name}.{part}": getattr(sparse, part) for part in ("data", "indices", "indptr")}
        return arrays | self.fine_tuned.arrays() if self.settings.encoder else arrays

    def restore(self, arrays: Arrays) -> None:
        self.weighting, self.blend = Weighting(arrays["vocabulary"], arrays["rarity"]), arrays["blend"]
        width, bias, targets = len(self.weighting.vocabulary), arrays["bias"], arrays["targets"]
        lines, examples = (
            kind(tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr")), shape)
            for kind, name, shape in (
                (csc_array, "lines", (width, len(bias))),
                (csr_array, "examples", (len(targets), width)),
            )
        )
        lines.check_format()  # SciPy would follow a wrong index out of bounds
        examples.check_format()
        self.panel = Panel(lines, bias, arrays["duels"], examples, targets)
        if self.settings.encoder:
            self.fine_tuned = self.table_bert()
            self.fine_tuned.restore(arrays)
