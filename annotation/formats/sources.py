"""The one way in: files, folders and archives become a stream of documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from msgspec.structs import replace

from annotation.formats import registry
from annotation.formats.attachments import SAVED_PAGE, Attachments, attach, image_key, is_molfile
from annotation.formats.base import archives, images, limits, xml
from annotation.formats.base.archives import InputFile
from annotation.formats.base.context import bound_context
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.failures import FAILURES, failure
from annotation.formats.patents import bulk
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress
from modelling.core.tables import Table

if TYPE_CHECKING:
    from annotation.formats.pdf.batches import Reader, Readings

Results = Iterator[SourceDocument | Skipped]

NO_TABLES = "No tables."
UNUSED_IMAGE = "No table that came with it refers to this image."
XML_WINS = "Its tables were read from the patent's XML."


def read_paths(
    paths: Iterable[str | Path],
    progress: Progress = no_progress,
    by_suffix: Mapping[str, str] = registry.BY_SUFFIX,
) -> Results:
    """Bad input never raises: it is yielded as Skipped, and the rest goes on. Progress is in bytes."""
    return Sources(archives.on_disk(paths), progress, by_suffix).read_all()


def read_pages(entries: Iterable[InputFile], progress: Callable[[float], None]) -> "Readings":
    """Of PDFs and pictures, whose reader is loaded only now."""
    from annotation.formats.pdf.batches import read_files

    return read_files(entries, progress)


def is_pdf(entry: InputFile) -> bool:
    return entry.name.lower().endswith(".pdf")


def is_attachment(entry: InputFile) -> bool:
    return entry.name.lower().endswith((".pdf", *images.SUFFIXES)) or is_molfile(entry)


class Sources:
    """Files that came together, so that a document may find its images and PDF among them."""

    def __init__(
        self,
        entries: Iterable[InputFile],
        progress: Progress = no_progress,
        by_suffix: Mapping[str, str] = registry.BY_SUFFIX,
        *,
        keeps_empty: bool = False,
        keeps_named_pdfs: bool = False,
        pdf_reader: "Reader" = read_pages,
    ) -> None:
        self.keeps_empty = keeps_empty  # documents without items, which are otherwise Skipped
        self.keeps_named_pdfs = keeps_named_pdfs  # even without tables, so that one can be marked
        self.pdf_reader = pdf_reader
        self.entries = list(entries)
        self.progress = progress
        self.by_suffix = by_suffix
        self.total = sum(max(entry.size, 0) for entry in self.entries)
        self.done = self.room = 0
        self.position: Callable[[], int] = int
        self.spare_images = False
        self.loose_images: set[str] = set()  # chosen by name, or lying among no documents
        self.patents: set[str] = set()  # read from markup, which wins over a PDF
        self.outer_size = 0  # of the archive that is being read

    @property
    def wants_tables(self) -> bool:
        return self.by_suffix is registry.BY_SUFFIX

    def read_all(self) -> Results:
        """Loose images too, where no table elsewhere can be waiting for them."""
        yield from (r for r in self.read() if not (isinstance(r, Skipped) and r.file in self.loose_images))
        yield from self.read_images(self.loose_images)

    def read_images(self, paths: set[str]) -> Results:
        if paths:
            entries = (entry for entry in self.images() if entry.path in paths)
            readings = read_pages(entries, lambda done: self.progress(self.total, self.total))
            yield from self.read_printed(readings, UNUSED_IMAGE)

    def read_printed(self, readings: "Readings", empty: str) -> Results:
        for entry, result in readings:
            keeps_empty = self.keeps_empty or (self.keeps_named_pdfs and entry.named)
            if isinstance(result, Exception):
                yield failure(entry.path, result)
            elif result.name in self.patents:
                yield Skipped(entry.path, XML_WINS)
            elif result.items or (keeps_empty and empty == NO_TABLES):
                bound_context([item for item in result.items if isinstance(item, Table)])
                yield replace(result, file=entry.path)
            elif entry.named or empty == NO_TABLES:
                yield Skipped(entry.path, empty)

    def read_pdfs(self, entries: list[InputFile], depth: int) -> Results:
        """Their pages take far longer than their bytes, so progress is told by the page."""
        size = sum(max(entry.size, 1) for entry in entries)
        start, share = self.done, self.outer_size / size if depth else 1

        def by_page(done: float) -> None:
            self.position = lambda: round(done * share)
            self.progress(min(start + self.position(), self.total), self.total)

        yield from self.read_printed(self.pdf_reader(entries, by_page), NO_TABLES)

    def read(self) -> Results:
        for result in self.walk(self.entries, self.read_file, 0):
            self.progress(min(self.done + self.position(), self.total), self.total)
            yield result
        self.progress(self.total, self.total)

    def images(self) -> Iterator[InputFile]:
        """Every image and MOL file, for tables that lack theirs. Each can be read until the next is taken."""
        found = self.walk(self.entries, lambda entry, file, beside: (), 0, images_too=True)
        return (entry for entry in found if isinstance(entry, InputFile))

    def walk(
        self, entries: list[InputFile], visit: Callable, depth: int, images_too: bool = False
    ) -> Iterator:
        beside = Attachments(entries)
        for entry in entries:
            try:
                if depth == 0:
                    self.room, self.outer_size = archives.room_for(entry.size), entry.size
                if not is_attachment(entry):
                    if not beside.is_companion(entry):
                        yield from self.enter(entry, beside, visit, depth, images_too)
                elif images_too and not is_pdf(entry):
                    yield entry
            except FAILURES as error:
                yield failure(entry.path, error)
            if depth == 0 and not is_pdf(entry):
                self.done, self.position = self.done + max(entry.size, 0), int
        if images_too:
            return
        spare = [entry for entry in entries if is_attachment(entry) and entry.path not in beside.used]
        alone = all(map(is_attachment, entries))
        for entry in spare:
            if is_pdf(entry):
                if not self.wants_tables:
                    yield Skipped(entry.path, "Paragraphs are not read from a PDF.", failed=entry.named)
                continue
            self.spare_images = True
            is_drawing = image_key(entry.name) in beside.molfiles
            if is_molfile(entry) and beside.documents:
                continue  # a patent has one for each drawing in its text too
            if self.wants_tables and (entry.named or alone) and not is_drawing:
                self.loose_images.add(entry.path)
            if entry.named:
                yield Skipped(entry.path, UNUSED_IMAGE)
        if self.wants_tables and (pdfs := list(filter(is_pdf, spare))):
            yield from self.read_pdfs(pdfs, depth)

    def enter(
        self, entry: InputFile, beside: Attachments, visit: Callable, depth: int, images_too: bool
    ) -> Iterator:
        name = entry.name.lower()
        if entry.size == 0:
            raise UserError("It is empty.")
        if entry.size > 0 and not name.endswith(
            (*archives.SUFFIXES, *registry.XML_SUFFIXES, *self.by_suffix)
        ):
            yield Skipped(entry.path, registry.why_unread(name, self.by_suffix), failed=entry.named)
            return
        limits.check_size(entry.size, limits.FILE_BYTES, "for one file")
        with entry.open() as file:
            if depth == 0 and file.seekable():
                self.position = lambda: 0 if file.closed else file.tell()
            if not name.endswith(archives.SUFFIXES):
                yield from visit(entry, file, beside)
                return
            limits.check(depth + 1, limits.ARCHIVE_DEPTH, "archives inside one another")
            with archives.seekable(file, entry) as copy:
                members = archives.unpack(entry, copy)
                self.room -= sum(member.size for member in members)
                if self.room < 0:
                    raise UserError("With the archives around it, it unpacks to more than the limit.")
                yield from self.walk(members, visit, depth + 1, images_too)

    def read_file(self, entry: InputFile, file: IO[bytes], beside: Attachments) -> Results:
        if reader := registry.file_reader(entry.name, self.by_suffix):
            limits.check_size(entry.size)
            with archives.seekable(file, entry) as copy:
                is_page = entry.name.lower().endswith(SAVED_PAGE)
                more = [partial(beside.style_sheet, entry)] if is_page else []
                yield from self.complete(reader.read(copy, entry.name, *more), entry, beside, alone=True)
            return
        for data, place in bulk.documents(file):
            if bulk.is_sequence_listing(data):
                yield Skipped(entry.path, "A sequence listing, not a patent.", place)
            else:
                yield from self.read_xml(data, entry, beside, place)

    def read_xml(self, data: bytes, entry: InputFile, beside: Attachments, place: str) -> Results:
        """`place` names it in a file of several documents, and is otherwise empty."""
        if place and bulk.lacks_tables(data):
            yield Skipped(entry.path, NO_TABLES, place)
        else:
            yield from self.parse_xml(data, entry, beside, place)

    def parse_xml(self, data: bytes, entry: InputFile, beside: Attachments, place: str) -> Results:
        try:
            results = registry.read_xml(xml.parse(data), entry.name)
            yield from self.complete(results, entry, beside, alone=not place)
        except UserError as error:
            yield failure(entry.path, error, place)

    def complete(
        self, results: Iterable[SourceDocument | Skipped], entry: InputFile, beside: Attachments, alone: bool
    ) -> Results:
        """Gives each document its images and PDF, and each message the file's whole path."""
        for result in results:
            if isinstance(result, Skipped):
                yield replace(result, file=entry.path)
                continue
            self.patents.update([result.name] if result.kind else ())
            if not result.items:
                if pdf := beside.pdf(result.name, entry, alone):
                    beside.used.add(pdf.path)
                skipped = Skipped(entry.path, NO_TABLES, "" if alone else result.name)
                yield result if self.keeps_empty else skipped
            else:
                result.file = entry.path
                tables = [item for item in result.items if isinstance(item, Table)]
                bound_context(tables)
                if beside.images or beside.pdfs or beside.molfiles:
                    yield from attach(result, entry, beside, alone)
                if any(map(images.may_hold_cells, tables)):
                    from annotation.formats.pdf.batches import give_cells

                    yield from give_cells(result)
                yield result
