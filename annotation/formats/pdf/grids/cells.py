"""Reading what stands in a cell, and telling a wrapped line from a new row."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotation.formats.base.text import EMPTY, Text, join
from annotation.formats.patents.wrapping import goes_on
from annotation.formats.pdf import wording
from annotation.formats.pdf.fragments import ReadCell
from annotation.formats.pdf.ink.boxes import Box, around, runs
from annotation.formats.pdf.ink.raster import as_png
from annotation.formats.pdf.ink.sheet import Sheet
from annotation.formats.pdf.text import lettering
from annotation.formats.pdf.text.layout import Line
from annotation.formats.pdf.wording import run_on

Row = list[ReadCell]


class Grid(Struct, kw_only=True):
    cells: list[ReadCell]
    row_edges: list[int]
    column_edges: list[int]
    header_end: int | None = None
    later_headers: list[int] = []
    caption: Text = EMPTY
    boxed: bool = False


class CellReader:
    """Reads the cells of one table, and keeps its drawings."""

    def __init__(self, sheet: Sheet, size: float) -> None:
        self.sheet, self.size = sheet, size
        self.files: dict[str, bytes] = {}
        self.by_ocr = False

    def line(self, line: Line, column: int = 0, columns: int = 1) -> ReadCell:
        phrases = map(self.sheet.joined, line.runs(1.8 * self.size))
        words = lettering.together([lettering.read(self.sheet, phrase, self.size) for phrase in phrases])
        return self.cell(words, line, column, columns)

    def cell(self, words: lettering.Words, box: Box, column: int, columns: int = 1) -> ReadCell:
        self.by_ocr |= words.by_ocr
        return ReadCell(words.text, 0, column, 1, columns, box.top, box.bottom)

    def drawing(self, box: Box, column: int, columns: int = 1) -> ReadCell:
        """The cell names its picture by the digest, until the table is put together."""
        sheet = self.sheet
        gray = sheet.gray[box.pixels].copy()
        for lattice in sheet.lattices:
            for rule in (*lattice.horizontals, *lattice.verticals):
                if rule.meets(box) and not sheet.glyphs:
                    gray[
                        Box(
                            rule.left - box.left,
                            rule.top - box.top,
                            rule.right - box.left,
                            rule.bottom - box.top,
                        ).pixels
                    ] = 255
        digest, self.files[digest] = as_png(np.pad(gray, 4, constant_values=255))
        return ReadCell(Text(images=(digest,)), 0, column, 1, columns, box.top, box.bottom)


def is_value(cell: ReadCell) -> bool:
    return wording.is_value(cell.text)


def merged(cells: Sequence[ReadCell]) -> ReadCell:
    """The lines of one cell, from the top."""
    column = min(cell.column for cell in cells)
    text = run_on([cell.text for cell in cells if cell.text.plain])
    return ReadCell(
        join([text, *(cell.text for cell in cells if not cell.text.plain)]),
        cells[0].row,
        column,
        cells[0].rows,
        max(cell.column + cell.columns for cell in cells) - column,
        min(cell.top for cell in cells),
        max(cell.bottom for cell in cells),
    )


def one_row(rows: Sequence[Row]) -> Row:
    stacks: list[Row] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.column):
        if stacks and any(cell.column < other.column + other.columns for other in stacks[-1]):
            stacks[-1].append(cell)
        else:
            stacks.append([cell])
    return [merged(sorted(stack, key=lambda cell: cell.top)) for stack in stacks]


def are_records(rows: Sequence[Row]) -> bool:
    """Whether the lines between two rules are rows of their own, and not the wrapped cells of one."""
    if any(cell.text.images for row in rows for cell in row):
        return False
    first = min(row[0].column for row in rows) if rows else 0
    valued = [row for row in rows if len(row) > 1 and any(map(is_value, row[1:]))]
    return len(valued) > 1 and (len(valued) > 2 or all(row[0].column == first for row in valued))


def unwrapped(rows: Sequence[Row], as_printed: bool) -> list[Row]:
    """Joins each wrapped line to its row.

    With `as_printed`, as for US tables, whose XML has a row for each line, only where the text proves it.
    """
    groups: list[list[Row]] = []
    waiting: list[Row] = []
    first = min((row[0].column for row in rows), default=0)
    for number, row in enumerate(rows):
        below = rows[number + 1] if number + 1 < len(rows) else []
        above = one_row(groups[-1]) if groups else []
        if not waiting and above and len(groups[-1]) < 60 and _beside(row, groups[-1]):
            groups[-1].append(row)
        elif below and _beside(row, [below]):
            waiting.append(row)  # the first line of a cell that is centred on the row below
        elif not waiting and above and len(groups[-1]) < 60 and _wraps(above, row, first, as_printed):
            groups[-1].append(row)
        else:
            groups.append([*waiting, row])
            waiting = []
    return [one_row(group) for group in groups]


def _beside(row: Row, lines: Sequence[Row]) -> bool:
    """Lines set half a line apart, or level with a drawing, are of one row."""
    middle, height = (row[0].top + row[0].bottom) / 2, row[0].bottom - row[0].top
    cells = [cell for line in lines for cell in line]
    if row[0].text.images and len(row) == 1:
        return not any(cell.text.images and cell.column == row[0].column for cell in cells) and any(
            cell.bottom > row[0].top and cell.top < row[0].bottom for cell in cells
        )
    if any(cell.text.images and cell.top - height < middle < cell.bottom for cell in cells):
        valued = {cell.column for cell in cells if is_value(cell)}
        return sum(cell.column in valued and is_value(cell) for cell in row) < max(len(row), 2)
    top, bottom = min(cell.top for cell in row), max(cell.bottom for cell in row)
    apart = not {cell.column for cell in row} & {cell.column for cell in lines[-1]}
    return apart and any(min(cell.bottom, bottom) - max(cell.top, top) > 0 for cell in lines[-1])


def _wraps(above: Row, row: Row, first: int, as_printed: bool) -> bool:
    by_column = {cell.column: cell for cell in above}
    if len(row) >= len(above) or any(cell.column not in by_column or cell.text.images for cell in row):
        return False
    pairs = [(by_column[cell.column], cell) for cell in row]
    if any(upper.text.images or upper.columns < lower.columns for upper, lower in pairs):
        return False
    if all(goes_on(upper.text, lower.text, upper is above[0]) for upper, lower in pairs):
        return True
    if any(cell.text.images for cell in above) and row[0].column > first:
        return not any(is_value(upper) and is_value(lower) for upper, lower in pairs)
    close = row[0].top - max(upper.bottom for upper, _ in pairs) < 1.3 * (row[0].bottom - row[0].top)
    if as_printed or not close or any(is_value(upper) for upper, _ in pairs):
        return False
    if row[0].column == first:
        return (row[0].text.plain[:1].islower() or row[0].text.plain[:1] in "([") and not any(
            map(is_value, row)
        )
    return not any(map(is_value, row))


def numbered(rows: Sequence[Row], top: int, bottom: int, start: int = 0) -> list[int]:
    """Gives the cells their rows, and returns the edges that lie halfway between those."""
    edges = [top]
    for number, row in enumerate(rows):
        for cell in row:
            cell.row = start + number
        if number:
            above = max((cell.bottom for cell in rows[number - 1] if cell.rows == 1), default=edges[-1])
            gap = above, min((cell.top for cell in row), default=above)
            edges.append(min(max(sum(gap) // 2, edges[-1]), bottom))
    return [*edges, bottom]


def stands_on_end(sheet: Sheet, lines: Sequence[Line], size: float) -> bool:
    """Whether a scan's cell holds text that runs up it: a narrow stack, closer than lines are ever set."""
    box = around(lines)
    if sheet.glyphs or len(lines) < 2 or not box.width < 1.9 * size < 0.8 * box.height:
        return False
    inked = sheet.ink[box.pixels].any(1)
    return (
        len(runs(inked)) > 2 and float(np.median([end - start for start, end in runs(~inked)])) < 0.25 * size
    )
