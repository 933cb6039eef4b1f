"""Tables from PDFs and pictures. PDFium, OpenCV and OCR run only in child processes."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from annotation.formats.base import images, limits
from annotation.formats.base.context import add_context
from annotation.formats.base.document import Passage, SourceDocument
from annotation.formats.base.text import Text
from annotation.formats.pdf import front_page
from annotation.formats.pdf.fragments import Fragment, PageReading, Reading
from annotation.formats.pdf.joining import assemble, continues
from annotation.formats.pdf.labels import find_label
from annotation.formats.pdf.processes import processes
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress
from modelling.core.tables import Piece, Table

Part = Passage | list[Fragment]


class FileReading:
    """Sets all the pages of a PDF or an image reading. Close it, whether or not `document` was asked for."""

    def __init__(self, data: bytes, name: str) -> None:
        if not data:
            raise UserError("It is empty.")
        self.name = name
        self.is_pdf = name.lower().endswith(".pdf")
        self.folder = TemporaryDirectory(prefix="chemtables-")
        self.path = Path(self.folder.name, "document.pdf" if self.is_pdf else "image")
        self.path.write_bytes(data)
        self.pages: deque[Future[PageReading]] = deque()
        self.started = processes().run(self._start)

    def _start(self) -> int:
        count: int = processes().ask("count_pages", str(self.path))
        limits.check(count, limits.PAGES, "pages in a file")
        self.pages += [processes().submit("read_page", str(self.path), n + 1) for n in range(count)]
        return count

    def pages_left(self) -> int:
        """At least one. An image's are not waited for, since it seldom has more."""
        if self.is_pdf:
            wait([self.started])
        return max(len(self.pages), 1)

    def close(self) -> None:
        if not self.started.cancel():
            wait([self.started])
        wait([page for page in self.pages if not page.cancel()])
        self.folder.cleanup()

    def document(self, progress: Progress = no_progress) -> SourceDocument:
        document = SourceDocument(name=PurePath(self.name).stem, items=[])
        parts: list[Part] = []
        scanned, count = False, self.started.result()
        for number in range(1, count + 1):
            progress(number - 1, count)
            page = self.pages.popleft().result()
            if number == 1:
                document.title = page.title
                if page.front or page.head:
                    front_page.describe(document, page.front, page.head)
                    document.title = document.title or page.title
            for place, part in enumerate(page.parts):
                if isinstance(part, Passage):
                    parts.append(part)
                    continue
                unread = place == 0 and scanned and parts[-1:] == [Passage()]
                if unread and not part.continued:
                    parts += processes().submit("read_foot", str(self.path), number - 1).result()
                _add_fragment(parts, part)
            scanned = page.scanned
        _fill(document, parts)
        document.pdf = self.path.read_bytes() if self.is_pdf else None
        return document


def _add_fragment(parts: list[Part], fragment: Fragment) -> None:
    last = parts[-1] if parts else None
    if (
        isinstance(last, Passage)
        and fragment.opens
        and not fragment.label
        and (found := find_label(Text(last.text)))
    ):
        parts.pop()  # the label was left at the foot of the page before
        fragment.label, fragment.caption = found[0], fragment.caption or found[1]
    # A wide table at the foot of a page may stand between the two parts of a narrow one.
    tables = list(
        islice((part for part in reversed(parts) if isinstance(part, list)), 1 + fragment.continued)
    )
    for table in sorted(tables, key=lambda table: table[-1].closed):
        if continues(table, fragment, adjacent=parts[-1] is table):
            table.append(fragment)
            return
    parts.append([fragment])


def _fill(document: SourceDocument, parts: Sequence[Part]) -> None:
    tables: list[Table] = []
    passages: list[Passage] = []
    for part in parts:
        if isinstance(part, Passage):
            passages.append(part)
        elif not all(fragment.weak for fragment in part) or (len(part) > 1 and part[0].boxed):
            reading = assemble(part, f"table-{len(tables) + 1}")
            tables.append(reading.table)
            document.files |= reading.files
            passages.append(Passage(item=reading.table.id))
    # Text that was not read may hold a heading, so nothing before it is known to be a table's section.
    add_context(
        tables, (passage if passage.text or passage.item else Passage(heading=True) for passage in passages)
    )
    document.items = list(tables)
    document.text = [passage for passage in passages if passage.text or passage.item]


def read_pdf(data: bytes, name: str, progress: Progress = no_progress) -> SourceDocument:
    reading = FileReading(data, name)
    try:
        return reading.document(progress)
    finally:
        reading.close()


@contextmanager
def _on_disk(pdf: bytes) -> Iterator[str]:
    with TemporaryDirectory(prefix="chemtables-") as folder:
        (path := Path(folder, "document.pdf")).write_bytes(pdf)
        yield str(path)


def page_picture(pdf: bytes, page: int) -> bytes:
    with _on_disk(pdf) as path:
        return processes().submit("draw_page", path, page).result()


def read_box(pdf: bytes, page: int, box: tuple[float, float, float, float]) -> Reading:
    """The table in a box of a page, given as `Piece.box` is; its picture if it can't be gridded."""
    with _on_disk(pdf) as path:
        return assemble(processes().submit("read_box", path, page, box).result(), "")


def start_pictures(pictures: Sequence[bytes]) -> Callable[[], Reading | None]:
    """Sets them reading. The result is None if no grid is found in any."""
    futures = [processes().submit("read_picture", picture) for picture in pictures]

    def result() -> Reading | None:
        found = [future.result() for future in futures]
        if not any(fragment.cells for fragments in found for fragment in fragments):
            return None
        parts = [fragments or [_as_picture(data)] for fragments, data in zip(found, pictures, strict=True)]
        return assemble([fragment for fragments in parts for fragment in fragments], "")

    return result


def read_pictures(pictures: Sequence[bytes]) -> Reading:
    """One table from its pictures, which stay pictures if they can't be gridded."""
    return start_pictures(pictures)() or assemble([_as_picture(picture) for picture in pictures], "")


def _as_picture(data: bytes) -> Fragment:
    digest, png = images.to_png(data)
    size = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])  # where every PNG has them
    return Fragment(cells=[], piece=Piece(digest, *size), files={digest: png}, by_ocr=True)


def start_cells(table: Table, files: Mapping[str, bytes]) -> Callable[[], Reading | None]:
    result = start_pictures([files[image.digest] for image in table.images])

    def with_context() -> Reading | None:
        if not (reading := result()):
            return None
        read = reading.table
        scripts = [
            s
            for s in read.scripts
            if not (table.caption and s.place == "caption") and not (table.notes and s.place == "note")
        ]
        reading.table = replace(
            read,
            id=table.id,
            label=table.label or read.label,
            caption=table.caption or read.caption,
            notes=table.notes or read.notes,
            scripts=scripts + table.scripts,
            section=table.section,
            before=table.before,
            mentions=table.mentions,
        )
        return reading

    return with_context
