"""Groups, batches, bulk actions, withdrawal, training and the dashboard."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.managing.actions import reworking
from annotation.models.documents import Document
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.projects import Role
from annotation.models.work import Annotation, Assignment
from annotation.reports.actions.indexing import start_indexing
from annotation.worker.running import run_job
from modelling.core.tables import Table
from tests.support.steps import agree, withdraw
from tests.support.team import table


def found(person, **wanted):
    return [row["id"] for row in person.get("items/", **wanted).json()["results"]]


def statuses():
    return list(Item.objects.order_by("id").values_list("status", flat=True))


def index(team):
    start_indexing(team.project)
    run_job(Job.objects.get(kind="index", project=team.project, state="waiting").id)


def test_search_finds_any_part_of_a_cell_however_it_is_spelled(team):
    rows = [["4-Aminopyridine", "IC 50 (µM)", "−7.5"], ['5% "a_b"', "Δδ", "mp"]]
    wanted, _ = team.add([Table(id="T", caption="Kinase assay", rows=rows), table(1)])
    matches = team.a.get("items/count/", search="pyrid").json()
    assert (matches["count"], matches["more"], matches["unsearched"]) == (0, False, 2)
    index(team)
    for words in ["PYRID", "ic50 (μm", "-7.5", '5% "a_', "δδ", "kinase assay"]:
        assert found(team.a, search=words) == [wanted], words
    for words in ["pyridone", "%%%", "4_amino", "ineic50", "a OR b", '"""']:
        assert found(team.a, search=words) == [], words


def test_a_table_without_a_caption_is_listed_by_its_first_cells(team):
    team.add(1)
    assert team.a.get("items/").json()["results"][0]["caption"] == "Example · Yield (%) · 0 · 71"


def test_filters_tell_nothing_of_hidden_outcomes(team):
    imported, agreed, disputed = team.add(3, gold=[["RX"]])
    agree(team, agreed)
    team.a.label(disputed, "RX")
    team.b.label(disputed, "IDE")
    Document.objects.filter(items=agreed).update(ipc="A61K 31/4245; C07D 271/113")
    assert found(team.manager, label="rx") == [imported, agreed]
    assert found(team.manager, origin="agreed") == found(team.a, ipc="c07d") == found(team.a, document="oc1")
    assert found(team.a, label="RX") == [imported]
    assert found(team.a, status="disputed") == found(team.a, origin="agreed") == []
    assert [row["status"] for row in team.a.get("items/").json()["results"]] == ["gold", None, None]
    assert team.a.get("items/", stuck="harmonize").status_code == 403


def test_a_new_group_gets_the_open_items_and_its_removal_settles_them(team):
    done, begun = team.add(2)
    agree(team, done)
    team.a.label(begun, "RX")
    group = team.manager.post("groups/", name="C").json()["id"]
    assert team.manager.post("groups/", name="c").status_code == 409
    team.b.label(begun, "RX")
    third = team.join("third", group="C")
    assert (third.next(2), statuses()) == ([begun], ["gold", "open"])
    assert team.manager.send("delete", f"groups/{group}/").status_code == 409
    team.manager.send("patch", f"members/{third.member.id}/", active=False)
    assert team.manager.send("delete", f"groups/{group}/").status_code == 204
    assert statuses() == ["gold", "gold"]
    assert "has labelled" in team.manager.send("delete", f"groups/{team.a.member.group_id}/").json()["detail"]


def test_the_only_group_is_assisted(team):
    a, b = team.project.groups.all()
    team.manager.send("patch", f"members/{team.b.member.id}/", group=None)
    team.manager.send("delete", f"groups/{b.id}/")
    assert team.project.groups.get().assisted
    assert team.manager.send("patch", f"groups/{a.id}/", assisted=False).status_code == 400


