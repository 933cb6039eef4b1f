"""Real processes are killed while two people label. See `Deployment.labelling` for what must then hold."""

import json
import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.site.deployment import SOON, Deployment, bulk_file
from tests.support.caller import Caller
from tests.support.install import wait_until

CORRUPT_MODELS = """
from django.core.files.storage import default_storage
for version in ModelVersion.objects.all():
    with default_storage.open(version.file, "wb") as file:
        file.write(b"PK and then nothing")
"""
AS_ON_WINDOWS = """
import os, django
del os.nice, os.fork
os.environ["DJANGO_SETTINGS_MODULE"] = "chemtables_site.settings"
django.setup()
from chemtables_site import cli, worker
worker.START_METHOD = "spawn"
cli.main()
"""
COUNT_PAUSED = "print(Assignment.objects.filter(paused=True, state__in=Assignment.UNANSWERED).count())"
RESUME_AND_DIE = """
import os, signal, time
from annotation.managing.actions.batches import BatchChange, change_batch
time.sleep = lambda seconds: os.kill(os.getpid(), signal.SIGKILL)  # after the first short transaction
batch = Batch.objects.get(project__slug="patents")
change_batch(Member.operator(batch.project), batch.id, BatchChange(paused=False))
"""


@pytest.fixture(scope="module", params=["embedded", "hosted"])
def running(request, tmp_path_factory):
    if request.param == "hosted":
        request.getfixturevalue("servers_installed")
    with Deployment(
        tmp_path_factory.mktemp(request.param), request.param == "hosted", tables=2000
    ) as deployment:
        yield deployment


@pytest.fixture
def site(running):
    yield running
    running.stop_workers()


@pytest.fixture
def hosted(site):
    if not site.hosted:
        pytest.skip("the embedded set-up has no such server")
    return site


def test_the_server_is_killed_and_no_worker_runs(site):
    with site.labelling():
        site.install.kill(site.web)
        site.start_web()
    assert not site.install.healthy("/health/all/")


def test_a_worker_is_killed_in_mid_training(site):
    def learning(state):
        return [
            job["id"] for job in site.manager.get("jobs/") if (job["kind"], job["state"]) == ("learn", state)
        ]

    with site.labelling(), site.install.stalling("annotation.learning.jobs.learn.learner_of") as stalled:
        worker = site.start_worker("quick")
        stalled()
        [job] = learning("running")
        site.install.kill(worker)
        assert learning("running") == [job]
    site.skip_the_silence()
    site.start_worker("quick")
    site.manager.wait_for(job)


def test_a_promoted_models_file_is_corrupt(site):
    site.start_worker("quick")
    wait_until(lambda: site.manager.get("models/")["results"])
    site.stop_workers()
    number = site.manager.get("models/")["results"][0]["number"]
    site.manager.call("POST", f"models/{number}/promotion/")
    site.install.command("shell", "--command", CORRUPT_MODELS)
    refused = site.install.command("classify", site.folder / "first.xml", "--project", "patents", check=False)
    assert refused.returncode == 1
    assert f"Model version {number}" in refused.stderr and len(refused.stderr.splitlines()) == 1
    with site.labelling():
        site.start_worker("quick")
        wait_until(
            lambda: any(f"Model version {number}" in job["error"] for job in site.manager.get("jobs/"))
        )


def test_a_worker_is_killed_in_mid_import_and_two_take_over(site):
    before = len(site.export())
    with site.labelling():
        with site.install.stalling("annotation.importing.jobs.import_files.run") as stalled:
            worker = site.start_worker("files")
            job = site.manager.upload({"week.xml": bulk_file(10_000, 500)})
            stalled()
            site.install.kill(worker)
        tables = site.export()
        assert before < len(tables) < before + 1000
        assert set(Counter(table["document"] for table in tables).values()) == {2}
        site.skip_the_silence()
        site.start_worker("files")
        site.start_worker("files")
    site.manager.wait_for(job)
    tables = site.export()
    assert len(tables) == len({(table["document"], table["table"]) for table in tables}) == before + 1000


