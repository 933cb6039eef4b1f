"""Importing files: the page, the API and the command all come here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.files import save_file
from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.actions.uploads import Upload, store_uploads
from annotation.formats import registry
from annotation.formats.attachments import is_molfile, read_structure
from annotation.formats.base import images, limits
from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.doubts import doubt_remarks
from annotation.formats.base.failures import FAILURES, failure
from annotation.formats.base.report import Report, Unit
from annotation.formats.exchange.project_archive import is_archive
from annotation.formats.patents import corpus
from annotation.formats.sources import NO_TABLES, UNUSED_IMAGE, Results, Sources
from annotation.importing.actions import storing
from annotation.importing.actions.archives.restoring import restore
from annotation.importing.actions.families import publications
from annotation.importing.actions.journal import Journal, begin
from annotation.importing.actions.late_images import OTHER_IMAGE, ImagePlaces, add_images
from annotation.importing.actions.pictures import start_reading
from annotation.importing.actions.preparing import NewDocument, prepare
from annotation.importing.queries.revisions import unread_pictures
from annotation.models.documents import Import, image_path
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from annotation.formats.pdf.batches import Readings

LOT_BYTES = 16 * limits.MB  # of documents waiting in memory for their turn to be written
UNCLAIMED_IMAGE = (
    "No table lacks this image, or it could be another patent's: put it in a folder named after its patent."
    " If it shows a table of its own, rename it: patents' images are named like this."
)


class ImportOptions(Struct, kw_only=True):
    batch: str = "Main"
    unlabelled: bool = False  # leave out the labels that come with a file
    ipc: str = ""  # classes such as "C07, A61K", or "chemistry"
    earliest: bool = False  # only the first published member of each family
    sample: int | None = None  # this many tables, drawn at random
    seed: int = 0
    one_manuscript: bool = False  # the Word files are parts of one manuscript
    replace: bool = False  # a document that differs replaces the project's of that name


class ImportJob(Struct):
    uploads: list[Upload]
    options: ImportOptions
    roles: dict[str, str] = {}  # a manuscript's gold by each paragraph's text, if its tables are imported
    record: int | None = None  # the id of its Import


def start_import(
    actor: Member, files: list[UploadedFile], options: ImportOptions, roles: dict[str, str] | None = None
) -> Job:
    if not files:
        raise UserError("Choose at least one file.")
    corpus.ipc_prefixes(options.ipc)
    uploads = store_uploads(actor.project, files)
    with transaction.atomic():
        record = begin(actor, [upload.name for upload in uploads])
        request = ImportJob(uploads, options, roles or {}, record.id)
        return start_job(actor, "import_files", Queue.FILES, record.title, request)


def import_files(
    actor: Member,
    entries: Iterable[InputFile],
    options: ImportOptions,
    progress: Progress = no_progress,
    roles: dict[str, str] | None = None,
    record: Import | None = None,
) -> Report:
    """Safe to run again: what is already in the project is left as it is."""
    project, entries = actor.project, list(entries)
    record = record or begin(actor, [entry.name for entry in entries])
    report = Report(id=record.id)
    journal = Journal(actor, record, options.batch, report)
    entries = [entry for entry in entries if not restore_archive(actor, entry, progress, report)]
    choosing, manuscripts = bool(options.earliest or options.sample), None
    sources = Sources(entries, progress, keeps_named_pdfs=not choosing, pdf_reader=partial(read_pdfs, record))
    results = read_with_roles(entries, roles) if roles else sources.read()
    if project.kind == Project.Kind.PARAGRAPH:
        from annotation.manuscripts.actions.manuscripts import BY_SUFFIX, ManuscriptImport

        sources.by_suffix, manuscripts = BY_SUFFIX, ManuscriptImport(project, joined=options.one_manuscript)
        results = manuscripts.sift(results)
    loose: set[str] = set()
    came_alone = True

    def read(results: Results) -> Iterator[SourceDocument]:
        nonlocal came_alone
        for result in results:
            if isinstance(result, SourceDocument):
                came_alone = False
                result.gold = {} if options.unlabelled else result.gold
                yield result
            elif result.reason == UNUSED_IMAGE:
                loose.add(result.file)
            else:
                came_alone &= result.file.lower().endswith(".pdf")
                note(report, result)

    documents = read(results)
    if prefixes := corpus.ipc_prefixes(options.ipc):
        documents = corpus.in_classes(documents, prefixes, report.remark)
    chosen: Iterable[tuple[SourceDocument, set[str] | None]] = ((document, None) for document in documents)
    if choosing:
        known = publications(project) if options.earliest else None
        chosen = corpus.choose(documents, known, options.sample, options.seed, report.remark)
    writer = storing.Writer(actor, options.batch.strip(), report, record, replacing=options.replace)
    store(writer, chosen, journal.note)
    if sources.spare_images:
        places = ImagePlaces(project)
        used = place_images(journal, places, sources, came_alone, replacing=options.replace)
        # An image that no table can be waiting for may be a picture of a table itself.
        pictures = {path for path in sources.loose_images - used if not places.could_be_wanted(path)}
        loose -= used | pictures
        store(writer, ((document, None) for document in read(sources.read_images(pictures))), journal.note)
    for skipped in manuscripts.align(actor) if manuscripts else ():
        note(report, skipped)
    for path in sorted(loose):
        report.remark(UNCLAIMED_IMAGE, path)
    if (report.images or report.restored) and any(unread_pictures(project)):
        start_reading(Member.operator(project))
    journal.close()
    return report


def read_pdfs(record: Import, entries: Iterable[InputFile], progress: Callable[[float], None]) -> "Readings":
    """Most imports have none, and need not load their reader."""
    from annotation.importing.actions.sharing import read_shared

    return read_shared(record, entries, progress)


def read_with_roles(entries: list[InputFile], roles: dict[str, str]) -> Results:
    """Word files that a project of paragraphs has read before, and kept."""
    from annotation.formats.office import word_tables

    for entry in entries:
        with entry.open() as file:
            for result in word_tables.read(file, entry.name, roles):
                if isinstance(result, SourceDocument) and not result.items:
                    yield Skipped(entry.path, NO_TABLES)
                else:
                    yield replace(result, file=entry.path)


def restore_archive(actor: Member, entry: InputFile, progress: Progress, report: Report) -> bool:
    """Returns whether the file is a project's archive. Any other is left to the readers."""
    name = entry.name.lower()
    if (
        entry.size < 1
        or name.endswith((*registry.BY_SUFFIX, ".xml"))
        or not (entry.named or name.endswith(".zip"))
    ):
        return False
    try:
        with entry.open() as file:
            if not is_archive(file):
                return False
            report.restored = restore(actor, file, progress)
    except FAILURES as error:
        note(report, failure(entry.path, error))
    actor.project.refresh_from_db()
    return True


