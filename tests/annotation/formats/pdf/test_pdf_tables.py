"""Tables are printed in each office's style, perhaps scanned, and must come back as they were."""

import io
from functools import partial

import pytest
from PIL import Image as Picture
from reportlab.pdfgen.canvas import Canvas

from annotation.formats.pdf.reader import page_picture, read_box, read_pdf
from modelling.core.errors import UserError
from modelling.core.tables import Image, Script, Span, Table
from tests.support.documents.printing import PROSE, STYLES, Printer, font, printed, scanned

ACTIVITY = Table(
    label="Table 1",
    caption="Inhibition of the kinase",
    rows=[
        ["Compound", "IC50 (μM)", "Change", "Grade"],
        ["A-21", "0.012", "-12.5", "+++"],
        ["A-22", "<0.5", "3.75", "+"],
        ["A-23", "14.6", "0.8", "++++"],
    ],
    header_rows=1,
    scripts=[Script("sub", 2, 4, 0, 1)],
    notes=["* Mean of three runs."],
)
LONG = Table(
    label="TABLE 2",
    rows=[["Example", "Yield (%)"], *([str(n), f"{20 + 0.7 * n:.1f}"] for n in range(1, 76))],
    header_rows=1,
)


def tables(pdf):
    return read_pdf(pdf, "test.pdf").items


def page(draw):
    canvas = Canvas(output := io.BytesIO(), (595, 842))
    canvas.setFont(font("STIXGeneral"), 10)
    draw(canvas)
    canvas.save()
    return output.getvalue()


@pytest.mark.parametrize("scan", [False, True], ids=["text", "ocr"])
@pytest.mark.parametrize("style", STYLES)
def test_a_table_comes_back_with_what_stands_around_it(style, scan):
    pdf = printed(ACTIVITY, style=style)
    (table,) = tables(scanned(pdf, skew=1) if scan else pdf)
    assert [[text.replace(" ", "") for text in row] for row in table.rows] == [
        [text.replace(" ", "") for text in row] for row in ACTIVITY.rows
    ]
    assert (table.label, table.caption, table.header_rows) == ("Table 1", ACTIVITY.caption, 1)
    assert [note.replace(" ", "") for note in table.notes] == ["*Meanofthreeruns."]
    assert Script("sub", 2, 4, 0, 1) in table.scripts
    assert table.before.endswith("was recorded.")
    assert (table.read_by, table.pages, table.doubtful) == ("ocr" if scan else "text", [1], [])


@pytest.mark.parametrize("style", STYLES)
def test_a_table_that_goes_on_is_one_item_and_the_next_is_another(style):
    first, second = tables(printed(LONG, ACTIVITY, style=style))
    assert (first.rows, first.label, second.label) == (LONG.rows, "TABLE 2", "Table 1")
    assert len(first.printed) > 1
    for row in range(len(first.rows)):
        assert sum(piece.place(row) is not None for piece in first.printed) == 1


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_scan_is_set_upright(turn):
    (table,) = tables(scanned(printed(ACTIVITY, style="wo"), turn=turn, skew=2))
    assert table.rows[1:] == ACTIVITY.rows[1:]
    assert abs((table.printed[0].rotation + turn + 180) % 360 - 180) < 2.1


@pytest.mark.parametrize("style", ["ep", "article"])
def test_merged_headings_keep_their_spans(style):
    rows = [
        ["Glass", "Composition", ""],
        ["", "Silica", "Soda"],
        ["A", "70.1", "12.0"],
        ["B", "68.4", "13.5"],
    ]
    spans = [Span(0, 0, 2, 1), Span(0, 1, 1, 2)]
    if style == "article":  # without rules around it, a heading stands in the row in which it is printed
        rows[0][0], rows[1][0], spans = "", "Glass", spans[1:]
    (table,) = tables(printed(Table(label="Table 3", rows=rows, spans=spans, header_rows=2), style=style))
    assert (table.rows, table.spans, table.header_rows) == (rows, spans, 2)


@pytest.mark.parametrize("style", ["ep", "article"])
def test_a_wrapped_cell_is_one_cell(style):
    rows = [
        ["No.", "Procedure", "Yield"],
        ["1", PROSE[:150].strip(), "45"],
        ["2", "as above", "61"],
        ["3", "none", "7"],
    ]
    assert tables(printed(Table(label="Table 4", rows=rows, header_rows=1), style=style))[0].rows == rows


