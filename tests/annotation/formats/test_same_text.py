"""One construct, however a format or a program writes it, gives one text."""

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from annotation.formats.articles import stylesheets
from modelling.core.errors import UserError
from tests.support.documents.office import run, word_file, word_table
from tests.support.reading import tables, written

LINE = '<w:u w:val="single"/>'


def page(cell, css=""):
    return "a.html", f"<style>{css}</style><table><tr><th>Ex<th>V<tr><td>1<td>{cell}</td></table>"


def article(cell):
    rows = f"<tr><th>Ex</th><th>V</th></tr><tr><td>1</td><td>{cell}</td></tr>"
    return "a.xml", f"<article><body><table-wrap><table>{rows}</table></table-wrap></body></article>"


def patent(cell, root="ep-patent-document"):
    rows = f"<row><entry>Ex</entry><entry>V</entry></row><row><entry>1</entry><entry>{cell}</entry></row>"
    table = f'<tables><table><tgroup cols="2"><tbody>{rows}</tbody></tgroup></table></tables>'
    return "a.xml", f"<{root}><description>{table}</description></{root}>"


def word(cell):
    return "a.docx", word_file(word_table([[run("Ex"), run("V")], [run("1"), cell]]))


def workbook(value, font):
    book = Workbook()
    book.active.append(["Ex", "V"])
    book.active.append([1, value])
    book.active["B2"].font = font
    return "a.xlsx", written(book.save)


def read(file):
    [table] = tables(*file)
    return table.rows[1][1], bool(table.doubtful)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (page("5<u>+</u>1"), "5±1"),
        (page("<span class=a>&gt;</span>99", ".a { text-decoration: underline }"), "≥99"),
        (article("<underline>&lt;</underline>5"), "≤5"),
        (patent('5 <u style="single">+</u> 1'), "5 ± 1"),
        (word(run("5") + run("+", LINE) + run("1")), "5±1"),
        (workbook("+", Font(underline="single")), "±"),
    ],
    ids=range(6),
)
def test_an_underlined_sign_is_the_sign_that_it_looks_like(file, text):
    assert read(file) == (text, True)


@pytest.mark.parametrize(
    "file",
    [page("<u>&gt;99</u>"), patent("<u>&gt;99</u>"), word(run("&gt;", LINE) + run("99", LINE))],
    ids=range(3),
)
def test_an_underlined_value_keeps_its_sign(file):
    assert read(file) == (">99", False)


@pytest.mark.parametrize(
    ("cell", "css", "text"),
    [
        ("10<b>5</b>", "td { color: red; & b { vertical-align: super } }", "10⁵"),
        ("10<b>5</b>", "th, td { > b { @media screen { vertical-align: super } } }", "10⁵"),
        ("10<b>5</b>", "td { b { @media print { vertical-align: super } } }", "105"),
        ("10<b>5</b>", "@container (min-width: 1px) { b { vertical-align: super } }", "10⁵"),
        ("<div>9</div>45", "div { max-height: 0; overflow: hidden }", "45"),
        ("<b>9</b>45", "b { display: inline-block; transform: scale(0) }", "45"),
        ("<b>9</b>45", "b { display: inline-block; content-visibility: hidden }", "45"),
        ("<b>9</b>45", "b { color: rgb(0 0 0 / 0) }", "45"),
        ("<b>9</b>45", "tr:nth-of-type(2) b { display: none }", "45"),
        ("<b>9</b>45", "tr ~ tr b { display: none }", "45"),
        ("<dialog>9</dialog><b popover>9</b>45", "", "45"),
        ("12<b>34</b>", "b { margin: 0 1em }", "12 34"),
        ("12<b>34</b>", "b { margin: 0 1em 0 0 }", "1234"),
        ("<b>12</b>34", "b { padding-inline-end: 8px }", "12 34"),
        ("12<b></b>34", "b { display: inline-block; width: 20px }", "12 34"),
        ('45<a href="#note">1</a>', "", "45¹"),
        ('45<a href="#note"><sup>1</sup></a>', "", "45¹"),
        ('<a href="#compound">12</a>', "", "12"),
    ],
)
def test_a_page_reads_as_it_shows(cell, css, text):
    assert read(page(cell, css)) == (text, False)


def test_comparing_siblings_takes_a_step_a_row_or_is_refused(monkeypatch):
    monkeypatch.setattr(stylesheets, "SIBLING_STEPS", 200)
    rows = "<table>" + "<tr><td>1<td>2" * 100 + "</table>"
    assert len(tables("a.html", "<style>tr ~ tr { color: red }</style>" + rows)[0].rows) == 100
    with pytest.raises(UserError, match="comparisons of siblings"):
        tables("a.html", "<style>[id] ~ tr { color: red }</style>" + rows)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (article("<tex-math>$^{13}$C</tex-math>"), ("¹³C", False)),
        (article("<tex-math>$5$ to $7$</tex-math>"), ("5 to 7", False)),
        (article("<tex-math>45% yield</tex-math>"), ("45% yield", True)),
        (article("<math><munder><mo>+</mo><mo>_</mo></munder><mn>5</mn></math>"), ("±5", False)),
        (article('<math><mn>5</mn><mi fontfamily="Symbol">m</mi></math>'), ("5μ", False)),
        (article('45<xref rid="a">12</xref>,<xref rid="b">13</xref>'), ("45¹²,¹³", False)),
        (patent('5 <font face="Symbol">m</font>M'), ("5 μM", False)),
        (patent('10<span style="vertical-align: super">5</span>'), ("105", True)),
    ],
    ids=range(8),
)
def test_markup_in_xml_is_read_or_doubted(file, expected):
    assert read(file) == expected


@pytest.mark.parametrize(
    ("label", "codec", "text"), [("Shift_JIS", "cp932", "① 5 ㎎"), ("GB2312", "gbk", "5–7")]
)
def test_xml_may_hold_what_windows_adds_to_its_encoding(label, codec, text):
    name, markup = patent(text, "wo-patent-document")
    assert read((name, f'<?xml version="1.0" encoding="{label}"?>{markup}'.encode(codec))) == (text, False)


@pytest.mark.parametrize(("codec", "text"), [("mac_roman", "≥5"), ("big5", "5 μM")])
def test_more_encodings_are_not_taken_for_windows_1252(codec, text):
    with pytest.raises(UserError, match="name its encoding"):
        tables("a.csv", f"Ex,V\n1,{text}".encode(codec))


@pytest.mark.parametrize(
    ("part", "look", "rows"),
    [
        ("firstRow", 'w:val="0020"', ["μμ", "mm", "mm"]),
        ("firstRow", 'w:val="0000"', ["mm", "mm", "mm"]),
        ("lastCol", 'w:lastColumn="1"', ["mμ", "mμ", "mμ"]),
        ("band1Horz", 'w:firstRow="1"', ["mm", "μμ", "mm"]),
        ("swCell", 'w:lastRow="1" w:firstColumn="1"', ["mm", "mm", "μm"]),
    ],
)
def test_a_word_tables_style_formats_single_rows_and_columns(part, look, rows):
    font = '<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr>'
    own = f'<w:tblStylePr w:type="{part}">{font}</w:tblStylePr>'
    style = f'<w:style w:type="table" w:styleId="T">{own}</w:style>'
    body = word_table([[run("m")] * 2] * 3, f'<w:tblStyle w:val="T"/><w:tblLook {look}/>')
    [table] = tables("a.docx", word_file(body, styles=style))
    assert list(map("".join, table.rows)) == rows
