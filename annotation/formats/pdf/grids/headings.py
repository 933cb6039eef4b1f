"""The header of a table without upright rules: which columns each heading spans, and in which row."""

from collections.abc import Sequence

from annotation.formats.base.grid import Cell
from annotation.formats.patents import cals
from annotation.formats.patents.wrapping import fold_header
from annotation.formats.pdf.fragments import ReadCell
from annotation.formats.pdf.grids.cells import (
    CellReader,
    Row,
)
from annotation.formats.pdf.grids.columns import Stretch, place, words_of
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.text.layout import Line

GROUP = cals.Group([])


def read_header(
    reader: CellReader, header: Sequence[Box], columns: Sequence[Stretch], underlines: Sequence[Box]
) -> list[Row]:
    size = reader.size
    middles = [(start + end) / 2 for start, end in columns]
    lines: list[Row] = []
    drawn = [reader.drawing(box, 0, len(columns)) for box in header if not isinstance(box, Line)]
    for line in (box for box in header if isinstance(box, Line)):
        cells = place(words_of(reader.sheet, line, size), columns, size)
        row = [reader.line(*cell) for cell in cells]
        for number, (words, first, count) in enumerate(cells):
            start = row[number - 1].column + row[number - 1].columns if number else 0
            free = range(start, cells[number + 1][1] if number + 1 < len(cells) else len(columns))
            if under := underline_of(words, underlines, size):
                spanned = [n for n in free if under.left - 0.5 * size < middles[n] < under.right + 0.5 * size]
            else:
                spanned = (
                    _centred_over(words, first, count, free, columns, size) if line is not header[-1] else []
                )
            if len(spanned) > 1:
                row[number].column, row[number].columns = spanned[0], len(spanned)
        lines.append(row)
    return [[cell] for cell in drawn] + _folded(lines)


def underline_of(box: Box, underlines: Sequence[Box], size: float) -> Box | None:
    return next(
        (r for r in underlines if box.y < r.y < box.bottom + 1.1 * size and r.left < box.x < r.right), None
    )


def _centred_over(
    words: Box, first: int, count: int, free: range, columns: Sequence[Stretch], size: float
) -> list[int]:
    """The two columns that a heading stands between."""
    start, end = columns[first]
    if count > 1 or start < words.x < end or abs(words.left - start) < size or abs(words.right - end) < size:
        return []
    pair = [first - 1, first] if words.x < start else [first, first + 1]
    if not all(n in free for n in pair):
        return []
    return pair if abs((columns[pair[0]][0] + columns[pair[1]][1]) / 2 - words.x) < 1.2 * size else []


def _alone_over(cell: Cell, line: Row, below: Cell) -> bool:
    end = below.column + below.columns
    over = [other for other in line if other.column < end and below.column < other.column + other.columns]
    return len(over) == 1 and below.column <= cell.column and cell.column + cell.columns <= end


def raise_headings(rows: list[Row]) -> None:
    """A heading that begins beside those over groups spans the header's rows, but not in US patents."""
    for number, row in enumerate(rows[1:], 1):
        for cell in list(row):
            above = [other for upper in rows[:number] for other in upper]
            higher = any(cell.top < other.bottom for other in above)
            if higher and not any(
                other.column <= cell.column < other.column + other.columns for other in above
            ):
                row.remove(cell)
                cell.rows = number + 1
                rows[0].append(cell)
    for row in rows:
        row.sort(key=lambda cell: cell.column)


def _folded(lines: list[Row]) -> list[Row]:
    """Drops each heading onto those below it, so that its lines follow one another, and joins them."""
    levels: list[list[Cell]] = []
    lowest: dict[int, ReadCell] = {}
    heights: dict[int, int] = {}
    for line, cell in [(row, cell) for row in reversed(lines) for cell in row]:
        across = range(cell.column, cell.column + cell.columns)
        below = lowest.get(cell.column)
        if below and _alone_over(cell, line, below):
            # The first line of a heading whose last line is underlined.
            cell.column, cell.columns = below.column, below.columns
            across, cell.bottom = range(cell.column, cell.column + cell.columns), below.bottom
        level = max(heights.get(column, 0) for column in across)
        heights.update(dict.fromkeys(across, level + 1))
        lowest.update(dict.fromkeys(across, cell))
        levels += [[] for _ in range(level + 1 - len(levels))]
        levels[level].append(cell)
    folded = fold_header([cals.Line(cells, GROUP) for cells in reversed(levels)], "")
    return [[cell for cell in row if isinstance(cell, ReadCell)] for row in folded]
