"""The grid of a table whose columns only white parts: US tables, most articles', and those with no rules."""

from collections.abc import Sequence
from itertools import pairwise

from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Text
from annotation.formats.patents import cals
from annotation.formats.patents.headers import is_data
from annotation.formats.patents.wrapping import fold_header, unwrap
from annotation.formats.pdf.fragments import ReadCell
from annotation.formats.pdf.grids.cells import (
    CellReader,
    Grid,
    Row,
    are_records,
    numbered,
    one_row,
    unwrapped,
)
from annotation.formats.pdf.grids.columns import Stretch, find_columns, place, words_of
from annotation.formats.pdf.grids.finding import Region, is_heavy
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.sheet import Phrase
from annotation.formats.pdf.text.layout import Line, lines_of

Band = list[Box]  # the lines and drawings between two rules, from the top
LONGEST_HEADER = 9  # lines
GROUP = cals.Group([])


def read_spaced(
    reader: CellReader, region: Region, phrases: Sequence[Phrase], drawings: Sequence[Box]
) -> Grid:
    size = reader.size
    edges = [region.top - 1, *(rule.y for rule in region.rules), region.bottom + 1]
    bands: list[Band] = []
    for top, bottom in pairwise(edges):
        lines = lines_of((phrase for phrase in phrases if top <= phrase.y < bottom), size)
        if band := [*lines, *(box for box in drawings if top <= box.y < bottom)]:
            bands.append(sorted(band, key=lambda box: box.y if isinstance(box, Line) else box.top))
    underlines: list[Box] = [
        rule
        for rule in {*reader.sheet.rules, *reader.sheet.dashes}
        if region.holds(rule) and rule not in region.rules
    ]
    as_printed = bool(region.rules) and all(
        is_heavy(rule, reader.sheet) for rule in (region.rules[0], region.rules[-2:][0])
    )
    caption = _take_caption(reader, region, bands, underlines)
    grid = Grid(cells=[], row_edges=[], column_edges=[], caption=caption)
    rows: list[Row] = []
    blocks = _blocks(reader, bands, underlines, bool(region.rules))
    for header, body in blocks:
        columns = _columns(reader, header, [box for band in body for box in band])
        if len(columns) >= len(grid.column_edges):
            grid.column_edges = [
                region.left,
                *((a[1] + b[0]) // 2 for a, b in pairwise(columns)),
                region.right,
            ]
        headings = _header(reader, header, columns, underlines)
        if not as_printed:
            _raised(headings)
        if rows:
            grid.later_headers += range(len(rows), len(rows) + len(headings))
        elif region.rules or headings or _is_data(reader, body[0][0]):
            grid.header_end = len(headings)
        rows += headings
        for band in body:
            printed = [_row(reader, box, columns) for box in band]
            lone = len(body) > 2 and len(printed) < 14 and not are_records(printed)
            rows += [one_row(printed)] if lone and not as_printed else unwrapped(printed, as_printed)
    if rows:
        grid.row_edges = numbered(rows, min(cell.top for cell in rows[0]) - round(0.4 * size), region.bottom)
        grid.cells = [cell for row in rows for cell in row]
    return grid


def _take_caption(reader: CellReader, region: Region, bands: list[Band], underlines: Sequence[Box]) -> Text:
    """US tables print their title under the top rule, with a rule or an underline of its own."""
    size = reader.size
    if not bands or not region.rules:
        return Text()
    lines: list[Line] = []
    for box in bands[0]:
        if not isinstance(box, Line) or len(box.runs(1.8 * size)) > 1:
            break
        if abs(box.x - region.x) > 2.5 * size and not (
            box.left < region.left + 3 * size and box.width > region.width / 2
        ):
            break
        lines.append(box)
        if under := _underline(box, underlines, size):
            if (
                under.width > box.width + 3 * size
                and under.left > region.left + 4 * size
                and under.left - region.left > region.right - under.right + 2 * size
            ):
                lines.clear()  # it heads only some of the columns
            break
    rest = [box for band in bands for box in band][len(lines) :]
    ruled_off = len(lines) == len(bands[0]) or (lines and _underline(lines[-1], underlines, size))
    if not rest or not (ruled_off or (lines and len(bands) > 1 and lines[0].width > region.width / 2)):
        return Text()
    if (
        len(bands) == 2
        and len(lines) == len(bands[0])
        and all(isinstance(b, Line) and len(b.phrases) == 1 for b in rest)
        and lines[0].width < region.width / 3
    ):
        return Text()  # the header of a single column
    del bands[0][: len(lines)]
    bands[:] = filter(None, bands)
    return unwrap([reader.line(line).text for line in lines], "")


def _underline(box: Box, underlines: Sequence[Box], size: float) -> Box | None:
    return next(
        (r for r in underlines if box.y < r.y < box.bottom + 1.1 * size and r.left < box.x < r.right), None
    )


def _is_underlined(line: Line, band: Band, underlines: Sequence[Box], size: float) -> bool:
    """From the first column on: a heading over a group of columns is underlined too."""
    under = [rule for phrase in line.phrases if (rule := _underline(phrase, underlines, size))]
    return (
        len(under) > max(1, len(line.phrases) / 2)
        and under[0].left < min(box.left for box in band) + 5 * size
    )


def _is_data(reader: CellReader, box: Box) -> bool:
    if not isinstance(box, Line):
        return True
    cells = [Cell(reader.line(Line(*phrase.sides, (phrase,))).text) for phrase in box.phrases]
    return is_data(cals.Line(cells, GROUP))


def _blocks(
    reader: CellReader, bands: list[Band], underlines: Sequence[Box], ruled: bool
) -> list[tuple[Band, list[Band]]]:
    """Each header with the bands under it. A wide table is printed in blocks, each with its own columns."""
    size = reader.size
    if len(bands) == 1 and underlines:  # each heading is underlined
        lines = bands[0]
        ends = [
            n + 1
            for n, box in enumerate(lines[:5])
            if isinstance(box, Line) and _is_underlined(box, lines, underlines, size)
        ]
        if ends and ends[-1] < len(lines):
            bands = [lines[: ends[-1]], lines[ends[-1] :]]
    if len(bands) == 1 and not ruled:  # the header ends where the values begin
        end = next((n for n, box in enumerate(bands[0][:7]) if _is_data(reader, box)), 0)
        while (
            end > 1
            and isinstance(over := bands[0][end - 1], Line)
            and len(over.phrases) == 1
            and over.left < bands[0][end].left + size
        ):
            end -= 1  # a subheading
        bands = [bands[0][:end], bands[0][end:]] if end else bands
    blocks: list[tuple[Band, list[Band]]] = [([], [])]
    for number, band in enumerate(bands):
        header, body = blocks[-1]
        written = [box for box in band if isinstance(box, Line)]
        last = number == len(bands) - 1
        if (
            not body
            and not last
            and len(written) <= LONGEST_HEADER
            and (not header or _heads(reader, band, bands[number + 1], header))
        ):
            data = sum(_is_data(reader, line) for line in written)
            if data < max(2, len(written) / 2):
                header += band
                continue
        start = (
            _next_header(reader, band, bands[number + 1], header)
            if not last and (body or len(band) > 1)
            else len(band)
        )
        body += filter(None, [band[:start]])
        if start < len(band):
            blocks.append((band[start:], []))
    return blocks


def _heads(reader: CellReader, band: Band, below: Band, header: Band) -> bool:
    """Whether a second band is header too: the first had fewer cells, as over groups of columns."""
    widest = [
        max((len(b.phrases) for b in part if isinstance(b, Line)), default=0) for part in (header, band)
    ]
    return (
        widest[0] < widest[1] - 1 + (widest[0] < 2)
        and len(band) < 5
        and not any(_is_data(reader, box) for box in band)
    )


def _next_header(reader: CellReader, band: Band, below: Band, header: Band) -> int:
    """Where in the band the header of the band below starts; its length if there is none."""
    size = reader.size
    gaps = [n for n in range(1, len(band)) if band[n].top - band[n - 1].bottom > 1.3 * size]
    start = 0 if len(band) <= 4 and not gaps else gaps[-1] if gaps else len(band)
    lines = [box for box in band[start:] if isinstance(box, Line)]
    if (
        not header
        or not lines
        or len(lines) < len(band) - start
        or len(lines) > 5
        or all(len(line.phrases) < 2 for line in lines)
    ):
        return len(band)
    stubs = [line.phrases[0] for line in (header[-1], lines[-1]) if isinstance(line, Line)]
    repeated = len({reader.line(Line(*stub.sides, (stub,))).text.plain for stub in stubs}) < len(stubs)
    over_values = any(_is_data(reader, box) for box in below[:4])
    valued = [number for number, line in enumerate(lines) if _is_data(reader, line)]
    if repeated:  # numbers may head the columns, but those above that line are the last block's
        return start + max((number + 1 for number in valued if number < len(lines) - 1), default=0)
    return start if not valued and over_values and len(below) > 1 else len(band)


def _columns(reader: CellReader, header: Band, body: Band) -> list[Stretch]:
    sheet, size = reader.sheet, reader.size
    lines = [box for box in body if isinstance(box, Line)]
    words: list[Sequence[Box]] = [words_of(sheet, line, size) for line in lines]
    for drawing in (box for box in body if not isinstance(box, Line)):
        beside = [n for n, line in enumerate(lines) if drawing.top - size < line.y < drawing.bottom]
        # A drawing may reach under its neighbours' columns, so only its middle counts.
        middle = drawing.grown(-drawing.width / 3, 0)
        if beside:
            words[beside[0]] = sorted([*words[beside[0]], middle], key=lambda box: box.left)
        elif not lines:
            words.append([middle])
    return find_columns(
        words, [words_of(sheet, line, size) for line in header if isinstance(line, Line)], size
    )


def _row(reader: CellReader, box: Box, columns: Sequence[Stretch]) -> Row:
    if not isinstance(box, Line):
        nearest = min(range(len(columns)), key=lambda n: max(columns[n][0] - box.x, box.x - columns[n][1]))
        return [reader.drawing(box, nearest)]
    words = words_of(reader.sheet, box, reader.size)
    return [reader.line(*cell) for cell in place(words, columns, reader.size)]


def _header(
    reader: CellReader, header: Band, columns: Sequence[Stretch], underlines: Sequence[Box]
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
            if under := _underline(words, underlines, size):
                spanned = [n for n in free if under.left - 0.5 * size < middles[n] < under.right + 0.5 * size]
            else:
                spanned = (
                    _centred_over(words, first, count, free, columns, size) if line is not header[-1] else []
                )
            if len(spanned) > 1:
                row[number].column, row[number].columns = spanned[0], len(spanned)
        lines.append(row)
    return [[cell] for cell in drawn] + _folded(lines)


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


def _raised(rows: list[Row]) -> None:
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
