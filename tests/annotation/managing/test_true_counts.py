"""Counts and logs say what happened, not what was asked."""

from datetime import date

import pytest
from django.utils import timezone

from annotation.common.actions import transactions
from annotation.managing.actions import reworking
from annotation.managing.jobs import rework
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.work import Assignment
from annotation.worker.running import run_job
from tests.support.steps import agree, dispute


def logged(team, start):
    return list(
        team.project.events.filter(text__startswith=start).order_by("id").values_list("text", flat=True)
    )


def bulk(team, action, query="", **body):
    return team.manager.post(f"items/bulk/{query}", action=action, **body).json()["count"]


def test_tables_are_excluded_once(team):
    items = team.add(3)
    assert [bulk(team, "exclude", items=items[:end]) for end in (2, 3)] == [2, 1]
    assert logged(team, "Excluded") == ["Excluded 2 tables.", "Excluded 1 table."]
    document = Item.objects.first().document_id
    assert team.manager.post(f"documents/{document}/exclude/").json()["count"] == 0
    assert logged(team, "Excluded DOC0") == ["Excluded DOC0: 0 tables."]


def test_documents_are_moved_once_and_exercises_given_once(team):
    items = team.add(3, gold=[["RX"]] * 3)
    batch = team.manager.post("batches/", name="Later").json()["id"]
    assert [bulk(team, "move", items=items[:end], batch=batch) for end in (2, 3)] == [2, 1]
    assert logged(team, "Moved")[-1] == "Moved 1 document to the batch “Later”."
    assert [bulk(team, "train", items=items[:end]) for end in (2, 3, 3)] == [2, 1, 0]
    assert logged(team, "Gave") == ["Gave trainees 2 new exercises.", "Gave trainees 1 new exercise."]


def test_a_withdrawal_that_is_cancelled_logs_what_it_withdrew(team, monkeypatch):
    monkeypatch.setattr(reworking, "AT_ONCE", 0)
    monkeypatch.setattr(transactions, "MAX_CHUNK", 1)
    for item in team.add(13):
        team.a.label(item, "RX")
    today = str(timezone.localdate())
    job = team.manager.post(f"members/{team.a.member.id}/withdrawal/", first=date(2020, 1, 1), last=today)
    job = Job.objects.get(id=job.json()["job"])
    assert "not final yet" in team.manager.page("log/").text

    def cancel_after_eleven(done, total):
        if done == 11:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rework.run(job, cancel_after_eleven)
    team.manager.post(f"jobs/{job.id}/cancel/")
    assert Assignment.objects.filter(state="answered").count() == 2
    assert logged(team, "Withdrew")[0].endswith(": 11 tables.")
    assert "It stopped after 11 tables" in team.manager.page().text
    assert "not final yet" not in team.manager.page("log/").text
    Job.objects.update(state="waiting")  # as after a worker's death
    run_job(job.id)
    [line] = logged(team, "Withdrew")
    assert line.endswith(": 13 tables.")


def test_a_cancelled_import_says_what_stays(team):
    team.add(3)
    record = team.project.imports.create(title="Import many.zip")
    Item.objects.update(imported_by=record)
    job = team.project.jobs.create(kind="import_files", title=record.title, arguments={"record": record.id})
    team.manager.post(f"jobs/{job.id}/cancel/")
    assert team.manager.get(f"jobs/{job.id}/").json()["kept"] == 3
    for page in ("", "import/"):
        assert "It stopped after 3 tables" in team.manager.page(page).text


def test_reopening_all_that_match_requeues_excluded_tables_only_if_they_are_asked_for(team):
    gold, first, second = team.add(3, gold=[["RX"]])
    bulk(team, "exclude", items=[first, second])
    assert (bulk(team, "reopen", everything=True), team.a.next(3)) == (1, [gold])
    assert bulk(team, "reopen", items=[first]) == 1
    assert bulk(team, "reopen", "?status=excluded", everything=True) == 1
    assert team.a.next(3) == [gold, first, second]


def test_a_table_that_is_excluded_before_the_job_reopens_it_stays_excluded(team, monkeypatch):
    items = team.add(3, gold=[["RX"]] * 3)
    monkeypatch.setattr(reworking, "AT_ONCE", 2)
    job = team.manager.post("items/bulk/", action="reopen", everything=True).json()["job"]
    bulk(team, "exclude", items=items[:1])
    run_job(job)
    assert logged(team, "Reopened") == ["Reopened 2 tables as a new round."]


def test_the_project_is_done_only_once_its_disputes_are_decided(team):
    def finish():
        return team.manager.page().text.split("<dt>Expected finish")[1].split("<dd>")[1].split("</dd>")[0]

    agreed, disputed = team.add(2)
    assert "Not known" in finish()
    agree(team, agreed)
    dispute(team, disputed)
    assert finish() == "1 to decide"
    team.harmonizer.post("gold/", item=disputed, labels=["RX"])
    assert finish() == "Done"


def test_a_table_that_nobody_has_opened_is_not_being_labelled(team):
    team.add(1)
    page = team.manager.page("items/").text
    assert '<span class="badge">Awaiting labels</span>' in page
    assert "Being labelled" not in page
