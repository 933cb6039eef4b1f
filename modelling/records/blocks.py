"""Parts a table into blocks, each with its header. Readers mark most headers; the cells show the rest."""

import re
from collections.abc import Sequence
from itertools import pairwise

from modelling.records.grid import LETTER_GRADE, Grid, is_open, join_wrapped
from modelling.records.proposal import Block, Column
from modelling.records.units import as_unit, heading_unit
from modelling.records.values import PLAIN, is_dash
from modelling.records.vocabulary import (
    BARE_CODE,
    BARE_SAMPLE_WORD,
    CONTROL,
    PROPERTY,
    SAMPLE_NAME,
    SETTING,
    UNIT_HEADING,
    subject_kind,
)

MOST_HEADER_ROWS = 6
ROWS_READ = 12


def find_blocks(grid: Grid) -> list[Block]:
    table = grid.table
    marked = {*range(table.header_rows), *table.later_headers}
    parts: list[tuple[list[int], list[int]]] = [([], [])]
    for row in range(len(table.rows)):
        header, body = parts[-1]
        if row in marked or (body and _heads_a_block(grid, row, header)):
            if body:
                parts.append(([], []))
            parts[-1][0].append(row)
        elif not body and len(header) < MOST_HEADER_ROWS and _extends_header(grid, row, header):
            header.append(row)
        else:
            body.append(row)
    blocks: list[Block] = []
    for header, body in parts:
        if body:
            columns = [Column(key="", headings=_headings(grid, header, at)) for at in range(grid.width)]
            _part_numbers_from_units(columns[1:])
            _spread_over_numbers(grid, columns[1:])
            blocks.append(Block(header=header, body=body, columns=columns))
    return blocks


def _headings(grid: Grid, header: Sequence[int], column: int) -> tuple[str, ...]:
    cells = {grid.origin(row, column): grid.texts[row][column] for row in header}
    headings: list[str] = []
    for text in cells.values():
        if not text or is_dash(text):
            continue
        # "Dose (mg/" over "kg)", or "Uptake %" over "ID/g"
        if headings and (is_open(headings[-1]) or (headings[-1][-1] == "%" and re.match("I[DA]/", text))):
            headings[-1] = join_wrapped(headings[-1], text)
        else:
            headings.append(text)
    return tuple(headings)


def _part_numbers_from_units(columns: Sequence[Column]) -> None:
    """Headings that count up as "1 mol %", "2 mol %", "3 mol %" are samples, each over its unit."""
    parts = [column.heading.partition(" ") for column in columns]
    units = {unit for _, _, unit in parts}
    if len(parts) > 2 and len(units) == 1 and _count_up([number for number, _, _ in parts]):
        unit = units.pop()
        if "%" in unit and len(as_unit(unit)) > 1:
            for column, (number, _, _) in zip(columns, parts, strict=True):
                column.headings = (number, unit)


def _spread_over_numbers(grid: Grid, columns: Sequence[Column]) -> None:
    """A heading such as "Dose (μL)" over 5 also heads the 10 and 15 beside it, merged or not."""
    for left, column in pairwise(columns):
        if len(column.headings) == 1 < len(left.headings):
            first, second = grid.value(left.headings[-1]), grid.value(column.heading)
            if first.number is not None and second.number is not None and first.unit == second.unit:
                column.headings = (*left.headings[:-1], column.heading)


def _heads_a_block(grid: Grid, row: int, header: Sequence[int]) -> bool:
    """The header again, or the names of further samples."""
    first, *rest = cells = grid.own[row]
    if header and cells == grid.own[header[0]]:
        return True
    if header and _gives_other_units(rest, grid.own[header[-1]][1:]):
        return _over_figures(grid, row)
    if first and not any(first == grid.own[above][0] for above in header):
        return False
    if not (rest := [text for text in rest if text]):
        return False
    if len(rest) == 1 and grid.width > 2:
        return False  # a sub-heading
    if all(SAMPLE_NAME.fullmatch(text) or BARE_SAMPLE_WORD.fullmatch(text) for text in rest):
        return _over_figures(grid, row + 1) or _over_figures(grid, row)
    if first and not BARE_SAMPLE_WORD.fullmatch(first):
        return _over_figures(grid, row) and not any(map(grid.is_result, rest))
    if (
        not first
        and not any(map(grid.is_result, rest))
        and any(set(rest) & set(grid.own[at]) for at in header)
    ):
        return True
    if not first:  # numbers that count on from those of the header
        before = [text for text in grid.own[header[-1]][1:] if text] if header else []
        return len(before) > 2 and len(rest) > 1 and _count_up([*before, *rest])
    return (
        len(rest) > 1 and all(map(BARE_CODE.fullmatch, rest)) and (_count_up(rest) or not rest[0].isdecimal())
    )


