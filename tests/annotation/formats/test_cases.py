"""Small files on which readers are known to go wrong, through the command that users run."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.support.reading import tables

CASES = Path(__file__).parent / "cases"
YIELDS = ("Yield", "45", "61")
# By a file's number: the heading of its second column, and the two values beneath it.
EXPECTED = {
    1: ("Dose", "5 μg", "10–12"),
    2: ("Value", "√2", "(a+b)/(c+d)"),
    3: ("Value", "3√2", "1.54(3)"),
    4: ("Label", "¹³C", "none"),
    5: ("Value", "12", "7"),
    6: YIELDS,
    7: ("Value", "45", "7"),
    8: ("Value", "54", "61"),
    9: ("Value", "54", "61"),
    10: ("Solvent", "toluene", "water"),
    11: YIELDS,
    12: ("Term", "Δν", "α"),
    13: ("Soluble", "✓", "✓"),
    14: ("Value", "n.d.", "<0.01", "5 nM"),
    15: ("mp °C", "120–122", "5‰"),
    16: ("Name", "chloropyridine", "methylamine"),
    17: ("Value", "45¹", "61"),
    18: ("Value", "10⁵", "10⁶"),
    19: YIELDS,
    20: YIELDS,
    21: YIELDS,
    22: YIELDS,
    24: ("Form", 'so-called "B" form', "oil"),
    25: ("Value", "25° C.", "5 μg"),
}
ROWS = {n: [[str(row or "Ex"), text] for row, text in enumerate(texts)] for n, texts in EXPECTED.items()}
ROWS[23] = [["Name", "Yield"], ["1,2-diol", "45"]]
REMARKS = {
    6: "without 2 hidden cells",
    8: "table-1 (row 2, column 2): Marked as doubtful: Struck text was left out.",
    9: "Marked as doubtful: Text that a reissue deletes",
    19: "only lays out a figure",
}


@pytest.mark.parametrize("number", sorted(ROWS))
def test_a_case_gives_its_values(number, monkeypatch, capfd):
    monkeypatch.chdir(CASES)
    (file,) = (path.name for path in CASES.glob(f"{number:02}-*") if path.suffix != ".dtd")
    call_command("extract", file)
    out, err = capfd.readouterr()
    (line,) = map(json.loads, out.splitlines())
    assert line["rows"] == ROWS[number]
    assert [(doubt["row"], doubt["column"]) for doubt in line["doubtful"]] == [(1, 1)] * (number in (8, 9))
    assert REMARKS[number] in err if number in REMARKS else not err


FORMATTED = ["IC50", "10⁻⁵", "5 μM", "✓", "54"]
WRITER = [*FORMATTED, "45", "45¹", "2√3", "1 1/2", "10⁶", "chloropyridine", "toluene"]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("calc.xlsx", [*FORMATTED, ">10", "5 nM", "n.d.", "50-00-0", "3"]),
        ("writer.docx", WRITER),
        ("writer.html", [*WRITER[:7], "", "", "", *WRITER[10:]]),  # its formulas are pictures
    ],
)
def test_files_that_libreoffice_saved(name, column):
    (table,) = tables(name, (CASES.with_name("saved") / name).read_bytes())
    assert [row[1] for row in table.rows] == column
    assert [doubt.row for doubt in table.doubtful] == [4]
