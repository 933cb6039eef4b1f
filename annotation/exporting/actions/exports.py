"""Writing an export, for the page, the API and the command alike."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.text import slugify
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.jobs import start_job
from annotation.common.errors import LostFileError
from annotation.common.queries.snapshot import snapshot
from annotation.exporting.queries import exports
from annotation.exporting.queries.archive import write_archive
from annotation.exporting.queries.exports import Counting, Export, Scope, count_afresh
from annotation.exporting.queries.releases import find_release, frozen_items, summary
from annotation.exporting.queries.stored_files import describe_loss
from annotation.formats.exchange import jsonl
from annotation.formats.exchange.exported_items import ExportedItem, answer_columns, listed
from annotation.formats.exchange.record_files import write_records
from annotation.learning.queries.acceptance import withdrawn_since
from annotation.models.documents import image_path
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress, reporting

STREAMED = {"jsonl": "application/jsonl", "csv": "text/csv; charset=utf-8"}
KEPT = 10  # finished exports, for each person and project


class Prepared(Struct):
    """A finished export. `group` is its author's at the time, which decided what it may hold."""

    name: str
    items: int
    group: int | None


def checked_scope(member: Member, export: Export, count_by: Counting = count_afresh) -> Scope:
    """What the export would hold. Raises where it can't be made."""
    narrowed = export.only != "all" or export.label or export.predicted or export.document or export.batch
    if export.format == "chemtables" and member.project.kind != Project.Kind.TABLE:
        raise UserError("The ChemTables format holds tables, and this project has paragraphs.")
    if export.format == "records" and member.project.kind != Project.Kind.TABLE:
        raise UserError("Records come from tables, and this project has paragraphs.")
    if export.format == "records" and export.release:
        raise UserError("A release holds labels, not records. Export the records as they are now.")
    if export.format == "archive":
        exports.require_full_view(member, "An archive")
        if narrowed or export.release:
            raise UserError("An archive always holds the whole project, so it can't be narrowed.")
    if not export.release:
        return exports.scope(member, export, count_by)
    if narrowed:
        raise UserError("A release is exported whole, so it can't be narrowed.")
    frozen = summary(release := find_release(member, export.release))
    if export.format == "chemtables":
        return Scope(frozen.in_folds, frozen.in_folds)
    return replace(frozen.scope, certificate_withdrawn=withdrawn_since(member.project)(release.created))


def file_name(member: Member, export: Export) -> str:
    if export.format == "records":
        return f"{member.project.slug}-records.{export.records_as}"
    suffix = f".{export.format}" if export.format in STREAMED else f"-{export.format}.zip"
    release = ".".join(filter(None, map(slugify, export.release.split("."))))  # 1.0 is not 10
    return "-".join(filter(None, (member.project.slug, release))) + suffix


def written_now(member: Member, export: Export) -> IO[bytes]:
    """Whole before any of it is sent: under HTTP/1.0, a stream that breaks off looks like one that ends."""
    if export.format not in STREAMED:
        raise UserError(f"Only jsonl and csv are streamed: ask for {export.format} with POST exports/.")
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        write_export(member, export, file, no_progress)
        file.seek(0)
        on_failure.pop_all()
    return file


def write_export(
    member: Member, export: Export, out: IO[bytes], progress: Progress, *, one_file: bool = False
) -> Scope:
    with snapshot():
        scope = checked_scope(member, export)
        exported, answers = _source(member, export)
        exported = reporting(exported, scope.items, progress)
        # Each writer is imported only when it is wanted: that is a good part of a quick export's time.
        if export.format in STREAMED:
            out.writelines(_lines(member.project, export, exported, answers))
        elif export.format == "xlsx":
            from annotation.formats.exchange.workbook_export import write_one, write_zip

            write = write_one if one_file else write_zip
            write(out, exported, answers, partial(stored_image, member.project), member.project.kind)
        elif export.format == "records":
            from annotation.records.queries.documents import records_of_items

            by_item = records_of_items(member, exports.scoped_items(member, export))
            write_records(
                out, chain.from_iterable(reporting(by_item, scope.items, progress)), export.records_as
            )
        elif export.format == "chemtables":
            from annotation.formats.exchange import fold_split

            fold_split.write(out, exported, split_families=export.split_families, one_file=one_file)
        else:
            write_archive(member.project, out, progress)
    return scope


def start_export(member: Member, export: Export) -> Job:
    checked_scope(member, export)
    return start_job(member, "export", Queue.FILES, file_name(member, export), export)


def prepare(member: Member, job: Job, export: Export, progress: Progress) -> Prepared:
    """Write the export to the storage, where it waits to be fetched."""
    with TemporaryFile() as file:
        scope = write_export(member, export, file, progress)
        default_storage.delete(stored_path(job))
        default_storage.save(stored_path(job), File(file))
    ended = job.project.jobs.filter(kind=job.kind, author=job.author_id).exclude(state__in=Job.ACTIVE)
    for old in ended.order_by("-id")[KEPT - 1 :]:
        default_storage.delete(stored_path(old))
        old.delete()
    return Prepared(job.title, scope.items, member.group_id)


def stored_path(job: Job) -> str:
    return f"projects/{job.project_id}/exports/{job.id}"


def _source(member: Member, export: Export) -> tuple[Iterator[ExportedItem], list[str]]:
    """The items, and the columns for their answers."""
    if export.release:
        frozen = summary(release := find_release(member, export.release))
        exported = frozen_items(release, answers=export.answers)
        groups, series = frozen.groups, frozen.series
    else:
        project, items = member.project, exports.scoped_items(member, export)
        cells = export.format not in STREAMED
        exported = exports.exported_items(member, items, answers=export.answers, cells=cells)
        groups = list(project.groups.values_list("name", flat=True))
        series = export.answers and exports.has_series_answers(project)
    return exported, answer_columns(groups, series=series) if export.answers else []


def _lines(
    project: Project, export: Export, exported: Iterable[ExportedItem], answers: list[str]
) -> Iterator[bytes]:
    return jsonl.encoded(exported) if export.format == "jsonl" else listed(project.kind, exported, answers)


def stored_image(project: Project, digest: str) -> bytes | None:
    if not re.fullmatch("[0-9a-f]+", digest):
        return None
    path = image_path(project.id, digest)
    try:
        with default_storage.open(path) as file:
            return file.read()
    except FileNotFoundError as error:
        raise LostFileError(f"{describe_loss([path])} Put it back from a backup.") from error
