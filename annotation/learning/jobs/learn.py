"""After every change: retrain, order the queue, and suggest. What people will see next is written first."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from annotation.common.actions.jobs import start_once
from annotation.common.actions.projects import mark_stale
from annotation.learning.actions import acceptance
from annotation.learning.actions.corpus import Corpus, corpus_of
from annotation.learning.actions.model_store import store_version
from annotation.learning.actions.queue_order import HEAD, rank_changes, write_ranks
from annotation.learning.actions.suggestions import Suggester, write_suggestions
from annotation.learning.queries.pool import Pool, begun_counts, pool_of, upcoming
from annotation.learning.queries.training import Ids, Labelled, lesson_of, scrambled
from annotation.models.jobs import Job, Queue
from annotation.models.learning import Learning
from annotation.models.projects import Member, Project
from modelling.classifiers.base import Classifier
from modelling.core.progress import Progress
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

    model, source = corpus.refine(ordering, lesson), corpus.source if lesson else corpus.untaught_source
    suggester, next_up = Suggester(project, corpus, gold), upcoming(project)
    scored = pool.ids[~pool.evaluation]
    if suggester.promoted:
        soon = np.intersect1d(np.union1d(scored, lesson.ids[len(gold) :]), next_up)
        write_suggestions(suggester.by_promoted(soon, explain=True))
    else:
        soon = np.intersect1d(scored, next_up)
        write_suggestions(suggester.explained(model, soon, corpus.probabilities(model, soon), source))
    Learning.objects.filter(project=project).update(trained_on=len(lesson))
    progress(1, 2)

    later = scored if suggester.promoted else np.setdiff1d(scored, soon)
    write_suggestions(suggester.changed(suggester.plain(later, corpus.probabilities(model, later), source)))
    write_ranks(rest)
    if len(corpus.postponed):
        mark_stale(project)
        return
    acceptance.look_ahead(project, len(gold), len(lesson) - len(gold))
    _store(project, corpus, gold, None if len(lesson) > len(gold) else model)
    if _review_is_due(learning, lesson) or len(suggester.unseen_by_promoted(later)):
        start_once(Member.operator(project), "review", Queue.TRAINING, "Review the gold")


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
        choice = Choice(probabilities, lambda rows: corpus.sketches(ids[rows]), covered, HEAD, random)
        return ids[STRATEGIES[by](choice)]

    # Batches of lower priority come later whatever their rank, so they need no careful choice.
    first = ordinary & (pool.urgency == pool.urgency[ordinary].max(initial=-np.inf))
    order = np.concatenate(
        [ordered(pool.ids[first], strategy), ordered(pool.ids[ordinary & ~first], "margin")]
    )
    evaluation = waiting & pool.evaluation
    shuffled = np.lexsort((scrambled(pool.ids[evaluation]), -pool.urgency[evaluation]))
    order = mix_in(order, pool.ids[evaluation][shuffled], *begun_counts(project))
    return {item: place for place, item in enumerate(order.tolist())}, pool.ids[evaluation]


def _store(project: Project, corpus: Corpus, gold: Labelled, model: Classifier | None) -> None:
    """Keep a version that learned from the gold alone; `model` is one, if there is one already."""
    last = project.model_versions.filter(automatic=True).order_by("number").last()
    if not gold or (
        last and (last.name, last.training_digest) == (corpus.model_name, gold.digest(project.scheme))
    ):
        return
    stored = model or corpus.refine(corpus.train(gold), gold)
    store_version(project, stored, gold, lambda ids: corpus.probabilities(stored, corpus.take_in(ids)))


def _review_is_due(learning: Learning, lesson: Labelled) -> bool:
    """A review takes several trainings, so it waits until enough has changed, or for a while."""
    if learning.reviewed is None:
        return bool(lesson)
    grown = abs(len(lesson) - learning.reviewed_on) > REVIEW_AFTER_GROWTH * learning.reviewed_on
    return grown or timezone.now() - learning.reviewed > REVIEW_AFTER
