"""What an annotator may be handed, and what they see of it."""

from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from msgspec import Struct

from annotation.labelling.queries.items import SHOWN_COLUMNS, Shown, shown
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment, Handout

State = Assignment.State


class Suggested(Struct):
    labels: list[str]
    confidence: float
    source: str
    cells: list[tuple[int, int]]


class Offer(Shown):
    suggestion: Suggested | None


class Remaining(Struct, omit_defaults=True):
    """Why a group's unanswered items are not on offer to one member. All zero means all done."""

    held: int  # by colleagues
    skipped: int  # by this member
    paused: int
    barred: int = 0  # their answer was withdrawn, they saw the groups' answers, or had it in another group


def is_barred(group_id: int | None) -> Q:
    """Of a handout: its person may not label the item for this group."""
    return ~Q(barred="") | ~Q(group=group_id)


def available_to(member: Member) -> QuerySet[Assignment]:
    passed = Handout.objects.filter(
        Q(skipped=True) | is_barred(member.group_id), item=OuterRef("item"), annotator=member.user_id
    )
    return Assignment.objects.filter(~Exists(passed), group=member.group_id, state=State.QUEUED, paused=False)


def is_assisted(member: Member) -> bool:
    """Where the model is the second annotator, nobody may see its answer."""
    independent = member.project.policy == Project.Policy.SECOND_ANNOTATOR
    return member.group is not None and member.group.assisted and not independent


def offers(member: Member, assignment_ids: Sequence[int]) -> list[tuple[Offer, Handout]]:
    """Each assignment as this member sees it, with the unsaved handout that records what they were shown."""
    rows = Assignment.objects.filter(id__in=assignment_ids).values_list(
        "id",
        "unassisted",
        *(f"item__suggestion__{field}" for field in ("labels", "confidence", "source", "cells")),
        *(f"item__{column}" for column in SHOWN_COLUMNS),
    )
    handed = {}
    for id_, unassisted, predicted, confidence, source, cells, *item in rows:
        codes = member.project.scheme.codes(predicted or 0)
        assisted = bool(codes) and is_assisted(member) and not unassisted
        suggestion = Suggested(codes, confidence, source, cells) if assisted else None
        offer: Offer = {**shown(*item), "suggestion": suggestion}
        handout = Handout(item_id=offer["id"], annotator_id=member.user_id, group_id=member.group_id)
        handout.predicted, handout.shown = predicted, assisted
        handed[id_] = offer, handout
    return [handed[id_] for id_ in assignment_ids]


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
