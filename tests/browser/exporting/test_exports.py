from pathlib import Path

from playwright.sync_api import expect

from tests.support.exporting import lines_of, worked_on
from tests.support.team import run_jobs


def test_choosing_counting_and_downloading(team, visit):
    worked_on(team)
    page = visit(team.manager, "export/")
    expect(page.get_by_role("heading", name="8 tables")).to_be_visible()
    page.get_by_label("Gold label").select_option("OTHER")
    expect(page.get_by_text("This export would be empty")).to_be_visible()
    page.get_by_label("Gold label").select_option("RX")
    expect(page.get_by_role("heading", name="2 tables")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert [line["gold"] for line in lines_of(Path(download.value.path()).read_bytes()).values()] == [
        ["RX"]
    ] * 2

    page.get_by_label("Excel").check()
    page.get_by_role("button", name="Prepare the file").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("row", name="patents-xlsx.zip 2 tables")).to_be_visible()


def test_labels_in_and_a_release(team, visit):
    team.add(2)
    page = visit(team.manager, "labels/")
    sheet = b"document,table,labels\nDOC0,T1,RX\nDOC7,T1,RX\n"
    page.get_by_label("File").set_input_files({"name": "l.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_role("button", name="Import labels").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("row", name="3 The project has no document 'DOC7'.")).to_be_visible()

    page.goto(team.manager.root + "export/releases/")
    page.get_by_label("Name").fill("1.0")
    page.get_by_role("button", name="Freeze a release").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="Export 1.0").click()
    expect(page.get_by_role("heading", name="2 tables in release 1.0")).to_be_visible()
