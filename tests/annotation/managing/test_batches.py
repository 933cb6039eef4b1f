import sys
import time
from types import SimpleNamespace

import pytest

from annotation.common.actions import transactions
from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.learning.actions.queue_order import write_ranks
from annotation.managing.actions import batches
from annotation.models.jobs import Job
from annotation.models.work import Assignment
from annotation.worker.dispatching import dispatch
from annotation.worker.running import run_job
from modelling.core.tables import Table
from tests.support.steps import agree, patch
from tests.support.team import table


def test_a_twin_in_an_urgent_batch_does_not_wait_for_its_originals_batch(team):
    _, original = team.add(2)
    patch(team, f"batches/{team.project.batches.get().id}/", paused=True)
    urgent = team.manager.post("batches/", name="Urgent", priority=5).json()["id"]
    store_documents(team.project, [SourceDocument(name="GRANT", items=[table(1)])], "Urgent")
    assert team.a.next(2) == [original]
    patch(team, f"batches/{urgent}/", paused=True)
    assert team.b.next(2) == []


def test_more_tables_of_a_known_document_are_queued_as_its_batch_is(team):
    team.add(1)
    team.project.documents.update(digest="")
    patch(team, f"batches/{team.project.batches.get().id}/", paused=True)
    whole = SourceDocument(name="DOC0", items=[table(0), Table(id="T2", rows=[["More"]])])
    assert store_documents(team.project, [whole], "Other").items == 1
    assert team.a.next(2) == []


def test_a_printed_batch_keeps_its_order_through_a_new_round_and_a_late_ranking(team):
    items = team.add(3)
    Assignment.objects.filter(item=items[2]).update(ranked=True, rank=0)
    agree(team, items[2])
    patch(team, f"batches/{team.project.batches.get().id}/", order="printed")
    write_ranks([(0.0, assignment.id) for assignment in Assignment.objects.filter(item=items[1])])
    team.manager.post("items/bulk/", action="reopen", items=items[2:])
    assert team.a.next(3) == items


def test_a_worker_finishes_a_resumption_whose_process_was_killed(team, monkeypatch, settings):
    items = team.add(3)
    batch = f"batches/{team.project.batches.get().id}/"
    patch(team, batch, paused=True)
    assert not Job.objects.filter(kind="follow_batch").exists()
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(batches, "follow", sys.exit)
        batches.change_batch(
            team.manager.member, team.project.batches.get().id, batches.BatchChange(paused=False)
        )
    assert "Its queue is being updated" in team.manager.page("batches/").text
    job = Job.objects.get(kind="follow_batch")
    assert team.manager.post(f"jobs/{job.id}/cancel/").status_code == 409
    settings.JOB_SILENCE_SECONDS = 0
    dispatch([job.queue], lambda job_id, queue: job_id == job.id and run_job(job_id))
    assert team.a.next(3) == items
    assert not team.manager.get("batches/").json()[0]["updating"]


def test_a_move_that_is_cut_short_leaves_each_document_queued_as_its_batch_is(team, monkeypatch):
    team.add(8)
    paused = team.manager.post("batches/", name="Paused", paused=True).json()["id"]
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(transactions, "time", SimpleNamespace(perf_counter=time.perf_counter, sleep=sys.exit))
        batches.move_documents(team.manager.member, team.project.items.all(), paused)
    assert set(Assignment.objects.values_list("paused", "item__document__batch__paused")) == {
        (True, True),
        (False, False),
    }
    assert team.project.events.last().text == "Moved 5 documents to the batch “Paused”."
