"""The items that still need labels, as the worker sees them."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from numpy.typing import NDArray

from annotation.learning.queries.training import Ids
from annotation.models.documents import Batch
from annotation.models.items import Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate, Learning
from annotation.models.projects import Project
from annotation.models.suggestions import NO_VOTE
from annotation.models.work import Assignment, Handout

State = Assignment.State
BEGUN = (State.LEASED, State.ANSWERED)
UPCOMING = 50
_FOLLOW_UP = Q(acceptance__state=Acceptance.State.CERTIFIED, position__lt=F("acceptance__drawn"))


def learning_of(project: Project) -> Learning:
    return Learning.objects.filter(project=project).first() or Learning(project=project)


def unsettled(project: Project) -> QuerySet[Item]:
    """Originals without an outcome, except those that an audit is drawn from."""
    auditing = Q(acceptance__state__in=[Acceptance.State.FREEZING, Acceptance.State.AUDITING])
    held = Candidate.objects.filter(auditing | _FOLLOW_UP, item=OuterRef("id"))
    return project.items.filter(~Exists(held), status__in=[Status.OPEN, Status.DISPUTED], twin_of=None)


def being_labelled(project: Project) -> QuerySet[Item]:
    """The originals that wait for the groups' answers: open ones, and accepted gold drawn for an audit."""
    drawn = Q(Exists(Candidate.objects.filter(_FOLLOW_UP, item=OuterRef("id"))), gold_origin=Origin.ACCEPTED)
    return project.items.filter(Q(status=Status.OPEN) | drawn, twin_of=None)


def untouched(project: Project) -> QuerySet[Item]:
    """Queued items that nobody has been handed, and on which the model has a vote."""
    assignments = Assignment.objects.filter(item=OuterRef("id"))
    return project.items.filter(
        ~Exists(assignments.exclude(state=State.QUEUED, paused=False)),
        ~Exists(Handout.objects.filter(item=OuterRef("id"))),
        status=Status.OPEN,
        twin_of=None,
        evaluation=False,
        suggestion__isnull=False,
    ).exclude(suggestion__source__in=NO_VOTE)


@dataclass(frozen=True)
class Pool:
    """Parallel arrays, in the order of the ids."""

    ids: Ids
    evaluation: NDArray[np.bool_]
    begun: NDArray[np.bool_]
    printed: NDArray[np.bool_]  # its batch keeps the printed order
    urgency: NDArray[np.float64]  # its batch's priority; the least if that is paused

    def without(self, ids: Ids) -> "Pool":
        kept = ~np.isin(self.ids, ids)
        return Pool(*(values[kept] for values in vars(self).values()))


def pool_of(project: Project) -> Pool:
    begun = Exists(Assignment.objects.filter(item=OuterRef("id"), state__in=BEGUN))
    rows = unsettled(project).order_by("id").values_list("id", "evaluation", begun, "document__batch")
    ids, evaluation, started, batch_ids = np.array(list(rows), np.int64).reshape(-1, 4).T
    batches = project.batches.in_bulk()
    printed = [batches[id_].order == Batch.Order.PRINTED for id_ in batch_ids.tolist()]
    urgency = [-np.inf if batches[id_].paused else batches[id_].priority for id_ in batch_ids.tolist()]
    return Pool(ids, evaluation > 0, started > 0, np.array(printed, bool), np.array(urgency, float))


def begun_counts(project: Project) -> tuple[int, int]:
    """How many items annotators have begun, and how many of those are in the evaluation set."""
    counts = Assignment.objects.filter(group__project=project, state__in=BEGUN).aggregate(
        all=Count("item", distinct=True),
        evaluation=Count("item", distinct=True, filter=Q(item__evaluation=True)),
    )
    return counts["all"], counts["evaluation"]


def upcoming(project: Project) -> Ids:
    """The items that annotators hold, or will be handed soon, and those that harmonizers will see next."""
    disputed = project.items.filter(status=Status.DISPUTED, twin_of=None).order_by("id")
    items = list(disputed.values_list("id", flat=True)[:UPCOMING])
    for group in project.groups.all():
        assignments = group.assignments.order_by(*Assignment.QUEUE_ORDER).values_list("item", flat=True)
        items += [
            *assignments.filter(state=State.LEASED),
            *assignments.filter(state=State.QUEUED, paused=False)[:UPCOMING],
        ]
    return np.unique(np.array(items, np.int64))
