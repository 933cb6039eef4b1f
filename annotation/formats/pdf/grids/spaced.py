"""The grid of a table whose columns only white parts: US tables, most articles', and those with no rules."""

from collections.abc import Sequence
from itertools import pairwise

from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Text
from annotation.formats.patents import cals
from annotation.formats.patents.headers import is_data
from annotation.formats.patents.wrapping import unwrap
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
from annotation.formats.pdf.grids.headings import GROUP, raise_headings, read_header, underline_of
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.sheet import Phrase
from annotation.formats.pdf.text.layout import Line, line_of, lines_of

Band = list[Box]  # the lines and drawings between two rules, from the top
LONGEST_HEADER = 9  # lines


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
        headings = read_header(reader, header, columns, underlines)
        if not as_printed:
            raise_headings(headings)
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
        if under := underline_of(box, underlines, size):
            if (
                under.width > box.width + 3 * size
                and under.left > region.left + 4 * size
                and under.left - region.left > region.right - under.right + 2 * size
            ):
                lines.clear()  # it heads only some of the columns
            break
    rest = [box for band in bands for box in band][len(lines) :]
    ruled_off = len(lines) == len(bands[0]) or (lines and underline_of(lines[-1], underlines, size))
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


def _is_underlined(line: Line, band: Band, underlines: Sequence[Box], size: float) -> bool:
    """From the first column on: a heading over a group of columns is underlined too."""
    under = [rule for phrase in line.phrases if (rule := underline_of(phrase, underlines, size))]
    return (
        len(under) > max(1, len(line.phrases) / 2)
        and under[0].left < min(box.left for box in band) + 5 * size
    )


def _is_data(reader: CellReader, box: Box) -> bool:
    if not isinstance(box, Line):
        return True
    cells = [Cell(reader.line(line_of(phrase)).text) for phrase in box.phrases]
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
            and (not header or _heads(reader, band, header))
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


def _heads(reader: CellReader, band: Band, header: Band) -> bool:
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
    repeated = len({reader.line(line_of(stub)).text.plain for stub in stubs}) < len(stubs)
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
