"""Workbooks: a table per sheet, be it an ordinary one, in the paper's layout, or from our own export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePath
from typing import IO

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Draft, parted, sheet_drafts
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Text, join, plain
from annotation.formats.exchange.exported_items import COLUMNS, MODEL_ORIGINS, ONLY_LABELS
from annotation.formats.exchange.sheets import CONTINUED, OVERFLOW
from annotation.formats.exchange.workbook_export import LABELS, LAYOUT, WORKLIST
from annotation.formats.office.excel import Excel
from modelling.core.errors import UserError
from modelling.core.tables import Table


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument | Skipped]:
    excel = Excel(file)
    stem = PurePath(name).stem
    listed = _listed(excel.cells(LABELS)) if LABELS in excel.parts else []
    if listed and set(COLUMNS) <= set(listed[0]):
        documents = _exported(excel, stem)
        if not documents:
            yield Skipped(name, ONLY_LABELS)
    else:
        documents = [SourceDocument(name=stem, items=list(_ordinary(excel, excel.parts)))]
    for document in documents:
        excel.package.attach_images(document)
        yield document


def _ordinary(excel: Excel, sheets: Iterable[str]) -> Iterator[Table]:
    for sheet in sheets:
        for draft in sheet_drafts(sheet, excel.cells(sheet)):
            if not parted(draft.caption)[0]:
                draft.label = parted(plain(sheet))[0]
            while draft.id != sheet and draft.id in excel.parts:  # Excel names a sheet's copy "Data (2)"
                draft.id += "′"
            yield draft.build()


def _exported(excel: Excel, stem: str) -> list[SourceDocument]:
    """The sheet of labels says which table each sheet is. Sheets added since are read as ordinary ones."""
    continued: dict[tuple[str, str, str], str] = defaultdict(str)
    for line in _listed(excel.cells(OVERFLOW)) if OVERFLOW in excel.parts else ():
        continued[line["sheet"], line["row"], line["column"]] += line["continued text"][1:-1]

    def cells(sheet: str) -> list[Cell]:
        found = excel.cells(sheet)
        for cell in found if continued else ():
            if rest := continued.get((sheet, str(cell.row + 1), str(cell.column + 1))):
                cell.text = Text(cell.text.plain.removesuffix(CONTINUED) + rest, images=cell.text.images)
        return found

    documents: dict[str, SourceDocument] = {}
    unread = dict.fromkeys(sheet for sheet in excel.parts if sheet not in (LABELS, WORKLIST, OVERFLOW))
    for line in _listed(cells(LABELS)):
        sheet, height, header_rows = (line[column] for column in LAYOUT)
        if sheet not in unread:
            continue
        if not all(number.isdecimal() and len(number) < 9 for number in (height, header_rows)):
            raise UserError(f"In its sheet {LABELS}, the rows of {sheet} are not numbers.")
        del unread[sheet]
        draft = _placed(line, cells(sheet), int(height), int(header_rows))
        name = line["document"] or stem
        document = documents.setdefault(name, SourceDocument(name=name, items=[]))
        document.items.append(draft.build())
        if line["gold"] and line["gold_origin"] not in MODEL_ORIGINS:
            document.gold[draft.id] = line["gold"].split("|")
    for table in _ordinary(excel, unread):
        documents.setdefault(stem, SourceDocument(name=stem, items=[])).items.append(table)
    return list(documents.values())


def _placed(line: dict[str, str], cells: list[Cell], height: int, header_rows: int) -> Draft:
    heading = join(cell.text for cell in cells if cell.row == 0)
    label = line["label"]
    return Draft(
        id=line["table"] or line["sheet"],
        label=label,
        caption=heading.after(len(label) + 1) if label and heading.plain.startswith(label) else heading,
        cells=[cell for cell in cells if 0 < cell.row <= height],
        notes=[cell.text for cell in cells if cell.row > height],
        header_end=header_rows + 1,
    )


def _listed(cells: list[Cell]) -> list[dict[str, str]]:
    """The rows beneath the first, by the first's names. A name that is not there gives ""."""
    rows = [
        {cell.column: cell.text.plain for cell in row} for _, row in groupby(cells, lambda cell: cell.row)
    ]
    names = rows[0] if len(rows) > 1 and len(rows[0]) < 100 else {}
    return [
        defaultdict(str, {name: row.get(column, "") for column, name in names.items()}) for row in rows[1:]
    ]
