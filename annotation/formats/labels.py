"""Labels made elsewhere: a spreadsheet, one of our own exports, or a Label Studio JSON export."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby
from typing import IO, Any

import msgspec
from lxml import etree
from msgspec import Struct

from annotation.formats.base import limits
from annotation.formats.base.archives import DAMAGE, open_zip
from annotation.formats.base.grid import Cell
from annotation.formats.exchange import jsonl
from annotation.formats.exchange.exported_items import MODEL_ORIGINS, Answer
from annotation.formats.exchange.sheets import unguard
from annotation.formats.exchange.workbook_export import LABELS
from annotation.formats.office import delimited
from annotation.formats.office.excel import Excel
from modelling.core.errors import UserError

# What a column or field may be called, best first.
DOCUMENT = ("document", "documentid", "patent", "patentnumber", "patentid", "publicationnumber", "doc")
TABLE = ("table", "tableid", "tablenumber", "tableno", "paragraph")
CODES = ("labels", "gold", "classes", "class", "categories", "category", "annotations", "label")
FROM_MODEL = "The model had a hand in this gold, so it can't be imported as experts' work."
CANNOT_LABEL = "cannot label: "


class Labelled(Struct, kw_only=True):
    """One row, line or task. It names its item by document and table, or else by `content`."""

    row: int
    document: str = ""
    table: str = ""
    content: str = ""  # see `squeezed`
    labels: list[str] = []
    cannot_label: str = ""
    problem: str = ""


class Exported(Struct):
    document: str
    table: str = ""
    paragraph: str = ""
    gold: list[str] | None = None
    gold_origin: str | None = None
    answers: dict[str, Answer] | None = None


class Choices(Struct):
    choices: list[str] = []


class Result(Struct):
    value: Choices = msgspec.field(default_factory=Choices)


class Completion(Struct):
    result: list[Result]
    completed_by: int | dict[str, Any] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


class Task(Struct):
    data: dict[str, Any]
    annotations: list[Completion] = []


def read_labels(file: IO[bytes], name: str, *, group: str = "", annotator: str = "") -> list[Labelled]:
    """From our own exports, `group` takes that group's answers where they are in it, and otherwise gold."""
    size = file.seek(0, 2)
    file.seek(0)
    suffix = name.lower().rpartition(".")[2]
    try:
        if not size:
            raise UserError("It is empty.")
        if suffix == "jsonl":
            return [_exported(number, line, group) for number, line in jsonl.numbered(file, Exported)]
        if suffix == "zip":
            file, suffix = _worklist(file), "xlsx"
        else:
            limits.check_size(size)
        if suffix == "json":
            return list(_label_studio(file.read(), annotator))
        if suffix in ("csv", "tsv"):
            return _spreadsheet([delimited.read_cells(file, name)[0]], group)
        if suffix in ("xlsx", "xlsm"):
            excel = Excel(file)
            return _spreadsheet(
                map(excel.cells, sorted(excel.parts, key=lambda sheet: sheet != LABELS)), group
            )
        raise UserError("Labels are read from .csv, .tsv, .xlsx, .jsonl and Label Studio's .json.")
    except UserError as error:
        raise UserError(f"{name}: {error}") from error


def squeezed(texts: Iterable[str]) -> str:
    """Text as it stays the same through another tool's spacing and raised digits."""
    return "".join(unicodedata.normalize("NFKC", "".join(texts)).split()).replace("−", "-")


def _worklist(file: IO[bytes]) -> IO[bytes]:
    bundle = open_zip(file)
    try:
        limits.check_size(bundle.getinfo("worklist.xlsx").file_size)
        return BytesIO(bundle.read("worklist.xlsx"))
    except (KeyError, *DAMAGE) as error:
        raise UserError("It is damaged, or not a ChemTables xlsx export.") from error


