import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.utils import timezone

from annotation.common.actions.jobs import start_job, start_once
from annotation.common.actions.uploads import discard_uploads
from annotation.models.jobs import Job, Queue
from annotation.worker.dispatching import dispatch, take_back_from
from annotation.worker.running import JOBS, run_job
from chemtables_site import worker
from modelling.core.errors import UserError
from tests.support.team import Team, run_jobs

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def start(monkeypatch):
    def start_running(team, run):
        monkeypatch.setitem(JOBS, "trial", "trial_job")
        monkeypatch.setitem(sys.modules, "trial_job", SimpleNamespace(run=run))
        return start_job(team.manager.member, "trial", Queue.FILES, "A trial").id

    return start_running


def sent(queue=Queue.FILES):
    ids = []
    dispatch([queue], lambda job_id, _: ids.append(job_id))
    return ids


@pytest.mark.parametrize(
    ("error", "reason"), [(UserError("Too few."), "Too few."), (KeyError("x"), "KeyError: 'x'")]
)
def test_a_failed_job_shows_its_reason(team, start, error, reason):
    def fail(job, progress):
        raise error

    job = start(team, fail)
    run_job(job)
    status = team.manager.get(f"jobs/{job}/").json()
    assert (status["state"], status["error"]) == ("failed", reason)


def test_a_job_outlives_a_passing_database_failure_but_not_a_lasting_one(team, start):
    def fail(job, progress):
        raise OperationalError("database or disk is full")

    job, states = start(team, fail), []
    for _ in range(3):
        sent()
        run_job(job)
        states.append(Job.objects.get(id=job).state)
        Job.objects.update(heartbeat=LONG_AGO)
    assert states == ["running", "running", "failed"]
    assert "disk is full" in Job.objects.get(id=job).error


def test_two_workers_given_one_job_run_it_once(transactional_db, start):
    runs = []
    job = start(Team(), lambda job, progress: runs.append(job.id))

    def work(_):
        run_job(job)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert runs == [job]


def test_a_job_is_sent_once_and_again_if_its_message_is_lost(team, start):
    job = start(team, print)
    assert (sent(), sent()) == ([job], [])
    Job.objects.update(sent=LONG_AGO)
    assert sent() == [job]


@pytest.mark.parametrize(("failures", "state"), [(1, "waiting"), (2, "failed")])
def test_a_silent_job_is_tried_again_but_not_for_ever(team, start, failures, state):
    start(team, print)
    Job.objects.update(state="running", attempts=9, failures=failures, heartbeat=LONG_AGO)
    sent()
    assert Job.objects.get().state == state


def test_a_worker_at_rest_goes_on_looking_for_silent_jobs(team, start, settings, monkeypatch):
    settings.JOB_SILENCE_SECONDS = 0
    monkeypatch.setattr(worker, "Runner", str)
    resting = worker.Worker([Queue.FILES])
    resting._look()
    start(team, print)
    Job.objects.update(state="running", heartbeat=LONG_AGO)
    resting._look()
    assert (Job.objects.get().state, list(resting.runners)) == ("waiting", [Queue.FILES])


def test_a_cancelled_job_stops_at_its_next_report(transactional_db, start, settings):
    settings.JOB_TICK_SECONDS = 0.01
    team, steps = Team(), []

    def count(job, progress):
        team.manager.post(f"jobs/{job.id}/cancel/")
        for step in range(3000):
            progress(step, 3000)
            steps.append(step)
            time.sleep(0.01)

    run_job(start(team, count))
    assert Job.objects.get().state == "cancelled"
    assert len(steps) < 3000


def test_a_change_starts_one_learning_job_at_a_time(team):
    team.add(1)
    [job] = sent(Queue.QUICK)
    team.add(1)
    assert sent(Queue.QUICK) == []
    Job.objects.filter(id=job).update(state="done")
    assert len(sent(Queue.QUICK)) == 1
    Job.objects.update(state="done")
    assert sent(Queue.QUICK) == []


def test_repeated_work_keeps_one_waiting_job_and_one_that_ended(team):
    for _ in range(4):
        Job.objects.update(state="done")
        for _ in range(2):
            start_once(team.manager.member, "index", Queue.FILES, "Index")
    assert sorted(Job.objects.values_list("state", flat=True)) == ["done", "waiting"]


@pytest.mark.parametrize("path", ["imports/", "labels/"])
def test_an_upload_stays_for_another_attempt_and_goes_when_its_job_has_ended(team, path):
    sent = team.manager.client.post(f"/api{team.manager.root}{path}", {"files": ContentFile(b"a,b", "a.csv")})
    job = Job.objects.filter(id=sent.json()["id"])
    [upload] = job.get().arguments["uploads"]
    run_job(job.get().id)
    job.update(state="waiting")  # its end could not be recorded
    discard_uploads()
    assert default_storage.exists(upload["stored"])
    team.manager.post(f"jobs/{job.get().id}/cancel/")
    run_jobs()
    assert not default_storage.exists(upload["stored"])


def test_a_shutdown_is_no_failure_however_often_it_comes(team, start):
    start(team, print)
    for failed, state in [(False, "waiting")] * 5 + [(True, "waiting"), (True, "waiting"), (True, "failed")]:
        Job.objects.update(state="running", runner="ours")
        take_back_from("another", failed=True)
        take_back_from("ours", failed=failed)
        assert Job.objects.get().state == state


def test_a_failed_job_is_run_again(team, start):
    outcomes = iter([UserError("Not now."), None])

    def run(job, progress):
        if error := next(outcomes):
            raise error

    job = start(team, run)
    assert team.manager.post(f"jobs/{job}/retry/").status_code == 409
    run_jobs()
    assert f"jobs/{job}/retry/" in team.manager.page("").text
    assert team.manager.post(f"jobs/{job}/retry/").json()["state"] == "waiting"
    run_jobs()
    status = team.manager.get(f"jobs/{job}/").json()
    assert (status["state"], status["error"]) == ("done", "")


def test_a_change_that_failed_halfway_stays_in_view(team, start):
    stuck, *_ = [start(team, print) for _ in range(30)]
    Job.objects.update(state="failed")
    Job.objects.filter(id=stuck).update(arguments={"required": True})
    listed = [job["id"] for job in team.manager.get("jobs/").json()]
    assert (len(listed), listed[-1]) == (21, stuck)


@pytest.mark.parametrize(("days", "status"), [(6, 202), (8, 409)])
def test_a_failed_import_keeps_its_upload_for_a_week(team, days, status):
    files = {"files": ContentFile(b"a,b", "a.csv")}
    job = team.manager.client.post(f"/api{team.manager.root}imports/", files).json()["id"]
    [upload] = Job.objects.get(id=job).arguments["uploads"]
    Job.objects.update(state="failed", finished=timezone.now() - timedelta(days=days))
    discard_uploads()
    assert team.manager.post(f"jobs/{job}/retry/").status_code == status
    assert default_storage.exists(upload["stored"]) == (status == 202)