def test_the_queue_follows_priority_pause_and_order(team):
    items = team.add(4)
    for place, item in enumerate(reversed(items)):
        Assignment.objects.filter(item=item).update(ranked=True, rank=place)
    team.b.label(items[2], "RX")

    def queue():
        order = team.a.next(4)
        team.manager.send("delete", f"members/{team.a.member.id}/leases/")
        return [items.index(item) for item in order]

    urgent = team.manager.post("batches/", name="Urgent", priority=5).json()["id"]
    team.manager.post("items/bulk/", action="move", items=[items[1]], batch=urgent)
    assert queue() == [1, 2, 3, 0]
    main = team.project.batches.get(name="Main").id
    team.manager.send("patch", f"batches/{main}/", order="printed")
    team.manager.send("patch", f"batches/{urgent}/", paused=True)
    assert queue() == [0, 2, 3]
    team.manager.send("patch", f"batches/{main}/", order="model", priority=9)
    team.manager.send("patch", f"batches/{urgent}/", paused=False)
    assert queue() == [2, 3, 0, 1]
    assert team.manager.send("delete", f"batches/{urgent}/").status_code == 409


@pytest.mark.parametrize("at_once", [0, 200])
def test_a_filtered_set_is_reopened_as_a_new_round(team, monkeypatch, at_once):
    monkeypatch.setattr(reworking, "AT_ONCE", at_once)
    imported, agreed, other, _twin = team.add([table(0), table(1), table(2), table(1)], gold=[["RX"]])
    agree(team, agreed)
    agree(team, other, "IDE")
    assert team.manager.post("items/bulk/?label=RX", action="reopen").status_code == 400
    changed = team.manager.post("items/bulk/?label=RX", action="reopen", everything=True).json()
    assert (changed["count"], changed["job"] is None) == (2, bool(at_once))
    run_job(changed["job"] or 0)
    assert statuses() == ["open", "open", "gold", "open"]
    assert team.a.next(5) == [imported, agreed]
    agree(team, agreed, "PHYS")
    Job.objects.update(state="waiting")  # as after a worker's death
    run_job(changed["job"] or 0)
    assert statuses() == ["open", "gold", "gold", "gold"]
    assert Annotation.objects.count() == 6


def test_a_manager_in_a_group_excludes_nothing_that_they_may_not_decide(team):
    items = team.add(2)
    lead = team.join("lead", Role.MANAGER, "A")
    assert lead.post("items/bulk/", action="exclude", items=items).status_code == 403
    team.manager.post("items/bulk/", action="exclude", items=items[:1], reason="Garbled")
    assert (statuses(), team.a.next(2)) == (["excluded", "open"], items[1:])


def test_withdrawn_answers_go_to_a_colleague_and_their_gold_is_reopened(team):
    agreed, decided, excluded, earlier = team.add(4)
    for item in (agreed, decided, excluded, earlier):
        agree(team, item)
    team.harmonizer.post("gold/", item=decided, labels=["IDE"])
    team.harmonizer.post("gold/", item=excluded, verdict="exclude")
    Assignment.objects.filter(item=earlier).update(answered=timezone.now() - timedelta(days=2))
    assert (withdraw(team, team.a, days_ago=1), withdraw(team, team.a)) == (0, 3)
    assert statuses() == ["open", "open", "excluded", "gold"]
    colleague = team.join("colleague", group="A")
    assert (team.a.next(4), team.b.next(4), colleague.next(4)) == ([], [], [agreed, decided])
    colleague.label(agreed, "RX")
    assert (statuses()[0], Annotation.objects.count()) == ("gold", 9)


def test_withdrawn_decisions_await_another(team):
    disputed, excluded = team.add(2)
    team.a.label(disputed, "RX")
    team.b.label(disputed, "IDE")
    team.harmonizer.post("gold/", item=disputed, labels=["IDE"])
    team.harmonizer.post("gold/", item=excluded, verdict="exclude")
    assert withdraw(team, team.harmonizer) == 2
    assert (statuses(), team.a.next(2)) == (["disputed", "open"], [excluded])
    assert team.harmonizer.post("gold/", item=disputed, labels=["RX"]).status_code == 201


