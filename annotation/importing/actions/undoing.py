"""Putting an import right: a manager removes, excludes or replaces one document, or all of an import's."""

from collections.abc import Iterable
from functools import partial
from typing import Literal

import msgspec
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotation.common.actions.changes import check_seen
from annotation.common.actions.events import COUNT, CountingEntry, log
from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError, ForbiddenError
from annotation.formats.base.report import Report
from annotation.importing.actions import revising, storing
from annotation.importing.actions.preparing import NewDocument
from annotation.importing.queries.imports import document_status, is_running, items_and_seen, without_tables
from annotation.importing.queries.work import worked_on
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.queries.visibility import annotated_by, queued_for
from annotation.managing.actions.reworking import AT_ONCE, Changed
from annotation.manuscripts.queries.manuscripts import word_files
from annotation.models.documents import Correction, Document, Import
from annotation.models.items import Item, Status
from annotation.models.jobs import Queue
from annotation.models.projects import Member
from modelling.core.progress import Progress, reporting
from modelling.core.wording import counted

NAMED = 5


class Undoing(Struct):
    """Goes document by document, and is safe to run again."""

    action: Literal["remove", "exclude", "replace"]
    documents: list[int]
    record: int | None = None  # only what this import brought
    reason: str = ""
    entry: CountingEntry | None = None

    def run(self, actor: Member, progress: Progress) -> None:
        documents = reporting(self.documents, len(self.documents), progress)
        in_short_transactions(documents, partial(self.apply, actor), first=1)

    def apply(self, actor: Member, documents: list[int]) -> int:
        """Returns how many items it took effect on."""
        storing.take_turn(actor.project)
        brought = {"imported_by": self.record} if self.record else {}
        items = actor.project.items.filter(document__in=documents, **brought)
        if self.action == "remove":
            count = items.count()
            _remove(actor, items)
        elif self.action == "exclude":
            count = items.exclude(status=Status.EXCLUDED).count()
            revising.exclude(actor, set(items.values_list("id", flat=True)), self.reason)
        else:
            corrections = Correction.objects.filter(document__in=documents, **brought)
            count = sum(_replace(actor, correction).reopened for correction in corrections)
        if self.entry:
            self.entry.add(count)
        mark_stale(actor.project)
        return count


def remove(actor: Member, source: Document | Import, seen: str | None = None) -> Changed:
    """Only what nobody has worked on. Identical tables elsewhere keep the labels that they share with it."""
    if isinstance(source, Import) and is_running(source):
        raise ConflictError("This import is still running. Cancel it, or wait for its end.")
    _refuse_work(source.items.all())
    with transaction.atomic():
        _check_seen(actor, source, seen)
        if isinstance(source, Import):
            source.corrections.all().delete()
        # No item leads to a PDF in which no table was found.
        _delete_empty(actor, without_tables(source) if isinstance(source, Import) else [source.id])
        return _start(actor, "remove", source, f"Removed {_name(source)}: {COUNT}.")


@transaction.atomic
def exclude(actor: Member, source: Document | Import, reason: str = "", seen: str | None = None) -> Changed:
    _check_seen(actor, source, seen)
    barred = (
        queued_for(actor) if actor.project.self_harmonization else queued_for(actor) | annotated_by(actor)
    )
    if source.items.filter(barred).exists():
        raise ForbiddenError("You annotated some of these, or your group has yet to, so someone else must.")
    reason = reason or f"Its {'import' if isinstance(source, Import) else 'document'} was excluded."
    return _start(actor, "exclude", source, f"Excluded {_name(source)}: {COUNT}.", reason)


@transaction.atomic
def replace(actor: Member, document_id: int, correction_id: int) -> Changed:
    """The id names the version that the manager was shown: a later one has another."""
    storing.take_turn(actor.project)
    return Changed(_replace(actor, _waiting(actor, document_id, correction_id)).reopened)


@transaction.atomic
def replace_all(actor: Member, record: Import) -> Changed:
    documents = list(record.corrections.order_by("id").values_list("document", flat=True))
    if not documents:
        raise ConflictError("No document of this import waits to be replaced.")
    size = Item.objects.filter(document__correction__imported_by=record).count()
    return _run(actor, Undoing("replace", documents, record.id), size, f"Replace documents: {record.title}")


