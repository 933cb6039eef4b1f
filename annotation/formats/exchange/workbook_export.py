"""Writes the paper's layout: a workbook per patent, a sheet per table, the caption in the first cell."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.utils import get_column_letter
from openpyxl.utils.units import pixels_to_points
from openpyxl.worksheet.cell_range import CellRange, MultiCellRange

from annotation.formats.exchange import exported_items as listing
from annotation.formats.exchange import sheet_context
from annotation.formats.exchange.books import MISSING, SAFE_TEXT, Book, Names, Sheet, escaped, open_book
from annotation.formats.exchange.exported_items import ExportedItem, heading, member
from annotation.formats.exchange.sheets import Value
from modelling.core.tables import Table

LABELS, WORKLIST = "Labels", "Worklist"
LAYOUT = ["sheet", "rows", "header_rows"]  # with these a sheet reads back without a guess
WORKLIST_HEADER = {
    kind: ["document", "class", *naming, "source", "confidence"] for kind, naming in listing.NAMING.items()
}
PICTURE = (220, 110)  # pixels
FONTS = {
    (kind, bold): InlineFont(rFont="Calibri", sz=11, b=bold, vertAlign=level)  # type: ignore[arg-type]
    for kind, level in (("", None), ("sup", "superscript"), ("sub", "subscript"))
    for bold in (False, True)
}
FindImage = Callable[[str], bytes | None]


def write_zip(
    out: IO[bytes],
    exported: Iterable[ExportedItem],
    answers: Sequence[str],
    image: FindImage,
    kind: str = "table",
) -> None:
    """The workbooks, and one more with the labels and the worklist of them all."""
    names = Names(60, reserved=["worklist"])
    with ZipFile(out, "w") as bundle, TemporaryFile() as overview:
        with open_book(overview) as book:
            add_work = book.add_list(WORKLIST, WORKLIST_HEADER[kind])
            add_label = book.add_list(LABELS, listing.header(kind, answers))
            for document, group in groupby(exported, attrgetter("document")):
                own, file = list(group), BytesIO()
                for entry in own:
                    add_label(listing.row(entry, answers))
                for line in _worklist(own):
                    add_work(line)
                write_one(file, own, answers, image, kind, worklist=False)
                name = names.unique(re.sub(r"[^\w.()+ -]", "_", document).strip(". ") or "document")
                with member(bundle, f"{name}.xlsx", ZIP_STORED) as packed:
                    packed.write(file.getvalue())
        overview.seek(0)
        with member(bundle, "worklist.xlsx", ZIP_STORED) as packed:
            packed.writelines(overview)


def write_one(
    out: IO[bytes],
    exported: Iterable[ExportedItem],
    answers: Sequence[str],
    image: FindImage,
    kind: str = "table",
    *,
    worklist: bool = True,
) -> None:
    with open_book(out) as book:
        book.names.taken |= {LABELS.casefold(), WORKLIST.casefold()}
        labels: list[Sequence[Value]] = [
            [*listing.header(kind, answers), *([*LAYOUT, "family"] if kind == "table" else ())]
        ]
        work: list[Sequence[Value]] = [WORKLIST_HEADER[kind]]
        for _, group in groupby(exported, attrgetter("document")):
            own = list(group)
            work += _worklist(own)
            for entry in own:
                row = listing.row(entry, answers)
                if isinstance(table := entry.content, Table):
                    row += [add_table(book, table, image), len(table.rows), table.header_rows, entry.family]
                labels.append(row)
        book.names.taken -= {LABELS.casefold(), WORKLIST.casefold()}
        book.fill(LABELS, labels)
        if worklist:
            book.fill(WORKLIST, work)


def _worklist(exported: Sequence[ExportedItem]) -> list[list[Value]]:
    """One document's tables by class."""
    lines = []
    for entry in exported:
        source = ["gold", None] if entry.gold else ["predicted", entry.confidence]
        for code in entry.gold or entry.predicted or ():
            lines.append([entry.document, code, *listing.naming(entry.content), *source])
    return sorted(lines, key=lambda line: str(line[1]))


