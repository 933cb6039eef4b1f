"""The learner of `modelling.learning`, on a project's stored items."""

from functools import partial

from annotation.learning.actions.feature_cache import described
from annotation.learning.queries.pool import rules_of
from annotation.learning.queries.training import contents, learnable_ids
from annotation.models.projects import Project
from modelling.classifiers.cued import Cued
from modelling.core.progress import Progress
from modelling.learning.corpus import Corpus, Paragraphs, Tables, sample_of
from modelling.learning.learner import Learner
from modelling.learning.training_set import Ids, Labelled


def corpus_of(project: Project, labelled: Ids, progress: Progress) -> Corpus:
    if project.kind != Project.Kind.TABLE:
        return Paragraphs(project.scheme, contents)
    describe = partial(described, Cued.of(project.scheme), progress=progress)
    return Tables(project.scheme, describe, sample_of(learnable_ids(project)), labelled)


def learner_of(project: Project, training_set: Labelled, progress: Progress) -> Learner:
    learner = Learner(corpus_of(project, training_set.ids, progress), rules_of(project), seed=project.id)
    learner.update(training_set)
    return learner
