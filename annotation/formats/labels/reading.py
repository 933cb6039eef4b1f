"""Labels made elsewhere: a spreadsheet, one of our own exports, or another tool's JSON."""

import codecs
import re
from collections import defaultdict
from io import BytesIO
from typing import IO, Any

import msgspec
from msgspec import Struct

from annotation.formats.base import limits
from annotation.formats.base.archives import DAMAGE, open_zip
from annotation.formats.base.failures import naming
from annotation.formats.base.grid import Cell
from annotation.formats.exchange import jsonl
from annotation.formats.exchange.exported_items import MODEL_ORIGINS, Answer, is_header
from annotation.formats.exchange.sheets import unguard
from annotation.formats.exchange.workbook_export import LABELS
from annotation.formats.labels.columns import Columns, Row
from annotation.formats.labels.label_studio import read_tasks
from annotation.formats.labels.rows import DOCUMENT, FROM_MODEL, Labelled, Labels, Wanted, plain_name, quoted
from annotation.formats.office import delimited
from annotation.formats.office.excel import Excel
from modelling.core.errors import UserError
from modelling.core.wording import counted, fault_in

NO_HEADER = 'It has no header row with the columns "document", "table" and "labels".'
MOST_TITLE_ROWS = 100


class Exported(Struct):
    document: str
    gold: list[str] | None
    table: str = ""
    paragraph: str = ""
    gold_origin: str | None = None
    answers: dict[str, Answer] | None = None


class FirstLine(Struct):
    """Enough of a line to tell who wrote it, without decoding its cells."""

    gold: Any = msgspec.UNSET
    header_rows: Any = None


def read_labels(file: IO[bytes], name: str, wanted: Wanted, annotator: str = "") -> Labels:
    with naming(name):
        labels = _read(file, name, wanted, bool(annotator))
        return _only(annotator, labels) if annotator else labels


def _read(file: IO[bytes], name: str, wanted: Wanted, by_author: bool) -> Labels:
    size = file.seek(0, 2)
    file.seek(0)
    suffix = name.lower().rpartition(".")[2]
    if not size:
        raise UserError("It is empty.")
    if suffix == "jsonl" and _is_ours(file):
        return _export(file, wanted.group)
    if suffix == "zip":
        return _workbook(_worklist(file), wanted)
    limits.check_size(size)
    if suffix == "jsonl":
        return _records(dict(jsonl.numbered(file, dict[str, Any])), wanted, by_author)
    if suffix == "json":
        return _records(dict(enumerate(_json_list(file.read()), 1)), wanted, by_author)
    if suffix in ("csv", "tsv"):
        return _sheets({"": delimited.read_cells(file, name)[0]}, wanted)
    if suffix in ("xlsx", "xlsm"):
        return _workbook(file, wanted)
    raise UserError("Labels are read from .csv, .tsv, .xlsx, .json and .jsonl.")


def _only(annotator: str, labels: Labels) -> Labels:
    authors = [name for row in labels.rows for name in row.authors]
    if not authors:
        raise UserError("It does not say who gave each label, so one annotator's can't be picked out.")
    own = [row for row in labels.rows if annotator.strip().casefold() in map(str.casefold, row.authors)]
    if not own:
        raise UserError(f"No annotation is by the user {quoted([annotator])}, only by {quoted(authors)}.")
    others = sum(bool(row.authors or row.labels) for row in labels.rows) - len(own)
    return Labels(
        own, labels.notes + [f"Passed over: {counted(others, 'annotation')} by others."] * bool(others)
    )


def _is_ours(file: IO[bytes]) -> bool:
    first = next((line for _, line in jsonl.numbered(file, FirstLine)), FirstLine())
    file.seek(0)
    if first.header_rows is not None and first.gold is msgspec.UNSET:
        raise UserError("It holds tables as `extract` or `classify` prints them, and no expert's labels.")
    return first.gold is not msgspec.UNSET and not isinstance(first.gold, str)


def _export(file: IO[bytes], group: str) -> Labels:
    lines = dict(jsonl.numbered(file, Exported))
    groups = [name for line in lines.values() for name in line.answers or ()]
    if group and groups and plain_name(group) not in map(plain_name, set(groups)):
        raise UserError(f"It has no answers of group {group}, only of {quoted(groups)}.")
    return Labels([_exported(number, line, group) for number, line in lines.items()])


def _exported(number: int, line: Exported, group: str) -> Labelled:
    found = Labelled(row=number, document=line.document, table=line.table or line.paragraph)
    if group and line.answers is not None:
        answers = {plain_name(name): answer for name, answer in line.answers.items()}
        answer = answers.get(plain_name(group), Answer(None))
        found.labels, found.cannot_label = answer.labels or [], answer.cannot_label
    else:
        found.labels, found.problem = line.gold or [], FROM_MODEL * (line.gold_origin in MODEL_ORIGINS)
    return found


