"""CSV and TSV: one table a file, every cell exactly as written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import PurePath
from typing import IO

from bs4 import UnicodeDammit

from annotation.formats import limits
from annotation.formats.document import SourceDocument
from annotation.formats.drafts import Draft, is_caption, lift_margins
from annotation.formats.grid import Cell
from annotation.formats.text import join, plain
from modelling.errors import UserError

SEPARATORS = "\t;,|"  # on a tie the first wins: commas are common inside names and numbers
SAMPLE = 200_000
csv.field_size_limit(limits.DOCUMENT_BYTES)


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument]:
    draft = Draft(id="1", cells=read_cells(file, name))
    _mend_title(draft.cells)
    lift_margins(draft, sheet=True)
    yield SourceDocument(name=PurePath(name).stem, items=[draft.build()] if draft.cells else [])


def _mend_title(cells: list[Cell]) -> None:
    """A title typed above the table has no quotation marks, so its commas have cut it up."""
    rows = (list(row) for _, row in groupby(cells, lambda cell: cell.row))
    first, second = next(rows, []), next(rows, [])
    if 1 < len(first) < len(second) and first[-1].column == len(first) - 1 and is_caption(first[0].text):
        cells[: len(first)] = [Cell(join((cell.text for cell in first), ", "), first[0].row)]


def read_cells(file: IO[bytes], name: str) -> list[Cell]:
    """The cells that hold text, with the row that a spreadsheet would show them in."""
    text = UnicodeDammit(file.read(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise UserError("It is not text: save it as CSV UTF-8.")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:SAMPLE], "\t" if name.lower().endswith(".tsv") else ",")
    try:
        return _cells(text, separator, csv.QUOTE_MINIMAL)
    except UserError:
        if separator != "\t":
            raise
        return _cells(text, separator, csv.QUOTE_NONE)  # plain TSV knows no quoting


def _cells(text: str, separator: str, quoting: int) -> list[Cell]:
    if separator in '" ':
        raise UserError("Its first line names a separator that cannot be one.")
    limits.check(text.count(separator), 10 * limits.CELLS, "cells, counting empty ones")
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)  # type: ignore[arg-type]
    cells: list[Cell] = []
    line = 0
    try:
        for row, values in enumerate(reader):
            filled = [
                Cell(held, row, column)
                for column, value in enumerate(values)
                if value and (held := plain(value))
            ]
            limits.check_grid(1, len(filled))
            cells += filled
            limits.check(len(cells), limits.CELLS, "cells in a table")
            line = reader.line_num
    except csv.Error as error:
        raise UserError(f"A quotation mark on line {line + 1} is not closed where its cell ends.") from error
    return cells


def _separator(sample: str, usual: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def evenness(separator: str) -> tuple[int, bool]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        widths = [len(row) for row in islice(rows, 200) if "".join(row).strip()]
        cut = Counter(width for width in widths if width > 1)
        if 2 * cut.total() < len(widths) and separator != usual:
            return 0, False
        return cut.total() + max(cut.values(), default=0), separator == usual and not cut

    return "\t" if usual == "\t" and "\t" in sample else max(SEPARATORS, key=evenness)
