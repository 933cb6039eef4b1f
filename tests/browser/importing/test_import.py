import pytest
from playwright.sync_api import expect

from annotation.models.documents import Document
from tests.support.documents.patents import simple, us_patent
from tests.support.importing import bring, column, patent
from tests.support.team import run_jobs


def test_a_manager_uploads_files_and_reads_the_report(team, visit):
    files = {
        "pyridines.xml": us_patent(simple()),
        "toner.xml": us_patent(simple("3"), "09900002", ipc="G03G"),
        "<i>cut.xml": us_patent(simple())[:500],
    }
    page = visit(team.manager, "import/")
    page.get_by_label("Files", exact=True).set_input_files(
        [{"name": name, "mimeType": "text/xml", "buffer": data} for name, data in files.items()]
    )
    page.get_by_text("Build a corpus").click()
    page.get_by_label("IPC classes").fill("chemistry")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    report = page.get_by_role("article")
    expect(report).to_contain_text("Added 1 table from 1 new document.")
    expect(report).to_contain_text("<i>cut.xml: It is cut off before its end.")
    expect(report).to_contain_text("1 In none of the chosen IPC classes.")


@pytest.mark.parametrize("dropped", [False, True])
def test_a_folder_is_imported_with_its_paths(team, visit, tmp_path, dropped):
    folder = tmp_path / "Patente"
    files = {
        "one/patent.xml": us_patent(simple()),
        "one/patent.pdf": b"%PDF-1.4".ljust(512),
        f"{'längerer Name ' * 9}2/patent.xml": us_patent(simple("3"), "09900002"),
        "three/patent.xml": us_patent(simple())[:500],
        ".DS_Store": b"\0",
    }
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    page = visit(team.manager, "import/")
    if dropped:
        box = page.get_by_label("Files", exact=True).bounding_box()
        drag = {"x": box["x"] + 9, "y": box["y"] + 9}
        drag["data"] = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        session = page.context.new_cdp_session(page)
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", drag | {"type": step})
    else:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a folder").press("Enter")
        chooser.value.set_files(folder)
    expect(page.get_by_text("5 files")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("article")).to_contain_text("Added 2 tables from 2 new documents.")
    expect(page.locator("article .notice")).to_have_text(
        ["Patente.tar/three/patent.xml: It is cut off before its end."]
    )
    assert [bool(document.pdf) for document in Document.objects.order_by("name")] == [True, False]


def test_a_corrected_patent_is_replaced_and_a_wrong_import_removed(team, visit):
    bring(team, patent(1, body=simple("12")), patent(2))
    worked = column(team, "id")[0]
    team.a.label(worked, "RX")
    bring(
        team, files={"corrected.xml": patent(1, body=simple("<b>21</b> &lt;i&gt;")), "wrong.xml": patent(3)}
    )
    page = visit(team.manager, "import/")
    page.on("dialog", lambda dialog: dialog.accept())
    offer = page.get_by_role("form", name="US9900001B2")
    expect(offer).to_contain_text("TABLE 1: row 2, column 2 “12” became “21 <i>”.")
    latest, first = (page.get_by_role("article").nth(n) for n in (0, 1))
    first.get_by_role("button", name="Remove what it added").click()
    expect(page.get_by_role("alert")).to_contain_text("Work has been done on US9900001B2")
    offer.get_by_role("button", name="Replace").click()
    expect(offer).to_have_count(0)
    latest.get_by_role("button", name="Remove what it added").click()
    expect(latest).to_contain_text("Removed")
    assert column(team, "document__name") == ["US9900001B2", "US9900002B2"]
    assert worked in team.a.next(5)


def test_a_document_is_excluded_or_removed_on_its_page(team, visit):
    bring(team, patent(1), patent(2))
    first, second = column(team, "document")
    page = visit(team.manager, f"documents/{first}/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Exclude").click()
    expect(page.get_by_text("Excluded").first).to_be_visible()
    page.goto(page.url.replace(f"/{first}/", f"/{second}/"))
    page.get_by_role("button", name="Remove").click()
    page.wait_for_url("**/items/")
    assert column(team, "status") == ["excluded"]


def test_a_file_of_labels_is_refused_until_its_column_is_named(team, visit):
    team.add(1)
    sheet = {"name": "l.csv", "mimeType": "text/csv", "buffer": b"document,table,ana,ben\nDOC0,T1,RX,IDE\n"}
    page = visit(team.manager, "labels/")
    for name, outcome in (("", "all hold labels"), ("ben", "1 added")):
        page.get_by_label("File", exact=True).set_input_files(sheet)
        page.get_by_label("Only this column").fill(name)
        page.get_by_role("button", name="Import labels").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs()
        expect(page.get_by_text(outcome)).to_be_visible()
