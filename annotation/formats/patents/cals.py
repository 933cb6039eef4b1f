"""CALS markup as a list of lines, each knowing the rules above it and the geometry of its tgroup."""

import re
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter, itemgetter
from typing import Any

from lxml import etree
from msgspec import Struct

from annotation.formats.base import limits
from annotation.formats.base.grid import Cell, flow
from annotation.formats.base.text import EMPTY, Element, Markup, Text, collapse

POINTS = {"pt": 1.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "pi": 12.0}
WIDTH = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)\s*([a-z*]*)")
SPANS_ROWS = etree.XPath("boolean(*/*/*/*/@morerows)")
SKIPPED = "skipped"
PAGE = 441.0  # points that a table of relative widths is taken to fill


class Group(Struct, eq=False):
    """A tgroup: the left edge of each column and then the last one's right edge, in points."""

    edges: list[float]


class Line(Struct, eq=False):
    """A row with something in it. Its cells' columns are at first those of its group."""

    cells: list[Cell]
    group: Group
    in_head: bool = False
    footnote: bool = False
    ruled: bool = False  # a rule across the table stands above it
    spaced: bool = False  # an empty row or a short rule stands above it

    @classmethod
    def of_image(cls, name: str) -> "Line":
        return cls([Cell(Text(images=(name,)))], Group([0.0, PAGE]))


def numbered(parent: Element) -> list[Element]:
    """Its column specifications, with a bare one for each column that a `colnum` skips."""
    written = list(parent.iterchildren("{*}colspec"))
    if not any(colspec.get("colnum") for colspec in written):
        limits.check_grid(1, len(written))
        return written
    colspecs: list[Element] = []
    for colspec in written:
        number = colspec.get("colnum", "").strip()
        place = int(number) - 1 if number.isdecimal() and len(number) < 9 and int(number) else len(colspecs)
        limits.check_grid(1, place + 1)
        while len(colspecs) <= place:
            colspecs.append(colspec.makeelement(SKIPPED, {"colwidth": colspec.get("colwidth", "")}))
        if colspecs[place].tag == SKIPPED:
            colspecs[place] = colspec
        else:  # the number is taken, so its order must tell
            colspecs.append(colspec)
    return colspecs


def names_of(colspecs: list[Element]) -> dict[str, int]:
    return {
        name.lower(): number for number, colspec in enumerate(colspecs) if (name := colspec.get("colname"))
    }


def drop_placeholders(rows: list[list[Cell]], width: int) -> None:
    """Some files write an empty entry where a cell from above reaches, which would push the rest aside."""
    reach: dict[int, int] = {}  # by column, the last row that a cell covers
    for number, cells in enumerate(rows):
        covered = {column for column, last in reach.items() if last >= number}
        is_full = bool(covered) and sum(cell.columns for cell in cells) == width
        kept, column = [], 0
        for cell in cells:
            column = max(column, cell.column)
            if column in covered and not cell.text and (is_full or _is_named(cell, column, cells)):
                column += cell.columns
                continue
            while column in covered:
                column += 1
            limits.check_grid(1, column + cell.columns)
            if cell.rows > 1:
                reach.update(dict.fromkeys(range(column, column + cell.columns), number + cell.rows - 1))
            kept.append(cell)
            column += cell.columns
        cells[:] = kept


def _is_named(cell: Cell, column: int, cells: list[Cell]) -> bool:
    """Whether it named this column. The first column can't be told from no name, but by the next cell's."""
    return cell.column == column and (column > 0 or (len(cells) > 1 and cells[1].column == cell.columns))


@lru_cache(maxsize=1024)
def _width(written: str) -> tuple[float, bool]:
    """In points or as a share, and whether it is in points."""
    if not (match := WIDTH.match(written.lower())):
        return 1.0, False
    return max(float(match[1]) * POINTS.get(match[2], 1.0), 0.01), match[2] != "*"


def edges_of(colspecs: list[Element], count: int) -> list[float]:
    given = [_width(colspec.get("colwidth", "")[:40]) for colspec in colspecs]
    absolute = bool(given) and all(map(itemgetter(1), given))
    widths = [width for width, _ in given] + [1.0] * (count - len(given))
    scale = 1.0 if absolute else PAGE / (sum(widths) or 1.0)
    return [0.0, *accumulate(width * scale for width in widths)]


