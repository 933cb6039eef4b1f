"""Importing files: the page, the API and the command all come here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.core.files.uploadedfile import UploadedFile
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.events import log
from annotation.common.actions.files import save_file
from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.actions.uploads import Upload, store_uploads
from annotation.formats import registry
from annotation.formats.base import images, limits
from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.report import Report
from annotation.formats.exchange.project_archive import is_archive
from annotation.formats.patents import corpus
from annotation.formats.sources import FAILURES, NO_TABLES, UNUSED_IMAGE, Results, Sources, failure
from annotation.importing.actions import storing
from annotation.importing.actions.families import publications
from annotation.importing.actions.late_images import MissingImages, add_images
from annotation.importing.actions.restoring import restore
from annotation.models.documents import image_path
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress

LOT_BYTES = 16 * limits.MB  # of documents waiting in memory for their turn to be written
UNCLAIMED_IMAGE = "No table lacks this image, or several patents do and its folder names none of them."


class ImportOptions(Struct, kw_only=True):
    batch: str = "Main"
    unlabelled: bool = False  # leave out the labels that come with a file
    ipc: str = ""  # classes such as "C07, A61K", or "chemistry"
    earliest: bool = False  # only the first published member of each family
    sample: int | None = None  # this many tables, drawn at random
    seed: int = 0
    one_manuscript: bool = False  # the Word files are parts of one manuscript


class ImportJob(Struct):
    uploads: list[Upload]
    options: ImportOptions
    roles: dict[str, str] = {}  # a manuscript's gold by each paragraph's text, if its tables are imported


def start_import(
    actor: Member, files: list[UploadedFile], options: ImportOptions, roles: dict[str, str] | None = None
) -> Job:
    if not files:
        raise UserError("Choose at least one file.")
    corpus.ipc_prefixes(options.ipc)
    uploads = store_uploads(actor.project, files)
    title = f"Import {uploads[0].name}" + (f" and {len(files) - 1:,} more" if files[1:] else "")
    return start_job(actor, "import_files", Queue.FILES, title, ImportJob(uploads, options, roles or {}))


def import_files(
    actor: Member,
    entries: Iterable[InputFile],
    options: ImportOptions,
    progress: Progress = no_progress,
    roles: dict[str, str] | None = None,
) -> Report:
    """Safe to run again: what is already in the project is left as it is."""
    project, report = actor.project, Report()
    entries = [entry for entry in entries if not restore_archive(actor, entry, progress, report)]
    sources, manuscripts = Sources(entries, progress), None
    results = read_with_roles(entries, roles) if roles else sources.read()
    if project.kind == Project.Kind.PARAGRAPH:
        from annotation.manuscripts.actions.manuscripts import BY_SUFFIX, ManuscriptImport

        sources.by_suffix, manuscripts = BY_SUFFIX, ManuscriptImport(project, joined=options.one_manuscript)
        results = manuscripts.sift(results)
    loose: set[str] = set()
    came_alone = True

    def read() -> Iterator[SourceDocument]:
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

    documents = read()
    if prefixes := corpus.ipc_prefixes(options.ipc):
        documents = corpus.in_classes(documents, prefixes, report.remark)
    chosen: Iterable[tuple[SourceDocument, set[str] | None]] = ((document, None) for document in documents)
    if options.earliest or options.sample:
        known = publications(project) if options.earliest else None
        chosen = corpus.choose(documents, known, options.sample, options.seed, report.remark)
    try:
        store(project, chosen, options.batch.strip(), report)
        if sources.spare_images:
            loose -= place_images(project, sources, came_alone, report)
    finally:  # what a cancelled import has written stays
        if report.items or report.images:
            mark_stale(project)
            log(actor, f"Imported files into the batch “{options.batch}”. {report.summary(project.kind)}")
    for skipped in manuscripts.align(actor) if manuscripts else ():
        note(report, skipped)
    for path in sorted(loose):
        report.remark(UNCLAIMED_IMAGE, path)
    return report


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
    store(project, ((source, None) for source in sources), batch_name, report)
    mark_stale(project)
    return report


def note(report: Report, skipped: Skipped) -> None:
    report.remark(skipped.reason, skipped.place, skipped.failed)


def store(
    project: Project,
    chosen: Iterable[tuple[SourceDocument, set[str] | None]],
    batch_name: str,
    report: Report,
) -> None:
    writer = storing.Writer(project, batch_name, report)
    lot: list[storing.NewDocument] = []
    size = 0

    def flush() -> None:
        in_short_transactions(lot, writer.write, first=1 + len(lot) * limits.MB // (size + limits.MB))
        lot.clear()

    for source, ids in chosen:
        try:
            lot.append(storing.prepare(project, source, ids))
        except UserError as error:
            note(report, failure(source.file, error, source.name))
            continue
        if (size := size + lot[-1].size) > LOT_BYTES:
            flush()
            size = 0
    flush()


def place_images(project: Project, sources: Sources, came_alone: bool, report: Report) -> set[str]:
    """Gives images that came without their documents to the tables that lack them; returns their paths."""
    missing = MissingImages(project)
    digests: dict[int, dict[str, str]] = defaultdict(dict)
    used = set()
    for entry in sources.images() if missing.wanted else ():
        if places := missing.wanting(entry.path, came_alone):
            used.add(entry.path)
            try:
                digest, data = images.to_png(entry.read())
            except FAILURES as error:
                note(report, failure(entry.path, error))
                continue
            save_file(image_path(project.id, digest), data)
            for item, name in places:
                digests[item][name] = digest

    def write(items: list[int]) -> None:
        storing.take_turn(project)
        for item in items:
            add_images(project, item, digests[item], report)

    in_short_transactions(sorted(digests), write, first=5)
    return used