@pytest.mark.parametrize("scan", [False, True], ids=["text", "ocr"])
@pytest.mark.parametrize("style", ["wo", "us"])
def test_a_structure_stays_a_picture_in_its_cell(style, scan):
    rows = [["Ex.", "Structure", "MS"], ["21", "", "312.1"], ["22", "", "298.2"]]
    pdf = printed(
        Table(label="TABLE 5", rows=rows, header_rows=1, images=[Image(1, 1, ""), Image(2, 1, "")]),
        style=style,
    )
    document = read_pdf(scanned(pdf) if scan else pdf, "test.pdf")
    (table,) = document.items
    assert (table.rows, [(image.row, image.column) for image in table.images]) == (rows, [(1, 1), (2, 1)])
    assert Picture.open(io.BytesIO(document.files[table.images[0].digest])).width > 300


def test_a_cell_is_found_in_the_printed_picture():
    document = read_pdf(printed(Table(rows=[["Name", "Value"], ["a", "1"], ["b", ""]])), "test.pdf")
    (piece,) = document.items[0].printed
    picture = Picture.open(io.BytesIO(document.files[piece.digest])).convert("L")

    def darkest(row, column):
        left, top, right, bottom = piece.place(row, column)
        return picture.crop((left + 4, top + 4, right - 4, bottom - 4)).getextrema()[0]

    assert (picture.size, darkest(1, 1), darkest(2, 1)) == ((piece.width, piece.height), 0, 255)


def test_a_picture_of_a_table_on_a_page_of_text_is_read_and_one_without_a_grid_is_kept():
    grid = read_pdf(printed(Table(rows=ACTIVITY.rows)), "test.pdf")
    sideways = (
        Picture.open(io.BytesIO(grid.files[grid.items[0].printed[0].digest]))
        .convert("L")
        .rotate(90, expand=True)
    )
    blot = Picture.radial_gradient("L").resize((900, 500))

    def draw(canvas):
        for top, label, picture in ((780, "Table 1", sideways), (330, "Table 2", blot)):
            canvas.drawString(80, top, label)
            canvas.drawInlineImage(
                picture, 80, top - 10 - 0.4 * picture.height, 0.4 * picture.width, 0.4 * picture.height
            )

    read, kept = tables(page(draw))
    assert (read.label, read.read_by, read.rows[2]) == ("Table 1", "ocr", ACTIVITY.rows[2])
    assert (kept.label, kept.rows, kept.images[0].digest) == ("Table 2", [[""]], kept.printed[0].digest)


def test_a_scan_is_read_from_its_pixels_whatever_its_hidden_text_says():
    scan = Picture.open(io.BytesIO(page_picture(printed(ACTIVITY, style="wo"), 1))).convert("L")

    def draw(canvas):
        canvas.drawInlineImage(scan, 0, 0, 595, 842)
        hidden = canvas.beginText(80, 700)
        hidden.setTextRenderMode(3)
        hidden.textLines("O.Ol2 l4.G\n" * 40)
        canvas.drawText(hidden)

    (table,) = tables(page(draw))
    assert (table.read_by, table.rows[1][1]) == ("ocr", "0.012")


def test_a_number_that_lost_its_point_is_in_doubt():
    rows = [["Sample", "Density"], ["A", "2.45"], ["B", "2.51"], ["C", "248"], ["D", "2.60"]]
    (table,) = tables(scanned(printed(Table(rows=rows), style="wo")))
    assert [(doubt.row, doubt.column, "point" in doubt.reason) for doubt in table.doubtful] == [(3, 1, True)]


PLAIN = [["Compound", "Vehicle", "Ratio"], *([f"A-2{n}", "oil", f"1:{n}"] for n in range(1, 9))]


def grid(canvas, top=700, pitch=18, dash=(), bar=False):
    xs, ys = [90, 230, 370, 500], [top - pitch * n for n in range(len(PLAIN) + 1)]
    canvas.setLineWidth(0.6)
    if bar:
        canvas.setFillGray(0.3)
        canvas.rect(xs[0], ys[1], xs[-1] - xs[0], pitch, fill=1, stroke=0)
    canvas.grid([xs[0], xs[-1]], ys)
    canvas.setDash(list(dash))
    canvas.lines([(x, ys[0], x, ys[-1]) for x in xs[1:-1]])
    for number, row in enumerate(PLAIN):
        canvas.setFillGray(int(bar and not number))
        for x, text in zip(xs, row, strict=False):
            canvas.drawString(x + 6, ys[number] - pitch / 2 - 3.3, text)


def tight_grid(canvas):
    """Its colons and i's line up as dashes do."""
    canvas.setFont(font("DejaVuSans"), 10)
    grid(canvas, pitch=12.5)