def width_of(cells: list[Cell], group: Group) -> float:
    return sum(group.edges[cell.column + cell.columns] - group.edges[cell.column] for cell in cells)


def read_lines(table: Element, markup: Markup) -> tuple[list[Line], bool]:
    """The lines, and whether a rule closes the last one."""
    lines: list[Line] = []
    ruled = spaced = False
    spans_rows = SPANS_ROWS(table)
    for tgroup in table.iterchildren("{*}tgroup"):
        colspecs = numbered(tgroup)
        spans = {span.get("spanname"): span for span in tgroup.iterchildren("{*}spanspec")}
        names = names_of(colspecs)
        rows: list[tuple[Element, bool]] = []
        read: list[tuple[list[Cell], list[Cell]]] = []
        for part in ("thead", "tbody", "tfoot"):
            for section in tgroup.iterchildren("{*}" + part):
                own = names if part == "tbody" else names | names_of(numbered(section))
                for row in section.iterchildren("{*}row"):
                    rows.append((row, part == "thead"))
                    read.append(read_row(row, own, spans, markup))
        if spans_rows:
            drop_placeholders([cells for cells, _ in read], len(colspecs))
        placed = flow(cells for cells, _ in read)
        group = Group(edges_of(colspecs, max((cell.column + cell.columns for cell in placed), default=0)))
        kept = [0]
        for (row, in_head), (cells, rule) in zip(rows, read, strict=True):
            if filled := [cell for cell in cells if cell.text.plain or cell.text.images or cell.text.doubts]:
                footnote = len(filled) == 1 and row[-1].get("id", "").startswith("FOO")
                lines.append(Line(filled, group, in_head, footnote, ruled, spaced))
                ruled = spaced = False
            elif rule and width_of(rule, group) > 0.85 * group.edges[-1]:
                ruled = True
            else:
                spaced = True
            kept.append(kept[-1] + bool(filled))
        for cell in placed:
            if cell.rows > 1:
                cell.rows = kept[cell.row + cell.rows] - kept[cell.row]
    return lines, ruled


def read_row(
    row: Element, names: dict[str, int], spans: dict[str | None, Element], markup: Markup
) -> tuple[list[Cell], list[Cell]]:
    """Its cells, and those of them that have a rule."""
    cells: list[Cell] = []
    rule: list[Cell] = []
    named = 0
    for entry in row:
        if isinstance(entry.tag, str):
            # Most entries hold bare text, and bulk files have millions.
            cell = Cell(
                markup.text(entry) if len(entry) else Text(collapse(t)) if (t := entry.text) else EMPTY
            )
            if items := entry.items():
                attributes: dict[Any, Any] = dict(items)
                if spans and attributes.get("spanname") in spans:
                    attributes |= spans[attributes["spanname"]].items()
                name = (attributes.get("namest") or attributes.get("colname") or "").lower()
                first = names.get(name) if name in names or not name else unlisted(name, names)
                if first is None and name and cell.text:
                    cell.text = cell.text.doubted("It names a column that its table doesn't have.")
                if first is not None:
                    # The USPTO writes an empty entry for the margin, then spans from that same margin.
                    while len(cells) > first and not cells[-1].text and cells[-1].column <= first:
                        cells.pop()
                    cell.column = first
                    named += bool(cell.text)
                    last = attributes.get("nameend", name).lower()
                    cell.columns = (
                        (names[last] if last in names else unlisted(last, names) or first) - first + 1
                    )
                more = attributes.get("morerows", "")
                if more.isdecimal() and len(more) < 8:
                    cell.rows += int(more)
                if attributes.get("rowsep") == "1":
                    rule.append(cell)
            cells.append(cell)
    if named == len(cells) > 1:  # then their order doesn't matter
        cells.sort(key=attrgetter("column"))
    return cells, rule


def unlisted(name: str, names: dict[str, int]) -> int | None:
    """The column that a name such as col3 means where no specification has it."""
    if not (match := re.fullmatch(r"(\D*)(\d{1,3})", name)):
        return None
    shifts = {
        place - int(own[len(match[1]) :])
        for own, place in names.items()
        if re.fullmatch(rf"{re.escape(match[1])}\d{{1,3}}", own)
    }
    if len(shifts) > 1 or (names and not shifts):
        return None
    return max(int(match[2]) + next(iter(shifts), -1), 0)
