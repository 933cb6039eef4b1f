"""Items by id, as the automatic model needs them. Tables and paragraphs differ only here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from modelling.classifiers.base import Classifier, Examples
from modelling.classifiers.cued import Cued
from modelling.classifiers.loading import classifier
from modelling.core.content import Content
from modelling.core.paragraphs import Paragraph
from modelling.core.progress import in_chunks
from modelling.core.scheme import Scheme
from modelling.features.cues import Hits
from modelling.features.views import Features
from modelling.learning.neighbours import WIDTH, Sketches, sketch
from modelling.learning.training_set import Ids, Labelled, scrambled

CHUNK = 1000  # items in memory at a time, beside those that are held
SAMPLE = 6000
Describe = Callable[[Ids], tuple[Sequence[Features], Sequence[Hits]]]  # as `Cued.describe`, by id


def sample_of(ids: Ids) -> Ids:
    """The items whose features weight the others', and on which the model trains itself."""
    return np.sort(ids[np.argsort(scrambled(ids))[:SAMPLE]])


class Corpus(ABC):
    model_name: ClassVar[str]
    scheme: Scheme
    held: Ids = np.zeros(0, np.int64)  # the items whose features are in memory

    @abstractmethod
    def fit(self, training_set: Labelled) -> Classifier:
        """The model that orders the queue."""

    def self_train(self, model: Classifier, training_set: Labelled, without: ArrayLike = ()) -> Classifier:
        """The model that suggests: `model`, bettered by unlabelled items other than those in `without`."""
        return model

    @abstractmethod
    def matrix(self, ids: Ids) -> csr_array:
        """A row of features for each item."""

    @abstractmethod
    def _probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]: ...

    def probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        nothing = np.zeros((0, len(self.scheme.active)), np.float32)
        return np.vstack([nothing, *(self._probabilities(model, part) for part in in_chunks(ids, CHUNK))])

    def sketches(self, ids: Ids) -> Sketches:
        found = np.zeros((len(ids), WIDTH), np.float32)
        for rows in in_chunks(np.arange(len(ids)), CHUNK):
            found[rows] = sketch(self.matrix(ids[rows]))
        return found


class Paragraphs(Corpus):
    """Their model is cheap enough to read them afresh each time."""

    model_name = "roles"

    def __init__(self, scheme: Scheme, read: Callable[[list[int]], Sequence[Content]]) -> None:
        self.scheme, self.read = scheme, read

    def fit(self, training_set: Labelled) -> Classifier:
        model = classifier(self.model_name).for_scheme(self.scheme)
        model.fit(Examples(self.read(training_set.ids.tolist()), training_set.targets))
        return model

    def matrix(self, ids: Ids) -> csr_array:
        from modelling.roles.features import featurize  # slow to import

        return csr_array(featurize(cast(Sequence[Paragraph], self.read(ids.tolist()))))

    def _probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        return model.probabilities(self.read(ids.tolist()))


class Tables(Corpus):
    """Holds the matrix of the labelled tables and of a sample of all; the rest pass through."""

    model_name = Cued.name

    def __init__(self, scheme: Scheme, describe: Describe, sample: Ids, labelled: Ids) -> None:
        self.scheme, self.describe, self.sample = scheme, describe, sample
        self.held = np.union1d(sample, labelled)
        rows, hits = describe(self.held)
        self.unfitted = Cued.of(scheme)
        self.unfitted.fit_weighting(rows)
        self.rows = self._stacked(rows, hits)

    def _stacked(self, rows: Sequence[Features], hits: Sequence[Hits]) -> csr_array:
        """Filled part by part: `vstack` would hold it twice, and the allocator keeps what the parts took."""
        width, most = len(self.unfitted.labels), sum(map(len, rows))
        data, columns = (np.empty(most + width * len(rows), kind) for kind in (np.float32, np.int32))
        ends = np.zeros(len(rows) + 1, np.int32)
        for first in range(0, len(rows), CHUNK):
            part = self.unfitted.matrix(rows[first : first + CHUNK], hits[first : first + CHUNK])
            place = slice(ends[first], ends[first] + part.nnz)
            data[place], columns[place] = part.data, part.indices
            ends[first + 1 : first + 1 + CHUNK] = ends[first] + part.indptr[1:]
        return csr_array((data, columns, ends), (len(rows), len(self.unfitted.weighting.vocabulary) + width))

    def fit(self, training_set: Labelled) -> Cued:
        ids, targets = training_set.ids, training_set.targets
        if np.isin(ids, self.held).all():  # so they need no copy
            return self.unfitted.fitted(self.rows, np.searchsorted(self.held, ids), targets)
        return self.unfitted.fitted(self.matrix(ids), np.arange(len(ids)), targets)

    def self_train(self, model: Classifier, training_set: Labelled, without: ArrayLike = ()) -> Cued:
        unlabelled = np.setdiff1d(self.sample, np.union1d(training_set.ids, without))
        return cast(Cued, model).self_trained(
            self.matrix(training_set.ids), training_set.targets, self.matrix(unlabelled)
        )

    def matrix(self, ids: Ids) -> csr_array:
        held = np.isin(ids, self.held)
        rows = self.rows[np.searchsorted(self.held, ids[held])]
        if held.all():
            return rows
        both = vstack([self.unfitted.matrix(*self.describe(ids[~held])), rows], format="csr")
        return both[np.argsort(np.argsort(held, kind="stable"))]

    def _probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        return cast(Cued, model).matrix_probabilities(self.matrix(ids))
