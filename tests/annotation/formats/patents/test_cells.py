"""What a patent's cell says, and where it stands."""

import pytest

from tests.support.reading import documents, tables

COLUMNS = "".join(f'<colspec colname="c{n}" colwidth="60pt"/>' for n in (1, 2, 3))
ROOTS = ["us-patent-grant", "ep-patent-document"]
START, END = '<?delete-start id="D1"?>', '<?delete-end id="D1"?>'


def row(*cells):
    return "<row>" + "".join(c if c.startswith("<entry") else f"<entry>{c}</entry>" for c in cells) + "</row>"


def patent(rows, columns=COLUMNS, root=ROOTS[1], text=""):
    table = f'<table><tgroup cols="3">{columns}<tbody>{rows}</tbody></tgroup></table>'
    return f"<{root}><description><p>{text}</p><p><tables>{table}</tables></p></description></{root}>"


def table_of(*arguments, **options):
    return tables("p.xml", patent(*arguments, **options))[0]


@pytest.mark.parametrize("root", ROOTS)
@pytest.mark.parametrize(
    ("markup", "text", "doubtful"),
    [
        ("P<o>1</o>", "P1\u0304", False),
        ("1<fraction>1<over/>2</fraction>", "1 1/2", False),
        ("<maths><math><mn>2</mn><msqrt><mn>3</mn></msqrt></math></maths>", "2√3", False),
        ("10<sup>2</sup><sup><sup2>3</sup2></sup>", "10²^³", False),
        ("P{overscore (1)}", "P1\u0304", False),
        ("2√{square root over (3)}", "2√3", False),
        ("<i>x</i> 1{fraction (1/2)}", "x 1 1/2", False),
        ("10{circumflex over ( )}5", "10^5", False),
        ("120&#150;122", "120–122", False),
        ("chloro&shy;pyridine", "chloropyridine", False),
        (f"{START}4<sub>5</sub>{END}54", "54", True),
        ("<del>45</del><ins>54</ins>", "54", True),
        ('5<img file="a.tif" img-content="character"/>1', "5 1", True),
        ('5 <?img file="a.tif" img-content="character"?>M', "5 M", True),
        ("5 &unheard;M", "5 &unheard;M", True),
        ("4<unheard>5</unheard>", "45", True),
    ],
)
def test_a_cell_reads_as_it_is_printed(root, markup, text, doubtful):
    table = table_of(row("a", markup, "b"), root=root)
    assert (table.rows, [doubt.column for doubt in table.doubtful]) == ([["a", text, "b"]], [1] * doubtful)


def test_a_deletion_runs_through_cells_and_paragraphs():
    rows = row("1", f"20{START}1", "30") + row("2", f"40{END}", "50")
    (document,) = documents("p.xml", patent(rows, root=ROOTS[0], text=f"At {START}45{END}54 °C."))
    (table,) = document.items
    assert (table.rows, table.before) == ([["1", "20", ""], ["", "", "50"]], "At 54 °C.")
    assert [(doubt.row, doubt.column) for doubt in table.doubtful] == [(0, 1), (0, 2), (1, 0), (1, 1)]


def test_a_deletion_that_never_ends_keeps_to_its_cell():
    assert table_of(row("1", f"20{START}1", "30")).rows == [["1", "20", "30"]]


@pytest.mark.parametrize(
    "cell",
    [
        "<DEL-S/><PDAT>45</PDAT><DEL-E/><INS-S/><PDAT>54</PDAT><INS-E/>",
        "<DEL-S><PDAT>45</PDAT></DEL-S><PDAT>54</PDAT>",
    ],
)
def test_patdoc_deletes_too(cell):
    table = f"<table><tgroup><tbody>{row('a', f'<PTEXT>{cell}</PTEXT>', 'b')}</tbody></tgroup></table>"
    (found,) = tables("p.xml", f"<PATDOC><SDODE><TABLE-US>{table}</TABLE-US></SDODE></PATDOC>")
    assert (found.rows, len(found.doubtful)) == ([["a", "54", "b"]], 1)


@pytest.mark.parametrize(
    ("columns", "last"),
    [
        (
            '<colspec colname="a"/><colspec colname="z" colnum="3"/>',
            '<entry>1</entry><entry colname="z">3</entry>',
        ),
        (
            '<colspec colname="z" colnum="3"/><colspec colname="a" colnum="1"/>',
            '<entry>1</entry><entry namest="z">3</entry>',
        ),
        ("", '<entry>1</entry><entry colname="col3">3</entry>'),
        ('<colspec colname="c1"/>', '<entry>1</entry><entry colname="c3">3</entry>'),
        (COLUMNS, '<entry colname="c3">3</entry><entry colname="c1">1</entry>'),
    ],
)
def test_a_cell_stands_in_the_column_that_it_names(columns, last):
    assert table_of(row("A", "B", "C") + f"<row>{last}</row>", columns).rows == [
        ["A", "B", "C"],
        ["1", "", "3"],
    ]


@pytest.mark.parametrize(
    "below",
    [
        row("5", "6"),
        row("", "5", "6"),
        row('<entry colname="c1"/>', '<entry colname="c2">5</entry>', '<entry colname="c3">6</entry>'),
    ],
)
def test_an_empty_entry_beneath_a_span_moves_nothing(below):
    assert table_of(row('<entry morerows="1">1</entry>', "2", "3") + below).rows[1] == ["", "5", "6"]


def test_a_column_that_does_not_exist_makes_a_doubt():
    assert [doubt.column for doubt in table_of(row("1", '<entry colname="x">3</entry>')).doubtful] == [1]


WIDE = '<colspec colname="c1" colwidth="300pt"/><colspec colname="c2" colwidth="60pt"/>'


@pytest.mark.parametrize("root", ROOTS)
@pytest.mark.parametrize(
    ("above", "last", "is_note"),
    [
        (("(b) toluene", "5"), "(c) xylene", False),
        (("2) toluene", "5"), '<entry namest="c1" nameend="c2">3) xylene, to make up 100.</entry>', False),
        (("toluene", "5"), "(S) isomer", False),
        (("toluene", "5"), "<sup>13</sup>C NMR", False),
        (("toluene", "5<sup>c</sup>"), "(c) by GC", True),
        (("toluene", "5 (c)"), "(c) by GC", True),
        (("toluene", "5"), "* by GC", True),
    ],
)
def test_a_last_row_is_not_a_note(root, above, last, is_note):
    table = table_of(row("Solvent", "Parts") + row(*above) + row(last), WIDE, root)
    assert (len(table.rows), len(table.notes)) == (3 - is_note, is_note)


@pytest.mark.parametrize(
    ("first", "second", "text", "joined"),
    [
        ("hLDLR-", "ecto", "", "hLDLR-ecto"),
        ("DMSO-", "soluble", "", "DMSO-soluble"),
        ("tert-", "butyl", "", "tert-butyl"),
        ("EGF-", "AB", "The EGF-AB domain.", "EGF-AB"),
        ("Compar-", "ative", "", "Comparative"),
        ("COMPAR-", "ATIVE", "", "COMPARATIVE"),
    ],
)
def test_a_hyphen_after_an_abbreviation_stays(first, second, text, joined):
    rule = row('<entry namest="c1" nameend="c3" rowsep="1"/>')
    rows = row("", first, "") + row("Ex", second, "mp") + rule + row("1", "2", "3")
    assert table_of(rows, root=ROOTS[0], text=text).rows[0] == ["Ex", joined, "mp"]