def _gives_other_units(cells: Sequence[str], headings: Sequence[str]) -> bool:
    """Such as "Injection | mg/ml", in a table that began with "Tablet | mg/tablet"."""
    pairs = [(text, heading) for text, heading in zip(cells, headings, strict=True) if text]
    return bool(pairs) and all("/" in text and as_unit(text) and as_unit(heading) for text, heading in pairs)


def _extends_header(grid: Grid, row: int, header: Sequence[int]) -> bool:
    first, *rest = grid.own[row]
    if row + 1 == len(grid.own):
        return False
    if not (rest := [text for text in rest if text]):  # a title, if it is the first row and a header follows
        return row == 0 and any(grid.own[1][1:]) and not grid.own[1][0] and _extends_header(grid, 1, [])
    said = [text for text in rest if not is_dash(text.strip("[]()"))]
    if header and said and all(map(as_unit, said)) and (not first or UNIT_HEADING.fullmatch(first)):
        return len(rest) > 1 or not _has_later_title(grid, row)  # a row of units
    if all(map(BARE_CODE.fullmatch, rest)) and not _holds_results(first, rest):
        above = [text for text in grid.own[header[-1]][1:] if text] if header else []
        if above and all(map(BARE_SAMPLE_WORD.fullmatch, above)):
            return True
        if BARE_SAMPLE_WORD.fullmatch(first) and not any(map(SAMPLE_NAME.fullmatch, above)):
            return not BARE_CODE.fullmatch(grid.own[row + 1][0]) and (len(rest) > 1 or not header)
        if not first and not header and len(rest) > 2 and _count_up(rest):
            return True
    if not first and header and len(rest) > 1 and all(grid.value(text).unit for text in rest):
        below = grid.own[row + 1]  # doses or times, over plain numbers
        return bool(below[0]) and any(
            grid.is_figure(text) and not grid.value(text).unit for text in below[1:]
        )
    if _lists_settings(grid, row, header[-1]) if header else _names_settings(grid, first, rest):
        return True
    if any(map(grid.is_result, rest)) or (all(map(LETTER_GRADE.fullmatch, rest)) and header):
        return False
    if not header and subject_kind(first) and not CONTROL.match(first):
        return True
    if not _over_figures(grid, row):
        return False
    if not header:
        return True
    if len(rest) == 1 and (row, grid.own[row].index(rest[0])) in grid.origins:
        return not first and bool(heading_unit(rest[0])) and not _has_later_title(grid, row)
    if not first or (header[-1], 0) == grid.origin(row, 0):
        return True
    return 2 * sum(bool(heading_unit(text) or PROPERTY.search(text)) for text in rest) >= len(rest)


def _holds_results(first: str, codes: Sequence[str]) -> bool:
    """Whether numbers that might name samples are the first row of results."""
    if first.isdecimal() or first.casefold() == "control":
        return not _count_up(codes) and all(code[0].isdecimal() for code in codes)
    return any(re.fullmatch(r"0\.\d+", code) for code in codes)


def _names_settings(grid: Grid, first: str, rest: Sequence[str]) -> bool:
    """Such as "Formulation | 40° C. | 60° C.", where no header is marked."""
    if len(rest) < 2 or not BARE_SAMPLE_WORD.fullmatch(first) or first.lower().startswith("comp"):
        return False
    return not CONTROL.match(first) and all(grid.value(t).unit or not grid.is_result(t) for t in rest)


def _lists_settings(grid: Grid, row: int, above: int) -> bool:
    """Such as 0, 15 and 30, which alone tell apart the columns under "Time (min)"."""
    cells = {at: text for at, text in enumerate(grid.own[row]) if text}
    if len(cells) < 3 or 0 in cells or not grid.own[row + 1][0]:
        return False
    heading, *others = (grid.own[above][at] for at in cells)
    if any(others) or not SETTING.search(heading) or not all(map(PLAIN.fullmatch, cells.values())):
        return False
    return all(float(lower) < float(higher) for lower, higher in pairwise(cells.values()))


def _has_later_title(grid: Grid, row: int) -> bool:
    return any(span.row > row and span.columns > 1 for span in grid.table.spans)


def _over_figures(grid: Grid, row: int) -> bool:
    """Whether the row has words over a column of numbers."""
    below = grid.own[row + 1 : row + 1 + ROWS_READ]
    if len(below) == 2 and not any(map(grid.is_result, below[0])):  # more of the header, over a single row
        below = below[1:]
    for column in range(1, grid.width if below else 0):
        texts = [cells[column] for cells in below if cells[column]]
        if grid.texts[row][column] and texts and 2 * sum(map(grid.is_result, texts)) > len(texts):
            return True
        if len(grid.texts[row][column]) > 3 and len(texts) > 1 and all(map(LETTER_GRADE.fullmatch, texts)):
            return True
    return False


def _count_up(texts: Sequence[str]) -> bool:
    if not all(re.fullmatch(r"\d{1,5}", text) for text in texts):
        return False
    return [int(text) - int(texts[0]) for text in texts] == list(range(len(texts)))
