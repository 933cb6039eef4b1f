from datetime import date
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from msgspec import UNSET, Struct, UnsetType

from annotation.common.actions.changes import apply_change, check_row, claim_name, lock_project
from annotation.common.actions.events import COUNT, CountingEntry, log
from annotation.common.actions.jobs import start_standby
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import lock_items
from annotation.models.documents import Batch, Document
from annotation.models.items import Item
from annotation.models.jobs import Queue
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment
from annotation.reports.queries.dashboard import FOLLOW_BATCH
from modelling.core.progress import Progress, no_progress, reporting


class NewBatch(Struct):
    name: str
    priority: int = 0  # higher comes first
    due: date | None = None
    paused: bool = False
    order: Batch.Order = Batch.Order.MODEL


class BatchChange(Struct):
    """A field that is left out stays as it is."""

    name: str | UnsetType = UNSET
    priority: int | UnsetType = UNSET
    due: date | UnsetType | None = UNSET
    paused: bool | UnsetType = UNSET
    order: Batch.Order | UnsetType = UNSET


@transaction.atomic
def add_batch(actor: Member, new: NewBatch) -> Batch:
    name = claim_name(actor, actor.project.batches.all(), new.name)
    log(actor, f"Added the batch “{name}”.")
    return actor.project.batches.create(
        name=name, priority=new.priority, due=new.due, paused=new.paused, order=new.order
    )


def change_batch(actor: Member, batch_id: int, change: BatchChange, seen: str | None = None) -> None:
    """The queue follows before this returns. Should the process die first, a worker finishes that."""
    with transaction.atomic():
        batch = lock_project(actor.project).batches.get(id=batch_id)
        check_row(batch, seen)
        if change.name is not UNSET:
            claim_name(actor, actor.project.batches.exclude(id=batch.id), change.name)
        apply_change(actor, batch, change, f"the batch “{batch.name}”")
        title = f"Update the queue of the batch “{batch.name}”"
        job = start_standby(actor, FOLLOW_BATCH, Queue.QUICK, title, {"batch": batch.id})
    follow(batch)
    job.delete()


@transaction.atomic
def remove_batch(actor: Member, batch_id: int, seen: str | None = None) -> None:
    batch = lock_project(actor.project).batches.select_for_update().get(id=batch_id)
    check_row(batch, seen)
    if batch.documents.exists():
        raise ConflictError("Only an empty batch can be removed. Move its documents to another first.")
    batch.delete()
    log(actor, f"Removed the batch “{batch.name}”.")


def move_documents(actor: Member, items: QuerySet[Item], batch_id: int) -> int:
    """Move these items' documents, whole, each with its places in the queue; returns how many moved."""
    batch = actor.project.batches.get(id=batch_id)
    elsewhere = items.exclude(document__batch=batch).order_by("document")
    ids = list(elsewhere.values_list("document", flat=True).distinct())
    entry = CountingEntry.begin(actor, f"Moved {COUNT} to the batch “{batch.name}”.", "document")
    moved = []

    def write(chunk: list[int]) -> None:
        Batch.objects.select_for_update(no_key=True).get(id=batch.id)  # or a change of it could miss these
        moved.append(Document.objects.filter(id__in=chunk).exclude(batch=batch).update(batch=batch))
        _requeue(actor.project, _queued_originals(Item.objects.filter(document__in=chunk)))
        entry.add(moved[-1])

    in_short_transactions(ids, write, first=5)
    mark_stale(actor.project)
    return sum(moved)


def follow(batch: Batch, progress: Progress = no_progress) -> None:
    """Bring the queue in line with the batch as it now is. It is safe to run again, or twice at once."""
    ids = _queued_originals(Item.objects.filter(document__batch=batch))
    in_short_transactions(reporting(ids, len(ids), progress), partial(_requeue, batch.project))
    mark_stale(batch.project)


def _queued_originals(items: QuerySet[Item]) -> list[int]:
    originals = items.values_list(Coalesce("twin_of", "id"))
    assignments = Assignment.objects.filter(item__in=originals, state__in=Assignment.UNANSWERED)
    return sorted(set(assignments.values_list("item", flat=True)))


def _requeue(project: Project, ids: list[int]) -> None:
    update_queue(project, [item.id for item in lock_items(ids)])