def _exported(number: int, line: Exported, group: str) -> Labelled:
    found = Labelled(row=number, document=line.document, table=line.table or line.paragraph)
    if group and line.answers is not None:
        answer = {_plain(name): answer for name, answer in line.answers.items()}.get(
            _plain(group), Answer(None)
        )
        found.labels, found.cannot_label = answer.labels or [], answer.cannot_label
    else:
        found.labels, found.problem = line.gold or [], FROM_MODEL * (line.gold_origin in MODEL_ORIGINS)
    return found


def _spreadsheet(sheets: Iterable[list[Cell]], group: str) -> list[Labelled]:
    for cells in sheets:
        rows = (
            (row, {c.column: unguard(c.text.plain) for c in line})
            for row, line in groupby(cells, lambda c: c.row)
        )
        for _, header in rows:  # titles may stand above the header
            names = {column: _plain(text) for column, text in header.items()}
            has_answers = group and any(name.startswith("answer") for name in names.values())
            wanted = (_plain(f"answer {group}"),) if has_answers else CODES
            if {*DOCUMENT, "html"} & set(names.values()) and set(wanted) & set(names.values()):
                return [_listed(row + 1, _named(line, names), wanted) for row, line in rows]
    raise UserError('It has no header row with the columns "document", "table" and "labels".')


def _named(line: dict[int, str], names: dict[int, str]) -> dict[str, str]:
    """Cells past the header's end go on its last column: SPECT,PHYS is often typed unquoted."""
    values, last = {name: line.get(column, "") for column, name in names.items()}, max(names)
    values[names[last]] = ",".join(text for column, text in line.items() if column >= last)
    return values


def _identified(row: int, values: dict[str, str]) -> Labelled:
    found = Labelled(row=row, document=_pick(values, DOCUMENT), table=_pick(values, TABLE))
    if markup := next((value for value in values.values() if "<table" in value.lower()), ""):
        page = etree.fromstring(markup.encode(), etree.HTMLParser(encoding="utf-8"))
        found.content = squeezed(() if page is None else page.xpath("//td//text()|//th//text()"))  # type: ignore[arg-type]
        found.table = "" if found.table == markup else found.table
    return found


def _listed(row: int, values: dict[str, str], wanted: tuple[str, ...]) -> Labelled:
    found = _identified(row, values)
    text = re.sub(r'^{"choices":(.*)}$', r"\1", _pick(values, wanted))  # as in Label Studio's CSV
    if text.startswith(CANNOT_LABEL):
        found.cannot_label = text.removeprefix(CANNOT_LABEL)
    else:
        found.labels = [code for part in re.split(r"[|,;]", text) if (code := part.strip(" []'\""))]
    found.problem = FROM_MODEL * (wanted is CODES and values.get("goldorigin") in MODEL_ORIGINS)
    return found


def _label_studio(data: bytes, annotator: str) -> Iterator[Labelled]:
    try:
        tasks = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=list[Task])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UserError(
            f"It is not a Label Studio export in the format JSON (not JSON-MIN): {error}."
        ) from error
    for number, task in enumerate(tasks, 1):
        fields = {
            _plain(name): str(value) for name, value in task.data.items() if isinstance(value, str | int)
        }
        found = _identified(number, fields)
        done = [
            c for c in task.annotations if not c.was_cancelled and (not annotator or annotator in _author(c))
        ]
        counted = [completion for completion in done if completion.ground_truth] or done
        answers = {frozenset(code for result in c.result for code in result.value.choices) for c in counted}
        answers.discard(frozenset())  # submitted with nothing ticked
        if len(answers) > 1:
            found.problem = (
                "Its annotations differ. Import one annotator's at a time, each as a group's work."
            )
        found.labels = sorted(next(iter(answers), ()))
        yield found


def _author(completion: Completion) -> list[str]:
    author = completion.completed_by
    return [str(author.get("id")), str(author.get("email"))] if isinstance(author, dict) else [str(author)]


def _pick(values: dict[str, str], names: tuple[str, ...]) -> str:
    return next((values[name] for name in names if name in values), "")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
