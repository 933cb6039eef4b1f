"""The paper's two baselines, on a TF-IDF bag of words over the first rows."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from modelling.classifiers.base import UNKNOWN, BaseSettings, Classifier, Examples, Positive, Rate
from modelling.classifiers.scaling import LOGITS, MARGINS, Scale, fit_scale, scaled
from modelling.core.content import Content
from modelling.core.model_file import Arrays, pack, unpack
from modelling.core.progress import Progress, no_progress
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.lines import first_rows

ROWS = (10, 5, 20, 3, 32)  # here and in `strengths`, the first wins a tie
Line = tuple[NDArray, float]  # a label's weights and bias


class BagSettings(BaseSettings):
    """What is left out is chosen on the development set."""

    rows: Positive | None = None
    strength: Rate | None = None  # naive Bayes's smoothing, or the SVM's C


def bags(tables: Sequence[Table], rows: int) -> list[list[str]]:
    texts = (" ".join(map(" ".join, first_rows(table, rows))).lower() for table in tables)
    return [["", *tokenize(text)] for text in texts]  # the empty word keeps the vocabulary from being empty


class BagOfWords(Classifier):
    Settings = BagSettings
    strengths: ClassVar[tuple[float, ...]]
    prior: ClassVar[Scale]
    certain: ClassVar[float]  # a score beyond any that the model gives

    @abstractmethod
    def line(self, matrix: csr_matrix, present: NDArray[np.bool_], strength: float) -> Line: ...

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        tuning, held = self.with_dev(train, dev)
        depths = [self.settings.rows] if self.settings.rows else ROWS
        trials = []
        for done, rows in enumerate(depths):
            (progress or no_progress)(done, len(depths))
            matrix = self.vectorize(tuning, rows)
            held_matrix = self.vectorizer.transform(bags(held.tables, rows))
            for strength in [self.settings.strength] if self.settings.strength else self.strengths:
                self.solve(matrix, tuning.targets, strength)
                scores = held_matrix @ self.weights + self.bias
                trials.append((self.micro_f1(scores, held.targets), rows, strength, scores))
        _, rows, strength, scores = max(trials, key=lambda trial: trial[0])
        self.settings = BagSettings(rows=rows, strength=strength)
        self.scale = fit_scale(scores, held.targets, self.single_label, self.prior)
        self.solve(self.vectorize(train, rows), train.targets, strength)

    def vectorize(self, train: Examples, rows: int) -> Any:
        self.vectorizer = TfidfVectorizer(analyzer=list)
        return self.vectorizer.fit_transform(bags(train.tables, rows))

    def solve(self, matrix: csr_matrix, targets: NDArray[np.int8], strength: float) -> None:
        self.weights = np.zeros((matrix.shape[1], len(self.labels)), np.float32)
        self.bias = np.zeros(len(self.labels), np.float32)
        for label, column in enumerate(targets.T):
            known = column != UNKNOWN
            if len(set(column[known])) == 2:
                self.weights[:, label], self.bias[label] = self.line(
                    matrix[known], column[known] == 1, strength
                )
            else:  # there is nothing to tell apart
                self.bias[label] = self.certain if column[known].any() else -self.certain

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        if not items:
            return np.zeros((0, len(self.labels)), np.float32)
        matrix = self.vectorizer.transform(bags(cast(Sequence[Table], items), self.settings.rows))
        return scaled(matrix @ self.weights + self.bias, self.scale, self.single_label)

    def arrays(self) -> Arrays:
        return {
            "words": pack(self.vectorizer.get_feature_names_out().tolist()),
            "rarity": self.vectorizer.idf_,
            "weights": self.weights,
            "bias": self.bias,
            "scale": self.scale,
        }

    def restore(self, arrays: Arrays) -> None:
        self.vectorizer = TfidfVectorizer(analyzer=list, vocabulary=unpack(arrays["words"], list[str]))
        self.vectorizer.idf_ = arrays["rarity"]
        self.weights, self.bias, self.scale = arrays["weights"], arrays["bias"], arrays["scale"]


class NaiveBayes(BagOfWords):
    name = "naive-bayes"
    strengths = (0.01, 0.003, 0.03, 0.001, 0.1, 1.0)
    prior = LOGITS
    certain = 1000.0

    def line(self, matrix: csr_matrix, present: NDArray[np.bool_], strength: float) -> Line:
        """With one class a table, its log likelihood; otherwise the log odds against the rest."""
        model = MultinomialNB(alpha=strength).fit(matrix, present)
        sides = np.array([0 if self.single_label else -1, 1])
        return sides @ model.feature_log_prob_, sides @ model.class_log_prior_


class Svm(BagOfWords):
    name = "svm"
    strengths = (1.0, 3.0, 0.3)
    prior = MARGINS
    certain = 2.0

    def line(self, matrix: csr_matrix, present: NDArray[np.bool_], strength: float) -> Line:
        model = LinearSVC(C=strength, dual=True, tol=0.01, random_state=self.seed).fit(matrix, present)
        return model.coef_[0], model.intercept_[0]
