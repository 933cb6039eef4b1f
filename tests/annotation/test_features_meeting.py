"""Cases in which one feature meets another."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.actions import acceptance, reworking
from annotation.actions.demo import create_demo
from annotation.actions.dispatching import start_learning
from annotation.actions.imports import store_documents
from annotation.actions.jobs import start_once
from annotation.actions.members import add_member
from annotation.actions.ranks import write_ranks
from annotation.actions.restoring import restore
from annotation.actions.running import run_job
from annotation.actions.uploads import discard_uploads
from annotation.formats.document import SourceDocument
from annotation.models.items import Item
from annotation.models.jobs import Job, Queue
from annotation.models.learning import Acceptance, Learning
from annotation.models.projects import Member, Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment
from annotation.queries.training import training_gold
from modelling.learning import policies
from modelling.progress import no_progress
from modelling.tables import Table
from tests.exporting import exported
from tests.steps import agree, state, withdraw
from tests.team import Team, run_jobs, table


def patch(team, path, **body):
    assert team.manager.send("patch", path, **body).status_code < 300
    team.project.refresh_from_db()


def suggest(team, code="RX"):
    """As a model would that is sure of one label everywhere."""
    team.project.items.update(evaluation=False)
    Assignment.objects.update(unassisted=False)
    for item in team.project.items.filter(status="open", suggestion=None):
        Suggestion.objects.create(item=item, labels=team.project.scheme.mask([code]), confidence=0.9999)


def remove_group(team, person):
    group = person.member.group_id
    patch(team, f"members/{person.member.id}/", group=None)
    assert team.manager.send("delete", f"groups/{group}/").status_code == 204
    team.project.refresh_from_db()


@pytest.fixture
def drawn(team, monkeypatch):
    """A frozen batch's items, in the order of its audit. Two right answers certify it, or four of five."""
    monkeypatch.setattr(policies, "audit_plan", lambda *terms: [2, 5])
    team.add(10)
    suggest(team)
    patch(team, "effort/", policy="bounded")
    Learning.objects.update(audit_wanted=True)
    acceptance.look_ahead(team.project, 0, 0)
    return list(Acceptance.objects.get().candidates.order_by("position").values_list("item", flat=True))


def certify(team, drawn):
    for item in drawn[:2]:
        team.harmonizer.post("gold/", item=item, labels=["RX"])
    acceptance.advance(team.project)
    assert state(drawn[-1]) == ("gold", "accepted")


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
    Assignment.objects.filter(item=items[2]).update(rank=0)
    agree(team, items[2])
    patch(team, f"batches/{team.project.batches.get().id}/", order="printed")
    write_ranks([(0.0, slot.id) for slot in Assignment.objects.filter(item=items[1])])
    team.manager.post("items/bulk/", action="reopen", items=items[2:])
    assert team.a.next(3) == items


def test_a_twins_imported_gold_replaces_the_models(team, drawn):
    certify(team, drawn)
    content = table(int(Item.objects.get(id=drawn[-1]).document.name.removeprefix("DOC")))
    [twin] = team.add([content], gold=[["IDE"]])
    assert state(drawn[-1]) == state(twin) == ("gold", "imported")
    assert drawn[-1] in training_gold(team.project).ids


