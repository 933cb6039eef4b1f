import pytest

from modelling.core.errors import UserError
from tests.support.reading import results, tables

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


@pytest.mark.parametrize(
    ("above", "below", "caption", "notes"),
    [
        (
            "Salts, measured twice\n",
            "\nSource: book 3, page 7\n",
            "Salts, measured twice",
            ["Source: book 3, page 7"],
        ),
        (
            "Table 1: Salts, bases, and acids\n",
            "* dry, cold, dark\n",
            "Salts, bases, and acids",
            ["* dry, cold, dark"],
        ),
        (
            "Instrument:,HPLC 3\nDate:,2020\n\n",
            "n.d. = not determined\n",
            "Instrument: HPLC 3 Date: 2020",
            ["n.d. = not determined"],
        ),
    ],
)
def test_typed_lines_around_the_table(above, below, caption, notes):
    (table,) = tables("t.csv", above + COMMAS + below)
    assert (table.caption, table.rows, table.notes) == (caption, ROWS, notes)


@pytest.mark.parametrize("text", ["No, mp\n1,20\n2,30\n", "No,mp\n1,20\n2, 30\n", "No, mp\n1, 20\n2, 30\n"])
def test_spaces_after_commas_make_no_sentence(text):
    assert tables("t.csv", text)[0].rows == [["No", "mp"], ["1", "20"], ["2", "30"]]


@pytest.mark.parametrize("column", [["Yield", "0,5", "0,75"], ["Name", "1,2-diol", "2,2,4-trimethyl"]])
def test_one_column_keeps_its_commas(column):
    assert tables("t.csv", "\n".join(column))[0].rows == [[cell] for cell in column]


def test_ditto_marks_swallow_nothing():
    assert tables("t.tsv", 'a\tTHF\nb\t"\nc\t"\n')[0].rows == [["a", "THF"], ["b", '"'], ["c", '"']]


def test_an_assumed_encoding_is_reported():
    assert "Windows-1252" in results("t.csv", COMMAS.encode("cp1252"))[1].reason
    assert len(results("t.csv", COMMAS)) == 1


def test_a_new_label_after_an_empty_row_starts_a_table():
    text = "Table 1\na,b\n1,2\n\nTable 1 (continued)\n3,4\n\nTable 2. More\nc,d,e\n5,6,7\n"
    first, second = tables("t.csv", text)
    assert (first.id, first.label, first.rows[-1]) == ("1", "Table 1", ["3", "4"])
    assert (second.id, second.caption, second.rows) == ("1 (2)", "More", [["c", "d", "e"], ["5", "6", "7"]])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            ("cp1253", text)
            for text in ("5 μM", "μg/mL", "α-pinene", "λmax", "ΔH", "TNFα", "δ 7.2", "2θ", "Απόδοση")
        ),
        *(("cp1253", text) for text in ("ε", "log ε", "log ε 4.2", "ε (1/M cm)", "ε value", "Δε", "θ (deg)")),
        *(("cp1253", text) for text in ("poly(ε-caprolactone)", "molar ε max")),
        *(("gbk", text) for text in ("收率", "5 μM", "25℃", "产", "化合物1")),
        *(("shift_jis", text) for text in ("収率", "5 μM")),
        ("euc-kr", "수율"),
        ("big5", "產率"),
        ("cp1251", "Выход"),
        ("cp1251", "5 мг"),
        ("cp1250", "Výtěžek"),
        ("macintosh", "25 °C"),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(encoding, text):
    data = f"Ex,Value\n1,{text}\n".encode(encoding)
    with pytest.raises(UserError, match="name its encoding"):
        tables("t.csv", data)
    (document,) = results(f"t.{encoding}.csv", data)
    assert (document.name, document.items[0].rows[1]) == ("t", ["1", text])


@pytest.mark.parametrize(
    "text",
    [
        "5 µM ± 2 at 25 °C; 1.54 Å; Å³; 10 cm²; ½; 120–122; 5‰; 3 × 4; “neat”; 5 €; Ø 3; nº 2; CuSO4·5H2O",
        "Lösungsmittel Größe Äther Öl Übergang süß",
        "température à été créé où Propriétés MÉLANGE l’éther d’été œuf Ère N-méthyl 2-éthyl",
        "solução índice ácido é não Año ¿Qué? più è così perché",
        "lett å rense",
        "non c'è",
        "Ångström på lösning är å ø Pitoisuus määrä Hückel Schrödinger",
    ],
)
def test_western_text_is_read_as_windows_1252(text):
    assert tables("t.tsv", f"Ex\tValue\n1\t{text}\n".encode("cp1252"))[0].rows[1] == ["1", text]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ('"1,2-diol" , "a ""b""" ', ["1,2-diol", 'a "b"']),
        ('"1,2-diol"\t,"4"', ["1,2-diol", "4"]),
        (r'"a \"b\", c",C/C=C\C', ['a "b", c', r"C/C=C\C"]),
        (r'"\"a\"","C/C=C\C"', ['"a"', r"C/C=C\C"]),
        (r'"C:\data\",2', ["C:\\data\\", "2"]),
        ('="007",chloro\xadform', ["007", "chloroform"]),
    ],
)
def test_quotation_marks_as_people_and_programs_write_them(line, cells):
    assert tables("t.csv", f"Ex,Form\n{line}\n")[0].rows[1] == cells


@pytest.mark.parametrize(
    ("above", "is_note"), [("(b) toluene,5", False), ("toluene,5", False), ("toluene,5 (c)", True)]
)
def test_a_lettered_last_row_is_a_note_only_if_it_is_cited(above, is_note):
    assert tables("t.csv", f"Solvent,Parts\n{above}\n(c) xylene,\n")[0].notes == ["(c) xylene"] * is_note
