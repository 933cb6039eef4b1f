"""What a Word cell says. LibreOffice judges many more in tests/browser."""

import pytest

from tests.support.documents.office import SCHEMAS, edited, run, word_file, word_table
from tests.support.reading import documents, png, results, tables

STYLES = """<w:style w:type="character" w:styleId="Greek">
<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>
<w:style w:type="table" w:styleId="Signs"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>"""
PAGE = "<table><tr><th>Ex<th>Dose<tr><td>1<td>5 µg</table>"
ROWS = [["Ex", "Dose"], ["1", "5 µg"]]


def table_of(cell, **parts):
    return tables("w.docx", word_file(word_table([[run("x"), cell]]), styles=STYLES, **parts))[0]


def field(code, result=None, form=""):
    begin = (
        f'<w:r><w:fldChar w:fldCharType="begin">{form and f"<w:ffData>{form}</w:ffData>"}</w:fldChar></w:r>'
    )
    shown = "" if result is None else f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}{end}"


def equation(short):
    """In `short`, tags lack their prefix and a word in braces is a run."""
    tagged = short.replace("</", "[/").replace("<", "<m:").replace("[/", "</m:").replace(" val", " m:val")
    return "<m:oMath>" + tagged.replace("{", "<m:r><m:t>").replace("}", "</m:t></m:r>") + "</m:oMath>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (run("m", '<w:rStyle w:val="Greek"/>') + run("M"), "μM"),
        (run("m", '<w:rStyle w:val="Greek"/><w:rFonts w:asciiTheme="minorHAnsi"/>'), "m"),
        (run("³5m", '<w:rFonts w:hAnsi="Symbol"/>'), "≥5m"),
        (run("\uf06d", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "μ"),
        (run("μ", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "μ"),
        ('<w:r><w:sym w:font="Symbol" w:char="00B1"/></w:r>', "±"),
        (run("10") + run("3", '<w:position w:val="6"/>') + run("4", '<w:position w:val="-4"/>'), "10³4"),
        (run("10", '<w:position w:val="8"/>') + run("3", '<w:position w:val="8"/>'), "103"),
        (
            "<w:r><w:t>chloro</w:t><w:softHyphen/><w:t>form</w:t><w:noBreakHyphen/><w:t>d</w:t></w:r>",
            "chloroform-d",
        ),
        (f"<w:r><w:ruby><w:rt>{run('6')}</w:rt><w:rubyBase>{run('5')}</w:rubyBase></w:ruby></w:r>", "5"),
        (f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('1.')}</w:p><w:p>{run('5')}</w:p>", "1.5"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (field("FORMDROPDOWN", "a", '<w:ddList><w:listEntry w:val="a"/></w:ddList>'), "a"),
        (field("FORMTEXT", "45", "<w:textInput/>"), "45"),
        (run("5 ") + field(r'SYMBOL 109 \f "Symbol" \s 10') + run("M"), "5 μM"),
        (r'<w:fldSimple w:instr="SYMBOL 177 \f Symbol"/>', "±"),
        (run("45") + field('XE "46"'), "45"),
        (run("1") + field(r"EQ \f(1,2)"), "1 1/2"),
        (field(r"EQ 2\r(,3)"), "2√3"),
        (run("P") + field(r"EQ \x \to(1)"), "P1\u0304"),
        (run("10") + field(r"eq \s\up6(-5)"), "10⁻⁵"),
        (equation("{1}<f><num>{1}</num><den>{2}</den></f>"), "1 1/2"),
        (equation("{2}<d><e>{3+x}</e></d>"), "2(3+x)"),
        (equation('<d><dPr><begChr val="["/><endChr val=""/></dPr><e>{1}</e><e>{2}</e></d>'), "[1|2"),
        (equation("<rad><deg>{3}</deg><e>{8}</e></rad>"), "∛8"),
        (equation("<sPre><sub/><sup>{13}</sup><e>{C}</e></sPre>"), "¹³C"),
        (equation("<sSup><e>{10}</e><sup>{-}{5}</sup></sSup>"), "10⁻⁵"),
        (equation('{P}<bar><barPr><pos val="top"/></barPr><e>{1}</e></bar>'), "P1\u0304"),
        (equation('{P}<acc><accPr><chr val="\u0305"/></accPr><e>{1}</e></acc>'), "P1\u0304"),
        (
            equation('<nary><naryPr><chr val="∑"/><supHide/></naryPr><sub>{i}</sub><sup/><e>{x}</e></nary>'),
            "∑i x",
        ),
        (equation("<func><fName>{log}</fName><e>{10}</e></func>"), "log 10"),
        (equation("<eqArr><e>{1}</e><e>{2}</e></eqArr>"), "1; 2"),
        (f"<m:oMathPara>{equation('{1}')}{equation('{2}')}</m:oMathPara>", "1 2"),
    ],
)
def test_a_cell_reads_as_it_shows(markup, text):
    table = table_of(markup)
    assert (table.rows, table.doubtful) == ([["x", text]], [])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (run("45", "<w:dstrike/>") + run("54"), "54"),
        (run("0", '<w:color w:val="FFFFFF"/>') + run("7"), "7"),
        (run("00", '<w:sz w:val="2"/>') + run("45"), "0045"),
        (f'<w:bdo w:val="rtl">{run("12")}</w:bdo>', "12"),
        (run("A", '<w:rFonts w:ascii="Wingdings"/>'), "A"),
        (run("\uf06dM"), "\uf06dM"),
        (field("=SUM(ABOVE)"), ""),
        (field(r"EQ \o(1,2)"), "1 2"),
        (run("5") + '<w:r><w:object><o:OLEObject xmlns:o="o" ProgID="Equation.3"/></w:object></w:r>', "5"),
        ("<w:r><w:drawing><a:inline><a:graphic/></a:inline></w:drawing></w:r>", ""),
    ],
)
def test_a_cell_that_may_not_is_doubtful(markup, text):
    table = table_of(markup)
    assert (table.rows, [doubt.column for doubt in table.doubtful]) == ([["x", text]], [1])


