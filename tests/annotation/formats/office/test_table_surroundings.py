import sys
from io import BytesIO
from itertools import chain

import docx

from annotation.formats.office import frames, word_tables
from tests.support.documents.manuscripts import PARAGRAPHS, saved, word_file
from tests.support.reading import png

ABBREVIATIONS = "DMF, dimethylformamide. TPPTS, a sulfonated phosphine. ND, not determined."


def article():
    return docx.Document(BytesIO(word_file()))


def add_table(word, *rows):
    table = word.add_table(len(rows), len(rows[0]))
    for cell, text in zip(table._cells, chain(*rows), strict=True):
        cell.text = text
    return table


def read(word):
    document, *skipped = word_tables.read(BytesIO(saved(word)), "m.docx")
    return document.items, skipped


def test_frames_and_mastheads_are_reported_and_what_they_hold_is_read():
    word = article()
    word.element.body.insert(0, add_table(word, ["ISSN: 1234-5678", "Volume 5, No 1 (2015)"])._tbl)
    figure = add_table(word, ["Figure 1: The apparatus"])
    figure.cell(0, 0).paragraphs[0].add_run().add_picture(BytesIO(png()))
    word.add_paragraph("Some words between them.")
    add_table(word, ["What this study adds: brine is no poison."])
    word.add_paragraph("More words.")
    frame = add_table(word, ["Table 2. Recycling"])
    frame.cell(0, 0)._tc.append(add_table(word, ["Run", "Yield"], ["1", "90"])._tbl)
    word.add_paragraph("Table 3. A pasted picture")
    add_table(word, [""]).cell(0, 0).paragraphs[0].add_run().add_picture(BytesIO(png()))

    tables, skipped = read(word)
    assert [(table.id, table.label) for table in tables] == [
        ("table-2", "Table 1"),
        ("table-6", "Table 2"),
        ("table-7", "Table 3"),
    ]
    assert [(entry.table, entry.reason) for entry in skipped] == [
        (f"table-{n}", frames.LEFT_OUT) for n in (1, 3, 4, 5)
    ]


def test_a_short_file_keeps_a_table_of_one_cell():
    word = docx.Document()
    add_table(word, ["1H NMR 7.2 (m, 5H)"])
    assert [table.rows for table in read(word)[0]] == [[["1H NMR 7.2 (m, 5H)"]]]


def test_labelled_tables_without_other_text_need_no_model(monkeypatch):
    monkeypatch.setitem(sys.modules, "modelling.classifiers.roles", None)
    word = docx.Document()
    for number in (1, 2):
        word.add_paragraph(f"Table {number}. Yields")
        add_table(word, ["Run", "Yield"], ["1", "90"])
        word.add_paragraph()
    assert [(t.label, t.caption) for t in read(word)[0]] == [("Table 1", "Yields"), ("Table 2", "Yields")]


def test_abbreviations_are_a_note_and_neither_they_nor_a_reference_lead_up_to_a_table():
    word = article()
    for number in (2, 3):
        word.add_paragraph(f"Table {number}. Ligands that were tried")
        add_table(word, ["Ligand", "Yield"], ["TPPTS", "ND"])
        word.add_paragraph(ABBREVIATIONS)
    first, *gathered = read(word)[0]
    assert first.before == PARAGRAPHS[11][1]
    assert [(table.notes, table.before) for table in gathered] == [([ABBREVIATIONS], "")] * 2


def test_the_last_line_of_an_address_does_not_lead_up_to_a_table():
    word = article()
    lines = ["Corresponding author", "Ada Brandt", "School of Chemistry", "12 Mill Lane", "Leeds", "LS2 9JT"]
    for line in [*lines, "Table 2. Ligands that were tried"]:
        word.add_paragraph(line)
    add_table(word, ["Ligand", "Yield"], ["TPPTS", "71"])
    assert [table.before for table in read(word)[0]] == [PARAGRAPHS[11][1], ""]


def test_a_supplementary_table_is_not_its_namesake():
    word = docx.Document()
    texts = ["See Table 1.", "See Supplementary Table 1.", "See Table S2.", "See supplementary tables 1-2."]
    for text in [*texts, "See Extended Data Table 1."]:
        word.add_paragraph(text)
    for label in ("Table 1", "Supplementary Table 1", "Supplementary Table 2"):
        word.add_paragraph(f"{label}. Yields")
        add_table(word, ["Run", "Yield"], ["1", "90"])
    assert [[texts.index(text) for text in table.mentions] for table in read(word)[0]] == [
        [0],
        [1, 3],
        [2, 3],
    ]
