"""Counts each document's tables by predicted label, on all cores. Its workers need no Django."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base import archives
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.every_document import EveryDocument, Unparsed
from annotation.formats.exchange.sheets import Value
from annotation.formats.pdf.processes import ONE_THREAD
from modelling.classifiers.base import Classifier
from modelling.classifiers.predictions import predict
from modelling.classifiers.registry import require
from modelling.core.errors import UserError
from modelling.core.progress import Progress
from modelling.core.scheme import Scheme
from modelling.core.tables import Table

COLUMNS = ["document", "title", "date", "ipc", "applicant", "tables"]
BATCH_BYTES = 2 << 20
BYTES_PER_CELL = 40  # in XML, so that a batch of parsed tables is about as much work as one of markup
FEW_BATCHES = 8  # so many are done sooner than workers start
TABLES_AT_ONCE = 256
IDLE_SECONDS = 60  # so that workers don't outlast a command that was killed

Batch = list[Unparsed | SourceDocument | Skipped]


class Counted(Struct):
    name: str
    from_pdf: bool
    row: list[Value]


class Counting(Struct):
    model: Classifier
    scheme: Scheme

    def __call__(self, batch: Batch) -> list[Counted | Skipped]:
        results = [r for entry in batch for r in (entry.read() if isinstance(entry, Unparsed) else [entry])]
        tables = chain.from_iterable(_tables(r) for r in results if isinstance(r, SourceDocument))
        labels = self._labels(tables)
        return [r if isinstance(r, Skipped) else self._counted(r, labels) for r in results]

    def _labels(self, tables: Iterator[Table]) -> Iterator[list[str]]:
        while some := list(islice(tables, TABLES_AT_ONCE)):
            yield from (prediction.labels for prediction in predict(self.model, some, self.scheme))

    def _counted(self, document: SourceDocument, labels: Iterator[list[str]]) -> Counted:
        count = len(_tables(document))
        by_label = Counter(chain.from_iterable(islice(labels, count)))
        row: list[Value] = [
            *(document.name, document.title, document.date, "; ".join(document.ipc), document.applicant),
            *(count, *(by_label[label.code] for label in self.scheme.active)),
        ]
        return Counted(document.name, document.file.lower().endswith(".pdf"), row)


def count_documents(
    paths: Iterable[str], model: Classifier, scheme: Scheme, progress: Progress
) -> Iterator[list[Value] | Skipped]:
    """A header, then a row for each document in the order read, and what could not be read."""
    yield [*COLUMNS, *(label.code for label in scheme.active)]
    found = EveryDocument(archives.on_disk(paths), progress, keeps_empty=True).read_all()
    counting, batches = Counting(model, scheme), _batches(found)
    first = list(islice(batches, FEW_BATCHES + 1))
    # A neural model spreads over the cores by itself, and is too large to copy.
    alone = len(first) <= FEW_BATCHES or cpu_count() == 1 or require(model.name).needs
    batches = chain(first, batches)
    from_markup: set[str] = set()
    for result in chain.from_iterable(map(counting, batches) if alone else _in_workers(counting, batches)):
        if isinstance(result, Skipped):
            yield result
        elif not result.from_pdf:
            from_markup.add(result.name)
            yield result.row
        elif result.name not in from_markup:
            yield result.row


def _tables(document: SourceDocument) -> list[Table]:
    return [item for item in document.items if isinstance(item, Table)]


def _batches(found: Iterable[Unparsed | SourceDocument | Skipped]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for entry in found:
        if isinstance(entry, SourceDocument):
            entry = replace(entry, text=[], files={}, pdf=None, pictured=[])  # no model reads these
            size += BYTES_PER_CELL * sum(len(row) for table in _tables(entry) for row in table.rows)
        size += len(entry.data) if isinstance(entry, Unparsed) else 1000
        batch.append(entry)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _in_workers(counting: Counting, batches: Iterable[Batch]) -> Iterator[list[Counted | Skipped]]:
    """In order, reading no further ahead than keeps them busy."""
    cores = cpu_count()
    workers = ProcessPoolExecutor(
        cores, timeout=IDLE_SECONDS, initializer=_start_worker, initargs=(counting,), env=ONE_THREAD
    )
    started: deque[Future[list[Counted | Skipped]]] = deque()
    try:
        for batch in batches:
            started.append(workers.submit(_count_in_worker, batch))
            if len(started) > 2 * cores:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    except BrokenExecutor as error:
        raise UserError(
            "A process that classified was killed, so rows are missing. Is memory short?"
        ) from error
    finally:
        workers.shutdown(kill_workers=bool(started))


_counting: Counting


def _start_worker(counting: Counting) -> None:
    global _counting
    _counting = counting


def _count_in_worker(batch: Batch) -> list[Counted | Skipped]:
    return _counting(batch)
