"""From printed rows to lines: wrapped text rejoined, sub-headings and repeated keys filled in."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from modelling.records.grid import Grid, is_open, join_wrapped
from modelling.records.units import as_unit
from modelling.records.vocabulary import (
    BARE_CODE,
    BARE_SAMPLE_WORD,
    EXAMPLE,
    FORMULA,
    GROUP_TITLE,
    SAMPLE_NAME,
)

UNNUMBERED = re.compile(rf"(?i)(?:\w+\.? )?(?:{EXAMPLE})\.?")
COMPARATIVE = re.compile(r"(?i)comp(?:arative|arison|\.)")  # on a line of its own, over "Example 3"
MOST_LINES = 60  # of one cell
DITTO = {'"', "″", "〃", "”", "“", "''", "do.", "ditto", "↑", "同上"}
UNFINISHED = re.compile(r"(?:[^\s(][-,/]|\w \+|&|\b(?:of|and|or|with|in|at|for|to|by|after|per))$")
UNFINISHED_VALUE = re.compile(r"(?:±|\+/[−-]|[×x]|\d ?[-–~]|\d to|\d[eE][+−-]?|^[<>≤≥])$")
SPECTRUM = re.compile(r"\S{0,4}[ -]?NMR\b.{20}|(?:LC-?)?MS\b.*\d{3}")
SYMBOL_AND_UNIT = re.compile(r"\S{1,3} [(\[].*")  # "E (GPa)", under "Young's modulus"
REST_OF_VALUE = re.compile(r"\(?(?:±|\+/[−-])|[×x] ?10")


class Line(Struct, gc=False):
    row: int
    texts: list[str]  # by column
    group: str = ""  # the sub-heading above it
    wrapped: dict[int, list[int]] = {}  # by column, the further rows that its text runs over


def read_lines(grid: Grid, body: Sequence[int], keys: Sequence[int], values: Sequence[int]) -> list[Line]:
    """`keys` are the columns that say what a row's values belong to."""
    lines: list[Line] = []
    group, opening, after_title = "", [""] * grid.width, False
    of_values = set(values)
    widths = {at: max(len(grid.own[row][at]) for row in body) for at in keys}
    for place, row in enumerate(body):
        own = grid.own[row]
        named = [at for at in keys if own[at]]
        given = [at for at in values if grid.texts[row][at]]
        if row in grid.rows_with_merges:
            given = [at for at in given if grid.origin(row, at)[1] in of_values]
        last = lines[-1] if lines and not after_title else None
        if not named and not given:
            continue
        lone = own.count("") == grid.width - 1
        if lone and not _fills_one_value(grid, row, given) and SPECTRUM.match("".join(own)):
            continue  # printed under each compound's row, across the table
        if title := lone and _spanning_title(grid, row, named, given, values):
            group, after_title = title, True
        elif last and row - last.row < MOST_LINES and _runs_on(grid, last, row, named, given, widths):
            for at in (*named, *given):
                if own[at]:
                    last.texts[at] = join_wrapped(last.texts[at], own[at])
                    last.wrapped.setdefault(at, []).append(row)
        elif given or len(named) > 1 or _is_entry(grid, row, named[0], last):
            texts = list(grid.texts[row])
            for at in keys if any(opening) else ():
                texts[at] = join_wrapped(opening[at], texts[at])
            lines.append(Line(row, texts, group))
            opening, after_title = [""] * grid.width, False
        elif place + 1 < len(body) and _opens(own[named[0]], grid.own[body[place + 1]][named[0]]):
            opening[named[0]] = join_wrapped(opening[named[0]], own[named[0]])
        else:
            title = join_wrapped(opening[named[0]], own[named[0]])
            group = join_wrapped(group, title) if after_title and _goes_on(group, title) else title
            opening, after_title = [""] * grid.width, True
    _rejoin_values(grid, lines, values)
    _rejoin_keys(lines, keys)
    _fill_down(lines, keys, values)
    return lines


def _fills_one_value(grid: Grid, row: int, given: list[int]) -> bool:
    return len(given) == 1 and grid.origin(row, given[0])[1] == given[0]


def _spanning_title(grid: Grid, row: int, named: list[int], given: list[int], values: Sequence[int]) -> str:
    filled = [at for at, text in enumerate(grid.own[row]) if text]
    if any(grid.texts[row][at] for at in range(filled[0])):
        return ""
    text = grid.own[row][filled[0]]
    covered = sum(grid.origin(row, at) == (row, filled[0]) for at in values)
    if named:
        return text if covered else ""
    return text if covered > 1 and (grid.value(text).unit or not grid.is_result(text)) else ""


def _goes_on(first: str, second: str) -> bool:
    return (
        bool(UNFINISHED.search(first[-12:])) or second[0].islower() or second[0] in "([+&" or is_open(first)
    )


