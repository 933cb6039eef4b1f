import csv
import io
import json
from collections import Counter
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from annotation.formats.exchange import books, fold_split, jsonl, sheets, workbook_export
from annotation.formats.exchange.exported_items import ExportedItem, heading
from modelling.core.errors import UserError
from modelling.core.tables import Doubt, Image, Script, Span, Table
from tests.support.reading import AWKWARD, any_exported, documents, png, tables, texts, written


def held(found):
    return [
        (document.name, table, document.gold.get(table.id)) for document in found for table in document.items
    ]


def given_as(exported):
    return [(entry.document, entry.content, entry.gold) for entry in exported]


def unzipped(data):
    bundle = ZipFile(io.BytesIO(data))
    return {name: bundle.read(name) for name in bundle.namelist()}


def workbook_of(table):
    return written(
        workbook_export.write_one, [ExportedItem(id=1, document="D", content=table)], [], lambda _: png()
    )


@settings(max_examples=25)
@given(any_exported())
def test_jsonl_round_trip(exported):
    assert held(documents("e.jsonl", b"".join(jsonl.encoded(exported)))) == given_as(exported)


@settings(max_examples=15)
@given(any_exported())
def test_xlsx_round_trip(exported):
    files = unzipped(written(workbook_export.write_zip, exported, ["answer A"], None))
    assert held(d for name, data in files.items() for d in documents(name, data)) == given_as(exported)


@settings(max_examples=20)
@given(any_exported())
def test_folds_round_trip_but_for_spaces(exported):
    def squeezed(*parts):
        return ["".join(text.split()) for text in parts if text]

    files = unzipped(written(fold_split.write, exported))
    found = [d for name, data in files.items() if json.loads(data) for d in documents(name, data)]
    assert len(files) == 5
    assert sorted((squeezed(heading(t), *sum(t.rows, [])), gold) for _, t, gold in held(found)) == sorted(  # noqa: RUF017
        (squeezed(heading(t), *sum(t.rows, []), *t.notes), gold)  # noqa: RUF017
        for _, t, gold in given_as(exported)
        if gold
    )


@given(st.lists(st.lists(texts | st.text(), min_size=1, max_size=3), max_size=3))
def test_csv_round_trip_and_no_formulas(rows):
    found = list(csv.reader(io.StringIO(written(sheets.write_csv, rows).decode(), newline="")))
    assert [list(map(sheets.unguard, row)) for row in found] == rows
    for cell in (cell for row in found for cell in row if cell.lstrip().startswith(tuple("=+-@"))):
        assert float(cell) <= 0


def test_text_stays_text_in_xlsx():
    sheet = openpyxl.load_workbook(io.BytesIO(written(books.write_xlsx, {"a/b": [AWKWARD, [-5.2]]})))["a b"]
    assert [(unescape(cell.value), cell.data_type) for cell in sheet[1]] == [(text, "s") for text in AWKWARD]
    assert sheet["A2"].value == -5.2
    assert written(sheets.write_csv, [["-5.2", "-5+x"]]) == b"-5.2,'-5+x\r\n"


def test_xlsx_keeps_merges_scripts_drawings_and_long_cells():
    table = Table(
        id="t",
        label="Table 1 " + "x" * 40,
        caption="CO2",
        rows=[["IC50", ""], ["10⁻³", "😀 a" * 20_000]],
        spans=[Span(0, 0, 1, 2)],
        scripts=[Script("sub", 2, 3, place="caption"), Script("sub", 2, 4)],
        images=[Image(1, 0, "s.tif", "digest"), Image(1, 1, "missing.tif")],
    )
    data = workbook_of(table)
    sheet = openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]
    assert (len(sheet.title), sheet["A1"].value) == (31, heading(table))
    (found,) = tables("D.xlsx", data)
    assert (found.rows, found.spans, found.scripts) == (table.rows, table.spans, table.scripts)
    assert [(image.row, image.column, bool(image.digest)) for image in found.images] == [
        (1, 0, True),
        (1, 1, False),
    ]
    assert workbook_of(table) == data


