import pytest
from playwright.sync_api import expect

from annotation.common.errors import ConflictError
from annotation.learning.actions.versions import promote
from annotation.worker.running import run_job
from tests.annotation.learning.test_versions import add_gold


def test_a_manager_trains_promotes_downloads_and_rolls_back(team, visit):
    add_gold(team, 70, evaluation=40)
    page = visit(team.manager, "models/")
    page.get_by_role("button", name="Train").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()

    expect(page.get_by_role("radio")).to_have_count(2)
    page.get_by_text("The paper's five models").click()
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


def test_a_manager_imports_predictions_and_an_open_page_drops_what_is_gone(team, visit, tmp_path):
    team.add(2)
    (file := tmp_path / "llm.csv").write_text("document,table,labels\nDOC0,1,RX\n")
    page = visit(team.manager, "models/")
    page.get_by_label("Predictions").set_input_files(file)
    page.get_by_label("Name of the model").fill("our-llm")
    page.get_by_role("button", name="Import predictions").click()
    expect(page.get_by_role("progressbar", name="llm.csv")).to_be_visible()
    run_job(team.project.jobs.latest("id").id)
    expect(page.get_by_role("button", name="Promote version 1")).to_be_visible()

    seen = team.manager.get("models/").json()["results"][0]["seen"]
    team.project.model_versions.all().delete()
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("No longer kept")).to_be_visible()
    expect(page.get_by_role("button", name="Promote version 1")).to_have_count(0)
    with pytest.raises(ConflictError, match="is gone"):
        promote(team.manager.member, 1, seen)
