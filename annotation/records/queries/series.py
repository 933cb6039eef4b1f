"""What the Records pages show: documents with their series, and one series in full."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.models.documents import Document
from annotation.models.projects import Member
from annotation.models.records import RecordReview
from annotation.records.queries.documents import Decisions, DocumentRecords, State, digest
from modelling.core.series import find_series
from modelling.records.proposal import Correction, Role
from modelling.records.record import Record

PROPERTIES_NAMED = 4
DOCUMENTS_AHEAD = 5  # so many are searched for the next series to confirm


class DocumentFilter(Paging, kw_only=True):
    limit: int = 10
    search: str = ""
    document: int | None = None


class SeriesSummary(Struct):
    item: int  # its first table
    title: str
    test: str
    properties: list[str]  # the first few
    records: int
    doubtful: int
    state: State


class DocumentSeries(Struct):
    id: int
    name: str
    title: str
    tables: int
    series: list[SeriesSummary]  # those that have records, or were corrected
    without: list[SeriesSummary]  # the others


class ShownColumn(Struct):
    key: str
    headings: tuple[str, ...]
    heading_cell: tuple[int, int] | None  # of the lowest
    places: list[int]  # several where it is printed side by side
    role: Role
    unit: str
    proposed_role: Role
    proposed_unit: str


class ShownRecord(Struct):
    record: Record  # without its context, which is its table's
    label: str  # the property that its row names, by which `row_units` go
    subject_cell: tuple[int, int] | None


class ShownTable(Struct):
    item: int
    id: str
    title: str
    context: str
    unmeasured: bool  # its series' gold holds no measurements, or it is excluded
    columns: list[ShownColumn]
    records: list[ShownRecord]


class Review(Struct):
    author: str
    created: datetime
    note: str


class Series(Struct):
    summary: SeriesSummary
    document: str
    document_id: int
    has_pdf: bool
    proposed_test: str
    correction: Correction
    tables: list[ShownTable]
    repeats: list[str]  # the titles of the other series that repeat its kind of table
    history: list[Review]  # the newest first
    seen: str
    seen_repeats: str


def documents_with_series(member: Member, query: DocumentFilter) -> Page[DocumentSeries]:
    documents = member.project.documents.filter(name__icontains=query.search.replace(" ", ""))
    if query.search:
        documents |= member.project.documents.filter(title__icontains=query.search)
    if query.document:
        documents = documents.filter(id=query.document)
    return page_of(documents, query, partial(_summaries, member))


def _summaries(member: Member, documents: Sequence[Document]) -> list[DocumentSeries]:
    decisions = Decisions(member, documents)
    return [_document_series(DocumentRecords(member, document, decisions)) for document in documents]


def _document_series(found: DocumentRecords) -> DocumentSeries:
    document = found.document
    summaries = [_summary(found, run) for run in found.reading.runs]
    telling = [summary for summary in summaries if summary.records or summary.state != "proposed"]
    without = [summary for summary in summaries if not summary.records and summary.state == "proposed"]
    return DocumentSeries(document.id, document.name, document.title, len(found.tables), telling, without)


def _summary(found: DocumentRecords, run: list[int]) -> SeriesSummary:
    records = [record for place in run for record in found.records(place)]
    properties = list(dict.fromkeys(record.property for record in records if record.property))
    return SeriesSummary(
        item=found.items[run[0]],
        title=_title(found, run),
        test=found.reading.test(run[0]),
        properties=properties[:PROPERTIES_NAMED],
        records=len(records),
        doubtful=sum(record.doubtful for record in records),
        state=found.state(run),
    )


def _title(found: DocumentRecords, run: Sequence[int]) -> str:
    ends = (found.tables[place] for place in (run[0], run[-1]))
    return " to ".join(dict.fromkeys(table.label.strip("[]【】") or table.id for table in ends))


def records_around(member: Member, item_id: int) -> DocumentRecords:
    item = member.project.items.select_related("document").get(id=item_id)
    return DocumentRecords(member, item.document)


def repeats_of(found: DocumentRecords, run: list[int]) -> list[list[int]]:
    alike = next(places for places in find_series(found.tables) if run[0] in places)
    return [other for other in found.reading.runs if other[0] in alike and other != run]


def seen_repeats(found: DocumentRecords, run: list[int]) -> str:
    return digest(
        [(other, (latest := found.latest(other)) and latest.id) for other in repeats_of(found, run)]
    )


def series(member: Member, item_id: int) -> Series:
    return shown_series(records_around(member, item_id), item_id)


def shown_series(found: DocumentRecords, item_id: int) -> Series:
    run, document = found.run_of(item_id), found.document
    reviews = RecordReview.objects.filter(item__in=[found.items[place] for place in run]).order_by("-created")
    return Series(
        summary=_summary(found, run),
        document=document.name,
        document_id=document.id,
        has_pdf=bool(document.pdf),
        proposed_test=found.reading.proposed_test(run[0]),
        correction=found.correction(run),
        tables=[_shown_table(found, place) for place in run],
        repeats=[_title(found, other) for other in repeats_of(found, run)],
        history=[
            Review(*row) for row in reviews.values_list("author__username", "created", "note").distinct()
        ],
        seen=found.seen(run),
        seen_repeats=seen_repeats(found, run),
    )


def _shown_table(found: DocumentRecords, place: int) -> ShownTable:
    reading, records, item = found.reading.table(place), found.records(place), found.items[place]
    columns: dict[str, ShownColumn] = {}
    for block, proposed in zip(reading.blocks, reading.proposed, strict=True):
        for at, (column, first) in enumerate(zip(block.columns, proposed.columns, strict=True)):
            cells = [reading.grid.origin(row, at) for row in block.header if reading.grid.texts[row][at]]
            fresh = ShownColumn(
                column.key,
                column.headings,
                next(reversed(cells), None),
                [],
                column.role,
                column.unit,
                first.role,
                first.unit,
            )
            places = columns.setdefault(column.key, fresh).places
            places += [] if at in places else [at]
    rows = {
        reading.grid.origin(line.row, at): (label, panel.subject_cell(line, at))
        for panel in reading.panels
        for line, label in zip(panel.lines, map(panel.label, panel.lines), strict=True)
        for at in panel.by_role["value"]
    }
    return ShownTable(
        item=item,
        id=found.tables[place].id,
        title=_title(found, [place]),
        context=records[0].context if records else "",
        unmeasured=not found.is_measured(place),
        columns=list(columns.values()),
        records=[
            ShownRecord(replace(record, context=""), *rows[record.row, record.column]) for record in records
        ],
    )


def next_waiting(member: Member, item_id: int) -> int | None:
    """The first table of the next series that has records and is not confirmed."""
    found = records_around(member, item_id)
    after = found.run_of(item_id)[0]
    runs = sorted((run for run in found.reading.runs if run[0] != after), key=lambda run: run[0] < after)
    if waiting := _first_waiting(found, runs):
        return waiting
    for document in member.project.documents.filter(id__gt=found.document.id).order_by("id")[
        :DOCUMENTS_AHEAD
    ]:
        later = DocumentRecords(member, document)
        if waiting := _first_waiting(later, later.reading.runs):
            return waiting
    return None


def _first_waiting(found: DocumentRecords, runs: Sequence[list[int]]) -> int | None:
    waiting = (run for run in runs if any(map(found.records, run)) and found.state(run) != "confirmed")
    return next((found.items[run[0]] for run in waiting), None)