@pytest.mark.parametrize(
    "draw", [partial(grid, dash=(3, 2)), partial(grid, dash=(1, 2)), partial(grid, bar=True), tight_grid]
)
def test_dashed_rules_and_a_dark_header_are_not_read_as_text(draw):
    assert [table.rows for table in tables(scanned(page(draw), skew=0.7))] == [PLAIN]


@pytest.mark.parametrize(("under", "labels"), [(16, ["Table 1", "Table 2"]), (30, ["", "Table 1"])])
def test_a_caption_between_two_tables_is_the_nearer_ones(under, labels):
    def draw(canvas):
        for number, top in enumerate((700, 500), 1):
            grid(canvas, top)
            canvas.drawString(90, top - 162 - under, f"Table {number}. Doses")

    assert [table.label for table in tables(page(draw))] == labels


def test_three_columns_of_words_are_a_table_without_rules_or_label():
    rows = [["Sample", "Solvent", "Form"], *([name, "water", "needles"] for name in ("Acid", "Base", "Salt"))]
    assert [table.rows for table in tables(printed(Table(rows=rows), style="typed"))] == [rows]


def chart(canvas):
    canvas.grid(list(range(100, 501, 50)), list(range(400, 701, 50)))
    canvas.bezier(100, 400, 200, 750, 350, 420, 500, 690)
    for number in range(7):
        canvas.drawString(80, 397 + 50 * number, str(10 * number))


def claims(canvas):
    for number, (name, meaning) in enumerate(
        [("R", "is methyl;"), ("X", "is chloro;"), ("Y", "is oxygen; and"), ("Z", "is sulfur.")]
    ):
        canvas.drawString(100, 600 - 14 * number, name)
        canvas.drawString(140, 600 - 14 * number, meaning)


def sequence_listing(canvas):
    for row in range(6):
        for column, codon in enumerate(["atg", "gcc", "tta", "cga", "gat", "acc", "tgc", "aag"]):
            canvas.drawString(100 + 28 * column, 600 - 16 * row, codon)
        canvas.drawString(400, 600 - 16 * row, str(24 * row + 24))


def search_report(canvas):
    canvas.drawString(180, 770, "INTERNATIONAL SEARCH REPORT")
    canvas.grid([80, 140, 440, 520], [700, 680, 660, 640])
    for y, row in zip(
        (686, 666, 646),
        (("Category", "Citation", "Claim"), ("X", "US 1", "1-5"), ("A", "EP 2", "6")),
        strict=True,
    ):
        for x, text in zip((84, 144, 444), row, strict=True):
            canvas.drawString(x, y, text)


@pytest.mark.parametrize("scan", [False, True], ids=["text", "ocr"])
@pytest.mark.parametrize(
    "draw", [chart, claims, sequence_listing, search_report, lambda canvas: canvas.showPage()]
)
def test_no_table_is_invented(draw, scan):
    assert tables(scanned(page(draw)) if scan else page(draw)) == []


def test_numbered_prose_is_kept_as_text_without_its_line_numbers():
    printer = Printer(STYLES["ep"])
    for _ in range(12):
        printer.text()
    document = read_pdf(printer.pdf(), "test.pdf")
    assert (document.items, [passage.text for passage in document.text]) == ([], [PROSE] * 12)


@pytest.mark.parametrize("scan", [False, True], ids=["text", "ocr"])
def test_a_box_that_a_person_marks_is_read_as_a_table(scan):
    pdf = scanned(page(claims)) if scan else page(claims)
    reading = read_box(pdf, 1, (0.1, 0.25, 0.6, 0.4))
    assert (reading.table.rows[1], reading.table.pages) == (["X", "is chloro;"], [1])
    assert reading.table.printed[0].digest in reading.files
    with pytest.raises(UserError, match="Nothing is printed"):
        read_box(pdf, 1, (0.9, 0.9, 0.901, 0.901))
    with pytest.raises(UserError, match="no page 2"):
        read_box(pdf, 2, (0, 0, 1, 1))


def test_a_us_table_printed_in_blocks_keeps_each_header():
    rows = [
        ["Example", "1", "2"],
        ["CaO", "10.0", "9.5"],
        ["Example", "3", "4"],
        ["CaO", "11.0", "7.5"],
        ["MgO", "1.0", "2.5"],
    ]

    def draw(canvas):
        canvas.drawString(160, 710, "TABLE 7")
        canvas.setLineWidth(1.4)
        canvas.lines([(75, y, 292, y) for y in (702, 682, 646, 614)])
        for y, row in zip((689, 668, 654, 633, 622), rows, strict=True):
            for x, text in zip((80, 180, 250), row, strict=True):
                canvas.drawString(x, y, text)

    (table,) = tables(page(draw))
    assert (table.rows, table.header_rows, table.later_headers) == (rows, 1, [2])
