from playwright.sync_api import expect

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from tests.support.team import run_jobs, table


def test_from_a_label_to_its_patent_its_series_and_a_comparison(team, visit):
    tables = [table(number) for number in range(4)]
    for number, each in enumerate(tables):
        each.id, each.label = f"T{number}", f"TABLE {number}"
    grant = SourceDocument(name="EP1B1", items=tables[3:], filings=["EP9"])
    application = SourceDocument(name="EP1A1", items=tables[:3], gold={"T1": ["RX"]}, filings=["EP9"])
    store_documents(team.project, [application, grant])
    page = visit(team.manager, "documents/")
    patents = page.locator(".patents td:first-child")
    expect(patents).to_have_text(["EP1B1", "EP1A1"])
    page.get_by_role("link", name="Patent", exact=True).click()
    expect(patents).to_have_text(["EP1A1", "EP1B1"])
    page.get_by_label("Has a table of").select_option("RX")
    page.get_by_role("button", name="Filter").click()
    expect(patents).to_have_text(["EP1A1"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert [line[:5] for line in download.value.path().read_text().splitlines()[1:]] == ["EP1A1"]

    page.get_by_role("link", name="RX 1").click()
    expect(page.locator("tbody a")).to_have_text(["EP1A1 · TABLE 1"])
    page.go_back()
    page.get_by_role("link", name="EP1A1").click()
    listed = page.locator(".series-list a:visible")
    expect(listed).to_have_count(3)
    page.get_by_label("Only the first of each").check()
    expect(listed).to_have_text(["TABLE 0"])
    expect(page.get_by_label("The patent to compare it with")).to_have_value("EP1B1")
    with page.expect_response("**/compare/"):
        page.get_by_role("button", name="Compare").click()
    run_jobs()
    expect(page.get_by_role("link", name="EP1A1 and EP1B1")).to_be_visible()
