"""Writes CSV files in which users' text stays text. Workbooks are written in `books`."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

Value = str | int | float | bool | None
Rows = Iterable[Sequence[Value]]

FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def guard(value: Value) -> Value:
    """A CSV cell has no type, so an apostrophe keeps a spreadsheet from running it."""
    risky = isinstance(value, str) and FORMULA.match(value) and not NEGATIVE_NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def csv_lines(rows: Rows) -> Iterator[bytes]:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(map(guard, row))
        yield text.getvalue().encode()
        text.seek(0)
        text.truncate()


def write_csv(out: IO[bytes], rows: Rows) -> None:
    out.writelines(csv_lines(rows))
