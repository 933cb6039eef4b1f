"""Series: the tables of one document that continue or repeat one another.

`find_runs` and `find_series` take a document's tables in printed order, and return groups of positions in
that list. Every position is in exactly one group, and groups come in the order of their first tables.
"""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from modelling.core.content import Content
from modelling.core.tables import Table

WORD = re.compile(r"[^\W\d_]{2,}\d*|[^\W\d_]\d+|%")
SAMPLE_NAME = re.compile(
    r"(?i:(?:(?:comp(?:arative|arison|ound)?|cpd|ex(?:ample|emple|p|periment)?s?|(?:vergleichs)?beispiele?"
    r"|control|reference|ref|sample|formula(?:tion)?|composition|batch|run|test|trial|glass|no|nr)\b\W*)*)"
    r"(?:[A-Z]{0,3}-?\d+[A-Za-z]?(?:-\d+)?|[A-Z]|[IVX]+)?\W*"
)
FIGURE = re.compile(r"[<>≤≥~±+\-−(]? ?\d[^a-zA-Z]*(?:[eE][+\-−]?\d+|\s?\S{1,6})?")
FILLED = re.compile(r"[^\W_]")
CONTINUED = re.compile(r"(?i)\b(?:continued|cont'?d|cont\.|fortsetzung|suite)|续|続|계속")
FILLERS = {"no", "ex", "example", "examples", "compound", "of", "the", "and", "or", "in", "at"}
ROWS_READ = 12  # enough to tell what a column holds
STUBS_READ = 60
SERIES_COMPARED = 40  # the latest ones: the work stays linear in a document of thousands of tables
ALIKE = 0.5
FEWEST_STUBS, FEWEST_WORDS = 3, 2  # that two tables must share
MOST_AT_ONCE = 50  # tables that one answer is given for


class Outline(NamedTuple):
    """What tells one kind of table from another without reading its values."""

    headings: frozenset[str]  # of the columns, less those that only name a sample
    words: frozenset[str]  # of those headings
    stubs: frozenset[str]  # the words of the first column, where the header doesn't tell
    columns: tuple[str, ...]  # what each holds: figures, words, drawings or nothing
    samples_across: bool  # so the first column, not the header, says what the table is about
    holds: frozenset[str]  # right of the first column; nothing, in a picture of a table or a list
    mostly: str  # of those


def find_runs(tables: Sequence[Table]) -> list[list[int]]:
    """Tables that are one table cut into parts. Text between two tables parts them: it may be a new test."""
    return _runs(tables, [_outline(table) for table in tables])


def find_series(tables: Sequence[Table]) -> list[list[int]]:
    """Runs, joined with the runs that repeat them: the same kind of table for other samples or tests."""
    outlines = [_outline(table) for table in tables]
    series: list[list[int]] = []
    by_header: dict[tuple[frozenset[str], frozenset[str]], list[int]] = {}
    for run in _runs(tables, outlines):
        outline = outlines[run[0]]
        key = (outline.headings, outline.holds)
        telling = bool(outline.words) and not outline.samples_across
        can_repeat = len(outline.stubs) >= FEWEST_STUBS or len(outline.words) >= FEWEST_WORDS
        latest = islice(reversed(series), SERIES_COMPARED if can_repeat else 0)
        found = by_header.get(key) if telling else None
        found = found or next(
            (other for other in latest if any(_repeats(outlines[other[end]], outline) for end in (0, -1))),
            None,
        )
        if found is None:
            series.append(found := [])
        found += run
        if telling:
            by_header[key] = found
    return series


def number_series(contents: Sequence[Content]) -> list[int | None]:
    """For each, a number that it shares with those it may be labelled with; None if it stands alone."""
    numbers: list[int | None] = [None] * len(contents)
    tables = [content for content in contents if isinstance(content, Table)]
    if len(tables) < 2:
        return numbers
    parts = (
        series[start : start + MOST_AT_ONCE]
        for series in find_series(tables)
        for start in range(0, len(series) - 1, MOST_AT_ONCE)
    )
    for number, part in enumerate(parts, 1):
        for place in part:
            numbers[place] = number
    return numbers


def _runs(tables: Sequence[Table], outlines: Sequence[Outline]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place, table in enumerate(tables):
        first = runs[-1][0] if runs else 0
        if runs and _continues(tables[first], outlines[first], table, outlines[place]):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _continues(first: Table, start: Outline, table: Table, outline: Outline) -> bool:
    if not (start.holds and outline.holds):
        return False
    if CONTINUED.search(f"{table.label} {table.caption}") and _same_number(first.label, table.label):
        return True
    if (table.section, table.before) != (first.section, first.before):
        return False
    if table.caption and table.caption != first.caption:
        return False
    if not table.header_rows:
        return bool(first.header_rows) and not table.label and outline.columns == start.columns
    if start.samples_across and outline.samples_across:
        return _overlap(start.stubs, outline.stubs) >= ALIKE
    return bool(start.headings) and start.headings == outline.headings and start.holds == outline.holds


def _same_number(first: str, later: str) -> bool:
    return re.findall(r"\d+", later) in ([], re.findall(r"\d+", first))


def _repeats(first: Outline, other: Outline) -> bool:
    if not first.holds or first.mostly != other.mostly:
        return False
    if (first.samples_across or not first.headings) and (other.samples_across or not other.headings):
        return len(first.stubs & other.stubs) >= FEWEST_STUBS and _overlap(first.stubs, other.stubs) >= ALIKE
    if first.samples_across or other.samples_across:
        return False
    # The first column alone proves nothing: the same samples get a recipe here and test results there.
    return len(first.words & other.words) >= FEWEST_WORDS and _overlap(first.words, other.words) >= ALIKE


def _outline(table: Table) -> Outline:
    header, body = table.rows[: table.header_rows], table.rows[table.header_rows :]
    cells = [cell for row in header for cell in row if cell]
    headings = frozenset("".join(cell.casefold().split()) for cell in cells)
    across = [cell for cell in (header[-1][1:] if header else ()) if cell]
    over = {cell for row in header for cell in row[1:] if cell}
    samples_across = bool(across) and (
        2 * sum(bool(SAMPLE_NAME.fullmatch(cell)) for cell in over) > len(over)
        and not any(re.fullmatch(r"R\d*|[XYZ]", cell) for cell in across)  # substituents
    )
    drawn = {image.column for image in table.images if image.row >= table.header_rows}
    columns = tuple(
        "drawings" if column in drawn else _column_kind(texts)
        for column, texts in enumerate(zip(*body[:ROWS_READ], strict=False))
    )
    stubs = [row[0] for row in body[:STUBS_READ] if row] if samples_across or not headings else []
    holds = frozenset(columns[1:]) - {""}
    return Outline(
        headings,
        _words([cell for row in header for cell in row[1:]]) - FILLERS,
        _words(stubs),
        columns,
        samples_across,
        holds,
        max(sorted(holds), key=columns[1:].count, default=""),
    )


def _column_kind(texts: Sequence[str]) -> str:
    if not (filled := list(filter(FILLED.search, texts))):
        return ""
    return "figures" if 2 * len(list(filter(FIGURE.fullmatch, filled))) >= len(filled) else "words"


def _words(texts: Sequence[str]) -> frozenset[str]:
    return frozenset(WORD.findall(" ".join(texts).casefold()))


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
