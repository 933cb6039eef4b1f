"""Putting locked items into the groups' queues, and taking them out."""

from collections.abc import Collection
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When

from annotation.models.documents import Batch
from annotation.models.items import Item
from annotation.models.projects import Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import UNRANKED, Assignment

State = Assignment.State


def ask(project: Project, items: Collection[int]) -> None:
    """Have every group label these items. Answers that were given stand."""
    assignments = Assignment.objects.filter(item__in=items)
    evaluation = Item.objects.filter(id__in=items).values_list("id", "evaluation")
    terms, present = {item: (UNRANKED, unassisted) for item, unassisted in evaluation}, set()
    for item, group, rank, unassisted in assignments.values_list("item", "group", "rank", "unassisted"):
        terms[item] = rank, unassisted  # so an audit is one for a new group too
        present.add((item, group))
    Assignment.objects.bulk_create(
        Assignment(item_id=item, group_id=group, rank=rank, unassisted=unassisted)
        for group in project.groups.values_list("id", flat=True)
        for item, (rank, unassisted) in terms.items()
        if (item, group) not in present
    )
    assignments.filter(state=State.DROPPED).update(state=State.QUEUED)
    follow_batches(assignments)


def void(assignments: QuerySet[Assignment]) -> None:
    """Queue these afresh. Their annotations stay on record, and no longer count."""
    # It may come from a model that was trained on this very item.
    Suggestion.objects.filter(item__in=assignments.values("item")).delete()
    cleared = dict.fromkeys(["annotator", "expires", "answered", "labels", "scheme_version"])
    assignments.update(state=State.QUEUED, cannot_label="", **cleared)


def drop(assignments: QuerySet[Assignment]) -> None:
    """Take those not yet answered out of the queue."""
    assignments.filter(state__in=Assignment.UNANSWERED).update(
        state=State.DROPPED, annotator=None, expires=None
    )


def follow_batches(assignments: QuerySet[Assignment]) -> None:
    """Each assignment repeats its batch's terms, so that the queue is one index."""
    out_of_step(assignments).update(**_terms())


def out_of_step(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return assignments.filter(state__in=Assignment.UNANSWERED).exclude(**_terms())


def _terms() -> dict[str, Any]:
    # An item is labelled for its twins too, so the most urgent of all their batches counts.
    copies = Item.objects.filter(Q(id=OuterRef("item")) | Q(twin_of=OuterRef("item")))
    foremost = copies.order_by("document__batch__paused", "-document__batch__priority")[:1]
    # Without ranks the queue falls back on item ids, which are as printed. An audit's ranks stay.
    printed = Exists(Item.objects.filter(id=OuterRef("item"), document__batch__order=Batch.Order.PRINTED))
    answered = Exists(Assignment.objects.filter(item=OuterRef("item"), state=State.ANSWERED))
    return {
        "priority": Subquery(foremost.values("document__batch__priority")),
        "paused": Subquery(foremost.values("document__batch__paused")),
        "awaited": Case(When(answered & ~printed, then=True), default=False),
        "rank": Case(When(printed & Q(rank__gte=0, rank__lt=UNRANKED), then=UNRANKED), default=F("rank")),
    }
