import csv
import json
from collections import Counter

import pytest
from django.core.management import call_command
from openpyxl import load_workbook

from tests.support.potencies import NAMES, potency_patent
from tests.support.shared import SHARED, needs_shared

FIELDS = [
    *("document", "table", "row", "column", "text", "subject", "name", "smiles", "property", "conditions"),
    *("relation", "value", "upper", "error", "unit", "grade", "context", "doubtful", "confirmed"),
]


@pytest.fixture
def patent(tmp_path):
    (tmp_path / "patent.xml").write_bytes(potency_patent())
    return str(tmp_path / "patent.xml")


def printed(capsys, *arguments):
    call_command("records", *arguments)
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_record_a_line_with_the_documented_fields(patent, capsys):
    lines = printed(capsys, patent)
    assert [list(line) for line in lines] == [FIELDS] * 12
    assert [lines[0][field] for field in FIELDS[:7]] == ["EP9900001B1", "t2", 1, 1, "25", "1", NAMES[0]]


def test_spreadsheets_by_the_ending_of_the_output(patent, tmp_path):
    for name in ("out.csv", "out.xlsx"):
        call_command("records", patent, "--output", str(tmp_path / name))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["value"] for row in csv.DictReader(file)][:4] == ["25.0", "4.5", "0.2", ""]
    header, first, *_ = load_workbook(tmp_path / "out.xlsx")["Records"].values
    assert list(header) == FIELDS
    assert first[10:12] == ("=", 25)


def test_a_bad_file_is_named_and_leaves_an_earlier_output_alone(patent, tmp_path, capsys):
    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(SystemExit):
        call_command("records", "missing.xml", "--output", str(tmp_path / "out.csv"))
    assert "missing.xml" in capsys.readouterr().err
    assert (tmp_path / "out.csv").read_text() == "earlier"


@needs_shared
def test_the_potencies_of_a_real_patent(capsys):
    lines = printed(capsys, str(SHARED / "data/documents/epo/EP3882239A1.xml"))
    potencies = [line for line in lines if "IC50" in line["property"]]
    assert all(line["name"] and line["value"] and line["unit"] == "nM" for line in potencies)
    assert Counter(line["context"][:14] for line in potencies) == {
        "Test Example 1": 296,
        "Test Example 2": 248,
    }
