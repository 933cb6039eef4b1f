import pytest

from modelling.errors import UserError
from tests.annotation.formats.reading import tables

ROWS = [["Ex.", "Name", "IC50 (µM)"], ["1-2", "2,2,4-trimethyl", "1E5"], ["007", 'a "b"', "-0,5"]]
COMMAS = 'Ex.,Name,IC50 (µM)\n1-2,"2,2,4-trimethyl",1E5\n007,"a ""b""","-0,5"\n'
SEMICOLONS = 'Ex.;Name;IC50 (µM)\n1-2;2,2,4-trimethyl;1E5\n007;a "b";-0,5\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        COMMAS,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace("\n", ";;\r\n;;;;\r\n"),
        COMMAS.replace("\n", "\r"),
    ],
)
def test_the_same_table_however_it_was_saved(text, encoding):
    (table,) = tables("t.csv", text.encode(encoding))
    assert (table.rows, table.header_rows) == (ROWS, 1)


def test_title_and_notes_are_lifted():
    (table,) = tables("t.csv", f"Table 3. Potency, in vitro;;\n\n{SEMICOLONS}\n* mean of three runs\n")
    assert (table.label, table.caption) == ("Table 3", "Potency, in vitro")
    assert (table.rows, table.notes) == (ROWS, ["* mean of three runs"])


def test_a_last_row_with_only_its_name_stays_a_row():
    assert tables("t.csv", "Ex.,mp\n1,20\n2,\n")[0].rows[-1] == ["2", ""]


def test_numbers_alone_have_no_header():
    assert tables("t.csv", "1,2.5\n2,3.5\n")[0].header_rows == 0


def test_plain_tsv_keeps_its_quotation_marks():
    assert tables("t.tsv", 'a\tb\n"neat" oil\t2\n')[0].rows[1] == ['"neat" oil', "2"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [('a,b\n1,"2\n3,4\n', "line 2"), (b"PK\x03\x04\0\0", "not text"), ("x," * 1001, "1,000 columns")],
)
def test_refusals(data, cause):
    with pytest.raises(UserError, match=cause):
        tables("t.csv", data)


def test_a_typed_title_and_a_header_of_two_rows():
    (table,) = tables("t.csv", "Table 1. Potency, in vitro\nEx.,IC50,,Ki\nNo.,A,B,C\n1,2,3,4\n")
    assert (table.caption, len(table.rows), table.header_rows) == ("Potency, in vitro", 3, 2)