def test_a_trainee_learns_from_gold_and_only_first_answers_score(team):
    first, second, queued = team.add(3, gold=[["RX"], ["IDE"]])
    team.harmonizer.post("gold/", item=first, labels=["RX"], reason="It lists yields.")
    assert team.manager.post("items/bulk/", action="train", everything=True).json()["count"] == 2
    assert team.a.post("training/answers/", item=first, labels=["RX"]).status_code == 403
    team.manager.send("patch", f"members/{team.a.member.id}/", trainee=True)
    assert team.a.post("next/").status_code == 403
    assert team.a.get("training/next/").json()["item"]["id"] == first
    wrong = {"correct": False, "labels": ["IDE"], "gold": ["RX"], "reason": "It lists yields."}
    for label in ("IDE", "RX"):
        assert team.a.post("training/answers/", item=first, labels=[label]).json() == wrong
    assert team.a.post("training/answers/", item=queued, labels=["RX"]).status_code == 404
    team.a.post("training/answers/", item=second, labels=["IDE"])
    [score] = team.manager.get("training/").json()["scores"]
    assert (score["answered"], score["correct"], Annotation.objects.count()) == (2, 1, 0)
    team.manager.send("delete", f"members/{team.a.member.id}/training/")
    team.manager.post("items/bulk/", action="reopen", items=[first])
    assert team.a.get("training/next/").json()["left"] == 1


def test_the_dashboard_counts_progress_pace_and_what_is_stuck(team):
    items = team.add(10)
    lead = team.join("lead", Role.MANAGER, "A")
    for person in (team.manager, team.harmonizer):
        lead.send("patch", f"members/{person.member.id}/", active=False)
    for item, label in zip(items, ["RX", "IDE"], strict=False):
        lead.label(item, "RX")
        team.b.label(item, label)
    Assignment.objects.filter(item=items[0]).update(answered=timezone.now() - timedelta(days=2, seconds=1))
    assert lead.get("dashboard/").json()["own_not_final"] == lead.post("history/final/").json()["count"] == 2
    board = lead.get("dashboard/").json()
    assert (board["items"]["finished"], board["disagreements"], board["nobody_may_harmonize"]) == (1, 0, 1)
    group = board["groups"][0]
    assert (group["answered"], group["asked"], group["per_day"]) == (2, 10, pytest.approx(1, rel=0.001))
    assert board["finish"] == str(timezone.localdate() + timedelta(days=8))
    assert board["queues_without_worker"]
    lead.send("patch", "settings/", self_harmonization=True)
    board = lead.get("dashboard/").json()
    assert (board["disagreements"], board["nobody_may_harmonize"]) == (1, 0)


def test_the_dashboard_shows_the_models_quality_only_to_those_who_see_all_its_gold(team):
    gold, _ = team.add(2, gold=[["RX"]])
    quality = {"items": 40, "micro_f1": {"value": 0.912, "interval": [0.85, 0.96]}}
    team.project.model_versions.create(
        number=1, name="quick", automatic=True, label_ids=list(range(8)), trained_on=300, quality=quality
    )
    lead = team.join("lead", Role.MANAGER, "A")
    Assignment.objects.create(item_id=gold, group=lead.member.group)
    assert b"91.2" in team.manager.page().content
    assert b"91.2" not in lead.page().content


def test_pages_take_as_many_queries_with_more_items_and_people(team):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in ["", "items/", "members/", "members/training/", "batches/", "scheme/", "log/"]:
                assert team.manager.page(path).status_code == 200
        return len(captured)

    def grow(name):
        team.add(5, gold=[["RX"]] * 3)
        team.manager.post("items/bulk/", action="train", everything=True)
        team.manager.post("members/", name=name, trainee=True)
        team.manager.post("batches/", name=name)

    grow("first")
    few = queries()
    grow("second")
    assert queries() == few


@pytest.mark.parametrize(
    "command",
    [
        ["import", "a.xml"],
        ["importlabels", "a.csv"],
        ["importpredictions", "a.csv", "--name=M"],
        ["release", "1"],
    ],
)
def test_no_command_changes_an_archived_project(team, command):
    team.configure(archived=True)
    with pytest.raises(CommandError, match="This project is archived"):
        call_command(*command, "--project", team.project.slug)
