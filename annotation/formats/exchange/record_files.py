"""Records as JSON Lines, CSV or a workbook."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Literal

import msgspec
from msgspec.structs import astuple

from annotation.formats.exchange.sheets import Value, csv_lines
from modelling.records.record import Record

RecordFormat = Literal["jsonl", "csv", "xlsx"]
FIELDS = Record.__struct_fields__
CONDITIONS = FIELDS.index("conditions")
BATCH = 1000
SHEET_ROWS = 1_000_000  # Excel's sheets end a little later


def format_of(path: str) -> RecordFormat:
    return "csv" if path.lower().endswith(".csv") else "xlsx" if path.lower().endswith(".xlsx") else "jsonl"


def write_records(out: IO[bytes], records: Iterable[Record], format: RecordFormat) -> None:
    records = iter(records)
    if format == "jsonl":
        encoder = msgspec.json.Encoder()
        while batch := list(islice(records, BATCH)):
            out.write(encoder.encode_lines(batch))
    elif format == "csv":
        out.write(codecs.BOM_UTF8)  # without it, Excel would not take the file for UTF-8
        out.writelines(csv_lines(chain([FIELDS], map(_row, records))))
    else:
        _write_book(out, records)


def _write_book(out: IO[bytes], records: Iterator[Record]) -> None:
    from annotation.formats.exchange.books import open_book

    with open_book(out) as book:
        append = book.add_list("Records", FIELDS)
        for number, record in enumerate(records, 1):
            if number % SHEET_ROWS == 0:
                append = book.add_list("Records", FIELDS)
            append(_row(record))


def _row(record: Record) -> list[Value]:
    row = list(astuple(record))
    row[CONDITIONS] = "; ".join(f"{heading}: {text}" for heading, text in record.conditions.items())
    return row