def _runs_on(
    grid: Grid, last: Line, row: int, named: list[int], given: list[int], widths: dict[int, int]
) -> bool:
    """Whether a printed row only holds the rest of the cells above it."""
    own = grid.own[row]
    if given and row in grid.rows_under_merges:
        return False  # beside a merged cell, rows are meant as rows
    keyed = any(not own[at].startswith("(") for at in named)
    if any(_is_new_value(grid, last.texts[at], own[at], keyed) for at in given):
        return False
    unfinished = any(UNFINISHED.search(last.texts[at]) or is_open(last.texts[at]) for at in named)
    if keyed and not unfinished and any(_would_spoil(grid, last.texts[at], own[at]) for at in given):
        return False
    if not named:
        return all(last.texts[at] for at in given)
    if any(UNFINISHED_VALUE.search(last.texts[at]) for at in given):
        return True
    if not given and _is_entry(grid, row, named[0], last) and not UNFINISHED.search(last.texts[named[0]]):
        return False
    at = named[-1] if not given else named[0]
    above, text = last.texts[at], own[at]
    if not above:
        return not given and len(named) == 1 and _goes_on("", text)
    if UNNUMBERED.fullmatch(above) and BARE_CODE.fullmatch(text):
        return True
    if UNFINISHED.search(above) or is_open(above) or as_unit(text) or SYMBOL_AND_UNIT.fullmatch(text):
        return True
    if text.endswith(":") or SAMPLE_NAME.fullmatch(text) or BARE_SAMPLE_WORD.fullmatch(text):
        return False
    # A typesetter breaks a line only where the next word doesn't fit.
    printed = grid.own[row - 1][at]
    full = bool(printed) and len(printed) + 1 + len(text.split()[0]) > widths[at]
    if given:
        return not keyed or (full and text[0].islower() and above[0].isupper() and " " in above)
    if BARE_CODE.fullmatch(above) and len(text) > 20 and text[0] != "(":
        return False
    if _goes_on(above, text) or (len(named) > 1 and all(last.texts[at] for at in named)):
        return True
    return full and not (GROUP_TITLE.search(text) or BARE_CODE.fullmatch(text) or BARE_CODE.fullmatch(above))


def _is_new_value(grid: Grid, above: str, text: str, named: bool) -> bool:
    if not text or UNFINISHED_VALUE.search(above) or (above and REST_OF_VALUE.match(text) and len(text) > 1):
        return False
    if not named and above and text[0] in "([" and above[0] not in "([" and grid.is_figure(above):
        return False  # an error, an interval or a count
    if not named and len(above) > 20 and not grid.is_figure(above) and above[-1] in ",;(":
        return False  # a list of peaks
    return grid.is_result(text) or len(text) == 1


def _would_spoil(grid: Grid, above: str, text: str) -> bool:
    """A ratio or a remark is not the rest of the number above it."""
    return text[:1].isalnum() and grid.is_figure(above) and not as_unit(text)


def _is_entry(grid: Grid, row: int, at: int, last: Line | None) -> bool:
    """A row that has no values, and yet is no sub-heading."""
    text = grid.own[row][at]
    if FORMULA.fullmatch(text) or (grid.is_figure(text) and not grid.value(text).unit):
        return True
    return last is not None and any(
        pattern.fullmatch(text) and pattern.fullmatch(last.texts[at]) for pattern in (BARE_CODE, SAMPLE_NAME)
    )


def _opens(text: str, below: str) -> bool:
    """Whether a key begins on this row and has its values on the next."""
    if not below or text.endswith(":"):
        return False
    if BARE_SAMPLE_WORD.fullmatch(text) and (BARE_CODE.fullmatch(below) or SAMPLE_NAME.fullmatch(below)):
        return not SAMPLE_NAME.fullmatch(below) or not text.lower().endswith("s")
    return bool(UNFINISHED.search(text) or is_open(text) or as_unit(below))


def _rejoin_values(grid: Grid, lines: Sequence[Line], values: Sequence[int]) -> None:
    """Values that wrap onto a row which has values of its own."""
    for line, below in pairwise(lines if grid.has_wrapping_signs else ()):
        for at in values:
            first, second = line.texts[at], below.texts[at]
            if first and second and (first[-1] in "±×" or second[0] in "±×") and len(first) > 1 < len(second):
                line.texts[at], below.texts[at] = join_wrapped(first, second), ""
                line.wrapped.setdefault(at, []).append(below.row)


def _rejoin_keys(lines: Sequence[Line], keys: Sequence[int]) -> None:
    """A key that stands for several lines may wrap over them: "Vulcanization", "properties"."""
    for at in keys:
        outer = at != keys[-1] and any(not line.texts[at] for line in lines)
        capitals = 2 * sum(line.texts[at][:1].isupper() for line in lines) >= sum(
            bool(line.texts[at]) for line in lines
        )
        compared = sum(bool(COMPARATIVE.fullmatch(line.texts[at])) for line in lines) > 1
        start = None
        for line in lines:
            text = line.texts[at]
            first = start.texts[at] if start else ""
            if start and text and first and first != text and line.group == start.group:
                numbered = UNNUMBERED.fullmatch(first) and BARE_CODE.fullmatch(text)
                compares = compared and COMPARATIVE.fullmatch(first) and SAMPLE_NAME.fullmatch(text)
                if (
                    numbered
                    or compares
                    or first.endswith(" +")
                    or (outer and capitals and _goes_on(first, text))
                ):
                    start.texts[at], line.texts[at] = join_wrapped(first, text), '"'
                    continue
            start = line if text else None


def _fill_down(lines: Sequence[Line], keys: Sequence[int], values: Sequence[int]) -> None:
    """A key that is left out repeats the one above, until a key to its left changes."""
    unkeyed = [line for line in lines if not any(line.texts[at] for at in keys)]
    for above, line in pairwise(lines):
        for at in () if DITTO.isdisjoint(line.texts) else (*keys, *values):
            if line.texts[at] in DITTO:
                line.texts[at] = above.texts[at]
        if line.group != above.group or (line is lines[-1] and unkeyed == [line] and len(lines) > 2):
            continue  # a last line without a name is a total or a mean
        for at in keys:
            if line.texts[at] and line.texts[at] != above.texts[at]:
                break
            line.texts[at] = above.texts[at]
