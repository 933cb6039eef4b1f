"""Many PDFs and pictures at once, so that no core waits for the last page of a short file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from annotation.formats.base import archives
from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.images import may_hold_cells
from annotation.formats.pdf.processes import processes
from annotation.formats.pdf.reader import FileReading, start_cells
from modelling.core.errors import UserError
from modelling.core.tables import Table

Readings = Iterator[tuple[InputFile, SourceDocument | Exception]]
Reader = Callable[[Iterable[InputFile], Callable[[float], None]], Readings]


def read_files(entries: Iterable[InputFile], progress: Callable[[float], None]) -> Readings:
    """A file is taken only when the cores are about to run out of pages, since a worker may take it instead.

    `progress` is told the bytes done, a page's share at a time.
    """
    waiting, done = iter(entries), 0
    started: deque[tuple[InputFile, FileReading]] = deque()
    unread: deque[tuple[InputFile, Exception]] = deque()

    def start_more() -> None:
        while sum(reading.pages_left() for _, reading in started) <= processes().count:
            if not (entry := next(waiting, None)):
                return
            try:
                started.append((entry, FileReading(entry.read(), entry.name)))
            except (UserError, OSError, *archives.DAMAGE) as error:
                unread.append((entry, error))

    def by_page(size: int, page: int, pages: int) -> None:
        progress(done + size * page / pages)
        start_more()

    def finish() -> tuple[InputFile, SourceDocument | Exception]:
        nonlocal done
        entry, reading = started[0]
        result: SourceDocument | Exception
        try:
            result = reading.document(partial(by_page, entry.size))
        except UserError as error:
            result = error
        started.popleft()[1].close()
        done += entry.size
        return entry, result

    try:
        start_more()
        while started or unread:
            yield unread.popleft() if unread else finish()
            start_more()
    finally:
        for _, reading in started:
            reading.close()


def give_cells(document: SourceDocument) -> Iterator[Skipped]:
    """Reads the tables that came as nothing but pictures. One without a grid stays as it is."""
    pictures = {
        n: item for n, item in enumerate(document.items) if isinstance(item, Table) and may_hold_cells(item)
    }
    results = {number: start_cells(table, document.files) for number, table in pictures.items()}
    for number, result in results.items():
        try:
            reading = result()
        except UserError as error:
            yield Skipped(document.file, f"{error} It stays a picture.", document.name, pictures[number].id)
            continue
        if reading:
            document.pictured.append(pictures[number])
            document.items[number] = reading.table
            document.files |= reading.files
