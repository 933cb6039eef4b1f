from playwright.sync_api import expect

from tests.browser.workbench import serious_violations
from tests.patents import simple, us_patent
from tests.team import run_jobs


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
    assert serious_violations(page) == []