def test_a_tables_style_counts():
    data = word_file(word_table([[run("a")]], '<w:tblStyle w:val="Signs"/>'), styles=STYLES)
    assert tables("w.docx", data)[0].rows == [["α"]]


def test_notes_keep_their_marks():
    def notes(kind):
        return f'<w:{kind} w:id="7"><w:p><w:r><w:{kind}Ref/></w:r>{run(" Dry.")}</w:p></w:{kind}>'

    marks = (
        '<w:r><w:footnoteReference w:id="7"/></w:r>'
        + run(", 46")
        + '<w:r><w:endnoteReference w:id="7"/></w:r>'
    )
    table = table_of(run("45") + marks, footnotes=notes("footnote"), endnotes=notes("endnote"))
    assert (table.rows[0][1], table.notes) == ("45¹, 46i", ["1 Dry.", "i Dry."])


def test_a_list_may_start_again_at_any_number():
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimalZero"/>'
    level += '<w:lvlText w:val="Ex. %1"/></w:lvl>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="8"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{own}</w:num>'
        for n, own in ((1, ""), (2, restart))
    )
    rows = [[f'<w:pPr><w:numPr><w:numId w:val="{n}"/></w:numPr></w:pPr>'] for n in (1, 1, 2, 2)]
    (table,) = tables("w.docx", word_file(word_table(rows), numbering=numbering))
    assert table.rows == [["Ex. 01"], ["Ex. 02"], ["Ex. 08"], ["Ex. 09"]]


def test_a_bullet_alone_in_its_cell_is_a_sign():
    level = (
        '<w:numFmt w:val="bullet"/><w:lvlText w:val="\uf0fc"/><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'
    )
    numbering = f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    assert table_of('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', numbering=numbering).rows == [
        ["x", "✓"]
    ]


def test_what_a_merge_covers_is_not_joined_to_it():
    rows = [
        [f"<w:tcPr><w:vMerge{m}/></w:tcPr><w:p>{run(t)}</w:p>", run("x")]
        for m, t in ((' w:val="restart"', "4"), ("", "5"))
    ]
    (table,) = tables("w.docx", word_file(word_table(rows)))
    assert (table.rows[0][0], len(table.doubtful)) == ("4", 1)


@pytest.mark.parametrize("hiding", ["<w:tr><w:trPr><w:hidden/></w:trPr>", "<w:tr>"])
def test_a_hidden_row_is_reported(hiding):
    table = word_table([[run("1")], [run("2", "<w:vanish/>" * (hiding == "<w:tr>"))]])
    document, remark = results("w.docx", word_file(hiding.join(table.rsplit("<w:tr>", 1))))
    assert (document.items[0].rows, remark.reason) == ([["1"]], "It was read without 1 hidden row.")


def test_a_strict_file_has_its_equations_and_pictures():
    picture = '<w:r><w:drawing><a:blip r:embed="a.png"/></w:drawing></w:r>'
    data = word_file(word_table([[equation("<rad><e>{2}</e></rad>"), picture]]), {"a.png": png()})
    parts = ("wordprocessingml", "officeDocument", "drawingml")
    strict = edited(
        data, *((f"{SCHEMAS}/{part}/2006/", f"http://purl.oclc.org/ooxml/{part}/") for part in parts)
    )
    (document,) = documents("w.docx", strict)
    assert (document.items[0].rows, document.items[0].images[0].digest in document.files) == (
        [["√2", ""]],
        True,
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("c.html", PAGE),
        (
            "c.mht",
            "Content-Type: text/html; charset=cp1252\nContent-Transfer-Encoding: quoted-printable\n\n"
            + PAGE.replace("µ", "=B5"),
        ),
        ("c.docx", word_file(word_table([[run(text) for text in row] for row in ROWS]))),
    ],
    ids=lambda value: value[:6],
)
def test_an_embedded_part_is_read(name, data):
    body = f'<w:p>{run("Table 1. Doses")}</w:p><w:altChunk r:id="{name}"/>{word_table([[run("x")]])}'
    first, second = tables("w.docx", word_file(body, {name: data}))
    assert (first.id, first.caption, first.rows, second.id) == ("table-1", "Doses", ROWS, "table-2")


def test_an_embedded_part_that_is_not_read_is_named():
    _, remark = results("w.docx", word_file('<w:altChunk r:id="c.rtf"/>', {"c.rtf": r"{\rtf1}"}))
    assert ("word/c.rtf" in remark.reason, remark.failed) == (True, True)
