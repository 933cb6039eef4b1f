from datetime import date, time, timedelta
from io import BytesIO

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from modelling.core.errors import UserError
from modelling.core.tables import Script, Span
from tests.support.documents.office import SCHEMAS, edited
from tests.support.reading import documents, png, results, tables, written


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        ("007", "General", "007"),
        ("1E5", "General", "1E5"),
        (7, "000", "007"),
        (85, '0.0"%"', "85.0%"),
        (85, r"0\%", "85%"),
        (-5, "+0;-0", "-5"),
        (123456, '0.0,"k"', "123.456k"),
        (10, '">"0', ">10"),
        (10, '[>=10]">"0;0.0', ">10"),
        (50, '[>10]">10";0.0', ">10"),
        (0, '0.0;-0.0;"n.d."', "n.d."),
        (0.001, '[<0.01]"<0.01";0.00', "<0.01"),
        (5, 'General" nM"', "5 nM"),
        (-5, 'General" nM"', "-5 nM"),
        ("5", '@" nM"', "5 nM"),
        ("a", '0;0;0;"n.t."', "n.t."),
        (500000, "0-00-0", "500-00-0"),
        (50000, r"#\-##\-#", "50-00-0"),
        (1.5, "# ?/?", "1 1/2"),
        (0.375, "?/8", "3/8"),
        (1.51, "# ?/?", "1.51"),
        (-5, "0;(0)", "(5)"),
        (-5, "0;[Red]0", "-5"),
        (-5, '0" °C";"−"0" °C"', "−5 °C"),
        (-5, '"pH "0;[Red]"pH "0', "-pH 5"),
        (0.5, "#.00", ".50"),
        (2.5, '0" mg"', "2.5 mg"),
        (12345, "##0.0E+0", "12.345E+3"),
        (0.00012, "0.0E-00", "1.2E-04"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "-"),
        (5, "0.0 nM", "5"),
        (date(1950, 3, 1), "mmm-yy", "Mar-50"),
        (time(1, 1), "h:mm", "1:01"),
        (time(0, 2, 3, 500000), "mm:ss.0", "02:03.5"),
        (timedelta(hours=25, minutes=1), "[h]:mm:ss", "25:01:00"),
        (5, '[>100]">"0;0', "5"),
        (12, "General", "12"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (-1.5, "0.00", "-1.50"),
        (1.23456, "0.00", "1.23456"),
        (120, "0.0", "120.0"),
        (120, "0", "120"),
        (-0.25, "0", "-0.25"),
        (0.00001, "0.00", "0.00001"),
        (0.35, "0%", "35%"),
        (100000, "0.00E+00", "1.00E+05"),
        (1234567, "#,##0", "1,234,567"),
        (5, '0.0" mg"', "5.0 mg"),
        (date(2024, 1, 2), "m\\-d", "1-2"),
        (date(2024, 1, 2), "dd/mm/yyyy", "2024-01-02"),
        (True, "General", "TRUE"),
        ("=A1+1", "General", "=A1+1"),
    ],
)
def test_values_as_shown_but_never_rounded(value, code, text):
    book = book_of([value])
    book.active["A1"].number_format = code
    assert tables("b.xlsx", written(book.save))[0].rows == [[text]]


def test_the_papers_layout():
    book = book_of(["TABLE 5"], ["TABLE 5"], [], ["Ex.", "mp"], ["1", "20"])
    book.create_sheet("empty")
    book.create_sheet("second").append(["Unlabelled Table 2"])
    book["second"].append(["only"])
    first, second = tables("US1.xlsx", written(book.save))
    assert (first.label, first.caption, first.rows) == ("TABLE 5", "", [["Ex.", "mp"], ["1", "20"]])
    assert (second.id, second.label, second.rows) == ("second", "Unlabelled Table 2", [["only"]])


def test_an_ordinary_sheet():
    lowered = CellRichText("IC", TextBlock(InlineFont(vertAlign="subscript"), "50"))
    book = book_of(
        [], [None, "Potency"], [], [None, "Ex.", lowered], [None, None, "A", "B"], [None, 1, 2.5, 3]
    )
    book.active.merge_cells("B4:B5")
    book.active.merge_cells("C4:D4")
    book.active.add_image(Image(BytesIO(png())), "B6")
    book.active["B8"] = "Measured at pH 7."
    (document,) = documents("b.xlsx", written(book.save))
    (table,) = document.items
    assert (table.caption, table.notes, table.header_rows) == ("Potency", ["Measured at pH 7."], 2)
    assert table.rows == [["Ex.", "IC50", ""], ["", "A", "B"], ["1", "2.5", "3"]]
    assert (table.spans, table.scripts) == ([Span(0, 0, 2, 1), Span(0, 1, 1, 2)], [Script("sub", 2, 4, 0, 1)])
    assert [(image.row, image.digest in document.files) for image in table.images] == [(2, True)]


def test_a_stray_cell_far_away_costs_nothing():
    book = book_of(["a", "b"])
    book.active["XFD1048576"] = "c"
    assert tables("b.xlsx", written(book.save))[0].rows == [["a", "b", ""], ["", "", "c"]]


