from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from msgspec import UNSET, Struct, UnsetType

from annotation.common.actions.changes import apply_change, claim_name
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import lock_items
from annotation.models.documents import Batch, Document
from annotation.models.items import Item
from annotation.models.projects import Member
from annotation.models.work import Assignment
from modelling.core.wording import counted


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


def change_batch(actor: Member, batch_id: int, change: BatchChange) -> None:
    with transaction.atomic():
        batch = actor.project.batches.get(id=batch_id)
        if change.name is not UNSET:
            claim_name(actor, actor.project.batches.exclude(id=batch.id), change.name)
        apply_change(actor, batch, change, f"the batch “{batch.name}”")
    _follow(batch)


@transaction.atomic
def remove_batch(actor: Member, batch_id: int) -> None:
    batch = actor.project.batches.get(id=batch_id)
    if batch.documents.exists():
        raise ConflictError("Only an empty batch can be removed. Move its documents to another first.")
    batch.delete()
    log(actor, f"Removed the batch “{batch.name}”.")


def move_documents(actor: Member, items: QuerySet[Item], batch_id: int) -> int:
    """Move these items' documents, whole; returns how many."""
    batch = actor.project.batches.get(id=batch_id)
    ids = list(items.order_by("document").values_list("document", flat=True).distinct())
    log(actor, f"Moved {counted(len(ids), 'document')} to the batch “{batch.name}”.")
    in_short_transactions(ids, lambda chunk: Document.objects.filter(id__in=chunk).update(batch=batch))
    _follow(batch)
    return len(ids)


def _follow(batch: Batch) -> None:
    """Saving a batch again finishes an interrupted change."""
    originals = Item.objects.filter(document__batch=batch).values_list(Coalesce("twin_of", "id"))
    assignments = Assignment.objects.filter(item__in=originals, state__in=Assignment.UNANSWERED)

    def write(items: list[int]) -> None:
        update_queue(batch.project, [item.id for item in lock_items(items)])

    in_short_transactions(sorted(set(assignments.values_list("item", flat=True))), write)
    mark_stale(batch.project)
