"""What an annotator may be handed, and what they see of it."""

from collections.abc import Sequence
from typing import Any, Literal

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation.common.queries.prepared import prepared
from annotation.labelling.queries.items import SHOWN_COLUMNS, Shown, shown
from annotation.labelling.queries.series import open_in_series
from annotation.models.items import Gold, Status
from annotation.models.projects import Member
from annotation.models.work import Assignment, Handout
from modelling.learning.rules import SURE

State = Assignment.State
NoSuggestion = Literal["group-unassisted", "tests-the-model", "not-scored"]


class Suggested(Struct):
    labels: list[str]
    confidence: float
    source: str
    cells: list[tuple[int, int]]


class Offer(Shown):
    suggestion: Suggested | None
    no_suggestion: NoSuggestion | None  # why there is none
    returned: str | None  # if it was sent back to the queue, the reason that was given
    comment: str  # the caller's own, if they left one when they skipped it
    series: list[int]  # the ids that the caller may answer with it


class Held(Struct):
    group: int | None  # the id of the caller's
    items: list[int]


class Remaining(Struct, omit_defaults=True):
    """Why a group's unanswered items are not on offer to one member. All zero means all done."""

    held: int  # by colleagues
    skipped: int  # by this member
    paused: int
    barred: int = 0  # their answer was withdrawn, they saw the groups' answers, or had it in another group


def is_barred(group_id: int | None) -> Q:
    """Of a handout: its person may not label the item for this group."""
    return ~Q(barred="") | ~Q(group=group_id)


def available_to(user_id: int, group_id: int) -> QuerySet[Assignment]:
    passed = Handout.objects.filter(
        Q(skipped=True) | is_barred(group_id), item=OuterRef("item"), annotator=user_id
    )
    return Assignment.objects.filter(~Exists(passed), group=group_id, state=State.QUEUED, paused=False)


def is_assisted(member: Member) -> bool:
    """Where the model may second an answer, nobody may see its answer."""
    if member.group is None or not member.group.assisted:
        return False
    return member.project.policy not in SURE or member.project.groups.count() == 1


def offers(member: Member, assignment_ids: Sequence[int]) -> list[tuple[Offer, Handout]]:
    """Each assignment as this member sees it, with the unsaved handout that records what they were shown."""
    if not assignment_ids:
        return []
    rows = _offered(list(assignment_ids))
    item_ids = [row[-len(SHOWN_COLUMNS)] for row in rows]
    comments, reasons = _what_was_said(member, item_ids)
    in_series = [
        id_ for id_, (_, alone, number, *_) in zip(item_ids, rows, strict=True) if number and not alone
    ]
    series = open_in_series(member, in_series)
    handed, assisted = {}, is_assisted(member)
    for id_, unassisted, _, predicted, confidence, source, cells, *item in rows:
        content, codes = shown(*item), member.project.scheme.codes(predicted or 0)
        why_not = _no_suggestion(codes, assisted=assisted, tests_model=unassisted)
        offer: Offer = {
            **content,
            "suggestion": None if why_not else Suggested(codes, confidence, source, cells),
            "no_suggestion": why_not,
            "returned": reasons.get(content["id"]),
            "comment": comments.get(content["id"], ""),
            "series": series.get(content["id"], []),
        }
        handout = Handout(item_id=offer["id"], annotator_id=member.user_id, group_id=member.group_id)
        handout.predicted, handout.shown = predicted, not why_not
        if offer["series"]:
            handout.series, handout.series_offered = offer["series"], timezone.now()
        handed[id_] = offer, handout
    return [handed[id_] for id_ in assignment_ids]


@prepared
def _offered(assignment_ids: list[int]) -> QuerySet[Assignment, Any]:
    return Assignment.objects.filter(id__in=assignment_ids).values_list(
        *("id", "unassisted", "item__series"),
        *(f"item__suggestion__{field}" for field in ("labels", "confidence", "source", "cells")),
        *(f"item__{column}" for column in SHOWN_COLUMNS),
    )


def _no_suggestion(codes: list[str], *, assisted: bool, tests_model: bool) -> NoSuggestion | None:
    if not assisted:
        return "group-unassisted"
    if tests_model:
        return "tests-the-model"
    return None if codes else "not-scored"


def _what_was_said(member: Member, item_ids: list[int]) -> tuple[dict[int, str], dict[int, str]]:
    """By item: the member's comment on skipping it, and the reason for which someone sent it back."""
    latest = {item: outcome for item, *outcome in _history(item_ids)}
    reasons = {
        item: why for item, (status, author, why) in latest.items() if status == Status.OPEN and author
    }
    return dict(_comments(item_ids, member.user_id)), reasons


@prepared
def _comments(item_ids: list[int], user_id: int) -> QuerySet[Handout, tuple[int, str]]:
    return Handout.objects.filter(item__in=item_ids, annotator=user_id).values_list("item", "comment")


@prepared
def _history(item_ids: list[int]) -> QuerySet[Gold, Any]:
    history = Gold.objects.filter(item__in=item_ids).order_by("id")
    return history.values_list("item", "status", "author", "reason")


def held_by(member: Member) -> Held:
    leased = Assignment.objects.filter(group=member.group_id, state=State.LEASED, annotator=member.user_id)
    return Held(member.group_id, list(leased.order_by("item").values_list("item", flat=True)))


def remaining(member: Member) -> Remaining:
    unanswered = Assignment.objects.filter(group=member.group_id, state__in=Assignment.UNANSWERED)
    own = Handout.objects.filter(item=OuterRef("item"), annotator=member.user_id)
    barred, waiting = Q(Exists(own.filter(is_barred(member.group_id)))), Q(state=State.QUEUED, paused=False)
    counts = unanswered.aggregate(
        held=Count("id", filter=Q(state=State.LEASED) & ~Q(annotator=member.user_id)),
        skipped=Count("id", filter=waiting & ~barred),
        barred=Count("id", filter=waiting & barred),
        on_pause=Count("id", filter=Q(state=State.QUEUED, paused=True)),
    )
    return Remaining(counts["held"], counts["skipped"], counts["on_pause"], counts["barred"])
