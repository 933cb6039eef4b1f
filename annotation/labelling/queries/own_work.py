"""An annotator's own answers and progress."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.common.values import Id
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.learning import Learning
from annotation.models.projects import Member
from annotation.models.work import Annotation, Assignment

State = Assignment.State


class HistoryFilter(Paging):
    item: Id | None = None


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
    decision: list[str] | None  # a harmonizer's; empty if the item was excluded


class Progress(Struct):
    today: int
    own: int
    group_answered: int
    group_total: int
    ranked: bool  # whether the worker has ordered any of the queue
    has_model: bool


def history(member: Member, wanted: HistoryFilter) -> Page[OwnAnswer]:
    """The member's latest answer to each item, newest first."""
    own = Annotation.objects.filter(author=member.user_id)
    later = Annotation.objects.filter(assignment=OuterRef("assignment"), id__gt=OuterRef("id"), refusal="")
    replaced = Exists(later.filter(author=OuterRef("author")))
    rows: QuerySet[Annotation] = own.filter(~replaced, assignment__group__project=member.project)
    if wanted.item:
        rows = rows.filter(assignment__item=wanted.item)
    rows = rows.select_related("assignment__item__document")
    return page_of(rows, wanted, lambda found: _own_answers(member, found), newest_first=True)


def _own_answers(member: Member, annotations: Sequence[Annotation]) -> list[OwnAnswer]:
    scheme = member.project.scheme
    visible = revealed_items(member).filter(id__in=[row.assignment.item_id for row in annotations])
    decisions = {item.id: scheme.codes(item.gold or 0) for item in visible if item.decided}
    answers = []
    for row in annotations:
        assignment, item = row.assignment, row.assignment.item
        counts = (
            assignment.state == State.ANSWERED
            and assignment.annotator_id == member.user_id
            and not row.refusal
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
                correctable=counts and assignment.group_id == member.group_id and item.id not in decisions,
                decision=decisions.get(item.id),
            )
        )
    return answers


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