@transaction.atomic
def dismiss(actor: Member, document_id: int, correction_id: int) -> None:
    correction = _waiting(actor, document_id, correction_id)
    log(actor, f"Kept {correction.document.name} as it is, and dropped its other version.")
    correction.delete()


def _check_seen(actor: Member, source: Document | Import, seen: str | None) -> None:
    if seen is None:
        return
    storing.take_turn(actor.project)
    if isinstance(source, Import):
        count, current = items_and_seen(source)
        now = f"The project now has {counted(count, actor.project.kind)} from this import."
    else:
        current = document_status(actor, source).seen
        now = f"Some {actor.project.kind}s of {source.name} have been decided, corrected, added or removed."
    check_seen(seen, current, now)


def _waiting(actor: Member, document_id: int, correction_id: int) -> Correction:
    document = actor.project.documents.get(id=document_id)
    if found := Correction.objects.filter(id=correction_id, document=document).first():
        return found
    raise ConflictError("This version no longer waits: it was taken or dropped, or a later one came.")


def _name(source: Document | Import) -> str:
    return f"“{source.title}”" if isinstance(source, Import) else source.name


def _start(
    actor: Member,
    action: Literal["remove", "exclude"],
    source: Document | Import,
    entry: str,
    reason: str = "",
) -> Changed:
    # The latest first, so that twins go before the originals that they would inherit from.
    documents = list(source.items.order_by("-document").values_list("document", flat=True).distinct())
    if isinstance(source, Import):
        source.undone = f"{action}d"
        source.save(update_fields=["undone"])
    work = Undoing(action, documents, source.id if isinstance(source, Import) else None, reason)
    work.entry = CountingEntry.begin(actor, entry, actor.project.kind)
    size = source.items.count()
    return _run(actor, work, size, f"{action.title()} {_name(source)}: {counted(size, actor.project.kind)}")


def _run(actor: Member, work: Undoing, size: int, title: str) -> Changed:
    if size > AT_ONCE:
        return Changed(size, start_job(actor, "undo_import", Queue.FILES, title, work).id)
    return Changed(work.apply(actor, work.documents))


def _refuse_work(items: QuerySet[Item]) -> None:
    names = worked_on(items).order_by("document__name").values_list("document__name", flat=True).distinct()
    if found := list(names[: NAMED + 1]):
        listed = ", ".join(found[:NAMED]) + (" and more" if found[NAMED:] else "")
        raise ConflictError(f"Work has been done on {listed}, and work is never deleted. Exclude it instead.")


def _remove(actor: Member, items: QuerySet[Item]) -> None:
    ids = dict(items.values_list("id", "document"))
    lock_items(ids)
    _refuse_work(items)  # it may have begun since the manager asked
    revising.delete(actor.project, ids.keys())
    _delete_empty(actor, set(ids.values()))


def _delete_empty(actor: Member, documents: Iterable[int]) -> None:
    emptied = actor.project.documents.filter(id__in=documents, items=None)
    pdfs = set(emptied.exclude(pdf="").values_list("pdf", flat=True))
    files = (
        []
        if actor.project.kind == "table"
        else [f for d in emptied for f in word_files(actor.project, d.name)]
    )
    emptied.delete()
    pdfs -= set(actor.project.documents.filter(pdf__in=pdfs).values_list("pdf", flat=True))
    for name in (*pdfs, *files):  # images stay, since other tables and releases may show them
        transaction.on_commit(partial(default_storage.delete, name), robust=True)


def _replace(actor: Member, correction: Correction) -> Report:
    document, report = msgspec.json.decode(correction.json, type=NewDocument), Report()
    batch = correction.document.batch.name
    storing.Writer(actor, batch, report, correction.imported_by, replacing=True).write([document])
    Correction.objects.filter(id=correction.id).delete()
    reopened = counted(report.reopened, actor.project.kind)
    log(actor, f"Replaced {document.name} with its other version, and reopened {reopened}.")
    mark_stale(actor.project)
    return report