def _json_list(data: bytes) -> list[dict[str, Any]]:
    try:
        return msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=list[dict[str, Any]])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UserError(
            f"It is not a Label Studio export, nor any list of records: {fault_in(error)}."
        ) from error


def _records(records: dict[int, dict[str, Any]], wanted: Wanted, by_author: bool) -> Labels:
    """By their numbers. Flat ones, as in JSON-MIN or doccano's export, are read like a sheet's rows."""
    if any(isinstance(record.get("data"), dict) for record in records.values()):
        return read_tasks(list(records.values()), wanted, by_author)
    places: dict[str, int] = {}
    rows = []
    for number, record in records.items():
        nested = (record[key] for key in ("meta", "metadata") if isinstance(record.get(key), dict))
        fields = next(nested, {}) | record
        rows.append(Row(number, {places.setdefault(key, len(places)): v for key, v in fields.items()}))
    limits.check_grid(len(rows), len(places))
    if columns := _columns({place: key for key, place in places.items()}, rows, wanted):
        return Labels(list(columns.read()), columns.notes())
    raise UserError('Its records lack the fields "document", "table" and "labels".')


def _worklist(file: IO[bytes]) -> IO[bytes]:
    bundle = open_zip(file)
    try:
        limits.check_size(bundle.getinfo("worklist.xlsx").file_size)
        return BytesIO(bundle.read("worklist.xlsx"))
    except (KeyError, *DAMAGE) as error:
        raise UserError("It is damaged, or not a ChemTables xlsx export.") from error


def _workbook(file: IO[bytes], wanted: Wanted) -> Labels:
    excel = Excel(file)
    listed = excel.cells(LABELS) if LABELS in excel.parts else []
    if is_header(
        [cell.text.plain for cell in listed if cell.row == listed[0].row]
    ):  # our other sheets hold tables
        return _sheets({"": listed}, wanted)
    return _sheets({sheet: excel.cells(sheet) for sheet in excel.parts}, wanted)


def _sheets(sheets: dict[str, list[Cell]], wanted: Wanted) -> Labels:
    labels, headless = Labels([]), []
    filled = {name: cells for name, cells in sheets.items() if cells}
    for name, cells in filled.items():
        if columns := _below_header(_rows(cells), wanted):
            labels.rows += columns.read(name if len(filled) > 1 else "")
            labels.notes += columns.notes()
        else:
            headless.append(name)
    if len(headless) == len(filled):
        raise UserError(f"It has no column {quoted([wanted.column])}." if wanted.column else NO_HEADER)
    for name in headless:
        texts = [cell.text.plain for cell in filled[name]]
        if _seem_labelled(texts, wanted, {row.document for row in labels.rows}, name):
            raise UserError(f"Its sheet {name} seems to hold labels too. {NO_HEADER}")
        labels.notes.append(f"The sheet {name} is no list of labels, and was not read.")
    return labels


def _seem_labelled(texts: list[str], wanted: Wanted, documents: set[str], sheet: str = "") -> bool:
    names_items = any(text in documents or re.search(r"\d[\d,]{5}", text) for text in (sheet, *texts) if text)
    return names_items and any(wanted.vocabulary.are_labels(wanted.vocabulary.codes(t)) for t in texts)


def _rows(cells: list[Cell]) -> list[Row]:
    """A cell that is merged down speaks for each of its rows."""
    values: dict[int, dict[int, str]] = defaultdict(dict)
    doubts: dict[int, dict[int, str]] = defaultdict(dict)
    filled = {cell.row for cell in cells}
    limits.check(sum(cell.rows for cell in cells), limits.CELLS, "cells in a table")
    for cell in cells:
        for row in filled.intersection(range(cell.row, cell.row + cell.rows)):
            values[row][cell.column] = unguard(cell.text.plain)
            doubts[row].update((cell.column, doubt) for doubt in cell.text.doubts)
    return [Row(row + 1, values[row], doubts[row]) for row in sorted(values)]


def _below_header(rows: list[Row], wanted: Wanted) -> Columns | None:
    """Titles may stand above the header, and pasted lists may repeat it."""
    for place, header in enumerate(rows[:MOST_TITLE_ROWS]):
        if _names_items(header.values, rows[place + 1 : place + 2]):
            body = [row for row in rows[place + 1 :] if row.values != header.values]
            if columns := _columns(header.values, body, wanted):
                for row in rows[:place]:
                    if _seem_labelled(list(row.values.values()), wanted, set()):
                        raise UserError(f"Its row {row.number} seems to hold labels, above the header row.")
                return columns
    return None


def _names_items(header: dict[int, str], rows: list[Row]) -> bool:
    holds_markup = any("<table" in str(value).lower() for row in rows[:1] for value in row.values.values())
    return holds_markup or bool({*DOCUMENT, "html"} & set(map(plain_name, header.values())))


def _columns(header: dict[int, str], rows: list[Row], wanted: Wanted) -> Columns | None:
    if not _names_items(header, rows):
        return None
    columns = Columns(header, rows, wanted)
    return columns if columns.chosen or columns.ticks else None
