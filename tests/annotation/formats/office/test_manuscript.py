from io import BytesIO

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Pt
from lxml import etree

from annotation.formats.articles.outline import outline
from annotation.formats.articles.published import read_published
from annotation.formats.office import manuscript, word_tables
from modelling.core.errors import UserError
from tests.support.documents.manuscripts import (
    ELSEVIER,
    FINDINGS,
    JATS,
    ROLES,
    TITLE,
    saved,
    with_body,
    word_file,
)


def paragraphs(data):
    return next(manuscript.read(BytesIO(data), "m.docx")).items


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_text_reads_as_with_changes_accepted():
    box = f"<w:pict><w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent></w:pict>"
    found = paragraphs(
        with_body(
            f"<w:p>{run('Kept ')}<w:ins>{run('added ')}</w:ins>"
            "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
            f"<w:fldSimple>{run('7')}</w:fldSimple>{run('hidden', '<w:vanish/>')}"
            "<w:r><mc:AlternateContent>"
            f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Runs ')}</w:p><w:p>{run('on')}</w:p><w:p/>"
            f"<w:sdt><w:sdtContent><w:p>{run('Controlled')}</w:p></w:sdtContent></w:sdt>"
        )
    )
    assert [p.text for p in found] == ["Kept added 7", "In a box", "Runs on", "Controlled"]
    assert (found[1].place, found[3].above) == ("box", "gap")
    assert [neighbour.text for neighbour in found[2].before] == ["In a box", "Kept added 7"]


def test_formatting_comes_from_defaults_styles_and_runs():
    word = docx.Document()
    parent = word.styles.add_style("Parent", WD_STYLE_TYPE.PARAGRAPH)
    parent.font.size, parent.font.italic = Pt(15), True
    word.styles.add_style("Child", WD_STYLE_TYPE.PARAGRAPH).base_style = parent
    word.add_paragraph("Default")
    line = word.add_paragraph("one two thr", "Child")
    line.add_run("ee ").bold = True
    line.add_run("four", "Emphasis").bold = True
    default, styled = (p.look for p in paragraphs(saved(word)))
    assert default.size == 11
    assert (styled.style, styled.size, styled.italic, styled.bold) == ("Child", 15, 0.75, 0.25)


def test_automatic_numbers_are_counted():
    word = docx.Document()
    for style in ("List Number", "List Bullet", "List Number"):
        word.add_paragraph("item", style)
    assert [p.look.number for p in paragraphs(saved(word))] == ["1.", "•", "2."]


def test_an_exponent_stays_raised_and_a_mark_stays_as_typed():
    raised = '<w:vertAlign w:val="superscript"/>'
    (found,) = paragraphs(
        with_body(f"<w:p>{run('Obaru')}{run('1', raised)}{run(' 10')}{run('5', raised)}</w:p>")
    )
    assert found.text == "Obaru1 10⁵"


def test_a_frame_is_text_and_a_table_is_not():
    word = docx.Document()
    word.add_table(1, 1).cell(0, 0).text = "Framed text"
    for cell, text in zip(word.add_table(1, 2)._cells, ["91", "Figure 2. A caption beside it"], strict=True):
        cell.text = text
    assert [p.text for p in paragraphs(saved(word))] == ["Framed text", "Figure 2. A caption beside it"]


def test_front_matter_laid_out_as_a_table_is_read():
    word, texts = docx.Document(), ["Keywords: brine", "Abstract. It works."]
    for cell, text in zip(word.add_table(1, 2)._cells, texts, strict=True):
        cell.text = text
    assert [p.text for p in paragraphs(saved(word))] == texts


def test_tables_get_their_context_without_styles():
    (table,) = next(word_tables.read(BytesIO(word_file()), "m.docx")).items
    assert (table.label, table.caption) == ("Table 1", "Yields of the coupling in brine")
    assert (table.section, table.mentions) == ("2.1 Scope of the iodide", [FINDINGS])


def test_jats_roles():
    found = read_published(BytesIO(JATS))
    by_role = {role: [p.text for p in found if p.role == role] for role in ROLES}
    assert by_role["authors"] == ["Ines Valtorra, Kenji Obaru, Marta Lindqvale"]
    assert by_role["affiliation"] == ["Department of Chemistry, University of Northmere Sweden"]
    assert by_role["caption"] == ["Table 1 Yields of the coupling in brine."]
    assert by_role["body"][2] == FINDINGS
    assert (
        by_role["reference"][0]
        == "Dessert Alma Quill Rory 2016 Homocoupling revisited Imaginary Catalysis 3 45"
    )
    assert (len(by_role["title"]), by_role["other"]) == (1, [])


def test_elsevier_roles():
    assert [(p.role, p.text[:30]) for p in read_published(BytesIO(ELSEVIER))] == [
        ("caption", "Table 1 Yields"),
        ("other", "Isolated."),
        ("title", TITLE[:30]),
        ("authors", "Ines Valtorra"),
        ("affiliation", "University of Northmere"),
        ("heading", "Abstract"),
        ("abstract", "Cross-coupling usually needs d"),
        ("keywords", "palladium, alkynes"),
        ("heading", "1 Introduction"),
        ("body", "H2O is:"),
        ("body", "cheap"),
        ("reference", "[1] Harlowe Wires 2011"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<recipe><p>Stir.</p></recipe>", "not a JATS or Elsevier article"),
        (JATS[:150], "cut off"),
        (b"<set>" + JATS * 2 + b"</set>", "2 articles"),
        (b"<article><front/></article>", "no text"),
    ],
)
def test_other_xml_is_refused(data, cause):
    with pytest.raises(UserError, match=cause):
        read_published(BytesIO(data))


def test_the_outline_nests_sections_and_loses_no_text():
    data = outline(paragraphs(word_file()), ROLES)
    article = etree.fromstring(data)
    assert article.xpath("body/sec/title/text()") == ["Introduction", "Results", "Summary of the work"]
    assert article.xpath("body/sec[2]/sec/table-wrap/label/text()") == ["Table 1"]
    assert article.xpath("//kwd/text()") == ["palladium", "alkynes", "aqueous catalysis"]
    assert len(article.xpath("back/ref-list/ref")) == 2
    assert {p.role for p in read_published(BytesIO(data))} >= set(ROLES) - {"other"}


def test_without_numbers_a_lesser_look_is_a_subsection():
    word = docx.Document()
    for text, size in (("Methods", 14), ("Animals", 12), ("Diet", 12), ("Results", 14)):
        word.add_paragraph().add_run(text).font.size = Pt(size)
    article = etree.fromstring(outline(paragraphs(saved(word)), ["heading"] * 4))
    assert article.xpath("body/sec[1]/sec/title/text()") == ["Animals", "Diet"]
    assert len(article.xpath("body/sec")) == 2
