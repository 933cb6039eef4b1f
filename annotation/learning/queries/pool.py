"""The items that still need labels, as the worker sees them."""

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.labelling.queries.audits import FOLLOW_UP, audited
from annotation.models.documents import Batch
from annotation.models.items import Item, Origin, Status
from annotation.models.learning import Candidate, Learning
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.learning.pool import Pool
from modelling.learning.rules import Rules
from modelling.learning.training_set import Ids

State = Assignment.State
BEGUN = (State.LEASED, State.ANSWERED)
UPCOMING = 50


def learning_of(project: Project) -> Learning:
    return Learning.objects.filter(project=project).first() or Learning(project=project)


def rules_of(project: Project) -> Rules:
    learning = learning_of(project)
    return Rules(
        strategy=learning.strategy,
        policy=project.policy,
        error_limit=learning.error_limit,
        confidence=learning.confidence,
        groups=project.groups.count(),
        fixed_evaluation_set=project.fixed_evaluation_set,
    )


def unsettled(project: Project) -> QuerySet[Item]:
    """Originals without an outcome, except those that an audit is drawn from."""
    return project.items.filter(~audited(), status__in=[Status.OPEN, Status.DISPUTED], twin_of=None)


def being_labelled(project: Project) -> QuerySet[Item]:
    """The originals that may wait for the groups' answers: open ones, confirmed gold and audits."""
    drawn = Q(Exists(Candidate.objects.filter(FOLLOW_UP, item=OuterRef("id"))), gold_origin=Origin.ACCEPTED)
    return project.items.filter(Q(status=Status.OPEN) | Q(gold_origin=Origin.CONFIRMED) | drawn, twin_of=None)


def pool_of(project: Project) -> Pool:
    begun = Exists(Assignment.objects.filter(item=OuterRef("id"), state__in=BEGUN))
    rows = unsettled(project).order_by("id").values_list("id", "evaluation", begun, "document__batch")
    ids, evaluation, started, batch_ids = np.array(list(rows), np.int64).reshape(-1, 4).T
    batches = project.batches.in_bulk()
    printed = [batches[id_].order == Batch.Order.PRINTED for id_ in batch_ids.tolist()]
    urgency = [-np.inf if batches[id_].paused else batches[id_].priority for id_ in batch_ids.tolist()]
    columns = evaluation > 0, started > 0, np.array(printed, bool), np.array(urgency, float)
    return Pool(ids, *columns, _ever_begun(project))


def _ever_begun(project: Project) -> tuple[int, int]:
    counts = Assignment.objects.filter(group__project=project, state__in=BEGUN).aggregate(
        all=Count("item", distinct=True),
        evaluation=Count("item", distinct=True, filter=Q(item__evaluation=True)),
    )
    return counts["all"], counts["evaluation"]


def upcoming(project: Project, count: int = UPCOMING) -> Ids:
    """The items that annotators hold, or will be handed soon, and those that harmonizers will see next."""
    disputed = project.items.filter(status=Status.DISPUTED, twin_of=None).order_by("id")
    items = list(disputed.values_list("id", flat=True)[:UPCOMING])
    for group in project.groups.all():
        assignments = group.assignments.order_by(*Assignment.QUEUE_ORDER).values_list("item", flat=True)
        items += [
            *assignments.filter(state=State.LEASED),
            *assignments.filter(state=State.QUEUED, paused=False)[:count],
        ]
    return np.unique(np.array(items, np.int64))