def test_one_groups_correction_of_void_imported_gold_is_not_agreement(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.add([table(0)], gold=[["IDE"]])
    patch(team, f"scheme/labels/{team.project.scheme.label('IDE').id}/", retired=True)
    team.a.label(item, "PHYS")
    assert (state(item), team.b.next()) == (("open", ""), [item])


def test_a_label_added_later_is_known_once_both_groups_have_answered_again(team):
    [item] = team.add(1)
    agree(team, item)
    team.manager.post("scheme/labels/", code="NEW")
    agree(team, item)
    assert Item.objects.get().gold_version == 2


def test_a_new_group_gets_the_audits_first_and_unassisted(team, drawn):
    team.add(3)
    team.manager.post("groups/", name="C", assisted=True)
    assert team.join("third", group="C").next(2) == drawn[:2]
    assert not Assignment.objects.filter(item__in=drawn, unassisted=False).exists()


def test_audits_and_revoked_gold_reach_the_groups_that_replaced_the_first(team, drawn):
    certify(team, drawn)
    team.manager.post("groups/", name="C")
    remove_group(team, team.a)
    remove_group(team, team.b)
    third = team.join("third", group="C")
    assert third.next(10) == [drawn[2]]
    team.manager.post(f"effort/audits/{Acceptance.objects.get().id}/revoke/")
    assert set(third.next(10)) == set(drawn[2:])


def test_an_audit_of_accepted_gold_does_not_wait_for_a_removed_group(team, drawn):
    certify(team, drawn)
    team.a.label(drawn[2], "IDE")
    remove_group(team, team.b)
    assert state(drawn[2]) == ("gold", "agreed")


def test_audits_that_the_verdict_turned_out_not_to_need_are_still_made(team, drawn):
    agree(team, drawn[0], "IDE")
    acceptance.advance(team.project)
    certify(team, drawn)
    assert set(drawn[2:5]) <= set(team.a.next(10))


def test_accepted_gold_falls_with_the_withdrawn_audits_that_certified_it(team, drawn):
    certify(team, drawn)
    withdraw(team, team.harmonizer)
    acceptance.advance(team.project)
    assert state(drawn[-1]) == ("gold", "accepted")
    for item in drawn[:2]:
        agree(team, item, "IDE")
    acceptance.advance(team.project)
    assert (Acceptance.objects.get().state, state(drawn[-1])) == ("revoked", ("open", ""))


def test_accepted_gold_keeps_being_audited_in_a_project_where_nothing_happens(team, drawn):
    certify(team, drawn)
    team.configure(stale=False)
    for _ in range(2):
        start_learning()
        Job.objects.update(state="done")
    assert Job.objects.filter(kind="learn").count() == 1
    Job.objects.update(created=timezone.now() - timedelta(days=2))
    start_learning()
    assert Job.objects.filter(kind="learn", state="waiting").exists()


def test_a_withdrawn_decision_gives_way_to_the_imported_gold_that_it_replaced(team):
    excluded, revised = team.add(2, gold=[["RX"], ["PHYS"]])
    team.harmonizer.post("gold/", item=excluded, verdict="exclude")
    team.harmonizer.post("gold/", item=revised, labels=["IDE"])
    withdraw(team, team.harmonizer)
    assert [row["gold"] for row in team.manager.get("items/").json()["results"]] == [["RX"], ["PHYS"]]
    assert (state(revised), team.a.next()) == (("gold", "imported"), [])


def test_the_last_group_is_assisted_under_any_policy(team):
    team.add(1)
    suggest(team)
    patch(team, "effort/", policy="second-annotator")
    remove_group(team, team.b)
    assert team.a.post("next/").json()["items"][0]["suggestion"]


@pytest.mark.parametrize("group", ["B", "A"])
def test_whoever_has_seen_the_suggestion_is_never_seconded_by_it(team, group):
    [item] = team.add(1)
    suggest(team)
    assert team.b.post("next/").json()["items"][0]["suggestion"]
    patch(team, "effort/", policy="second-annotator")
    patch(team, f"members/{team.b.member.id}/", group=group)
    assert team.b.next() == [item]
    team.b.label(item, "RX")
    assert (state(item), Annotation.objects.get().shown) == (("open", ""), True)


def test_a_harmonizer_is_not_handed_what_they_returned_to_their_own_group(team):
    [item] = team.add(1)
    team.a.label(item, cannot_label="garbled")
    team.b.label(item, "RX")
    insider = team.join("insider", Role.HARMONIZER, "A")
    assert insider.post("gold/", item=item, verdict="return").status_code == 201
    assert (insider.next(), team.a.next(), team.b.next()) == ([], [item], [])


def test_the_job_that_settles_what_waited_for_a_group_cannot_be_cancelled(team, monkeypatch):
    monkeypatch.setattr(reworking, "AT_ONCE", 0)
    team.a.label(*team.add(1), "RX")
    remove_group(team, team.b)
    assert team.manager.post(f"jobs/{Job.objects.get().id}/cancel/").status_code == 409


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


def test_a_departed_manager_who_is_added_as_an_annotator_manages_nothing(team):
    former = team.join("former", Role.MANAGER)
    patch(team, f"members/{former.member.id}/", active=False)
    add_member(Member.operator(team.project), former.user, Role.ANNOTATOR)
    assert (former.get("members/").status_code, former.post("next/").status_code) == (403, 200)


def test_asking_for_more_items_than_there_are_gives_them_all(team):
    items = team.add(60)
    assert team.a.next(10_000) == items


def test_the_demos_archive_can_be_restored(team):
    demo, copy = create_demo(team.manager.user).project, Team("copy").manager.member
    restore(copy, BytesIO(exported(demo, format="archive")), no_progress)
    assert copy.project.items.count() == demo.items.count()
