"""Batches. Each assignment repeats its batch's priority and pause, so that the queue is one index."""

from datetime import date
from typing import Annotated

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from msgspec import UNSET, Meta, Struct, UnsetType

from annotation.actions.changes import apply_change, claim_name
from annotation.actions.events import log
from annotation.actions.pacing import in_short_transactions
from annotation.actions.projects import mark_stale
from annotation.errors import ConflictError
from annotation.models.documents import Batch, Document
from annotation.models.items import Item
from annotation.models.projects import Member
from annotation.models.work import UNRANKED, Assignment
from annotation.values import Name

Priority = Annotated[int, Meta(ge=-1000, le=1000)]


class NewBatch(Struct):
    name: Name
    priority: Priority = 0  # higher comes first
    due: date | None = None
    paused: bool = False
    order: Batch.Order = Batch.Order.MODEL


class BatchChange(Struct):
    """A field that is left out stays as it is."""

    name: Name | UnsetType = UNSET
    priority: Priority | UnsetType = UNSET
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
    _update_queue(batch)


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
    log(actor, f"Moved {len(ids):,} document{'' if len(ids) == 1 else 's'} to the batch “{batch.name}”.")
    in_short_transactions(ids, lambda chunk: Document.objects.filter(id__in=chunk).update(batch=batch))
    _update_queue(batch)
    return len(ids)


def _update_queue(batch: Batch) -> None:
    """Touches only slots that are out of step, so saving a batch again finishes an interrupted change."""

    def write(ids: list[int]) -> None:
        batch.refresh_from_db()  # another manager may have changed it since
        fields: dict[str, object] = {"priority": batch.priority, "paused": batch.paused}
        if batch.order == Batch.Order.PRINTED:  # then the queue falls back on item ids, which are as printed
            fields |= {"rank": Case(When(ranked, then=UNRANKED), default=F("rank")), "awaited": False}
        else:
            fields["awaited"] = answered
        Assignment.objects.filter(id__in=ids).update(**fields)

    answered = Exists(Assignment.objects.filter(item=OuterRef("item"), state=Assignment.State.ANSWERED))
    ranked = Q(rank__gte=0, rank__lt=UNRANKED)  # by the model; an audit's ranks lie outside
    in_step = Q(priority=batch.priority, paused=batch.paused)
    in_step &= ~ranked & Q(awaited=False) if batch.order == Batch.Order.PRINTED else Q(awaited=answered)
    slots = Assignment.objects.filter(item__document__batch=batch).exclude(state=Assignment.State.ANSWERED)
    in_short_transactions(list(slots.exclude(in_step).order_by("id").values_list("id", flat=True)), write)
    mark_stale(batch.project)
