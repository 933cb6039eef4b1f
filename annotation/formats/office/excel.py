"""A workbook's sheets as cells: formatted text, numbers as shown, merged cells and pictures."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from itertools import product
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.datetime import to_excel

from annotation.formats.base import limits
from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.grid import Cell, covering
from annotation.formats.base.text import (
    EMPTY,
    PLAIN,
    Element,
    Format,
    Level,
    Text,
    TextBuilder,
    collapse,
    join,
    plain,
)
from annotation.formats.exchange.books import MAX_ROWS, MISSING
from annotation.formats.office.excel_package import Sheet, copy_for_openpyxl, is_hidden, unescaped
from annotation.formats.office.number_formats import FIXED, around_text, is_moment, moment_shown, number_shown
from annotation.formats.office.package import Package
from modelling.core.errors import UserError
from modelling.core.wording import counted

LEVELS: dict[str | None, Level] = {"subscript": "sub", "superscript": "sup"}
WHITE = {("rgb", "FFFFFF"), ("theme", "0"), ("indexed", "1"), ("indexed", "9")}
CONDITIONAL = "A conditional format may show it otherwise."
# What openpyxl, and the XML parser beneath it, raise for a file that makes no sense.
NONSENSE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, SyntaxError, OSError)
Cells = dict[tuple[int, int], Cell]

warnings.filterwarnings("ignore", module="openpyxl")  # of what would be lost in saving the file again


@contextmanager
def _readable(message: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except NONSENSE as error:
        raise UserError(message) from error


class Excel:
    """`parts` are its worksheets, by name."""

    def __init__(self, file: IO[bytes]) -> None:
        self.package = Package(file, ".xlsx")
        with _readable("It is cut off, damaged, or not a .xlsx file."):
            copy, sheets = copy_for_openpyxl(self.package)
            self.book = load_workbook(copy, read_only=True, data_only=True, keep_links=False, rich_text=True)
            names = [collapse(unescaped(sheet.title)) for sheet in self.book.worksheets]
            self.parts = dict(zip(names, sheets, strict=True))
        self.worksheets: dict[str, Any] = dict(zip(names, self.book.worksheets, strict=True))
        styles = self.package.by_kind(self.package.main).get("styles")
        self.conditional = self.package.xml(styles).findall("{*}dxfs/{*}dxf") if styles else []
        self.characters = 0

    def cells(self, sheet: str) -> list[Cell]:
        """The cells that hold something, in reading order, with those of hidden rows and columns."""
        return _in_order(self._read(sheet)[0])

    def shown(self, sheet: str) -> tuple[list[Cell], str]:
        """The cells that Excel shows, and a sentence on whatever is left out."""
        if self.worksheets[sheet].sheet_state != "visible":
            return [], "The sheet is hidden, and was left out: unhide it to have it read."
        cells, rows, columns = self._read(sheet)
        kept = [cell for cell in _in_order(cells) if _uncover(cell, rows, columns)]
        lost = {"row": rows & {row for row, _ in cells}, "column": columns & {column for _, column in cells}}
        what = [counted(len(lines), f"hidden {kind}") for kind, lines in lost.items() if lines]
        what += [counted(boxes, "text frame")] if (boxes := self.parts[sheet].worded_shapes()) else []
        kept.sort(key=lambda cell: (cell.row, cell.column))
        return kept, f"It was read without {' and '.join(what)}." if what else ""

    def _read(self, name: str) -> tuple[Cells, set[int], set[int]]:
        """The cells, the hidden rows and the hidden columns."""
        sheet = self.parts[name]
        with _readable(f"Its sheet {name} is damaged."):
            hidden_rows, extras = _extras(sheet) if sheet.has_extras else (set(), {})
            cells = self._values(name, extras)
            for row, column, text in _overlays(sheet):
                cell = cells.setdefault((row, column), Cell(EMPTY, row, column))
                cell.text = join((cell.text, text))
            self._doubt_conditional(sheet, cells)
            _merge(cells, sheet)
            return cells, hidden_rows, sheet.hidden_columns()

    def _values(self, name: str, extras: dict[tuple[int, int], Any]) -> Cells:
        worksheet, layout = self.worksheets[name], self.parts[name].layout
        worksheet.reset_dimensions()  # those that a file states are often wrong
        on_white = all(layout.find("{*}" + tag) is None for tag in ("tableParts", "conditionalFormatting"))
        styles: dict[int, tuple[Format, str, bool]] = {}
        cells: Cells = {}
        count = walked = 0
        for row, line in enumerate(worksheet.iter_rows()):
            limits.check(row + 1, MAX_ROWS, "rows in a sheet")
            limits.check(walked := walked + len(line), 50 * limits.CELLS, "cells, counting empty ones")
            for source in (source for source in line if source is not EMPTY_CELL):
                count += 1
                place = row, source.column - 1
                if (value := extras.get(place, source.value)) is None:
                    continue
                if (style := id(source.style_array)) not in styles:
                    white = on_white and source.fill.patternType is None
                    styles[style] = _format(source.font, source.font.name, white), source.number_format, white
                if text := self._text(value, source, *styles[style]):
                    cells[place] = Cell(text, *place)
                    self.characters += len(text.plain)
            limits.check(len(cells), limits.CELLS, "cells in a table")
            limits.check_size(self.characters)  # one shared string may fill a million cells
        if count != self.parts[name].cell_count:  # openpyxl passes over those that are out of order
            raise UserError(f"Its sheet {name} is damaged: its cells are out of order.")
        return cells

    def _text(self, value: Any, source: ReadOnlyCell, look: Format, code: str, white: bool) -> Text:
        if look == PLAIN:  # as most cells are
            if type(value) is str and around_text(code) == ["", ""]:
                return plain(value)
            if type(value) in (int, float) and (code == "General" or FIXED.fullmatch(code)):
                return Text(number_shown(float(value), code)[0])
        if isinstance(value, Text):
            return value
        doubt = ""
        runs: list[Any]
        if isinstance(value, bool) or source.data_type == "e":
            runs = [str(value).upper()]
        elif isinstance(value, datetime | time | timedelta) and is_moment(code):
            runs = [moment_shown(value, code)]
        elif isinstance(value, str | CellRichText):
            first, *rest = around_text(code)
            own = [value] if isinstance(value, str) else list(value)
            runs = [first, *(run for piece in rest for run in (*own, piece))]
        else:
            number = value if isinstance(value, int | float) else to_excel(value, self.book.epoch)
            shown, doubt = number_shown(float(number), code)
            runs = [shown]
        builder = TextBuilder()
        for run in runs:
            is_styled = isinstance(run, TextBlock)
            builder.write(str(run), _format(run.font, run.font.rFont, white) if is_styled else look)
        if value and not "".join(map(str, runs)).strip() and str(value).strip():
            doubt = "Its number format hides its value, which was left out."
        return builder.build().doubted(doubt)

    def _doubt_conditional(self, sheet: Sheet, cells: Cells) -> None:
        """Conditions are not worked out, so those that would change a cell's text make a doubt."""
        changing = {
            str(number)
            for number, style in enumerate(self.conditional)
            if any(code.get("formatCode") != "General" for code in style.iterfind("{*}numFmt"))
            or any(strike.get("val") not in ("0", "false") for strike in style.iter("{*}strike"))
        }
        area = 0
        for rules, rows, columns in sheet.ranges("{*}conditionalFormatting"):
            if any(rule.get("dxfId") in changing for rule in rules):
                limits.check(area := area + len(cells), 50 * limits.CELLS, "cells under conditional formats")
                for cell in (c for c in cells.values() if c.row in rows and c.column in columns):
                    cell.text = cell.text.doubted(CONDITIONAL)


