from annotation.formats.sources import read_paths
from tests.support.documents.patents import picture, read
from tests.support.shared import SHARED, needs_shared

HEAD = """<!DOCTYPE html><html lang="en"><head><meta charset="UTF-8">
<title>{0} - Salts - Google Patents</title>
<meta name="DC.title" content="Salts "><meta name="DC.date" content="2018-03-01" scheme="dateSubmitted">
<meta name="citation_patent_application_number" content="US:15/900,001">
<meta name="DC.date" content="2020-01-07" scheme="issue">
<meta name="DC.contributor" content="Ada Okafor" scheme="inventor">
<meta name="DC.contributor" content="Alpha AG" scheme="assignee"></head>"""
FURNITURE = """<ul><li itemprop="classifications"><span itemprop="Code">C07D213/04</span>
<meta itemprop="Leaf" content="true"></li></ul><table><tr><th>Application</th><th>Filed</th></tr>
<tr itemprop="appsClaimingPriority"><td><span itemprop="applicationNumber">US201762000004P</span></td>
<td itemprop="filingDate">2017-01-01</td></tr></table>"""
RULE = '<tr><td></td><td namest="offset" nameend="2" rowsep="1" colspan="3"> </td></tr>'


def page(text, name="US9900001B2"):
    description = (
        f'<section itemprop="description"><div mxw-id="P1" lang="EN" class="description">{text}</div>'
    )
    return f"{HEAD.format(name)}<body>{description}</section>{FURNITURE}</body></html>".encode()


def paragraph(text):
    return f'<div class="description-paragraph">{text}</div>'


def row(*cells):
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def scan(number, content, source="https://images.example/", width=160):
    image = (
        f'<img id="i{number}" file="imgf00000{number}_0001.tif" wi="{width}" he="90" img-content="{content}"'
    )
    return (
        f'<div class="patent-image"><a href="#">{image} src="{source}imgf00000{number}_0001.png"></a></div>'
    )


def table_of(*groups):
    inner = "".join(f'<table cols="{columns}"><tbody>{rows}</tbody></table>' for columns, rows in groups)
    return paragraph(f'<tables id="TABLE-US-00001"><patent-tables>{inner}</patent-tables></tables>')


def test_a_page_gives_the_patent_and_none_of_its_furniture():
    head = f"{RULE}{row('', 'Min.', 'Max.')}{RULE}"
    body = row("SiO<sub>2</sub>", "30", "10<sup>2</sup>") + row("CaO", "1", "7")
    translated = '<span><span class="google-src-text">Siehe unten.</span>See below.</span>'
    (document,), skipped = read({"saved.html": page(paragraph(translated) + table_of((3, head), (3, body)))})
    (table,) = document.items
    assert (document.name, document.title, document.date, skipped) == (
        "US9900001B2",
        "Salts",
        "2020-01-07",
        [],
    )
    assert (document.applicant, document.ipc) == ("Alpha AG", ["C07D 213/04"])
    assert document.filings == ["US2017000004", "US2018900001"]
    assert (table.id, table.before, table.doubtful) == ("TABLE-US-00001", "See below.", [])
    assert table.rows == [["", "Min.", "Max."], ["SiO2", "30", "10²"], ["CaO", "1", "7"]]


def test_headers_whose_place_is_a_guess_are_doubtful():
    head = f"{RULE}{row('', 'Rat', 'Dog')}{RULE}"
    (document,), _ = read(
        {"a.html": page(table_of((3, head), (5, row("A", 1, 2, 3, 4) + row("B", 5, 6, 7, 8))))}
    )
    (table,) = document.items
    assert table.rows[0] == ["", "Rat", "", "Dog", ""]
    assert [(doubt.row, doubt.column) for doubt in table.doubtful] == [(0, 1), (0, 3)]


def test_scanned_pages_of_a_table_are_one_table_with_the_images_that_a_browser_saved():
    folder = "./page_files/"
    text = paragraph("Table 1" + scan(1, "table", folder)) + paragraph(scan(2, "drawing", folder))
    text += paragraph("Example 1" + scan(3, "drawing", folder)) + paragraph(scan(4, "table", folder))
    files = {f"page_files/imgf00000{n}_0001.png": picture(n, "PNG") for n in (1, 2, 3, 4)}
    files |= {"page.html": page(text, "WO2020999901A1"), "page_files/frame.html": b"<p>Sign in</p>"}
    (document,), skipped = read(files)
    assert [(table.label, len(table.images)) for table in document.items] == [("Table 1", 2), ("", 1)]
    assert (len(document.files), [entry.file for entry in skipped]) == (3, ["page_files/imgf000003_0001.png"])


@needs_shared
def test_real_pages():
    google = SHARED / "data/sources/google"
    (us,) = read_paths([google / "US20250368620A1.html"])
    assert (us.name, [len(table.rows) for table in us.items]) == ("US20250368620A1", [49, 39, 39])
    (wo,) = read_paths([google / "WO2024097932A1.html"])
    assert [len(table.images) for table in wo.items] == [28, 2]
