from playwright.sync_api import expect

from annotation.worker.running import run_job
from tests.annotation.learning.test_versions import add_gold


def test_a_manager_trains_promotes_downloads_and_rolls_back(team, visit):
    add_gold(team, 70, evaluation=40)
    page = visit(team.manager, "models/")
    page.get_by_role("button", name="Train").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()

    page.get_by_role("radio", name="svm").check()
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("progressbar", name="Train svm")).to_be_visible()
    run_job(team.project.jobs.latest("id").id)
    page.get_by_role("button", name="Promote version 1").click()
    expect(page.get_by_role("row", name="1 · svm In use")).not_to_contain_text("too few")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download version 1").click()
    assert download.value.suggested_filename == "patents-svm-1.npz"
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Suggestions come from the “quick” model")).to_be_visible()
