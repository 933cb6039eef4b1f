"""What a manager does to a set of items, or to a person's work."""

from datetime import date, datetime, time
from typing import Literal

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from msgspec import Struct

from annotation.common.actions.changes import check_seen, stale
from annotation.common.actions.events import COUNT
from annotation.common.actions.scheme_lock import hold_scheme
from annotation.common.errors import ConflictError, ForbiddenError
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.queries.visibility import decidable_items
from annotation.managing.actions import batches, trainees
from annotation.managing.actions.reworking import Changed, Exclude, Reopen, Rework, Withdraw, rework
from annotation.models.items import Item, Status
from annotation.models.projects import Member
from annotation.models.work import VoidedAnswer
from annotation.reports.queries.browsing import (
    ItemFilter,
    Listed,
    count_matches,
    listed,
    matching_items,
    seen_of_items,
)
from annotation.reports.queries.search import unindexed
from modelling.core.errors import UserError
from modelling.core.wording import counted

Action = Literal["reopen", "exclude", "move", "train"]
NAMED = 3


class BulkAction(Struct):
    action: Action
    items: list[int] = []
    everything: bool = False  # all that match the filter, in place of `items`
    batch: int | None = None  # where to move their documents
    reason: str = ""


class Period(Struct):
    first: date
    last: date


def act(actor: Member, wanted: ItemFilter, bulk: BulkAction, seen: str | None = None) -> Changed:
    """`seen` is that of the matches, or those of the items with commas between them."""
    project = actor.project
    if not bulk.everything and not bulk.items:
        raise UserError(f"Choose some {project.kind}s, or all that match.")
    if bulk.everything and wanted.search and unindexed(project).exists():
        raise ConflictError("The search does not cover the latest import yet. Try again in a moment.")
    if bulk.action == "move" and bulk.batch is None:
        raise UserError("Choose the batch to move to.")
    chosen = matching_items(actor, wanted) if bulk.everything else project.items.filter(id__in=bulk.items)
    originals = project.items.filter(id__in=chosen.values_list(Coalesce("twin_of", "id")))
    with transaction.atomic():
        hold_scheme(project)
        if seen is not None and bulk.everything:
            _check_matches(actor, wanted, seen)
        elif seen is not None:
            lock_items(_ids(originals))
            _check_items(actor, bulk.items, seen)
        if bulk.action == "train":
            return Changed(trainees.add_exercises(actor, originals, bulk.reason))
        if bulk.action == "exclude":
            return _exclude(actor, originals, bulk.reason)
        if bulk.action == "reopen":
            spare_excluded = bulk.everything and wanted.status != Status.EXCLUDED
            return _reopen(actor, originals, bulk.reason, spare_excluded=spare_excluded)
    return Changed(batches.move_documents(actor, chosen, bulk.batch or 0))  # in transactions of its own


def _check_matches(actor: Member, wanted: ItemFilter, seen: str) -> None:
    matches = count_matches(actor, wanted)
    count = f"{'more than ' if matches.more else ''}{counted(matches.count, actor.project.kind)}"
    check_seen(seen, matches.seen, f"The filter now finds {count}.")


def _check_items(actor: Member, ids: list[int], seen: str) -> None:
    now, shown = seen_of_items(actor, ids), {part.strip() for part in seen.split(",")}
    changed = [id_ for id_ in ids if now.get(id_) not in shown]
    if not changed:
        return
    told = [
        f"{row.document}, {row.label or row.source_id} is now: {_outcome(row)}, in the batch “{row.batch}”."
        for row in listed(actor, changed[:NAMED])
    ]
    if len(changed) > len(told):
        told.append(f"Changed or gone in all: {len(changed):,}.")
    raise stale(" ".join(told))


def _outcome(row: Listed) -> str:
    return f"{Status(row.status).label} {' + '.join(row.gold or [])}".strip() if row.status else "Hidden"


def _reopen(actor: Member, items: QuerySet[Item], reason: str, *, spare_excluded: bool) -> Changed:
    spared = [Status.HELD, Status.EXCLUDED] if spare_excluded else [Status.HELD]
    change = Reopen(f"Reopened as a new round. {reason}".strip(), timezone.now(), spare_excluded)
    work = Rework(change, _ids(items.exclude(status__in=spared)))
    return rework(actor, work, f"Reopen {_counted(actor, work)}", f"Reopened {COUNT} as a new round.")


def _exclude(actor: Member, items: QuerySet[Item], reason: str) -> Changed:
    items = items.exclude(status=Status.EXCLUDED)
    work = Rework(Exclude(reason), _ids(items))
    if decidable_items(actor).filter(id__in=items).count() < len(work.items):
        raise ForbiddenError("You annotated some of these, or your group has yet to, so someone else must.")
    return rework(actor, work, f"Exclude {_counted(actor, work)}", f"Excluded {COUNT}.")


def withdraw(actor: Member, member_id: int, period: Period, seen: datetime | None = None) -> Changed:
    """`seen` is when the manager looked: work that they can't have known of is not withdrawn unasked."""
    project = actor.project
    user = project.members.get(id=member_id).user
    if not date(2000, 1, 1) <= period.first <= period.last < date(9000, 1, 1):
        raise UserError("Give the period's first day, then its last, with four-digit years.")
    start = timezone.make_aware(datetime.combine(period.first, time.min))
    end = timezone.make_aware(datetime.combine(period.last, time.max))
    change = Withdraw(user.id, start, min(end, timezone.now()))
    if seen and (since := Withdraw(user.id, max(start, seen), change.end).items(project)):
        raise stale(f"{user} has since worked on {counted(len(since), project.kind)} in these days.")
    returned = VoidedAnswer.objects.filter(decision__item__project=project, annotation__author=user)
    returned.filter(
        annotation__created__range=(change.start, change.end)
    ).delete()  # no undo brings them back
    work = Rework(change, change.items(project))
    entry = f"Withdrew the work of {user} from {period.first} to {period.last}: {COUNT}."
    return rework(actor, work, f"Withdraw the work of {user}", entry)


def _ids(items: QuerySet[Item]) -> list[int]:
    return list(items.order_by("id").values_list("id", flat=True))


def _counted(actor: Member, work: Rework) -> str:
    return counted(len(work.items), actor.project.kind)
