from base64 import b64encode

import pytest

from modelling.core.errors import UserError
from modelling.core.tables import Script, Span
from tests.support.reading import documents, png, results, tables

GRID = "<table><tr><td>Ex.<td>mp<tr><td>1<td>20</table>"
PAGE = """<h2>Results</h2><p>Table 1 shows the potency.</p>
<div class="table-wrap" id="t1"><div><b>Table 1.</b> Potency</div><div class="table-scroll"><table>
<tfoot><tr><td colspan="3"><sup>a</sup> Mean.</td></tr></tfoot>
<thead><tr><th rowspan="2">Ex.</th><th colspan="2">IC<sub>50</sub> (µM)</th></tr>
<tr><th>A</th><th>B</th></tr></thead>
<tbody><tr><td>007</td><td>1<br>2</td><td>10<span style="vertical-align: super">-3</span></td></tr></tbody>
</table></div><div class="footnote">b<p>Twice.</p></div></div><p>Later text.</p>"""


@pytest.mark.parametrize(
    "data", [PAGE.encode(), PAGE.encode("utf-16"), f"<meta charset=windows-1252>{PAGE}".encode("cp1252")]
)
def test_a_publishers_table(data):
    (table,) = tables("p.html", data)
    assert (table.id, table.label, table.caption) == ("t1", "Table 1", "Potency")
    assert table.rows == [["Ex.", "IC50 (µM)", ""], ["", "A", "B"], ["007", "1 2", "10⁻³"]]
    assert (table.header_rows, table.spans) == (2, [Span(0, 0, 2, 1), Span(0, 1, 1, 2)])
    assert Script("sub", 2, 4, 0, 1) in table.scripts
    assert table.notes == ["a Mean.", "b Twice."]
    assert (table.section, table.mentions) == ("Results", ["Table 1 shows the potency."])


@pytest.mark.parametrize(
    ("page", "captions"),
    [
        (f"<p>Table 1. One</p>{GRID}<p>Table 2. Two</p>{GRID}", ["One", "Two"]),
        (f"{GRID}<p>Table 1. One</p>{GRID}<p>Table 2. Two</p>", ["One", "Two"]),
        (f"<p>Table 1</p><p>One</p>{GRID}", ["One"]),
        (f"<p>Table 1 shows nothing.</p>{GRID}", [""]),
        (f"<figure>{GRID}<figcaption>One</figcaption></figure>", ["One"]),
        (GRID.replace("<tr>", "<caption>One</caption><tr>", 1), ["One"]),
        (GRID.replace("<tr>", "<tr><th colspan=2>Table S1: One<tr>", 1), ["One"]),
    ],
)
def test_captions(page, captions):
    found = tables("p.html", page)
    assert [table.caption for table in found] == captions
    assert all(table.rows == [["Ex.", "mp"], ["1", "20"]] and table.header_rows == 1 for table in found)


def test_a_layout_table_is_reported_and_its_content_read():
    skipped, document = results("p.html", f"<table><tr><td>Menu<td><p>Table 1. One</p>{GRID}</table>")
    assert "lays out" in skipped.reason
    assert [table.caption for table in document.items] == ["One"]


def test_images_embedded_and_missing():
    embedded = f"<img src='data:image/png;base64,{b64encode(png()).decode()}'>"
    (document,) = documents("p.html", f"<table><tr><td>{embedded}<td><img src='p_files/a%20b.png?1'></table>")
    first, second = document.items[0].images
    assert first.digest in document.files
    assert (second.name, second.digest) == ("p_files/a b.png", "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(GRID[:-12], "cut off"), ("just words", "not a web page"), ("<div>" * 400 + GRID, "nesting")],
)
def test_refusals(data, cause):
    with pytest.raises(UserError, match=cause):
        tables("p.html", data)


@pytest.mark.parametrize(
    "markup",
    [
        "<table><thead><th>a</th><th>b</th></thead><tr><td>1<td>2</table>",
        "<table><form><tr><td><font>a<td><b>b<tr><td><p>1<td><span>2</form></table>",
        "<table><tr><td><div>a</td><td>b</td></tr><tr><td>1</td><td>2</td></tr></table>",
        "<table><tr><td>a<td>b<tr><td><table><tr><td>1</table><td>2</table>",
        "<table><tr><td><div>a<td>b<tr><td>1<td>2</table>",
    ],
)
def test_careless_markup_reads_as_in_a_browser(markup):
    assert tables("p.html", markup)[0].rows == [["a", "b"], ["1", "2"]]


def test_a_table_in_a_menu_is_reported():
    document, skipped = results("p.html", f"<nav>{GRID}</nav>{GRID}")
    assert ([table.id for table in document.items], skipped.table) == (["table-2"], "table-1")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("5 <span style='font-family:Symbol'>m</span>M", "5 μM"),
        ('<font face="Symbol"><i>d</i></font> 7.2', "δ 7.2"),
        ("5<del>7</del><ins>8</ins>", "58"),
        ("<span hidden>0001</span>2", "2"),
        ("10 <sup>-3</sup>", "10 ⁻³"),
        ("<sup>1</sup>25", "¹25"),
    ],
)
def test_a_cell_reads_as_it_shows(cell, text):
    assert tables("p.html", f"<table><tr><td>{cell}</table>")[0].rows == [[text]]


def test_an_encoding_is_never_guessed():
    with pytest.raises(UserError, match="save it as UTF-8"):
        tables("p.html", PAGE.encode("cp1252"))
