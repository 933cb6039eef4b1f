"""What a page's styles, controls and encoding do to its cells. Chromium judges many more in tests/browser."""

import pytest

from annotation.formats.sources import read_paths
from modelling.core.errors import UserError
from tests.support.reading import results, tables

LINKED = "<link rel=stylesheet href='p_files/site.css?v=2'>"
GRID = "<table><tr><th>Ex<th>mp<tr><td>1<td>20</table>"
MATH = "<math><msqrt><mn>2</mn></msqrt></math>"


def cell_of(markup, head=""):
    (table,) = tables("p.html", f"<head>{head}</head><table><tr><td>x</td><td>{markup}</td></tr></table>")
    return table.rows[0][1], bool(table.doubtful)


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (".u::after{content:' nM'}", "<span class=u>5</span>", "5 nM"),
        (r".n:before{content:'\2212'}", "<span class=n>5</span>", "−5"),
        ("a::after{content:attr(title);vertical-align:super}", "<a title=1>45</a>", "45¹"),
        ("@media (max-width:40em){td::before{content:'Yield'}}", "45", "45"),
        ("<!-- .font5{font-family:Symbol, serif} -->", "5 <font class=font5>m</font>M", "5 μM"),
        ("td{font-family:Symbol} td:first-child,i{font-family:Arial}", "m<i>M</i>", "μM"),
        ("body{visibility:hidden;font-size:0}", "45", "45"),
        ("", "a&zwj;b 👩\u200d🔬", "ab 👩\u200d🔬"),
        ("td{vertical-align:super}", "10", "10"),
        ("sup{position:relative;top:-.5em;vertical-align:baseline}", "10<sup>5</sup>", "10⁵"),
        ("", "10<span style='font-size:70%;vertical-align:top'>5</span>", "10⁵"),
        ("", "10<span style='font-variant-position:super'>5</span>", "10⁵"),
        ("", "10<span style='display:inline-block;transform:translateY(-5px)'>5</span>", "10⁵"),
        ("", "10<sup><span class=sup_ref>1<i>2</i></span></sup>", "10¹²"),
        ("", "P<span style='text-decoration:overline'>1</span>", "P1\u0304"),
        ("", "<span style='font-family:Wingdings'>ü</span>", "✓"),
        ("", "<span style='font-family:Symbol'>&#xF0B3;</span>5", "≥5"),
        ("b{display:block}", "<b>12</b><b>34</b>", "12 34"),
        ("p{display:flex}", "<p><b>12</b><b>34</b></p>", "12 34"),
        ("b{margin-left:1em}", "12<b>34</b>", "12 34"),
        ("div{display:inline}", "1.<div>5</div>", "1.5"),
        (".k{position:absolute;clip:rect(0 0 0 0)}", "<b class=k>0045</b>45", "45"),
        ("", "<span class=sr-only>0045</span>45", "45"),
        ("a:hover b, ::nonsense(), b:unknown{display:none}", "<b>45</b>", "45"),
        ("", "12<hr>34", "12 34"),
        ("", "<ol start=4 type=i><li>a<li value=9>b</ol>", "iv. a ix. b"),
        ("", "<input value=45><input type=hidden value=9>", "45"),
        ("", "<input type=checkbox checked>", "☒"),
        ("", "<select><option>water<option selected>toluene</select>", "toluene"),
        ("", "<details><summary>45</summary>46</details>", "45"),
        ("", "<ruby>5<rt>6</rt></ruby>", "5"),
        ("", "10<img src=a.gif alt='±'>2", "10±2"),
        ("", "7<img src='e/char_2009.gif'>:1", "7 :1"),
        ("", "10<img src=a.gif>2", "10 2"),
        ("", "120&#150;122", "120–122"),
        ("", "5&#x200E;&#xFEFF;&#x2060;0", "50"),
        ("", f"<mjx-container><mjx-math>2</mjx-math><mjx-assistive-mml>{MATH}</mjx-container>", "√2"),
        (
            "",
            f"<span class=mwe-math-element><span style='display:none'>{MATH}</span><img src=a></span>",
            "√2",
        ),
        ("", r"<span class=MathJax><b>2</b></span><script type='math/tex'>\sqrt2</script>", "√2"),
        ("", f"<script type='math/mml'>{MATH}</script>", "√2"),
        ("", "<mml:math><mml:msqrt><mml:mn>2</mml:mn></mml:msqrt></mml:math>", "√2"),
        ("", "<math><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>13</mn></mmultiscripts></math>", "¹³C"),
    ],
)
def test_a_cell_reads_as_it_shows(css, markup, text):
    assert cell_of(markup, f"<style>{css}</style>") == (text, False)


