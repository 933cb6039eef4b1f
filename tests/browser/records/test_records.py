import csv
import io

from playwright.sync_api import expect

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from modelling.core.tables import Doubt, Piece, Table
from tests.browser.workbench import serious_violations
from tests.support.documents.patents import picture
from tests.support.potencies import CELLS, NAMES, import_potencies


def test_from_a_patent_to_confirmed_records_by_keys(team, visit):
    import_potencies(team.project)
    page = visit(team.a)
    page.get_by_role("link", name="Records").click()
    page.get_by_role("link", name="Table 2 to Table 3").click()
    rows, state = page.locator("#records tbody tr"), page.locator("#state")
    expect(rows.first).to_contain_text(NAMES[0])
    assert serious_violations(page) == []

    for key, text in (("u", "μM"), ("t", "Enzyme")):
        page.keyboard.press(key)
        page.keyboard.type(text)
        page.keyboard.press("Enter")
    for _ in range(4):
        page.keyboard.press("ArrowDown")
    expect(page.locator("item-view .focused")).to_have_text("120")
    expect(rows.first).to_contain_text("μM")
    page.keyboard.press("Enter")
    expect(state).to_contain_text("Confirmed")
    page.keyboard.press("Enter")
    expect(page.locator("#test")).to_have_value(CELLS)

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    lines = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [(line["unit"], line["context"][:6], line["confirmed"]) for line in lines[5:7]] == [
        ("μM", "Enzyme", "True"),
        ("nM", "Test E", "False"),
    ]


def test_a_role_turns_the_table_and_a_stale_write_shows_the_new_state(team, visit):
    composition = import_potencies(team.project)[5]
    first, second = (visit(person, f"records/{composition}/") for person in (team.a, team.b))
    expect(first.locator("#records tbody td").first).to_have_text("Tablet A")
    first.keyboard.press("ArrowLeft")
    first.keyboard.press("1")
    expect(first.locator("#records tbody td").first).to_have_text("Lactose")

    for key in ("ArrowRight", "u", "g", "Enter", "v"):
        first.keyboard.press(key)
    expect(first.get_by_label("Unit of Tablet B")).to_have_value("g")

    second.keyboard.press("Enter")
    expect(second.get_by_role("alert")).to_contain_text("has changed")
    expect(second.locator("#records tbody td").first).to_have_text("Lactose")
    expect(second.locator("#state")).to_contain_text("Corrected")


def test_a_doubtful_record_leads_to_its_place_on_the_scan_and_is_retyped(team, visit):
    piece = Piece(
        digest="ab" * 16, width=200, height=90, page=3, row_edges=[0, 30, 60, 90], column_edges=[0, 100, 200]
    )
    rows = [["Example", "Ki (nM)"], ["1", "25"], ["2", "<b>8</b>"]]
    table = Table(
        id="t", rows=rows, header_rows=1, read_by="ocr", printed=[piece], doubtful=[Doubt(2, 1, "Faint.")]
    )
    store_documents(
        team.project, [SourceDocument(name="SCAN", items=[table], files={piece.digest: picture(0, "PNG")})]
    )
    page = visit(team.a, f"records/{team.project.items.get().id}/")
    expect(page.locator("#state")).to_contain_text("1 doubtful")
    page.keyboard.press("d")
    expect(page.locator("#record-tools")).to_contain_text("<b>8</b>")
    expect(page.locator("#scan")).to_contain_text("page 3")
    assert page.locator("#scan mark").evaluate("box => [box.style.left, parseInt(box.style.top)]") == [
        "50%",
        66,
    ]
    page.keyboard.press("e")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.type("3.1")
    page.keyboard.press("Enter")
    expect(page.locator("#records tbody tr").last).to_contain_text("3.1")
    expect(page.locator("#state")).not_to_contain_text("doubtful")
