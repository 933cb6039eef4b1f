"""Tables and records for a notebook: they display themselves, and become data frames. No Django."""

import warnings
from collections.abc import Iterable, Iterator
from html import escape
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from annotation.formats.base.document import Skipped
from annotation.formats.sources import read_paths
from annotation.records.files import reading_of
from modelling.core.errors import UserError
from modelling.core.tables import Table as PlainTable
from modelling.records.document import DocumentReading
from modelling.records.record import Record as PlainRecord

if TYPE_CHECKING:
    from pandas import DataFrame

    from modelling.classifiers.predictions import Prediction

ROWS_SHOWN = 60


class Table(PlainTable, kw_only=True, dict=True):
    """A table, with the fields that `chemtables extract` prints."""

    document: str

    if TYPE_CHECKING:  # not fields: they lead to the whole document, which names the table's subjects
        reading: DocumentReading = DocumentReading("", [])
        place: int = 0

    def to_frame(self) -> "DataFrame":
        """The cells as printed, under their headers. A merged cell's text fills all its positions."""
        from pandas import DataFrame, MultiIndex

        rows = [list(row) for row in self.rows]
        for span in self.spans:
            for row, column in product(range(span.rows), range(span.columns)):
                rows[span.row + row][span.column + column] = self.rows[span.row][span.column]
        header, body = rows[: self.header_rows], rows[self.header_rows :]
        if not header:
            return DataFrame(body)
        return DataFrame(body, columns=MultiIndex.from_arrays(header) if header[1:] else header[0])

    def __repr__(self) -> str:
        title = " ".join(filter(None, (self.document, self.label or self.id, self.caption[:60])))
        return f"<{title}: {len(self.rows)} rows, {len(self.rows[0]) if self.rows else 0} columns>"

    def _repr_html_(self) -> str:
        title = " ".join(filter(None, (self.document, self.label, self.caption)))
        more = [f"{len(self.rows) - ROWS_SHOWN} more rows"] if len(self.rows) > ROWS_SHOWN else []
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in (*more, *self.notes))
        return f"<table><caption>{escape(title)}</caption>{''.join(self._html_rows())}</table>{notes}"

    def _html_rows(self) -> Iterator[str]:
        spans = {(span.row, span.column): span for span in self.spans}
        covered = {
            (span.row + row, span.column + column)
            for span in self.spans
            for row, column in product(range(span.rows), range(span.columns))
        }
        drawn = {(image.row, image.column) for image in self.images}
        for row, texts in enumerate(self.rows[:ROWS_SHOWN]):
            tag = "th" if row < self.header_rows or row in self.later_headers else "td"
            yield "<tr>"
            for column, text in enumerate(texts):
                span = spans.get((row, column))
                if span or (row, column) not in covered:
                    size = f' rowspan="{span.rows}" colspan="{span.columns}"' if span else ""
                    drawing = "<i>[drawing]</i>" if (row, column) in drawn else ""
                    yield f"<{tag}{size}>{drawing}{escape(text)}</{tag}>"
            yield "</tr>"


class Record(dict[str, Any]):
    """A record's fields, as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Records(list[Record]):
    def to_frame(self) -> "DataFrame":
        from pandas import DataFrame

        frame = DataFrame(self, columns=PlainRecord.__struct_fields__)
        return frame.astype(dict.fromkeys(("value", "upper", "error"), float))

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=20, show_dimensions=True, notebook=True)


def read(path: str | Path | Iterable[str | Path]) -> list[Table]:
    """The tables of a file, a folder, an archive, or several of these.

    Raises `UserError` if nothing could be read. Otherwise, what was left out is given as a warning.
    """
    paths = [path] if isinstance(path, str | Path) else path
    tables, left_out = [], []
    for result in read_paths(Path(each).expanduser() for each in paths):
        if isinstance(result, Skipped):
            left_out += [result] if result.failed or result.table else []
            continue
        reading = reading_of(result)
        for place, plain in enumerate(reading.tables):
            tables.append(table := Table(document=result.name, **asdict(plain)))
            table.reading, table.place = reading, place
    if not tables and any(skipped.failed for skipped in left_out):
        raise UserError("\n".join(map(str, left_out)))
    for skipped in left_out:
        warnings.warn(str(skipped), stacklevel=2)
    return tables


def records(tables: Table | Iterable[Table]) -> Records:
    """A record for each value. Names and tests come from the whole document, whichever tables are given."""
    found = (record for table in _listed(tables) for record in table.reading.records(table.place))
    return Records(Record(asdict(record)) for record in found)


def classify(tables: Table | Iterable[Table], model: str | Path | None = None) -> "list[Prediction]":
    """`labels` and `probabilities` for each table, by the first-day model or a downloaded one."""
    from modelling.classifiers.loading import load_model
    from modelling.classifiers.predictions import predict
    from modelling.classifiers.registry import require
    from modelling.classifiers.starter import starter

    classifier = load_model(Path(model).expanduser()) if model else starter()
    if classifier.scheme is None or require(classifier.name).kind != "table":
        raise UserError(f"{model} was not trained on the tables of a project.")
    listed = _listed(tables)
    return predict(classifier, listed) if listed else []


def _listed(tables: Table | Iterable[Table]) -> list[Table]:
    listed = [tables] if isinstance(tables, Table | str | Path) else list(tables)
    if not all(isinstance(table, Table) for table in listed):
        raise UserError("Give the tables that chemtables.read(path) returns.")
    return listed