@pytest.mark.parametrize(
    ("head", "markup", "text"),
    [
        ("", "<s>45</s>54", "54"),
        ("", "<del>45</del>", ""),
        ("", "<font color=white>0</font>7", "7"),
        ("", "<font face=Wingdings>A</font>", "A"),
        ("", "5 \uf06dM", "5 \uf06dM"),
        ("", "<font face=Symbol>m&#15;</font>", "μ\ufffd"),
        ("", "&shy;5", "\xad5"),
        ("", "<svg><text>4</text></svg>5", "5"),
        ("", "<i class='fa fa-check'></i>", ""),
        ("", "<bdo dir=rtl>12</bdo>", "12"),
        ("", "<span class=katex><span>1</span><span>2</span></span>", "12"),
        ("", "<span class=frac><span class=num>1</span><span class=den>2</span></span>", "¹2"),
        ("<style>b::before{content:counter(row)}</style>", "<b>a</b>", "a"),
        ("", f"<math>{'<mrow>' * 200}<mn>1</mn>", "1"),
        (LINKED, "10<span class=c3>5</span>", "105"),
    ],
)
def test_a_cell_that_may_not_is_doubtful(head, markup, text):
    assert cell_of(markup, head) == (text, True)


def test_white_on_a_colour_is_read():
    assert cell_of("<b style='background:navy'><font color=#fff>7</font></b>") == ("7", False)


def test_a_style_sheet_saved_beside_the_page_counts(tmp_path):
    (tmp_path / "p_files").mkdir()
    (tmp_path / "p_files/site.css").write_text(".c3{vertical-align:super}")
    (tmp_path / "p.html").write_text(f"{LINKED}<table><tr><td>10<span class=c3>5</span></table>")
    (document,) = read_paths([tmp_path])
    assert (document.items[0].rows, document.items[0].doubtful) == ([["10⁵"]], [])


def test_hidden_rows_and_tables_are_reported():
    with_row = GRID.replace("<tr><td>", "<tr hidden><td>2<td>99<tr><td>")
    on_click = f"<div style='display:none'><p>Table 2. More</p>{GRID}</div>"
    document, *remarks = results("p.html", f"{with_row}<div hidden>{GRID}</div>{on_click}")
    assert [(table.id, len(table.rows)) for table in document.items] == [("table-1", 2), ("table-3", 2)]
    assert [remark.reason for remark in remarks] == [
        "It was read without 1 hidden row.",
        "It is hidden, or part of a menu.",
        "It was read, though the page hides it at first.",
    ]


@pytest.mark.parametrize(
    ("rows", "what"),
    [
        ("<tr><td><img src=a><tr><td><b>Scheme 2 </b> The route.", "a figure"),
        ("<tr><td><img src=a><td><img src=b><tr><td>(a)<td>(b)<tr><td colspan=2>Figure S1. Two.", "a figure"),
        ("<td> </td><tr><td>A + B ↔ C<td>(1)", "an equation"),
        ("<tr><td><img src=a><td>(2a)", "an equation"),
        ("<tr><td><img src=a>", "a picture"),
        (f"<tr><td><img src=a><p>A. Quill<td>She took her PhD in 2001. {'Then more. ' * 20}", "portrait"),
        ("<tr><th>Footnote<tr><td>† Electronic supplementary information.", "footnotes"),
    ],
)
def test_what_only_lays_something_out_is_no_table(rows, what):
    document, remark = results("p.html", f"<table>{rows}</table><p>Table 1 Points</p>{GRID}")
    assert ([table.label for table in document.items], what in remark.reason) == (["Table 1"], True)


@pytest.mark.parametrize(
    "page",
    [
        "<p>Table 1 Structures</p><table><tr><td><img src=a></table>",
        "<table><tr><th>Ex<th>Structure<tr><td>1<td><img src=a></table>",
        "<table><tr><td>Fig. 1<td>20 °C<tr><td>Fig. 2<td>30 °C</table>",
        "<table><tr><td><img src=a><td>(1)<tr><td><img src=b><td>(2)</table>",
    ],
)
def test_tables_of_drawings_stay(page):
    assert len(tables("p.html", page)) == 1


@pytest.mark.parametrize(
    ("name", "label", "encoding", "text"),
    [
        ("p.html", "us-ascii", "cp1252", "120–122"),
        ("p.html", "iso-8859-1", "utf-8", "5 μM"),
        ("p.html", "gb2312", "gbk", "收率 镕"),
        ("p.html", "iso-8859-7", "iso-8859-7", "5 μM"),
        ("p.html", "x-sjis", "cp932", "収率①"),
        ("p.html", "iso-2022-jp", "iso-2022-jp", "収率"),
        ("p.html", "utf-16", "utf-8", "5 μM"),
        ("p.cp1253.html", "", "cp1253", "5 μM"),
    ],
)
def test_encodings_are_named_as_browsers_name_them(name, label, encoding, text):
    page = f"<meta charset='{label}'><table><tr><td>{text}</table>"
    assert tables(name, page.encode(encoding))[0].rows == [[text]]


def test_a_wrong_encoding_is_refused():
    with pytest.raises(UserError, match="name its encoding"):
        tables("p.html", "<meta charset=utf-8><table><tr><td>5 µM</table>".encode("cp1252"))


@pytest.mark.parametrize("style", ["mso-hide:all", "border-top:1px solid"])
def test_text_that_may_be_hidden_or_barred_is_doubtful(style):
    assert cell_of(f"P<span style='{style}'>1</span>") == ("P1", True)
    assert cell_of(f"<p style='{style}'>P1</p>") == ("P1", False)
