"""A harmonizer's decisions."""

from collections.abc import Collection
from typing import Literal

from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotation.actions.outcomes import lock_item, record_outcome
from annotation.errors import ConflictError, ForbiddenError
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Member
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from annotation.queries.visibility import annotated_by, queued_for
from annotation.values import Comment, Id

State = Assignment.State


class Decision(Struct, kw_only=True):
    item: Id
    labels: list[str] = []
    verdict: Literal["gold", "exclude", "return"] = "gold"
    reason: Comment = ""
    revises: Id | None = None  # the id of the decision to replace, when that is someone else's


@transaction.atomic
def decide(member: Member, decision: Decision) -> Gold:
    project = member.project
    item = lock_item(project, decision.item)
    outcome = Gold(
        author_id=member.user_id,
        reason=decision.reason,
        scheme_version=project.scheme.version,
        self_harmonized=_check_standing(member, item),
        spot_check=item.spot_check,
    )
    last = item.history.order_by("id").last()
    if last and last.author_id not in (None, member.user_id) and last.id != decision.revises:
        overtaken = item.decided if last.status != Status.OPEN else item.status == Status.OPEN
        if overtaken and last.origin != Origin.IMPORTED:
            raise ConflictError(f"{last.author} has already settled this item.")

    if decision.verdict == "gold":
        outcome.labels, outcome.origin = project.scheme.mask(decision.labels), Origin.HARMONIZED
    elif decision.verdict == "exclude":
        outcome.status = Status.EXCLUDED
        drop(item.assignments.all())
    else:
        outcome.status = Status.OPEN
        unable = item.assignments.exclude(cannot_label="").values_list("group", flat=True)
        ask_again(item, list(unable) or project.groups.values_list("id", flat=True))
    record_outcome(project, item, outcome)
    return outcome


def drop(assignments: QuerySet[Assignment]) -> None:
    """Take those not yet answered out of the queue."""
    unanswered = assignments.filter(state__in=Assignment.UNANSWERED)
    unanswered.update(state=State.DROPPED, annotator=None, expires=None)


def ask_again(item: Item, groups: Collection[int]) -> None:
    """Queue a locked item afresh for these groups. Their annotations stay on record, and no longer count."""
    batch = item.document.batch
    fresh = {"priority": batch.priority, "paused": batch.paused, "unassisted": item.evaluation}
    cleared = ["state", "annotator", "expires", "answered", "labels", "cannot_label", "scheme_version"]
    Assignment.objects.bulk_create(
        (Assignment(item=item, group_id=group, **fresh) for group in groups),
        update_conflicts=True,
        unique_fields=["item", "group"],
        update_fields=[*cleared, "priority", "paused"],
    )
    # It may come from a model that was trained on this very item.
    Suggestion.objects.filter(item=item).delete()


def _check_standing(member: Member, item: Item) -> bool:
    """Refuse whoever may not decide this item; returns whether they annotated it themselves."""
    this = Item.objects.filter(id=item.id)
    if this.filter(queued_for(member)).exists():
        raise ForbiddenError("Your group has yet to label this item.")
    own = this.filter(annotated_by(member)).exists()
    if own and not member.project.self_harmonization:
        raise ForbiddenError("You annotated this item, so someone else must decide it.")
    return own
