"""Writes CSV and xlsx files in which users' text stays text, and nothing is cut off."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import IO, TYPE_CHECKING, Any

from modelling.core.errors import UserError

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

Value = str | int | float | bool | None
Rows = Iterable[Sequence[Value]]

MAX_ROWS, MAX_COLUMNS, MAX_NAME, MAX_TEXT = 1_048_576, 16_384, 31, 32_767  # Excel's; lengths in UTF-16
OVERFLOW = "Overflow"
OVERFLOW_HEADER = ["sheet", "row", "column", "continued text"]
CONTINUED = f"[continued in the sheet {OVERFLOW}]"
MISSING = "A drawing is missing here: "  # begins a line of a cell's comment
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


def write_xlsx(out: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    """A workbook of plain lists, each with a header row."""
    with open_book(out) as book:
        for name, rows in sheets.items():
            book.fill(name, rows)


@contextmanager
def open_book(out: IO[bytes], *, streaming: bool = False) -> Iterator["Book"]:
    """With `streaming`, rows wait on disk, at the price of an open file per sheet and of merged cells."""
    from xlsxwriter import Workbook

    with Workbook(out, {"constant_memory": streaming, "in_memory": not streaming}) as file:
        file.set_properties({"created": datetime(2000, 1, 1)})  # the same content gives the same bytes
        book = Book(file)
        yield book
        if book.overflow:
            book.fill(OVERFLOW, [OVERFLOW_HEADER, *book.overflow])


class Names:
    """Hands out names that differ whatever the letter case, and are at most `longest` long."""

    def __init__(self, longest: int, reserved: Iterable[str] = ()) -> None:
        self.longest = longest
        self.taken = {name.casefold() for name in reserved}
        self.numbers: dict[str, Iterator[int]] = {}

    def unique(self, wanted: str) -> str:
        name = _head(wanted, self.longest).rstrip("' .")
        numbers = self.numbers.setdefault(name.casefold(), count(2))
        while name.casefold() in self.taken:
            suffix = f" ({next(numbers)})"
            name = _head(wanted, self.longest - len(suffix)) + suffix
        self.taken.add(name.casefold())
        return name


class Book:
    def __init__(self, file: "Workbook") -> None:
        self.file = file
        self.names = Names(MAX_NAME, reserved=["History", OVERFLOW])  # Excel keeps "History" for itself
        self.overflow: list[list[Value]] = []
        self.text = file.add_format({"num_format": "@", "valign": "top"})
        self.header = file.add_format({"num_format": "@", "valign": "top", "bold": True})

    def add_sheet(self, wanted: str) -> "Worksheet":
        name = " ".join(re.sub(r"[][:*?/\\\x00-\x1f\ufffe\uffff]", " ", wanted).split()).strip("' .")
        return self.file.add_worksheet(self.names.unique(name or "Sheet"))

    def add_list(self, name: str, header: Sequence[Value]) -> Callable[[Sequence[Value]], None]:
        """A sheet with a header row, and the function that appends a row to it."""
        sheet = self.file.add_worksheet(name) if name == OVERFLOW else self.add_sheet(name)
        numbers = count()

        def append(row: Sequence[Value]) -> None:
            number = next(numbers)
            for column, value in enumerate(row):
                self.write(sheet, number, column, value, self.text if number else self.header)

        append(header)
        sheet.set_column(0, len(header), 18)
        sheet.freeze_panes(1, 0)
        return append

    def fill(self, name: str, rows: Rows) -> None:
        rows = iter(rows)
        append = self.add_list(name, next(rows, []))
        for row in rows:
            append(row)

    def write(self, sheet: "Worksheet", row: int, column: int, value: Value, style: Any) -> None:
        if row >= MAX_ROWS or column >= MAX_COLUMNS:
            raise UserError(f"The sheet {sheet.name} has more rows or columns than Excel holds: use jsonl.")
        if not isinstance(value, str):
            sheet.write(row, column, value)
        elif len(value) > MAX_TEXT // 2 and len(value.encode("utf-16-le")) > 2 * MAX_TEXT:
            size = (MAX_TEXT - len(CONTINUED)) // 2
            head, *rest = (value[start : start + size] for start in range(0, len(value), size))
            # The bars keep a space at either end from being trimmed.
            self.overflow += [[sheet.name, row + 1, column + 1, f"|{part}|"] for part in rest]
            self.write(sheet, row, column, head + CONTINUED, style)
        elif value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would copy it as raw XML
            sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
        elif value:
            sheet.write_string(row, column, value, style)


def _head(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
