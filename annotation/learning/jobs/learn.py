"""Judge audits, retrain, order the queue, and suggest. What people will see next is written first.

After answers, a large project does only as much of that as they have made worthwhile.
"""

import numpy as np

from annotation.common.actions.jobs import start_once
from annotation.common.actions.projects import mark_stale
from annotation.learning.actions import acceptance
from annotation.learning.actions.feature_cache import postponed
from annotation.learning.actions.learner import learner_of
from annotation.learning.actions.model_store import keep_automatic_version
from annotation.learning.actions.pacing import Extent, extent_due, review_is_due
from annotation.learning.actions.queue_order import HEAD, Change, rank_changes, write_ranks
from annotation.learning.actions.suggestions import Suggester, automatic_source, write_suggestions
from annotation.learning.queries.pool import pool_of, upcoming
from annotation.learning.queries.training import training_sets_of
from annotation.models.jobs import Job, Queue
from annotation.models.learning import Learning
from annotation.models.projects import Member, Project
from modelling.core.progress import Progress
from modelling.learning.corpus import SAMPLE
from modelling.learning.learner import Learner
from modelling.learning.pool import Pool

NEAR_THE_HEAD = 1500  # places in the queue that are scored again after every fit


def run(job: Job, progress: Progress) -> None:
    project = job.project
    lot_changed = acceptance.advance(project)
    extent = extent_due(project, only_answers=job.arguments.get("only_answers", False) and not lot_changed)
    if extent == Extent.NOTHING:
        return
    gold, training_set = training_sets_of(project)
    learner = learner_of(project, training_set, progress)
    suggester = Suggester(project, learner.corpus, gold)
    pool = pool_of(project).without(training_set.ids)  # a model never scores what it learned from
    if len(pool.ids) > SAMPLE:
        near = np.union1d(upcoming(project, NEAR_THE_HEAD), learner.corpus.held)
        _refresh_head(project, learner, suggester, pool.where(np.isin(pool.ids, near) | pool.evaluation))
        if extent == Extent.HEAD:
            return
    progress(1, 2)

    unread = postponed(project, pool.ids)
    pool = pool.without(unread)
    rest = _refresh_head(project, learner, suggester, pool)
    if extent == Extent.HEAD:
        return
    later = pool.ids if suggester.promoted else np.setdiff1d(pool.ids, upcoming(project))
    source = automatic_source(project, training_set)
    write_suggestions(suggester.changed(suggester.plain(later, learner.probabilities(later), source)))
    write_ranks(rest)
    if len(unread):
        mark_stale(project)
        return
    acceptance.look_ahead(project, len(gold), len(training_set) - len(gold))
    if len(training_set) > len(gold):
        learner.update(gold)  # a version learns from gold alone
    keep_automatic_version(project, learner)
    if review_is_due(project, len(training_set)) or len(suggester.unseen_by_promoted(later)):
        start_once(Member.operator(project), "review", Queue.TRAINING, "Review the gold")


def _refresh_head(project: Project, learner: Learner, suggester: Suggester, pool: Pool) -> list[Change]:
    """Order and explain what comes next. Returns the ranks that are left to write."""
    places = {item: place for place, item in enumerate(learner.query(pool, HEAD).tolist())}
    head, rest = rank_changes(project, places, pool.ids[pool.evaluation])
    write_ranks(head)
    training_set, next_up = learner.training_set, upcoming(project)
    if suggester.promoted:
        soon = np.intersect1d(np.union1d(pool.ids, training_set.ids[len(suggester.gold) :]), next_up)
        write_suggestions(suggester.by_promoted(soon, learner.model))
    else:
        soon, source = np.intersect1d(pool.ids, next_up), automatic_source(project, training_set)
        write_suggestions(suggester.explained(learner.model, soon, learner.probabilities(soon), source))
    Learning.objects.filter(project=project).update(trained_on=len(training_set))
    return rest
