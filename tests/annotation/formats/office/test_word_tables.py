from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from modelling.core.errors import UserError
from modelling.core.tables import Script, Span
from tests.support.reading import documents, png, tables, written


def filled(holder, rows):
    table = holder.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def test_a_table_with_its_surroundings():
    word = docx.Document()
    word.add_heading("Results")
    word.add_paragraph("Table 1 lists the salts.")
    word.add_paragraph("Table 1: Salts", "Caption")
    table = filled(word, [["Ex.", "IC", ""], ["", "A", "B"], ["007", "1\n2", "3"]])
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2)).paragraphs[0].add_run("50").font.subscript = True
    table.cell(2, 2).paragraphs[0].add_run().add_picture(BytesIO(png()))
    word.add_paragraph("* Mean of two.")
    word.add_paragraph("Later text.")
    (document,) = documents("w.docx", written(word.save))
    (found,) = document.items
    assert (found.label, found.caption, found.notes) == ("Table 1", "Salts", ["* Mean of two."])
    assert found.rows == [["Ex.", "IC50", ""], ["", "A", "B"], ["007", "1 2", "3"]]
    assert (found.header_rows, found.spans) == (2, [Span(0, 0, 2, 1), Span(0, 1, 1, 2)])
    assert found.scripts == [Script("sub", 2, 4, 0, 1)]
    assert found.images[0].digest in document.files
    assert (found.section, found.before) == ("Results", "Table 1 lists the salts.")


def test_an_inner_table_is_an_item_and_shows_in_its_cell():
    word = docx.Document()
    middle = filled(filled(word, [["a", "b"]]).cell(0, 1), [["c", "d"]])
    filled(middle.cell(0, 1), [["e", "f"]])
    found = tables("w.docx", written(word.save))
    assert [table.rows for table in found] == [[["a", "b c d e f"]], [["c", "d e f"]], [["e", "f"]]]


def test_automatic_numbers_are_cell_text():
    word = docx.Document()
    for row in filled(word, [["", "a"], ["", "b"]]).rows:
        row.cells[0].paragraphs[0].style = "List Number"
    assert tables("w.docx", written(word.save))[0].rows == [["1.", "a"], ["2.", "b"]]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\xd0\xcf\x11\xe0old", "old Office"), (b"PK\x03\x04", "cut off")]
)
def test_refusals(data, cause):
    with pytest.raises(UserError, match=cause):
        tables("w.docx", data)


def test_notes_are_the_outer_tables_and_prose_is_none():
    word = docx.Document()
    filled(filled(word, [["a", "b"], ["1", "2"]]).cell(0, 1), [["c", "d"]])
    word.add_paragraph("* Mean of two.")
    filled(word, [["e", "f"], ["3", "4"]])
    word.add_paragraph("These compounds were then tested.")
    assert [table.notes for table in tables("w.docx", written(word.save))] == [["* Mean of two."], [], []]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<w:r><w:t>10</w:t></w:r><w:r><w:rPr><w:position w:val="8"/></w:rPr><w:t>3</w:t></w:r>', "10³"),
        ("<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>", "1/2"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "✓"),
    ],
)
def test_a_cell_reads_as_it_shows(markup, text):
    word = docx.Document()
    filled(word, [[""]]).cell(0, 0)._tc.append(parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>"))
    assert tables("w.docx", written(word.save))[0].rows == [[text]]
