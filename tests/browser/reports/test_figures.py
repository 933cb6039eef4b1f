from playwright.sync_api import expect

from annotation.models.jobs import Job
from tests.support.team import run_jobs


def test_from_the_demo_to_the_tables_behind_a_confusion(team, visit):
    page = visit(team.manager, "agreement/")
    expect(page.get_by_text("Nothing to compare yet")).to_be_visible()
    page.goto("/")
    page.get_by_role("button", name="Create the demo project").click()
    page.wait_for_url("**/projects/demo/**")
    page.goto("/projects/demo/agreement/")
    expect(page.get_by_text("5 disagreements await a decision")).to_be_visible()

    page.get_by_role("link", name="PHARM and OTHER: 2").press("Enter")
    expect(page.get_by_role("link", name="US-INVENTED")).to_have_count(2)
    page.goto("/projects/demo/statistics/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Overlaps as CSV").click()
    assert "SPECT,PHYS,2" in download.value.path().read_text()


def test_opening_the_statistics_counts_the_tokens(team, visit):
    team.add(2)
    page = visit(team.manager, "statistics/")
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="Tokens per cell")).to_be_visible()
    assert Job.objects.filter(kind="count_tokens").count() == 1
