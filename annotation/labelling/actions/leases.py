"""Handing out items, and taking them back."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.common.errors import ForbiddenError
from annotation.common.queries.prepared import prepared
from annotation.labelling.queries.queue import Offer, available_to, offers
from annotation.models.projects import Member
from annotation.models.work import Assignment, Handout

State = Assignment.State


def require_real_work(member: Member) -> None:
    if member.trainee:
        raise ForbiddenError("Finish your training first; a manager then lets you label.")


@transaction.atomic
def lease_next(member: Member, count: int, holding: Collection[int] = ()) -> list[Offer]:
    """Up to `count` items, the caller's own unanswered leases first.

    `holding` names items that the caller has in hand: their leases are renewed, and they are not sent again.
    """
    require_real_work(member)
    now = timezone.now()
    own, expired = {}, []
    for id_, item, annotator, expires, paused in _leases(member.group_id):
        lapsed = expires is not None and expires <= now
        if annotator == member.user_id and not (lapsed and paused):  # a paused batch hands out nothing anew
            own[id_] = item
        elif lapsed:
            expired.append(id_)
    if expired:
        release(_unlocked(Assignment.objects.filter(id__in=expired, expires__lte=now)))

    chosen = [id_ for id_, item in own.items() if item not in holding][:count]
    if len(chosen) < count:
        asker = member.user_id, member.group_id, list(holding)
        chosen += [id_ for (id_,) in _head_of_queue(*asker, count=count - len(chosen), skip_locked=True)]
        # What is left may only be locked for a moment, and "nothing" means "all done".
        chosen = chosen or [id_ for (id_,) in _head_of_queue(*asker, count=1, skip_locked=False)]
    renewed = [id_ for id_, item in own.items() if item in holding]
    _unlocked(Assignment.objects.filter(id__in=chosen + renewed, state__in=Assignment.UNANSWERED)).update(
        state=State.LEASED,
        annotator=member.user_id,
        expires=now + timedelta(minutes=member.project.lease_minutes),
    )
    handed = offers(member, chosen)
    _record([handout for _, handout in handed])
    return [offer for offer, _ in handed]


@prepared
def _leases(group_id: int) -> QuerySet[Assignment, Any]:
    leased = Assignment.objects.filter(group=group_id, state=State.LEASED).order_by(*Assignment.QUEUE_ORDER)
    return leased.values_list("id", "item", "annotator", "expires", "paused")


@prepared
def _head_of_queue(
    user_id: int, group_id: int, holding: list[int], *, count: int, skip_locked: bool
) -> QuerySet[Assignment, tuple[int]]:
    fresh = available_to(user_id, group_id).exclude(item__in=holding).order_by(*Assignment.QUEUE_ORDER)
    return fresh.values_list("id").select_for_update(skip_locked=skip_locked)[:count]


def _record(handouts: list[Handout]) -> None:
    """That a person has seen a suggestion or a series is never forgotten: only another one replaces it."""
    by_news = defaultdict(list)
    for handout in handouts:
        suggestion = ("predicted", "shown") if handout.shown else ()
        series = ("series", "series_offered") if handout.series else ()
        by_news[*suggestion, *series].append(handout)
    for fields, alike in by_news.items():
        Handout.objects.bulk_create(
            alike,
            ignore_conflicts=not fields,
            update_conflicts=bool(fields),
            unique_fields=["item", "annotator"] if fields else None,
            update_fields=fields,
        )


def _unlocked(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Leasing locks no items, so it waits for no assignment: its holder may be waiting for one of ours."""
    if not connection.features.has_select_for_update:
        return assignments
    return assignments.filter(id__in=assignments.select_for_update(skip_locked=True).values("id"))


def release(assignments: QuerySet[Assignment]) -> int:
    """Return those that are leased to the queue."""
    return assignments.filter(state=State.LEASED).update(state=State.QUEUED, annotator=None, expires=None)


@transaction.atomic
def skip(member: Member, item_id: int, comment: str = "") -> None:
    """Pass an item to a colleague. A comment reaches the harmonizer all the same."""
    own = Handout.objects.filter(item=item_id, annotator=member.user_id, group=member.group_id)
    own.update(skipped=True, comment=comment)
    release(Assignment.objects.filter(item=item_id, group=member.group_id, annotator=member.user_id))


def take_back_skipped(member: Member) -> None:
    """For when no colleague has taken them."""
    Handout.objects.filter(annotator=member.user_id, group=member.group_id, skipped=True).update(
        skipped=False
    )