def _format(font: Any, name: str | None, on_white: bool) -> Format:
    colour = font.color
    white = colour is not None and not colour.tint and (colour.type, str(colour.value)[-6:].upper()) in WHITE
    return Format(
        LEVELS.get(font.vertAlign),
        symbol_font(name),
        struck=bool(font.strike),
        underlined=bool(font.u),
        blends=white and on_white,
    )


def _extras(sheet: Sheet) -> tuple[set[int], dict[tuple[int, int], Any]]:
    """The hidden rows, and the values of the cells that openpyxl's stream gives too little of."""
    hidden, values, row = set(), {}, -1
    for line in sheet.package.stream(sheet.part, "row"):
        row, column = int(float(line.get("r", row + 2))) - 1, -1
        if is_hidden(line):
            hidden.add(row)
        for cell in line:
            column = coordinate_to_tuple(place)[1] - 1 if (place := cell.get("r")) else column + 1
            if (value := _extra(cell, sheet.is_stale)) is not None:
                values[row, column] = value
    return hidden, values


def _extra(cell: Element, is_stale: bool) -> Text | CellRichText | None:
    if cell.get("vm") and cell.get("t") == "e":
        return Text(images=("picture placed in the cell",))
    first = cell[0] if len(cell) else cell
    if first.tag.endswith("}is") and first.find("{*}r") is not None:
        for text in first.iter("{*}t"):
            text.text = unescaped(text.text or "")
        return CellRichText(CellRichText.from_tree(first))  # type: ignore[arg-type]
    if not first.tag.endswith("}f") or cell.get("t", "n") != "n":
        return None
    if not (stored := cell.findtext("{*}v")) or (is_stale and stored == "0"):
        return plain(f"={first.text}" if first.text else "").doubted(
            "No spreadsheet has computed its formula yet."
        )
    return None


def _overlays(sheet: Sheet) -> Iterator[tuple[int, int, Text]]:
    for row, column, comment in sheet.comments():
        missing = [line.removeprefix(MISSING) for line in comment.splitlines() if line.startswith(MISSING)]
        if missing:
            yield row, column, Text(images=tuple(missing))
    for row, column, pictures in sheet.pictures():
        yield row, column, Text(images=tuple(pictures))


def _in_order(cells: Cells) -> list[Cell]:
    return [cells[place] for place in sorted(cells)]


def _uncover(cell: Cell, hidden_rows: set[int], hidden_columns: set[int]) -> bool:
    """Whether any of the cell shows. A merged one is moved to its first row and column that do."""
    while cell.rows and cell.row in hidden_rows:
        cell.row, cell.rows = cell.row + 1, cell.rows - 1
    while cell.columns and cell.column in hidden_columns:
        cell.column, cell.columns = cell.column + 1, cell.columns - 1
    return bool(cell.rows and cell.columns)


def _merge(cells: Cells, sheet: Sheet) -> None:
    """What a merge covers is not shown. A merge that would cross another is not made."""
    bottom, right = (max((place[axis] for place in cells), default=0) + 1 for axis in (0, 1))
    covered: set[tuple[int, int]] = set()
    area = 0
    for _, rows, columns in sheet.ranges("{*}mergeCells/*"):
        rows, columns = rows[: max(bottom - rows.start, 0)], columns[: max(right - columns.start, 0)]
        limits.check(area := area + len(rows) * len(columns), limits.CELLS, "cells in a table")
        places = list(product(rows, columns))
        if not places or not covered.isdisjoint(places):
            continue
        covered.update(places)
        beneath = [cells.pop(place).text for place in places[1:] if place in cells]
        cell = cells.get(places[0]) or Cell(EMPTY, *places[0])
        cell.text = covering(cell.text, beneath)
        if cell.text:
            cells[places[0]], cell.rows, cell.columns = cell, len(rows), len(columns)