def test_the_symbol_font_is_greek():
    unit = CellRichText("5 ", TextBlock(InlineFont(rFont="Symbol"), "m"), "M")
    book = book_of([unit, "d"])
    book.active["B1"].font = openpyxl.styles.Font(name="Symbol")
    assert tables("b.xlsx", written(book.save))[0].rows == [["5 μM", "δ"]]


def test_a_title_left_of_the_table_leaves_its_notes_notes():
    book = book_of(["Potency"], [None, "Ex.", "mp"], [None, 1, 20], [None, "* Dry."])
    (table,) = tables("b.xlsx", written(book.save))
    assert (table.caption, table.rows, table.notes) == ("Potency", [["Ex.", "mp"], ["1", "20"]], ["* Dry."])


@pytest.mark.parametrize(
    ("value", "font", "text", "doubtful"),
    [
        ("ü", Font("Wingdings"), "✓", False),
        (CellRichText("m", TextBlock(InlineFont(rFont="Arial"), "M")), Font("Symbol"), "μM", False),
        (CellRichText(TextBlock(InlineFont(strike=True), "45"), "54"), Font(), "54", True),
        (45, Font(strike=True), "", True),
        (45, Font(color="FFFFFFFF"), "", True),
        ("=A1+1", Font(), "=A1+1", True),
    ],
)
def test_a_cell_reads_as_its_fonts_show_it(value, font, text, doubtful):
    book = book_of(["x", value])
    book.active["B1"].font = font
    (table,) = tables("b.xlsx", written(book.save))
    assert (table.rows, bool(table.doubtful)) == ([["x", text]], doubtful)


def test_what_is_hidden_is_left_out_and_reported():
    book = book_of(["Ex", "Key", "Yield", "mp"], [1, 9041, 45, 20], [2, 9042, 99, 30], [3, "both", None, 40])
    book.active.merge_cells("B4:C4")
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    book.create_sheet("Old").append([1, 2])
    book["Old"].sheet_state = "veryHidden"
    document, lines, sheet = results("b.xlsx", written(book.save))
    assert [table.rows for table in document.items] == [
        [["Ex", "Yield", "mp"], ["1", "45", "20"], ["3", "both", "40"]]
    ]
    assert lines.reason == "It was read without 1 hidden row and 1 hidden column."
    assert (sheet.table, "hidden" in sheet.reason) == ("Old", True)


def test_a_value_that_its_format_hides_is_doubtful():
    book = book_of(["x", 5])
    book.active["B1"].number_format = ";;;"
    (table,) = tables("b.xlsx", written(book.save))
    assert (table.rows, len(table.doubtful)) == ([["x", ""]], 1)


def test_a_conditional_number_format_makes_a_doubt():
    book = book_of([5, 10])
    style = DifferentialStyle(numFmt=NumberFormat(200, '">"0'))
    book.active.conditional_formatting.add(
        "B1:B9", Rule("cellIs", operator="equal", formula=["10"], dxf=style)
    )
    assert [doubt.column for doubt in tables("b.xlsx", written(book.save))[0].doubtful] == [1]


@pytest.mark.parametrize(
    "changes",
    [
        [
            (f"{SCHEMAS}/{part}/2006/", f"http://purl.oclc.org/ooxml/{part}/")
            for part in ("spreadsheetml", "officeDocument")
        ],
        [('<family val="2"/>', '<family val="34"/>'), ("<fill><patternFill/></fill>", "<fill/>")],
        [('<dimension ref="A1:B2"/>', '<dimension ref="A1"/>')],
        [
            (
                "</sheetData>",
                '</sheetData><hyperlinks><hyperlink ref="A1:XFD1048576" location="A1"/></hyperlinks>',
            )
        ],
        [("</sheetData>", '</sheetData><mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>')],
        [(f' r="{place}"', "") for place in ("A1", "B1", "A2", "B2", "1", "2")],
    ],
)
def test_files_that_openpyxl_alone_would_refuse_or_choke_on(changes):
    data = edited(written(book_of(["a", "b"], [1, 2]).save), *changes)
    assert tables("b.xlsx", data)[0].rows == [["a", "b"], ["1", "2"]]


def test_an_asian_built_in_date_is_a_date():
    book = book_of([45293])
    book.active["A1"].number_format = "0.00"
    assert tables("b.xlsx", edited(written(book.save), ('numFmtId="2"', 'numFmtId="31"')))[0].rows == [
        ["2024-01-02"]
    ]


def test_a_result_that_only_holds_a_place_is_not_read_as_zero():
    data = edited(written(book_of([1, "=A1+1"]).save), ("<v></v>", "<v>0</v>"))
    (table,) = tables("b.xlsx", data)
    assert (table.rows, len(table.doubtful)) == ([["1", "=A1+1"]], 1)
    assert tables("b.xlsx", edited(data, (' fullCalcOnLoad="1"', "")))[0].rows == [["1", "0"]]


def test_rows_out_of_order_are_not_dropped():
    data = edited(written(book_of(["a"], [1]).save), ('<row r="1"', '<row r="5"'))
    with pytest.raises(UserError, match="out of order"):
        tables("b.xlsx", data)
