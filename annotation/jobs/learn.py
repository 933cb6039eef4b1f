"""After every change: retrain, order the queue, and suggest. What annotators will see next is written first."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from annotation.actions import acceptance
from annotation.actions.jobs import start_job
from annotation.actions.projects import mark_stale
from annotation.actions.ranks import HEAD, rank_changes, write_ranks
from annotation.actions.suggestions import Suggester, write_suggestions
from annotation.jobs.corpus import Corpus, corpus_of
from annotation.models.jobs import Job, Queue
from annotation.models.learning import Learning
from annotation.models.projects import Member, Project
from annotation.queries.pool import Pool, begun_counts, pool_of, upcoming
from annotation.queries.training import Ids, Labelled, lesson_of, scrambled
from modelling.classifiers.base import Classifier, Progress
from modelling.learning.selection import STRATEGIES, Choice, mix_in

REVIEW_AFTER_GROWTH, REVIEW_AFTER = 0.02, timedelta(minutes=5)


def run(job: Job, progress: Progress) -> None:
    project = job.project
    learning, _ = Learning.objects.get_or_create(project=project)
    acceptance.advance(project)
    gold, lesson = lesson_of(project)
    pool = pool_of(project)
    corpus = corpus_of(project, lesson.ids, pool.ids[~pool.evaluation], progress)
    pool = pool.without(corpus.postponed).without(lesson.ids)  # a model never scores what it learned from
    ordering = corpus.train(lesson)
    head, rest = rank_changes(project, *_places(project, learning.strategy, pool, corpus, ordering, lesson))
    write_ranks(head)

    model = corpus.refine(ordering, lesson)
    source = corpus.source if len(lesson) else corpus.untaught_source
    suggester = Suggester(project, corpus, gold)
    scored = pool.ids[~pool.evaluation]
    soon = np.intersect1d(scored, upcoming(project))
    write_suggestions(suggester.explained(model, soon, corpus.probabilities(model, soon), source))
    progress(1, 2)

    later = np.setdiff1d(scored, soon)
    write_suggestions(suggester.changed(suggester.plain(later, corpus.probabilities(model, later), source), ""))
    write_ranks(rest)
    _keep(project, learning, model, lesson)
    if len(corpus.postponed):
        mark_stale(project)
    else:
        acceptance.look_ahead(project)
        _ask_for_review(project, learning, lesson)


def _places(
    project: Project, strategy: str, pool: Pool, corpus: Corpus, model: Classifier, lesson: Labelled
) -> tuple[dict[int, int], Ids]:
    """Each item's place, and those that every group must label. What is begun keeps the place that it has."""
    waiting = ~pool.begun & ~pool.printed
    ordinary = waiting & ~pool.evaluation
    covered = corpus.sketches(np.concatenate([lesson.ids, pool.ids[pool.begun & ~pool.evaluation][-1000:]]))
    random = np.random.default_rng([project.id, len(lesson)])

    def ordered(ids: Ids, by: str) -> Ids:
        probabilities = corpus.probabilities(model, ids)
        return ids[STRATEGIES[by](Choice(probabilities, lambda rows: corpus.sketches(ids[rows]), covered, HEAD, random))]

    # Batches of lower priority come later whatever their rank, so they need no careful choice.
    first = ordinary & (pool.urgency == pool.urgency[ordinary].max(initial=-np.inf))
    order = np.concatenate([ordered(pool.ids[first], strategy), ordered(pool.ids[ordinary & ~first], "margin")])
    evaluation = waiting & pool.evaluation
    shuffled = np.lexsort((scrambled(pool.ids[evaluation]), -pool.urgency[evaluation]))
    order = mix_in(order, pool.ids[evaluation][shuffled], *begun_counts(project))
    return {item: place for place, item in enumerate(order.tolist())}, pool.ids[evaluation]


def _keep(project: Project, learning: Learning, model: Classifier, lesson: Labelled) -> None:
    if (digest := lesson.digest(project.scheme)) != learning.lesson:
        Learning.objects.filter(project=project).update(lesson=digest, trained_on=len(lesson))


def _ask_for_review(project: Project, learning: Learning, lesson: Labelled) -> None:
    """A review takes several trainings, so it waits until enough has changed, or for a while."""
    grown = abs(len(lesson) - learning.reviewed_on) >= REVIEW_AFTER_GROWTH * learning.reviewed_on
    overdue = learning.reviewed is None or timezone.now() - learning.reviewed > REVIEW_AFTER
    reviews = project.jobs.filter(kind="review")
    if (len(lesson) or learning.reviewed_on) and (grown or overdue) and not reviews.filter(state__in=Job.ACTIVE).exists():
        reviews.delete()
        start_job(Member.operator(project), "review", Queue.TRAINING, "Review the gold")
