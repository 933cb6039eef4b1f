"""Records of files, with no project and no Django."""

from collections.abc import Iterator

from annotation.formats.base.document import SourceDocument
from modelling.core.tables import Table
from modelling.records.document import DocumentReading
from modelling.records.record import Record


def reading_of(document: SourceDocument) -> DocumentReading:
    tables = [item for item in document.items if isinstance(item, Table)]
    return DocumentReading(document.name, tables, document.text, document.language)


def document_records(document: SourceDocument) -> Iterator[Record]:
    reading = reading_of(document)
    for place in range(len(reading.tables)):
        yield from reading.records(place)
