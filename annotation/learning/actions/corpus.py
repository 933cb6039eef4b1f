"""A project's items by id, as learning needs them. Tables and paragraphs differ only here."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from annotation.learning.actions.feature_cache import cache_features, cached_features, uncached
from annotation.learning.queries.training import Ids, Labelled, contents
from annotation.models.projects import Project
from annotation.models.suggestions import CUE_WORDS, FIRST_DAY
from modelling.classifiers.base import Classifier
from modelling.classifiers.cued import Cued
from modelling.classifiers.loading import classifier
from modelling.core.paragraphs import Paragraph
from modelling.core.progress import Progress, in_chunks, no_progress
from modelling.learning.neighbours import WIDTH, Sketches, sketch

CHUNK = 2000  # items in memory at a time, beside those that are held
HELD_UNLABELLED = 6000
FIRST_HELPING = 8000  # of tables that are new to the cache


class Corpus:
    """Paragraphs: their model is cheap enough to read them afresh each time."""

    model_name = source = untaught_source = "roles"  # of suggestions, with gold and without

    def __init__(self, project: Project) -> None:
        self.project, self.scheme = project, project.scheme
        self.postponed: Ids = np.zeros(0, np.int64)  # items that the next run will take in

    def take_in(self, ids: Ids) -> Ids:
        """Make ready for scoring some items that the corpus was not made with."""
        return ids

    def train(self, lesson: Labelled) -> Classifier:
        model = classifier(self.model_name)([label.code for label in self.scheme.active])
        model.fit(lesson.examples())
        return model

    def refine(self, model: Classifier, lesson: Labelled) -> Classifier:
        """The model that suggests. It may take longer to train than the one that orders the queue."""
        return model

    def matrix(self, ids: Ids) -> csr_array:
        from modelling.roles.features import featurize  # slow to import

        return csr_array(featurize(cast(Sequence[Paragraph], contents(ids.tolist()))))

    def _probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        return model.probabilities(contents(ids.tolist()))

    def probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        nothing = np.zeros((0, len(self.scheme.active)), np.float32)
        return np.vstack([nothing, *(self._probabilities(model, part) for part in in_chunks(ids, CHUNK))])

    def sketches(self, ids: Ids) -> Sketches:
        return np.vstack(
            [np.zeros((0, WIDTH), np.float32), *(sketch(self.matrix(part)) for part in in_chunks(ids, CHUNK))]
        )


class Tables(Corpus):
    """Holds the matrix of the labelled tables and of a sample of the others; the rest pass through."""

    model_name, source = Cued.name, "quick"

    def __init__(self, project: Project, labelled: Ids, unlabelled: Ids, progress: Progress) -> None:
        super().__init__(project)
        self.untrained = Cued.of(self.scheme)
        self.untaught_source = FIRST_DAY if self.untrained.settings.starter_labels else CUE_WORDS
        unlabelled = np.random.default_rng(0).permutation(np.setdiff1d(unlabelled, labelled))
        missing = uncached(project, self.untrained, np.concatenate([labelled, unlabelled]))
        # A large import is taken in by doubling, so that the queue has an order long before all is read.
        now = max(FIRST_HELPING, len(labelled) + len(unlabelled) - len(missing), len(labelled))
        cache_features(self.untrained, np.sort(missing[:now]), progress)
        self.postponed = missing[now:]
        self.sample = np.sort(unlabelled[~np.isin(unlabelled, self.postponed)][:HELD_UNLABELLED])
        self.held = np.union1d(labelled, self.sample)
        rows, hits = cached_features(self.held)
        self.untrained.fit_weighting(rows)
        parts = (slice(start, start + CHUNK) for start in range(0, len(rows) or 1, CHUNK))
        self.rows = vstack([self.untrained.matrix(rows[part], hits[part]) for part in parts], format="csr")

    def take_in(self, ids: Ids) -> Ids:
        cache_features(self.untrained, uncached(self.project, self.untrained, ids), no_progress)
        return ids

    def matrix(self, ids: Ids) -> csr_array:
        if np.isin(ids, self.held).all():
            return self.rows[np.searchsorted(self.held, ids)]
        return self.untrained.matrix(*cached_features(ids))

    def train(self, lesson: Labelled) -> Cued:
        return self.untrained.fitted(self.matrix(lesson.ids), lesson.targets)

    def refine(self, model: Classifier, lesson: Labelled) -> Cued:
        return cast(Cued, model).self_trained(
            self.matrix(lesson.ids), lesson.targets, self.matrix(self.sample)
        )

    def _probabilities(self, model: Classifier, ids: Ids) -> NDArray[np.float32]:
        return cast(Cued, model).matrix_probabilities(self.matrix(ids))


def corpus_of(project: Project, labelled: Ids, unlabelled: Ids, progress: Progress) -> Corpus:
    if project.kind == Project.Kind.TABLE:
        return Tables(project, labelled, unlabelled, progress)
    return Corpus(project)
