"""An xlsx file's sheets as cells: text with its scripts, numbers as shown, merged cells and pictures."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product
from typing import IO

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from annotation.formats.base import limits
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import (
    EMPTY,
    SYMBOL,
    Element,
    Level,
    Text,
    TextBuilder,
    collapse,
    join,
    plain,
)
from annotation.formats.exchange.sheets import MISSING
from annotation.formats.office.number_formats import shown
from annotation.formats.office.package import Package, link_id
from modelling.core.errors import UserError

LEVELS: dict[str | None, Level] = {"subscript": "sub", "superscript": "sup"}
ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
Cells = dict[tuple[int, int], Cell]


class Excel:
    def __init__(self, file: IO[bytes]) -> None:
        self.package = package = Package(file, ".xlsx")
        book, links, parts = (
            package.xml(package.main),
            package.links(package.main),
            package.by_kind(package.main),
        )
        if book.find("{*}sheets") is None:
            raise UserError("It is an Office file, but not a workbook.")
        self.parts = {
            collapse(_unescaped(sheet.get("name"))): link.part
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            if (link := links.get(link_id(sheet, "id"))) and link.kind == "worksheet"
        }
        mac = any(options.get("date1904") in ("1", "true") for options in book.iterfind("{*}workbookPr"))
        self.epoch = MAC_EPOCH if mac else WINDOWS_EPOCH
        strings = package.stream(parts["sharedStrings"], "si") if "sharedStrings" in parts else ()
        self.strings = [_rich(string) for string in strings]
        self.formats: dict[str | None, str] = {}
        self.greek: set[str] = set()  # the styles whose font is Symbol
        if "styles" in parts:
            styles = package.xml(parts["styles"])
            codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
            codes |= {
                e.get("numFmtId", ""): e.get("formatCode", "")[:255] for e in styles.iterfind("*/{*}numFmt")
            }
            fonts = enumerate(styles.iterfind("{*}fonts/{*}font"))
            symbol = {str(n) for n, font in fonts if font.find("{*}name[@val='Symbol']") is not None}
            for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if style.get("fontId") in symbol:
                    self.greek.add(str(number))
                self.formats[str(number)] = codes.get(style.get("numFmtId", ""), "General")
        self.characters = 0

    def cells(self, sheet: str) -> list[Cell]:
        """The cells that show something, in reading order."""
        try:
            cells, merges = self._values(self.parts[sheet])
            for row, column, name in self._pictures(self.parts[sheet]):
                cell = cells.setdefault((row, column), Cell(EMPTY, row, column))
                cell.text = join((cell.text, Text(images=(name,))))
            _merge(cells, merges)
        except (ValueError, IndexError, TypeError) as error:
            raise UserError(f"Its sheet {sheet} is damaged.") from error
        return [cells[place] for place in sorted(cells)]

    def _values(self, part: str) -> tuple[Cells, list[str]]:
        cells: Cells = {}
        merges, row = [], -1
        for element in self.package.stream(part, "row", "mergeCell"):
            if reference := element.get("ref"):
                merges.append(reference)
                continue
            row, column = _place(element.get("r", str(row + 2))) - 1, -1
            for source in element:
                letters = source.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                if len(source) and (text := self._text(source)):
                    # A cell of one letter can have no runs in other fonts.
                    if self.greek and len(text.plain) == 1 and source.get("s") in self.greek:
                        text = Text(text.plain.translate(SYMBOL))
                    cells[row, column] = Cell(text, row, column)
                    self.characters += len(text.plain)
            limits.check(len(cells), limits.CELLS, "cells in a table")
            limits.check_size(self.characters)  # one shared string may fill a million cells
        return cells, merges

    def _text(self, cell: Element) -> Text:
        kind, last = cell.get("t", "n"), cell[-1]
        stored = last.text if str(last.tag).endswith("}v") else cell.findtext("{*}v")
        if kind == "inlineStr":
            return join(map(_rich, cell.iterfind("{*}is")))
        if not stored:  # a formula that no spreadsheet has computed yet shows as written
            return plain(f"={formula}") if kind == "n" and (formula := cell.findtext("{*}f")) else EMPTY
        if kind == "s":
            return self.strings[_place(stored)]
        if kind == "n":
            return plain(shown(stored, self.formats.get(cell.get("s"), "General"), self.epoch))
        if kind == "e" and cell.get("vm"):
            return Text(images=("picture placed in the cell",))
        return plain(("TRUE" if stored == "1" else "FALSE") if kind == "b" else _unescaped(stored))

    def _pictures(self, part: str) -> Iterator[tuple[int, int, str]]:
        parts = self.package.by_kind(part)
        for comment in self.package.xml(parts["comments"]).iter("{*}comment") if "comments" in parts else ():
            column, row, *_ = range_boundaries(comment.get("ref", ""))
            for line in "".join(text.text or "" for text in comment.iter("{*}t")).splitlines():
                if row and column and line.startswith(MISSING):
                    yield row - 1, column - 1, line.removeprefix(MISSING)
        if drawing := parts.get("drawing"):
            links = self.package.links(drawing)
            for anchor in self.package.xml(drawing):
                row, column = (
                    _place(anchor.findtext(f"{{*}}from/{{*}}{tag}") or "0") for tag in ("row", "col")
                )
                for picture in anchor.iter("{*}blip"):
                    if link := links.get(link_id(picture, "embed")):
                        yield row, column, posixpath.basename(link.part)


def _merge(cells: Cells, references: list[str]) -> None:
    """A merge that would hide another cell's content, or cross another merge, is not made."""
    bottom, right = (max((place[axis] for place in cells), default=0) + 1 for axis in (0, 1))
    covered: set[tuple[int, int]] = set()
    area = 0
    for reference in references:
        left, top, last_column, last_row = range_boundaries(reference)
        if left and top and last_column and last_row and (cell := cells.get((top - 1, left - 1))):
            rows, columns = range(top - 1, min(last_row, bottom)), range(left - 1, min(last_column, right))
            area += len(rows) * len(columns)
            limits.check(area, limits.CELLS, "cells in a table")
            places = list(product(rows, columns))
            if places and covered.isdisjoint(places) and not any(place in cells for place in places[1:]):
                covered.update(places)
                cell.rows, cell.columns = len(rows), len(columns)


def _rich(string: Element) -> Text:
    builder = TextBuilder()
    builder.add(_unescaped(string.findtext("{*}t")))
    for run in string.iterfind("{*}r"):
        align = run.find("{*}rPr/{*}vertAlign")
        text = _unescaped(run.findtext("{*}t"))
        text = text.translate(SYMBOL) if run.find("{*}rPr/{*}rFont[@val='Symbol']") is not None else text
        builder.add(text, None if align is None else LEVELS.get(align.get("val")))
    return builder.build()


def _unescaped(text: str | None) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), text or "")


def _place(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number
