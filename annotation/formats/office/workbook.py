"""Workbooks: a table per sheet, be it an ordinary one, in the paper's layout, or from our own export."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import PurePath
from typing import IO

from msgspec.structs import replace

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Draft, parted, sheet_drafts
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import EMPTY, join, plain
from annotation.formats.exchange import sheet_context
from annotation.formats.exchange.books import CONTINUED, OVERFLOW
from annotation.formats.exchange.exported_items import COLUMNS, MODEL_ORIGINS, ONLY_LABELS
from annotation.formats.exchange.workbook_export import LABELS, LAYOUT, WORKLIST
from annotation.formats.office.excel import Excel
from modelling.core.errors import UserError
from modelling.core.tables import Table

ReadSheet = Callable[[str], list[Cell]]


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument | Skipped]:
    excel = Excel(file)
    stem = PurePath(name).stem
    remarks: list[Skipped] = []

    def shown(sheet: str) -> list[Cell]:
        cells, left_out = excel.shown(sheet)
        if left_out:
            remarks.append(Skipped(name, left_out, stem, sheet))
        return cells

    listed = _listed(excel.cells(LABELS)) if LABELS in excel.parts else []
    if listed and any(set(columns) <= set(listed[0]) for columns in COLUMNS.values()):
        documents = _exported(excel, stem, shown)
        if not documents:
            yield Skipped(name, ONLY_LABELS)
    else:
        documents = [SourceDocument(name=stem, items=list(_ordinary(excel, excel.parts, shown)))]
    for document in documents:
        excel.package.attach_images(document)
        yield document
    yield from remarks


def _ordinary(excel: Excel, sheets: Iterable[str], shown: ReadSheet) -> Iterator[Table]:
    for sheet in sheets:
        for draft in sheet_drafts(sheet, shown(sheet)):
            if not parted(draft.caption)[0]:
                draft.label = parted(plain(sheet))[0]
            while draft.id != sheet and draft.id in excel.parts:  # Excel names a sheet's copy "Data (2)"
                draft.id += "′"
            yield draft.build()


def _exported(excel: Excel, stem: str, shown: ReadSheet) -> list[SourceDocument]:
    """The sheet of labels says which table each sheet is. Sheets added since are read as ordinary ones."""
    continued: dict[tuple[str, str, str], str] = defaultdict(str)
    for line in _listed(excel.cells(OVERFLOW)) if OVERFLOW in excel.parts else ():
        continued[line["sheet"], line["row"], line["column"]] += line["continued text"][1:-1]

    def cells(sheet: str) -> list[Cell]:
        found = excel.cells(sheet) if sheet == LABELS else shown(sheet)
        for cell in found if continued else ():
            if rest := continued.get((sheet, str(cell.row + 1), str(cell.column + 1))):
                cell.text = replace(cell.text, plain=cell.text.plain.removesuffix(CONTINUED) + rest)
        return found

    documents: dict[str, SourceDocument] = {}
    unread = dict.fromkeys(sheet for sheet in excel.parts if sheet not in (LABELS, WORKLIST, OVERFLOW))
    for line in _listed(cells(LABELS)):
        sheet, height, header_rows = (line.get(column, "") for column in LAYOUT)
        if sheet not in unread:
            continue
        if not all(number.isdecimal() and len(number) < 9 for number in (height, header_rows)):
            raise UserError(f"In its sheet {LABELS}, the rows of {sheet} are not numbers.")
        del unread[sheet]
        table = _placed(line, cells(sheet), int(height), int(header_rows))
        name = line["document"] or stem
        document = documents.setdefault(name, SourceDocument(name=name, items=[]))
        document.items.append(table)
        evaluation = {"TRUE": True, "FALSE": False}.get(line["evaluation"])
        document.restore_place(table.id, line.get("family", ""), evaluation)
        if line["gold"] and line["gold_origin"] not in MODEL_ORIGINS:
            document.gold[table.id] = line["gold"].split("|")
    for table in _ordinary(excel, unread, shown):
        documents.setdefault(stem, SourceDocument(name=stem, items=[])).items.append(table)
    return list(documents.values())


def _placed(line: dict[str, str], cells: list[Cell], height: int, header_rows: int) -> Table:
    heading = join(cell.text for cell in cells if cell.row == 0)
    label = line["label"]
    beneath = [list(row) for number, row in groupby(cells, lambda cell: cell.row) if number > height]
    texts = [[cell.text.plain for cell in row] for row in beneath]
    fields = sheet_context.fields(filter(sheet_context.is_line, texts))
    notes = (row for row, own in zip(beneath, texts, strict=True) if not sheet_context.is_line(own))
    body = {(cell.row, cell.column): cell for cell in cells if 0 < cell.row <= height}
    # Doubts go with their cells, so that they stay in place if an empty row is left out.
    for doubt in fields.pop("doubtful"):
        if 0 <= doubt.row < height:
            place = doubt.row + 1, doubt.column
            cell = body.setdefault(place, Cell(EMPTY, *place))
            cell.text = cell.text.doubted(doubt.reason)
        else:
            heading = heading.doubted(doubt.reason)
    table = Draft(
        id=line["table"] or line["sheet"],
        label=label,
        caption=heading.after(len(label) + 1) if label and heading.plain.startswith(label) else heading,
        cells=[body[place] for place in sorted(body)],
        notes=[cell.text for row in notes for cell in row],
        header_end=header_rows + 1,
    ).build()
    fields["later_headers"] = [row for row in fields["later_headers"] if 0 <= row < len(table.rows)]
    return replace(table, **fields)


def _listed(cells: list[Cell]) -> list[dict[str, str]]:
    """The rows beneath the first, by the first's names. A name that is not there gives ""."""
    rows = [
        {cell.column: cell.text.plain for cell in row} for _, row in groupby(cells, lambda cell: cell.row)
    ]
    names = rows[0] if len(rows) > 1 and len(rows[0]) < 100 else {}
    return [
        defaultdict(str, {name: row.get(column, "") for column, name in names.items()}) for row in rows[1:]
    ]