def add_table(book: Book, table: Table, image: FindImage) -> str:
    """Returns the sheet's name. Beneath the table stand its notes and context, after an empty row each."""
    sheet = book.add_sheet(table.label or table.id)
    missing = _lay_out(sheet, table, image)
    scripts = defaultdict(list)
    for script in table.scripts:
        top = {"caption": 0, "cell": 1, "note": len(table.rows) + 2}[script.place]
        shift = len(heading(table)) - len(table.caption) if script.place == "caption" else 0
        scripts[top + script.row, script.column].append(
            (script.kind, script.start + shift, script.end + shift)
        )
    doubtful = {(doubt.row + 1, doubt.column) for doubt in table.doubtful}
    for row, texts in enumerate([[heading(table)], *table.rows, [], *([note] for note in table.notes)]):
        cells: list[Any] = [None] * len(texts)
        for column, text in enumerate(texts):
            place = row, column
            if text or place in doubtful or place in missing:
                style = "Doubtful" if place in doubtful else "Header" if row <= table.header_rows else "Text"
                value = _rich(text, scripts[place], style == "Header") if place in scripts else text
                cells[column] = sheet.cell(column, value, style)
            if place in missing:
                cells[column].comment = Comment(escaped("\n".join(missing[place][:100])), "ChemTables")
        sheet.append(cells)
    if table.notes:
        sheet.append([])
    for line in sheet_context.lines(table):
        sheet.append([sheet.cell(column, text, "Context") for column, text in enumerate(line)])
    sheet.worksheet.close()  # or each sheet would hold a file open
    return sheet.name


def _lay_out(sheet: Sheet, table: Table, image: FindImage) -> dict[tuple[int, int], list[str]]:
    """Sets merges, drawings and sizes. Returns the lines of a comment for each cell that lacks a drawing."""
    worksheet = sheet.worksheet
    worksheet.merged_cells = MultiCellRange(
        {
            CellRange(
                None, span.column + 1, span.row + 2, span.column + span.columns, span.row + span.rows + 1
            )
            for span in table.spans
            if span.rows * span.columns > 1
        }
    )
    widths = [min(max(10, 2 + max(map(len, texts))), 50) for texts in zip(*table.rows[:50], strict=True)]
    missing = defaultdict(list)
    for picture in table.images:
        if not (picture.digest and (data := image(picture.digest))):
            missing[picture.row + 1, picture.column].append(MISSING + picture.name[:200])
            continue
        drawing = Image(BytesIO(data))
        scale = min(1, PICTURE[0] / drawing.width, PICTURE[1] / drawing.height)
        drawing.width, drawing.height = (
            max(int(size * scale), 1) for size in (drawing.width, drawing.height)
        )
        worksheet.add_image(drawing, f"{get_column_letter(picture.column + 1)}{picture.row + 2}")
        worksheet.row_dimensions[picture.row + 2].height = pixels_to_points(PICTURE[1] + 4)
        widths[picture.column] = max(widths[picture.column], PICTURE[0] // 7 + 1)  # a digit is 7 pixels wide
    sheet.set_widths(widths)
    return missing


def _rich(text: str, scripts: Sequence[tuple[str, int, int]], bold: bool) -> str | CellRichText:
    runs: list[tuple[str, str]] = []
    done = 0
    for kind, start, end in scripts:
        if start >= done and not re.search("[⁰¹²³⁴-⁹⁺⁻₀-₋]", text[start:end]):  # those are in place already
            runs += [("", text[done:start]), (kind, text[start:end])]
            done = end
    if not runs or len(text) > SAFE_TEXT:
        return text
    runs.append(("", text[done:]))
    return CellRichText([TextBlock(FONTS[kind, bold], escaped(run)) for kind, run in runs if run])
