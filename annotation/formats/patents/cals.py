"""CALS markup as a list of lines, each knowing the rules above it and the geometry of its tgroup."""

import re
from itertools import accumulate
from typing import Any

from msgspec import Struct

from annotation.formats.base import limits
from annotation.formats.base.grid import Cell, flow
from annotation.formats.base.text import Element, Markup, Text

POINTS = {"pt": 1.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "pi": 12.0}
WIDTH = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)\s*([a-z*]*)")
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


def edges_of(colspecs: list[Element], count: int) -> list[float]:
    matches = [WIDTH.match(colspec.get("colwidth", "").lower()) for colspec in colspecs]
    widths = [max(float(match[1]) * POINTS.get(match[2], 1.0), 0.01) if match else 1.0 for match in matches]
    absolute = bool(matches) and all(match and match[2] != "*" for match in matches)
    widths += [1.0] * (count - len(widths))
    scale = 1.0 if absolute else PAGE / (sum(widths) or 1.0)
    return [0.0, *accumulate(width * scale for width in widths)]


def width_of(cells: list[Cell], group: Group) -> float:
    return sum(group.edges[cell.column + cell.columns] - group.edges[cell.column] for cell in cells)


def read_lines(table: Element, markup: Markup) -> tuple[list[Line], bool]:
    """The lines, and whether a rule closes the last one."""
    lines: list[Line] = []
    ruled = spaced = False
    for tgroup in table.iterchildren("{*}tgroup"):
        colspecs = list(tgroup.iterchildren("{*}colspec"))
        limits.check_grid(1, len(colspecs))
        names = {colspec.get("colname", "").lower(): number for number, colspec in enumerate(colspecs)}
        spans = {span.get("spanname"): span for span in tgroup.iterchildren("{*}spanspec")}
        rows = [
            (row, part == "thead")
            for part in ("thead", "tbody", "tfoot")
            for section in tgroup.iterchildren("{*}" + part)
            for row in section.iterchildren("{*}row")
        ]
        read = [read_row(row, names, spans, markup) for row, _ in rows]
        placed = flow(cells for cells, _ in read)
        group = Group(edges_of(colspecs, max((cell.column + cell.columns for cell in placed), default=0)))
        kept = [0]
        for (row, in_head), (cells, rule) in zip(rows, read, strict=True):
            if filled := [cell for cell in cells if cell.text.plain or cell.text.images]:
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
    for entry in row:
        if isinstance(entry.tag, str):
            cell = Cell(markup.text(entry))
            if items := entry.items():
                attributes: dict[Any, Any] = dict(items)
                if spans and attributes.get("spanname") in spans:
                    attributes |= spans[attributes["spanname"]].items()
                first = names.get((attributes.get("namest") or attributes.get("colname") or "?").lower())
                if first is not None:
                    # The USPTO writes an empty entry for the margin, then spans from that same margin.
                    while len(cells) > first and not cells[-1].text and cells[-1].column <= first:
                        cells.pop()
                    cell.column = first
                    cell.columns = names.get(attributes.get("nameend", "?").lower(), first) - first + 1
                more = attributes.get("morerows", "")
                if more.isdecimal() and len(more) < 8:
                    cell.rows += int(more)
                if attributes.get("rowsep") == "1":
                    rule.append(cell)
            cells.append(cell)
    return cells, rule