@pytest.mark.parametrize(
    "name", ["_x0041_", "_x0041_x0042_", "a\x01b", "a\xadb", "a\u2003b", "x" * 26 + " yyyy"]
)
def test_any_id_can_name_a_sheet(name):
    exported = [
        ExportedItem(id=n, document=f"D{n}", content=Table(id="t", label=name, rows=[[str(n)]]))
        for n in (1, 2)
    ]
    found = tables("e.xlsx", written(workbook_export.write_one, exported, [], None))
    assert [(table.id, table.rows) for table in found] == [("t", [["1"]]), ("t", [["2"]])]


def test_a_sheet_shows_its_context_and_doubts():
    table = Table(
        id="t",
        rows=[["Ex", "mp"], ["1", "l20"], ["", ""]],
        notes=["Section"],
        section="Examples",
        mentions=["See Table 1.", "_x0041_" * 6000],
        read_by="ocr",
        pages=[3, 4],
        doubtful=[Doubt(-1, 0, "Blurred."), Doubt(1, 1, "Unsure."), Doubt(2, 0, "Struck.")],
    )
    sheet = openpyxl.load_workbook(io.BytesIO(data := workbook_of(table))).worksheets[0]
    assert {("Section", "Examples"), ("Pages", "3, 4"), ("Doubtful", "B3: Unsure.")} <= set(sheet.values)
    assert (sheet["B3"].fill.patternType, sheet["A3"].fill.patternType) == ("solid", None)
    assert tables("D.xlsx", data) == [table]


def test_the_worklist_has_each_table_under_each_class():
    exported = [
        ExportedItem(id=1, document="D", content=Table(id="1"), gold=["SPECT", "PHYS"]),
        ExportedItem(id=2, document="D", content=Table(id="2"), predicted=["RX"], confidence=0.8),
        ExportedItem(id=3, document="D", content=Table(id="3")),
    ]
    files = unzipped(written(workbook_export.write_zip, exported, [], None))
    lines = list(openpyxl.load_workbook(io.BytesIO(files["worklist.xlsx"]))["Worklist"].values)[1:]
    assert [(line[1], line[2], *line[5:]) for line in lines] == [
        ("PHYS", "1", "gold", None),
        ("RX", "2", "predicted", 0.8),
        ("SPECT", "1", "gold", None),
    ]


def test_a_list_longer_than_excel_holds_is_refused(monkeypatch):
    monkeypatch.setattr(books, "MAX_ROWS", 2)
    with pytest.raises(UserError, match="more rows"):
        written(books.write_xlsx, {"Labels": [["a"]] * 3})


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("0123456789"))))
def test_folds_keep_families_together_or_are_even(pairs):
    classes, families = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    assert len(set(zip(families, fold_split.assign_folds(classes, families), strict=True))) == len(
        set(families)
    )
    counts = Counter(
        zip(classes, fold_split.assign_folds(classes, list(map(str, range(len(pairs))))), strict=True)
    )
    for class_name in classes:
        sizes = [counts[class_name, fold] for fold in range(5)]
        assert max(sizes) - min(sizes) <= 1


def test_gold_from_the_model_does_not_come_back_as_imported():
    entry = ExportedItem(
        id=1, document="D", content=Table(id="1", rows=[["a"]]), gold=["RX"], gold_origin="accepted"
    )
    assert documents("e.jsonl", b"".join(jsonl.encoded([entry])))[0].gold == {}


def test_two_documents_of_one_name_both_come_back():
    exported = [ExportedItem(id=1, document="D", content=Table(id="1", rows=[[text]])) for text in "ab"]
    assert held(documents("e.jsonl", b"".join(jsonl.encoded(exported)))) == given_as(exported)
