import pytest

from modelling.core.tables import Image, Span
from tests.support.reading import documents, tables


def article(body, floats=""):
    return f"""<article xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:m="urn:math" xmlns:oasis="urn:oasis">
    <front><article-meta><article-id pub-id-type="pmc">123</article-id>
    <title-group><article-title>Salts</article-title></title-group>
    <pub-date><month>7</month><year>2019</year></pub-date></article-meta></front>
    <body>{body}</body><floats-group>{floats}</floats-group></article>"""


WRAP = """<table-wrap id="t1"><object-id>x</object-id><label>Table 1.</label>
<caption><title>Salts.</title><p>All dry.</p></caption><alternatives><graphic xlink:href="t1.gif"/><table>
<thead><tr><td colspan="2"><inline-formula><alternatives><tex-math>K_i</tex-math>
<m:math><m:msub><m:mi>K</m:mi><m:mi>i</m:mi></m:msub></m:math></alternatives></inline-formula></td></tr></thead>
<tbody><tr><td>1<break/>2</td><td><inline-graphic xlink:href="s1"/></td></tr>
<tr><td>3</td><td>4</td></tr></tbody>
</table></alternatives>
<table-wrap-foot><fn><label>a</label><p>Mean.</p></fn><p>nd: not done.</p></table-wrap-foot></table-wrap>"""
SECTION = '<sec><title>Results</title><p>See <xref rid="t1">Table 1</xref>.</p>{}</sec>'


def test_an_article_and_its_table():
    (document,) = documents("fulltext.xml", article(SECTION.format(WRAP)))
    assert (document.name, document.title, document.date) == ("PMC123", "Salts", "2019-07")
    (table,) = document.items
    assert (table.id, table.label, table.caption) == ("t1", "Table 1", "Salts. All dry.")
    assert (table.rows, table.header_rows) == ([["Ki", ""], ["1 2", ""], ["3", "4"]], 1)
    assert (table.spans, table.images) == ([Span(0, 0, 1, 2)], [Image(1, 1, "s1")])
    assert table.notes == ["a Mean.", "nd: not done."]
    assert (table.section, table.before, table.mentions) == ("Results", "See Table 1.", ["See Table 1."])


def test_a_float_takes_its_context_from_where_it_is_cited():
    inline = tables("a.xml", article(SECTION.format(WRAP)))
    assert tables("a.xml", article(SECTION.format("") + "<sec><title>End</title></sec>", WRAP)) == inline


def test_cals_and_pictured_tables():
    cals, picture = tables(
        "a.xml",
        article("""<table-wrap><oasis:table><oasis:tgroup cols="2">
        <oasis:thead>
        <oasis:row><oasis:entry>a</oasis:entry><oasis:entry>b</oasis:entry></oasis:row></oasis:thead>
        <oasis:tbody>
        <oasis:row><oasis:entry morerows="1">1</oasis:entry><oasis:entry>2</oasis:entry></oasis:row>
        <oasis:row><oasis:entry>3</oasis:entry></oasis:row></oasis:tbody>
        </oasis:tgroup></oasis:table></table-wrap>
        <table-wrap><graphic xlink:href="t2.tif"/></table-wrap>"""),
    )
    assert (cals.rows, cals.header_rows) == ([["a", "b"], ["1", "2"], ["", "3"]], 1)
    assert (picture.rows, picture.images) == ([[""]], [Image(0, 0, "t2.tif")])


@pytest.mark.parametrize(
    ("markup", "text", "doubtful"),
    [
        ('45<xref ref-type="bibr" rid="r">12</xref>', "45¹²", False),
        ('45<xref ref-type="table-fn" rid="n"/>', "45²", False),
        ('45<xref ref-type="table-fn"><sup>1</sup></xref>', "45¹", False),
        ('45<sup><xref ref-type="fn">1</xref>,<xref ref-type="fn">2</xref></sup>', "45¹,²", False),
        ('45<xref ref-type="fn">1</xref><xref ref-type="fn">2</xref>', "45¹ ²", False),
        ('see <xref ref-type="table">Table 2</xref>', "see Table 2", False),
        ("P<overline>1</overline>", "P1\u0304", False),
        ('<named-content content-type="font:Symbol">m</named-content>M', "μM", False),
        ('<named-content content-type="gene-symbol">m</named-content>M', "mM", False),
        ('<styled-content style="font-family:Symbol">m</styled-content>M', "μM", False),
        (r"<inline-formula><tex-math>$2\sqrt{3}$</tex-math></inline-formula>", "2√3", False),
        (
            "<inline-formula><m:math><m:mn>2</m:mn></m:math><tex-math>2</tex-math></inline-formula>",
            "2",
            False,
        ),
        ("<strike>45</strike>54", "54", True),
        ('5 <private-char name="micro"/>M', "5 M", True),
        ("4<unheard>5</unheard>", "45", True),
    ],
)
def test_a_cell_reads_as_it_is_published(markup, text, doubtful):
    foot = '<table-wrap-foot><fn id="n"><label>2</label><p>Dry.</p></fn></table-wrap-foot>'
    (table,) = tables(
        "a.xml", article(f"<table-wrap><table><tr><td>{markup}</td></tr></table>{foot}</table-wrap>")
    )
    assert (table.rows, bool(table.doubtful)) == ([[text]], doubtful)
