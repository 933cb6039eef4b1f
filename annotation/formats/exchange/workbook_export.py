"""Writes the paper's layout: a workbook per patent, a sheet per table, the caption in the first cell."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any
from zipfile import ZIP_STORED, ZipFile

from annotation.formats.exchange import exported_items as listing
from annotation.formats.exchange.exported_items import ExportedItem, heading, member
from annotation.formats.exchange.sheets import MAX_TEXT, MISSING, Book, Names, Value, open_book
from modelling.core.tables import Script, Table

if TYPE_CHECKING:
    from xlsxwriter.worksheet import Worksheet

LABELS, WORKLIST = "Labels", "Worklist"
LAYOUT = ["sheet", "rows", "header_rows"]  # with these a sheet reads back without a guess
WORKLIST_HEADER = ["document", "class", "table", "label", "caption", "source", "confidence"]
PICTURE = (220, 110)  # pixels
FindImage = Callable[[str], bytes | None]


def write_zip(
    out: IO[bytes], exported: Iterable[ExportedItem], groups: Sequence[str], image: FindImage
) -> None:
    """The workbooks, and one more with the labels and the worklist of them all."""
    names = Names(60, reserved=["worklist"])
    with ZipFile(out, "w") as bundle, TemporaryFile() as overview:
        with open_book(overview, streaming=True) as book:
            add_work = book.add_list(WORKLIST, WORKLIST_HEADER)
            add_label = book.add_list(LABELS, listing.header(groups))
            for document, group in groupby(exported, attrgetter("document")):
                own, file = list(group), BytesIO()
                for entry in own:
                    add_label(listing.row(entry, groups))
                for line in _worklist(own):
                    add_work(line)
                write_one(file, own, groups, image, worklist=False)
                name = names.unique(re.sub(r"[^\w.()+ -]", "_", document).strip(". ") or "document")
                with member(bundle, f"{name}.xlsx", ZIP_STORED) as packed:
                    packed.write(file.getvalue())
        overview.seek(0)
        with member(bundle, "worklist.xlsx", ZIP_STORED) as packed:
            packed.writelines(overview)


def write_one(
    out: IO[bytes],
    exported: Iterable[ExportedItem],
    groups: Sequence[str],
    image: FindImage,
    *,
    worklist: bool = True,
) -> None:
    with open_book(out) as book:
        book.names.taken |= {LABELS.casefold(), WORKLIST.casefold()}
        writer = TableWriter(book, image)
        labels: list[Sequence[Value]] = [[*listing.header(groups), *LAYOUT]]
        work: list[Sequence[Value]] = [WORKLIST_HEADER]
        for _, group in groupby(exported, attrgetter("document")):
            own = list(group)
            work += _worklist(own)
            for entry in own:
                row = listing.row(entry, groups)
                if isinstance(table := entry.content, Table):
                    row += [writer.add(table), len(table.rows), table.header_rows]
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
            lines.append([entry.document, code, *listing.row(entry, ())[2:5], *source])
    return sorted(lines, key=lambda line: str(line[1]))


class TableWriter:
    def __init__(self, book: Book, image: FindImage) -> None:
        self.book, self.image = book, image
        self.fonts = {
            (kind, bold): book.file.add_format({"font_script": script, "bold": bold})
            for kind, script in (("", 0), ("sup", 1), ("sub", 2))
            for bold in (False, True)
        }

    def add(self, table: Table) -> str:
        """Returns the sheet's name. Notes stand beneath the table, after an empty row."""
        sheet = self.book.add_sheet(table.label or table.id)
        scripts = defaultdict(list)
        for script in table.scripts:
            top = {"caption": 0, "cell": 1, "note": len(table.rows) + 2}[script.place]
            scripts[top + script.row, script.column].append(script)
        for span in (span for span in table.spans if span.rows * span.columns > 1):
            last = (span.row + span.rows, span.column + span.columns - 1)
            sheet.merge_range(span.row + 1, span.column, *last, "")
        self._put(sheet, 0, 0, heading(table), scripts[0, 0], True, len(heading(table)) - len(table.caption))
        for row, cells in enumerate([*table.rows, [], *([note] for note in table.notes)], 1):
            for column, text in enumerate(cells):
                if text:
                    self._put(
                        sheet, row, column, text, scripts.get((row, column), ()), row <= table.header_rows
                    )
        for column, texts in enumerate(zip(*table.rows[:50], strict=True)):
            sheet.set_column(column, column, min(max(10, 2 + max(map(len, texts))), 50))
        missing = defaultdict(list)
        for picture in table.images:
            if picture.digest and (data := self.image(picture.digest)):
                self._draw(sheet, picture.row + 1, picture.column, data)
            else:
                missing[picture.row + 1, picture.column].append(MISSING + picture.name[:200])
        for (row, column), lines in missing.items():
            sheet.write_comment(row, column, "\n".join(lines[:100]))
        return sheet.name

    def _put(
        self,
        sheet: "Worksheet",
        row: int,
        column: int,
        text: str,
        scripts: Sequence[Script],
        bold: bool,
        shift: int = 0,
    ) -> None:
        style = self.book.header if bold else self.book.text
        runs: list[Any] = []
        done = 0
        for script in scripts:
            start, end = script.start + shift, script.end + shift
            if start >= done and not re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]", text[start:end]):  # those are raised already
                runs += [("", text[done:start]), (script.kind, text[start:end])]
                done = end
        runs = [(kind, run) for kind, run in [*runs, ("", text[done:])] if run]
        if len(runs) < 2 or len(text) > MAX_TEXT // 2:
            self.book.write(sheet, row, column, text, style)
        else:
            pieces = (piece for kind, run in runs for piece in (self.fonts[kind, bold], run))
            sheet.write_rich_string(row, column, *pieces, style)

    def _draw(self, sheet: "Worksheet", row: int, column: int, data: bytes) -> None:
        from xlsxwriter.image import Image

        picture = Image(BytesIO(data))
        shown = (picture.width * 96 / picture.x_dpi, picture.height * 96 / picture.y_dpi)
        scale = min(1, *(room / size for room, size in zip(PICTURE, shown, strict=True)))
        sheet.set_column_pixels(column, column, PICTURE[0] + 4)
        sheet.set_row_pixels(row, PICTURE[1] + 4)
        sheet.insert_image(row, column, picture, {"x_scale": scale, "y_scale": scale})