def disputed_project(site, count):
    """Its manager. Group A says SPECT of every table, and group B says PHYS."""
    (tables := site.folder / "disputed.xml").write_bytes(bulk_file(1, count // 2))
    site.install.command("import", tables, "--project", "disputed")
    manager = Caller.joining(site.install, "disputed", "lead", "manager")
    exported = manager.call("GET", "export/", params={"format": "jsonl"})[0].text
    places = [f"{row['document']},{row['table']}" for row in map(json.loads, exported.splitlines())]
    for group, label in [("A", "SPECT"), ("B", "PHYS")]:
        rows = ["document,table,labels", *(f"{place},{label}" for place in places)]
        (labels := site.folder / "labels.csv").write_text("\n".join(rows))
        site.install.command("importlabels", labels, "--project", "disputed", "--group", group)
    return manager


def test_a_merge_outlives_restarts_and_is_run_again_once_it_has_failed(site):
    manager = disputed_project(site, 220)  # too many to change without a job
    [merged] = [label["id"] for label in manager.get("scheme/")["labels"] if label["code"] == "PHYS"]
    manager.call("POST", f"scheme/labels/{merged}/merge/", json={"into": "SPECT"})
    [job] = [job["id"] for job in manager.get("jobs/") if job["kind"] == "rework"]

    def state():
        return manager.get(f"jobs/{job}/")["state"]

    def disputed():
        return manager.get("items/count/", status="disputed")["count"]

    with site.install.stalling("annotation.managing.jobs.rework.run") as stalled:
        for attempt, ending in enumerate((signal.SIGTERM, signal.SIGINT, signal.SIGTERM), 1):
            worker = site.start_worker("files")
            stalled(attempt)
            assert state() == "running" and disputed() < 220
            worker.send_signal(ending)
            assert worker.wait(30) == 0
            assert state() == "waiting"
        site.start_worker("files")
        for attempt in (4, 5, 6):
            runner = stalled(attempt)
            assert state() == "running"
            os.kill(runner, signal.SIGKILL)  # as when memory runs out
        assert wait_until(lambda: (now := state()) != "running" and now) == "failed"
    assert disputed() > 0
    manager.call("POST", f"jobs/{job}/retry/")
    manager.wait_for(job)
    assert manager.get("items/count/", origin="agreed", label="SPECT")["count"] == 220
    manager.call("POST", "archived/")  # so that no later test waits while it is learned


def test_a_worker_at_rest_gives_its_memory_back(site):
    worker = psutil.Process(site.start_worker("files", CHEMTABLES_WORKER_REST_SECONDS="0.5").pid)
    for number in (50_000, 50_001):
        site.manager.wait_for(site.manager.upload({"one.xml": bulk_file(number, 1)}))
        wait_until(lambda: not worker.children())
    assert "No hostname" not in site.install.log.read_text()
    assert not any("numpy" in region.path for region in worker.memory_maps())


def test_a_worker_needs_neither_nice_nor_fork(site, monkeypatch):
    monkeypatch.setattr(site.install, "program", [site.install.program[0], "-c", AS_ON_WINDOWS])
    site.start_worker("files")
    site.manager.wait_for(site.manager.upload({"one.xml": bulk_file(60_000, 1)}))


def test_two_harmonizers_settle_one_table_at_once(site):
    harmonizers = [site.manager, site.join("second", "harmonizer")]

    def settle(caller, item):
        return caller.http.post(f"{caller.url}gold/", json={"item": item, "labels": ["OTHER"]}).status_code

    with ThreadPoolExecutor(2) as pool:
        for table in site.export()[-10:]:
            assert sorted(pool.map(settle, harmonizers, [table["id"]] * 2)) == [201, 409]


def test_two_managers_save_one_form_at_once(site):
    managers = [site.manager, site.join("deputy", "manager")]
    member = next(person["id"] for person in site.manager.get("members/") if person["name"] == "deputy")

    def save(manager, path, seen, change):
        return manager.http.patch(manager.url + path, json=change, headers={"X-Seen": str(seen)}).status_code

    with ThreadPoolExecutor(2) as pool:
        for turn in range(5):
            deputy = next(person for person in site.manager.get("members/") if person["id"] == member)
            for path, seen, change in [
                (f"members/{member}/", deputy["seen"], {"harmonizes": not deputy["harmonizes"]}),
                ("settings/", site.manager.get("settings/")["seen"], {"lease_minutes": 40 + turn}),
                ("scheme/", site.manager.get("scheme/")["version"], {"guideline": f"Turn {turn}"}),
            ]:
                saves = [pool.submit(save, manager, path, seen, change) for manager in managers]
                stored, refused = sorted(future.result() for future in saves)
                assert (stored < 300, refused) == (True, 409)


def test_the_server_is_killed_while_a_batch_resumes(site):
    [batch] = site.manager.get("batches/")
    path = f"batches/{batch['id']}/"

    def paused():
        return int(site.install.command("shell", "--command", COUNT_PAUSED).stdout.split()[-1])

    site.manager.call("PATCH", path, json={"paused": True})
    dying = site.install.command("shell", "--command", RESUME_AND_DIE, check=False)
    assert dying.returncode == -signal.SIGKILL
    [batch] = site.manager.get("batches/")
    assert (batch["paused"], batch["updating"], paused() > 0) == (False, True, True)
    site.skip_the_silence()
    site.start_worker("quick")
    wait_until(lambda: not site.manager.get("batches/")[0]["updating"])
    assert paused() == 0


def test_redis_is_killed(hosted):
    hosted.start_worker("files", **SOON)
    hosted.manager.wait_for(hosted.manager.upload({"one.xml": bulk_file(20_000, 1)}))
    with hosted.labelling() as labelling_goes_on:
        hosted.redis.crash()
        job = hosted.manager.upload({"two.xml": bulk_file(20_001, 1)})
        labelling_goes_on()
        wait_until(lambda: "files" in hosted.install.health()["queues_without_worker"])
        hosted.redis.start()
    hosted.manager.wait_for(job)


def test_the_database_crashes_and_restarts(hosted):
    hosted.start_worker("files", **SOON)
    hosted.manager.wait_for(hosted.manager.upload({"three.xml": bulk_file(30_000, 1)}))
    with hosted.labelling():
        hosted.postgres.crash()
        assert hosted.install.health() == {"database": False}
        hosted.postgres.start()
    hosted.manager.wait_for(hosted.manager.upload({"four.xml": bulk_file(30_001, 1)}))


def test_the_object_storage_is_away(hosted):
    hosted.start_worker("files")
    manager = hosted.manager
    job = manager.call("POST", "exports/", json={"format": "csv"})[0].json()["id"]
    manager.wait_for(job)
    with hosted.labelling():
        hosted.store.crash()
        assert manager.http.get(f"{manager.url}exports/{job}/").status_code == 503
        assert manager.http.post(f"{manager.url}imports/", files={"files": b"a,b"}).status_code == 503
        assert manager.http.get(f"{hosted.install.url}/health/all/").json()["storage"] is False
        hosted.store.start()
    assert manager.http.get(f"{manager.url}exports/{job}/").ok
