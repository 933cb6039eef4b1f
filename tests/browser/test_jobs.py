from playwright.sync_api import expect

from annotation.models.jobs import Job
from tests.support.team import run_jobs


def test_a_failed_job_is_run_again_from_the_overview(team, visit):
    team.add(1)
    job = Job.objects.filter(id=team.manager.post("releases/", name="1.0").json()["id"])
    job.update(state="failed", error="Its worker died 3 times before it was done.")
    page = visit(team.manager, "")
    row = page.get_by_role("row", name="Freeze the release 1.0")
    row.get_by_role("button", name="Run again").click()
    expect(row).to_contain_text("Waiting")
    run_jobs()
    expect(row).to_contain_text("Done")
