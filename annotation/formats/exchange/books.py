"""Writes workbooks in which users' text stays text, and nothing is cut off. Rows wait on disk."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from annotation.formats.base.text import collapse
from annotation.formats.exchange.sheets import Rows, Value
from modelling.core.errors import UserError

MAX_ROWS, MAX_COLUMNS, MAX_NAME, MAX_TEXT = 1_048_576, 16_384, 31, 32_767  # Excel's; lengths in UTF-16
OVERFLOW = "Overflow"
OVERFLOW_HEADER = ["sheet", "row", "column", "continued text"]
CONTINUED = f"[continued in the sheet {OVERFLOW}]"
MISSING = "A drawing is missing here: "  # begins a line of a cell's comment
# Excel reads _x0041_ as A, and holds the characters that XML forbids only in that form.
UNSAFE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
SAFE_TEXT = (MAX_TEXT - len(CONTINUED)) // len("_x0000_")  # so many characters fit, whichever they are
STYLES: dict[str, dict[str, Any]] = {
    "Text": {"font": Font("Calibri", 11)},
    "Header": {"font": Font("Calibri", 11, b=True)},
    "Context": {"font": Font("Calibri", 11, color="FF666666")},
    "Doubtful": {"font": Font("Calibri", 11), "fill": PatternFill("solid", fgColor="FFFFEB9C")},
}


def write_xlsx(out: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    """A workbook of plain lists, each with a header row."""
    with open_book(out) as book:
        for name, rows in sheets.items():
            book.fill(name, rows)


@contextmanager
def open_book(out: IO[bytes]) -> Iterator["Book"]:
    book = Book()
    try:
        yield book
        if book.overflow:
            book.fill(OVERFLOW, [OVERFLOW_HEADER, *book.overflow])
    finally:  # saving is also what removes the sheets' temporary files
        if book.file.worksheets:
            ExcelWriter(book.file, UndatedZip(out, "w", ZIP_DEFLATED)).save()


class UndatedZip(ZipFile):
    """The same content gives the same bytes."""

    def open(self, name: str | ZipInfo, *arguments: Any, **options: Any) -> IO[bytes]:
        if isinstance(name, ZipInfo):
            name.date_time, name.external_attr = ZipInfo().date_time, 0o644 << 16
        return super().open(name, *arguments, **options)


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
            name = _head(wanted, self.longest - len(suffix)).rstrip() + suffix
        self.taken.add(name.casefold())
        return name


class Book:
    def __init__(self) -> None:
        self.file = Workbook(write_only=True)
        self.file.properties.creator = "ChemTables"
        self.file.properties.created = self.file.properties.modified = datetime(2000, 1, 1)
        self.names = Names(MAX_NAME, reserved=["History", OVERFLOW])  # Excel keeps "History" for itself
        self.overflow: list[list[Value]] = []
        self.styles: dict[str, Any] = {}
        for name, look in STYLES.items():
            style = NamedStyle(name, number_format="@", alignment=Alignment(vertical="top"), **look)
            self.file.add_named_style(style)
            self.styles[name] = style.as_tuple()

    def add_sheet(self, wanted: str) -> "Sheet":
        name = collapse(UNSAFE.sub(" ", re.sub(r"[][:*?/\\]", " ", wanted))).strip("' .")
        return Sheet(self, self.names.unique(name or "Sheet"))

    def add_list(self, name: str, header: Sequence[Value]) -> Callable[[Sequence[Value]], None]:
        """A sheet with a header row, and the function that appends a row to it."""
        sheet = Sheet(self, name) if name == OVERFLOW else self.add_sheet(name)
        sheet.set_widths([18] * len(header))
        sheet.worksheet.freeze_panes = "A2"

        def append(row: Sequence[Value], style: str = "Text") -> None:
            sheet.append(
                [
                    None if value == "" else sheet.cell(column, value, style)
                    for column, value in enumerate(row)
                ]
            )

        append(header, "Header")
        return append

    def fill(self, name: str, rows: Rows) -> None:
        rows = iter(rows)
        append = self.add_list(name, next(rows, []))
        for row in rows:
            append(row)


class Sheet:
    """Is written from top to bottom, once its widths, heights and merges are set."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name, self.height = book, name, 0
        self.worksheet: Any = book.file.create_sheet(name)

    def set_widths(self, widths: Iterable[float]) -> None:
        for column, width in enumerate(widths, 1):
            self.worksheet.column_dimensions[get_column_letter(column)].width = width

    def cell(self, column: int, value: Value | CellRichText, style: str) -> Any:
        """For the row that is appended next."""
        if not isinstance(value, str | CellRichText):
            return value
        if isinstance(value, str):
            value = escaped(self._within_limit(value, column))
        cell = Cell(self.worksheet, 1, 1, value, self.book.styles[style])
        cell.data_type = "s"  # though it begins with = or reads #N/A
        return cell

    def append(self, cells: list[Any]) -> None:
        if self.height >= MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise UserError(f"The sheet {self.name} has more rows or columns than Excel holds: use jsonl.")
        self.worksheet.append(cells)
        self.height += 1

    def _within_limit(self, text: str, column: int) -> str:
        if len(text) < SAFE_TEXT or len(escaped(text).encode("utf-16-le")) <= 2 * MAX_TEXT:
            return text
        size = SAFE_TEXT if UNSAFE.search(text) else (MAX_TEXT - len(CONTINUED)) // 2
        head, *rest = (text[start : start + size] for start in range(0, len(text), size))
        # The bars keep a space at either end from being trimmed.
        self.book.overflow += [[self.name, self.height + 1, column + 1, f"|{part}|"] for part in rest]
        return head + CONTINUED


def escaped(text: str) -> str:
    return UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _head(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
