"""What a manager does to a set of items, or to a person's work."""

from datetime import date, datetime, time
from typing import Literal

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from msgspec import Struct

from annotation.common.errors import ConflictError, ForbiddenError
from annotation.labelling.queries.visibility import decidable_items
from annotation.managing.actions import batches, trainees
from annotation.managing.actions.reworking import Changed, Exclude, Reopen, Rework, Withdraw, rework
from annotation.models.items import Item, Status
from annotation.models.projects import Member
from annotation.models.work import VoidedAnswer
from annotation.reports.queries.browsing import ItemFilter, matching_items
from annotation.reports.queries.search import unindexed
from modelling.core.errors import UserError
from modelling.core.wording import counted

Action = Literal["reopen", "exclude", "move", "train"]


class BulkAction(Struct):
    action: Action
    items: list[int] = []
    everything: bool = False  # all that match the filter, in place of `items`
    batch: int | None = None  # where to move their documents
    reason: str = ""


class Period(Struct):
    first: date
    last: date


def act(actor: Member, wanted: ItemFilter, bulk: BulkAction) -> Changed:
    project = actor.project
    if not bulk.everything and not bulk.items:
        raise UserError(f"Choose some {project.kind}s, or all that match.")
    if bulk.everything and wanted.search and unindexed(project).exists():
        raise ConflictError("The search does not cover the latest import yet. Try again in a moment.")
    chosen = matching_items(actor, wanted) if bulk.everything else project.items.filter(id__in=bulk.items)
    if bulk.action == "move":
        if bulk.batch is None:
            raise UserError("Choose the batch to move to.")
        return Changed(batches.move_documents(actor, chosen, bulk.batch))
    originals = project.items.filter(id__in=chosen.values_list(Coalesce("twin_of", "id")))
    if bulk.action == "train":
        return Changed(trainees.add_exercises(actor, originals, bulk.reason))
    if bulk.action == "reopen":
        reason = f"Reopened as a new round. {bulk.reason}".strip()
        work = Rework(Reopen(reason, timezone.now()), _ids(originals.exclude(status=Status.HELD)))
        title = f"Reopen {_counted(actor, work)}"
        return rework(actor, work, title, f"Reopened {_counted(actor, work)} as a new round.")
    work = Rework(Exclude(bulk.reason), _ids(originals))
    if decidable_items(actor).filter(id__in=originals).count() < len(work.items):
        raise ForbiddenError("You annotated some of these, or your group has yet to, so someone else must.")
    return rework(actor, work, f"Exclude {_counted(actor, work)}", f"Excluded {_counted(actor, work)}.")


def withdraw(actor: Member, member_id: int, period: Period) -> Changed:
    project = actor.project
    user = project.members.get(id=member_id).user
    if not date(2000, 1, 1) <= period.first <= period.last < date(9000, 1, 1):
        raise UserError("Give the period's first day, then its last, with four-digit years.")
    start = timezone.make_aware(datetime.combine(period.first, time.min))
    end = timezone.make_aware(datetime.combine(period.last, time.max))
    change = Withdraw(user.id, start, min(end, timezone.now()))
    returned = VoidedAnswer.objects.filter(decision__item__project=project, annotation__author=user)
    returned.filter(
        annotation__created__range=(change.start, change.end)
    ).delete()  # no undo brings them back
    items = {*change.answers(project).values_list("item", flat=True)}
    items |= {*change.decisions(project).values_list("item", flat=True)}
    work = Rework(change, sorted(items))
    entry = f"Withdrew the work of {user} from {period.first} to {period.last}: {_counted(actor, work)}."
    return rework(actor, work, f"Withdraw the work of {user}", entry)


def _ids(items: QuerySet[Item]) -> list[int]:
    return list(items.order_by("id").values_list("id", flat=True))


def _counted(actor: Member, work: Rework) -> str:
    return counted(len(work.items), actor.project.kind)
