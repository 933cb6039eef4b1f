from playwright.sync_api import expect

from modelling.core.tables import Table
from tests.support.documents.printing import printed, scanned
from tests.support.team import run_jobs


def test_a_scanned_patent_is_uploaded_and_its_table_offered_for_labelling(team, visit):
    rows = [["Compound", "Yield"], ["A-21", "45.5"], ["A-22", "61.0"]]
    scan = scanned(printed(Table(label="Table 1", rows=rows), style="wo"), skew=1)
    page = visit(team.manager, "import/")
    page.get_by_label("Files", exact=True).set_input_files(
        [{"name": "patent.pdf", "mimeType": "application/pdf", "buffer": scan}]
    )
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("article")).to_contain_text("Added 1 table from 1 new document.")
    expect(visit(team.a, "label/").get_by_role("cell", name="45.5")).to_be_visible()