def store_documents(project: Project, sources: Iterable[SourceDocument], batch_name: str = "Main") -> Report:
    """For documents that are already read."""
    report = Report()
    writer = storing.Writer(Member.operator(project), batch_name, report, None)
    store(writer, ((source, None) for source in sources), lambda: None)
    mark_stale(project)
    return report


def note(report: Report, skipped: Skipped) -> None:
    whole = skipped.reason == NO_TABLES or (skipped.failed and skipped.document)
    unit: Unit = "table" if skipped.table else "document" if whole else "file"
    report.remark(skipped.reason, skipped.place, unit, failed=skipped.failed)


def store(
    writer: storing.Writer,
    chosen: Iterable[tuple[SourceDocument, set[str] | None]],
    written: Callable[[], None],
) -> None:
    """`written` is called in each transaction."""
    project, report = writer.project, writer.report
    lot: list[NewDocument] = []
    size = 0

    def write(documents: list[NewDocument]) -> None:
        writer.write(documents)
        written()

    def flush() -> None:
        in_short_transactions(lot, write, first=1 + len(lot) * limits.MB // (size + limits.MB))
        lot.clear()

    for source, ids in chosen:
        if any(source.evaluation.values()) and not project.fixed_evaluation_set:
            project.fixed_evaluation_set = True  # or the learner would draw it afresh
            project.save(update_fields=["fixed_evaluation_set"])
        try:
            lot.append(prepare(project, source, ids))
        except UserError as error:
            note(report, failure(source.file, error, source.name))
            continue
        for remark in doubt_remarks(source, ids):
            note(report, remark)
        if (size := size + lot[-1].size) > LOT_BYTES:
            flush()
            size = 0
    flush()


def store_image(project: Project, entry: InputFile) -> dict[str, Any]:
    digest, data = images.to_png(entry.read())
    save_file(image_path(project.id, digest), data)
    return {"digest": digest}


def place_images(
    journal: Journal, known: ImagePlaces, sources: Sources, came_alone: bool, *, replacing: bool
) -> set[str]:
    """Gives images and MOL files that came without their documents to their tables; returns their paths."""
    project, report = journal.actor.project, journal.report
    found: dict[int, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    used = set()
    for entry in sources.images() if known.missing or came_alone else ():
        if places := known.of(entry.path, came_alone):
            used.add(entry.path)
            try:
                fields = read_structure(entry) if is_molfile(entry) else store_image(project, entry)
            except FAILURES as error:
                note(report, failure(entry.path, error))
                continue
            for item, name in places:
                found[item][name] |= fields

    def write(items: list[int]) -> None:
        storing.take_turn(project)
        for item in items:
            if not add_images(journal.actor, item, found[item], report, replacing=replacing):
                names = project.items.values_list("document__name", "source_id").get(id=item)
                report.remark(OTHER_IMAGE, ", ".join(names), "table", failed=True)
        journal.note()

    in_short_transactions(sorted(found), write, first=5)
    return used
