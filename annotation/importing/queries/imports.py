"""A project's imports, and the other versions of its documents that wait for a manager's word."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec
from django.conf import settings
from django.db.models import Count, Sum
from django.utils import timezone
from msgspec import Struct

from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page, Paging, page_of
from annotation.formats.base.report import Report
from annotation.models.documents import Correction, Document, Import
from annotation.models.jobs import Job
from annotation.models.projects import Member
from annotation.models.seen import seen_of
from annotation.reports.queries.browsing import seen_of_document


class ImportStatus(Struct):
    id: int
    title: str
    created: datetime
    job: JobStatus | None  # of an upload
    running: bool
    ended: bool
    undone: str  # "removed" or "excluded", once a manager has asked for that
    report: Report | None  # once it has ended
    summary: str
    items: int  # that the project still has from it
    corrections: int  # that still wait
    without_tables: dict[int, str]  # its PDFs that still have none: the documents' names, by id
    seen: str  # changes with the set of its items, and not with each answer to one of them


class DocumentStatus(Struct):
    id: int
    name: str
    items: int
    seen: str  # changes with its items' cells and outcomes


class WaitingCorrection(Struct):
    id: int
    document: int
    name: str
    differences: list[str]


def imports_of(member: Member, paging: Paging) -> Page[ImportStatus]:
    def present(records: Sequence[Import]) -> list[ImportStatus]:
        ids = [record.id for record in records]
        uploads = member.project.jobs.filter(kind="import_files", arguments__record__in=ids)
        jobs = {job.arguments["record"]: job for job in uploads}
        waiting = Correction.objects.filter(imported_by__in=ids)
        corrections = dict(waiting.values_list("imported_by").annotate(Count("id")))
        return [
            _status(member, record, jobs.get(record.id), corrections.get(record.id, 0)) for record in records
        ]

    return page_of(member.project.imports.all(), paging, present, newest_first=True)


def _status(member: Member, record: Import, job: Job | None, corrections: int) -> ImportStatus:
    # Someone else's report may rest on labels that are hidden from a member of a group.
    shown = record.report and (record.author_id == member.user_id or member.group_id is None)
    report = msgspec.convert(record.report, Report) if shown else None
    items, seen = items_and_seen(record)
    return ImportStatus(
        id=record.id,
        title=record.title,
        created=record.created,
        job=job_status(member, job) if job else None,
        running=job.state in Job.ACTIVE if job else _wrote_lately(record),
        ended=record.report is not None,
        undone=record.undone,
        report=report,
        summary=report.summary(member.project.kind) if report else "",
        items=items,
        corrections=corrections,
        seen=seen,
        without_tables=without_tables(record),
    )


def without_tables(record: Import) -> dict[int, str]:
    names = (record.report or {}).get("without_tables", ())
    documents = Document.objects.filter(project=record.project_id, name__in=names, items=None)
    return dict(documents.order_by("id").values_list("id", "name"))


def items_and_seen(record: Import) -> tuple[int, str]:
    found = record.items.aggregate(count=Count("id"), ids=Sum("id"))
    return found["count"], seen_of(found["count"], found["ids"])


def document_status(member: Member, document: Document) -> DocumentStatus:
    seen = seen_of_document(member, document.id)
    return DocumentStatus(document.id, document.name, document.items.count(), seen)


def is_running(record: Import) -> bool:
    job = record.project.jobs.filter(kind="import_files", arguments__record=record.id).first()
    return job.state in Job.ACTIVE if job else _wrote_lately(record)


def _wrote_lately(record: Import) -> bool:
    """A command that was killed can't say so."""
    silence = timezone.now() - (record.written or record.created)
    return record.report is None and silence < timedelta(seconds=settings.JOB_SILENCE_SECONDS)


def corrections_of(member: Member, paging: Paging) -> Page[WaitingCorrection]:
    waiting = Correction.objects.filter(document__project=member.project)
    rows = waiting.values_list("id", "document", "document__name", "differences", named=True)
    return page_of(rows, paging, lambda found: [WaitingCorrection(*row) for row in found])
