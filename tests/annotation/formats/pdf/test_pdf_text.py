"""Front pages, labels, and the characters that fonts and OCR get wrong."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from annotation.formats.base.document import SourceDocument
from annotation.formats.base.text import Text
from annotation.formats.pdf.front_page import describe
from annotation.formats.pdf.ink.pdfium import char_of
from annotation.formats.pdf.labels import find_label
from annotation.formats.pdf.reader import read_pdf
from annotation.formats.pdf.text.spelling import respell
from tests.support.documents.printing import font, scanned

LEFT = [
    "(51) International Patent Classification:",
    "      C07D 401/12 (2006.01)   A61P 35/00 (2006.01)",
    "(21) International Application Number: PCT/US2030/012345",
    "(22) International Filing Date: 30 January 2030 (30.01.2030)",
    "(30) Priority Data:",
    "      63/123,456      31 January 2029 (31.01.2029)      US",
    "(71) Applicant: EXAMPLE LABS, INC. [US/US]; 1 Main Street",
    "(72) Inventors: DOE, Jane",
    "(43) International Publication Date 06 August 2030 (06.08.2030)",
    "(54) Title: PYRIDINES AS KINASE INHIBITORS",
]


@pytest.mark.parametrize("scan", [False, True], ids=["text", "ocr"])
def test_the_front_page_describes_the_patent_and_holds_no_table(scan):
    canvas = Canvas(output := io.BytesIO(), (595, 842))
    canvas.setFont(font("STIXGeneral"), 9)
    canvas.drawString(340, 760, "(10) International Publication Number")
    canvas.drawString(360, 746, "WO 2030/123456 A1")
    for number, line in enumerate(LEFT):
        canvas.drawString(50, 700 - 16 * number, line)
    canvas.save()
    found = read_pdf(scanned(output.getvalue()) if scan else output.getvalue(), "download.pdf")
    assert (found.name, found.kind, found.date, found.items) == ("WO2030123456A1", "A1", "2030-08-06", [])
    assert (found.title, found.applicant) == ("PYRIDINES AS KINASE INHIBITORS", "EXAMPLE LABS, INC.")
    assert found.ipc == ["C07D 401/12", "A61P 35/00"]
    assert found.filings == ["US2029123456", "WOUS30012345"]


@pytest.mark.parametrize(
    ("fields", "head", "expected"),
    [
        (
            {
                "10": ["Patent No.: US 12,345,678 B2"],
                "45": ["Date of Patent: Jan. 7, 2030"],
                "30": ["Jan. 7, 2026 (EP) 26150001"],
            },
            "",
            ("US12345678B2", "2030-01-07", ["EP 26150001"]),
        ),
        (
            {
                "11": ["EP 9 876 543 A1"],
                "43": ["13.02.2030 Bulletin 2030/07"],
                "30": ["Priority: 30.10.2028 US 202863123456 P"],
            },
            "",
            ("EP9876543A1", "2030-02-13", ["US 202863123456"]),
        ),
        (
            {"31": ["優先権主張番号 特願2028-1234"], "32": ["優先日 令和10年1月6日"], "33": ["日本国(JP)"]},
            "JP 2030-4321 A 2030.1.22",
            ("JP2030004321A", "2030-01-22", ["JP 2028-1234"]),
        ),
        (
            {"10": ["申请公布号 CN 123456789 A"], "43": ["申请公布日 2030.03.05"]},
            "",
            ("CN123456789A", "2030-03-05", []),
        ),
        (
            {"11": ["공개번호 10-2030-0012345"], "43": ["공개일자 2030년02월28일"]},
            "",
            ("KR20300012345A", "2030-02-28", []),
        ),
    ],
)
def test_each_office_spells_its_numbers_and_dates_its_own_way(fields, head, expected):
    describe(document := SourceDocument(name="file", items=[]), list(fields.items()), head)
    assert (document.name, document.date, document.priorities) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("TABLE 3-continued", ("TABLE 3", "", True)),
        ("(continued)", ("", "", True)),
        ("Table (II)", ("Table (II)", "", False)),
        ("[0045] Table 2: Yields", ("Table 2", "Yields", False)),
        ("【表1】", ("表1", "", False)),
        ("表2化合物的活性", ("表2", "化合物的活性", False)),
        ("续表 2", ("表2", "", True)),
        ("Table 2 shows the yields.", None),
        ("表1に結果を示す。", None),
    ],
)
def test_labels(line, expected):
    found = find_label(Text(line))
    assert (found and (found[0], found[1].plain, found[2])) == expected


@pytest.mark.parametrize(
    ("read", "right"),
    [
        ("A1203", "Al2O3"),
        ("Si02", "SiO2"),
        ("3-y1)", "3-yl)"),
        ("1.O5", "1.05"),
        ("lgG", "IgG"),
        ("HC1", "HCl"),
    ]
    + [(text, text) for text in ("A1", "B20", "No", "C1", "y1,2", "10 ml", "Co")],
)
def test_look_alikes_are_put_right_only_where_their_neighbours_leave_no_doubt(read, right):
    assert "".join(respell(read, [None] * len(read), [False] * len(read))) == right


def test_the_signs_of_the_epos_fonts_are_not_taken_for_letters_and_digits():
    assert [char_of(ord(code), "ABCDEF+MathematicalPi1") for code in "m63#"] == list("μ±×≤")
    assert (char_of(ord("i"), "MathematicalPi3"), char_of(ord("m"), "ArialMT")) == ("\ufffd", "m")
