"""The readers of articles, pages, Word files, workbooks and folds: on real files, and on damaged ones."""

import csv
import gzip
import io
import json
import random
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import docx
import lxml.html
import openpyxl
import pytest
from lxml import etree

from annotation.formats.base.text import RAISED
from annotation.formats.exchange import jsonl, workbook_export
from annotation.formats.exchange.exported_items import ExportedItem
from annotation.formats.exchange.folds import read_fold
from modelling.core.errors import UserError
from modelling.core.tables import Span, Table
from tests.annotation.formats.articles import test_html, test_jats
from tests.annotation.formats.office import test_delimited
from tests.annotation.formats.office.test_word_tables import filled
from tests.support.documents.patents import zipped
from tests.support.reading import documents, results, tables, written
from tests.support.shared import SHARED, needs_shared

FOLD = json.dumps(
    [{"annotations": "SPECT|PHYS", "data": [[["Table", "2", ":", "Salts"], []], [["a", "b"], ["1"]]]}]
)


def test_a_fold(tmp_path):
    (tmp_path / "f.json.gz").write_bytes(gzip.compress(FOLD.encode()))
    table = Table(id="1", label="Table 2 :", caption="Salts", rows=[["a b", "1"]])
    assert read_fold(tmp_path / "f.json.gz") == ([table], ["SPECT|PHYS"])
    (packed,) = documents("f.json.gz", (tmp_path / "f.json.gz").read_bytes())
    assert packed.gold == {"1": ["SPECT", "PHYS"]}
    assert (
        packed.name
        == documents("f.json", FOLD)[0].name
        != documents("f.json", FOLD.replace("Salts", "Acids"))[0].name
    )


@pytest.mark.parametrize("text", [FOLD[:-9], "[]", "{}", '[{"data": 1}]'])
def test_a_bad_fold_is_named(tmp_path, text):
    (tmp_path / "f.json").write_text(text)
    with pytest.raises(UserError, match=r"f\.json: It"):
        read_fold(tmp_path / "f.json")


def source_cells(path):
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path, data_only=True, read_only=True)
        return [
            str(value)
            for sheet in book
            if sheet.sheet_state == "visible"
            for row in sheet.values
            for value in row
            if isinstance(value, str | int)
        ]
    if path.suffix == ".docx":
        return etree.fromstring(ZipFile(path).read("word/document.xml")).xpath(
            "//*[name()='w:tc']//*[name()='w:t'][not(..//*[name()='w:strike'])]/text()"
        )
    root = lxml.html.fromstring(path.read_text()) if path.suffix == ".html" else etree.parse(path)
    return root.xpath("//td//text()|//th//text()")


@needs_shared
def test_real_files_match_the_manifest_and_lose_no_character():
    folder = SHARED / "data/documents"
    listed = csv.DictReader((folder / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t")
    for line in (line for line in listed if line["file"].startswith("other/")):
        path = folder / line["file"]
        found = tables(path.name, path.read_bytes())
        hidden = [r for r in results(path.name, path.read_bytes()) if "hidden" in getattr(r, "reason", "")]
        assert len(found) + len(hidden) == int(line["tables"]), path.name
        kept = [text for t in found for row in [[t.label, t.caption], t.notes, *t.rows] for text in row]
        before, after = (
            Counter(re.sub(r"\s", "", "".join(texts)).translate(RAISED))
            for texts in (source_cells(path), kept)
        )
        assert not before - after, path.name


def samples():
    word = docx.Document()
    filled(word, [["a", "b"], ["1", "2"]]).cell(0, 0).merge(word.tables[0].cell(1, 0))
    saved = ZipFile(io.BytesIO(written(word.save)))
    exported = [
        ExportedItem(
            id=1, document="D", content=Table(id="1", rows=[["a", ""], ["1", "2"]], spans=[Span(0, 0, 1, 2)])
        )
    ]
    return {
        "a.csv": test_delimited.COMMAS.encode(),
        "a.html": test_html.PAGE.encode(),
        "a.xml": test_jats.article(test_jats.WRAP).encode(),
        "a.json": FOLD.encode(),
        "a.jsonl": b"".join(jsonl.encoded(exported)),
        "a.xlsx": written(workbook_export.write_one, exported, [], None),
        "a.docx": zipped({name: saved.read(name) for name in saved.namelist()}),
        **{path.name: path.read_bytes() for path in sorted(Path(__file__).with_name("saved").iterdir())},
    }


def damaged(data, chance):
    """Changes a word or number, moves a tag, or drops a stretch. In a zip, mostly within one part."""
    if data.startswith(b"PK") and chance.random() < 0.9:
        source, out = ZipFile(io.BytesIO(data)), io.BytesIO()
        small = [info.filename for info in source.infolist() if info.file_size < 20_000]
        victim = chance.choice(
            [name for name in small if re.search("document|sheet|workbook|Strings|styles", name)]
        )
        with ZipFile(out, "w") as copy:
            for name in small:
                copy.writestr(
                    name, damaged(source.read(name), chance) if name == victim else source.read(name)
                )
        return out.getvalue()
    found = list(
        re.finditer(chance.choice([rb"\d+", rb'(?<=")[^"<>=]*(?=")', rb"<[^<>]*>", rb"(?s).{1,9}"]), data)
    )
    if not found:
        return data[::-1]
    spot = chance.choice(found)
    other = chance.choice(
        [b"", b"0", b"-1", b"9" * 12, b"1e999", b"\xff", "²".encode(), chance.choice(found)[0]]
    )
    return data[: spot.start()] + other + data[spot.end() :]


@pytest.mark.parametrize("name", samples())
def test_damaged_files_are_read_or_refused(name, rounds=150):
    data, chance, read = samples()[name], random.Random(1), 0
    for _ in range(rounds):
        with suppress(UserError):
            for document in results(name, damaged(data, chance)):
                assert all(len(set(map(len, table.rows))) <= 1 for table in getattr(document, "items", ()))
            read += 1
    assert 0 < read < rounds or name.endswith(".html")
