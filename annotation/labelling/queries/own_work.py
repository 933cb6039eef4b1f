"""An annotator's own answers and progress."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.labelling.queries.series import answered_along
from annotation.labelling.queries.visibility import finalizes_at_once, revealed_items
from annotation.models.items import IS_DECIDED, Gold, Item, Status
from annotation.models.learning import Learning
from annotation.models.projects import Member
from annotation.models.work import Annotation, Assignment
from modelling.core.scheme import Scheme

State = Assignment.State


class HistoryFilter(Paging):
    item: int | None = None


class Uncounted(Struct):
    labels: list[str]
    cannot_label: str
    comment: str
    refusal: str


class OwnAnswer(Struct):
    item: int
    document: str
    label: str
    labels: list[str]
    cannot_label: str
    comment: str
    scheme_version: int | None
    created: datetime
    refusal: str  # why it does not count
    correctable: bool
    obstacle: str  # why it counts, but can't be corrected
    refused_correction: Uncounted | None
    decision: list[str] | None  # a harmonizer's; empty if the item was excluded
    reason: str  # theirs, for the decision or for returning the item
    given_with: int | None  # if it was given for a series, the item that was handed out
    also: list[int]  # the items whose answers were given with this one


class Progress(Struct):
    today: int
    own: int
    group_answered: int
    group_total: int
    ranked: bool  # whether the worker has ordered any of the queue
    has_model: bool


def correction_obstacle(member: Member, item: Item, assignment: Assignment, *, alone: bool) -> str:
    """Why the member can't correct their answer, if so. `alone`: no other group is asked."""
    if item.decided:
        return "This item has been decided, so it can't be corrected."
    if assignment.group_id != member.group_id:
        return "You gave this answer in another group."
    if assignment.final or (finalizes_at_once(member) and item.status != Status.OPEN and not alone):
        return "The other answers to this item have been open to you, so yours is final."
    return ""


def correctable_answers(member: Member) -> QuerySet[Assignment]:
    undecided = member.project.items.filter(~IS_DECIDED, id=OuterRef("item"))
    own = Assignment.objects.filter(group=member.group_id, annotator=member.user_id, state=State.ANSWERED)
    return own.filter(Exists(undecided), final=False)


def history(member: Member, wanted: HistoryFilter) -> Page[OwnAnswer]:
    """The member's latest answer to each item, newest first. A refused one never hides one that was taken."""
    siblings = Annotation.objects.filter(assignment=OuterRef("assignment"), author=OuterRef("author"))
    later = siblings.filter(id__gt=OuterRef("id"))
    taken = Q(refusal="") & ~Exists(later.filter(refusal=""))
    only_refused = ~Exists(later) & ~Exists(siblings.filter(refusal=""))
    own = Annotation.objects.filter(author=member.user_id, assignment__group__project=member.project)
    rows = own.filter(taken | only_refused).select_related("assignment__item__document")
    if wanted.item:
        rows = rows.filter(assignment__item=wanted.item)
    return page_of(rows, wanted, lambda found: _own_answers(member, found), newest_first=True)


def _own_answers(member: Member, annotations: Sequence[Annotation]) -> list[OwnAnswer]:
    scheme, ids = member.project.scheme, [row.assignment.item_id for row in annotations]
    decided = revealed_items(member).filter(IS_DECIDED, id__in=ids)
    decisions = {id_: scheme.codes(gold or 0) for id_, gold in decided.values_list("id", "gold")}
    outcomes = {row.item_id: row for row in Gold.objects.filter(item__in=ids).order_by("id")}
    refused = Annotation.objects.filter(assignment__in=[row.assignment_id for row in annotations])
    refused = refused.filter(author=member.user_id).exclude(refusal="").order_by("id")
    last_refused = {row.assignment_id: row for row in refused}
    alone = member.project.groups.count() == 1
    along = answered_along(member, ids)
    answers = []
    for row in annotations:
        assignment, item = row.assignment, row.assignment.item
        counts = (assignment.state, assignment.annotator_id, row.refusal) == (
            State.ANSWERED,
            member.user_id,
            "",
        )
        obstacle = correction_obstacle(member, item, assignment, alone=alone) if counts else ""
        late, outcome = last_refused.get(assignment.id), outcomes.get(item.id)
        told = outcome and (
            item.id in decisions or (assignment.state in Assignment.UNANSWERED and outcome.returned)
        )
        answers.append(
            OwnAnswer(
                item=item.id,
                document=item.document.name,
                label=item.label or item.source_id,
                labels=scheme.codes(row.labels or 0),
                cannot_label=row.cannot_label,
                comment=row.comment,
                scheme_version=row.scheme_version,
                created=row.created,
                refusal="" if counts else row.refusal or "The item was queued again.",
                correctable=counts and not obstacle,
                obstacle=obstacle,
                refused_correction=_uncounted(scheme, late) if late and late.id > row.id else None,
                decision=decisions.get(item.id),
                reason=outcome.reason if outcome and told else "",
                given_with=row.given_with_id,
                also=along.get(item.id, []),
            )
        )
    return answers


def _uncounted(scheme: Scheme, row: Annotation) -> Uncounted:
    return Uncounted(scheme.codes(row.labels or 0), row.cannot_label, row.comment, row.refusal)


def progress(member: Member) -> Progress:
    assignments = Assignment.objects.filter(group=member.group_id)
    by_state = dict(assignments.values_list("state").annotate(Count("id")))
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    own = assignments.filter(annotator=member.user_id, state=State.ANSWERED).aggregate(
        all=Count("id"), today=Count("id", filter=Q(answered__gte=midnight))
    )
    unanswered = assignments.filter(state__in=Assignment.UNANSWERED)
    return Progress(
        today=own["today"],
        own=own["all"],
        group_answered=by_state.get(State.ANSWERED, 0),
        group_total=sum(count for state, count in by_state.items() if state != State.DROPPED),
        ranked=unanswered.filter(lane=Assignment.Lane.MODEL, ranked=True).exists(),
        has_model=Learning.objects.filter(project=member.project, trained_on__gt=0).exists(),
    )
