"""A write applies to what its author saw."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from annotation.labelling.actions.annotations import Submission, submit
from annotation.labelling.actions.outcomes import lock_items, record_outcomes
from annotation.models.items import Gold, Item
from annotation.models.work import Assignment
from tests.support.steps import agree, dispute, patch, seen, state


def test_a_spot_check_does_not_restore_gold_that_both_groups_have_corrected(team):
    [item] = team.add(1)
    agree(team, item, "PHARM")
    shown = seen(team.harmonizer, item)
    agree(team, item, "SPECT")
    refused = team.harmonizer.post("gold/", item=item, labels=["PHARM"], seen=shown)
    assert refused.status_code == 409
    assert "Now: Gold, SPECT. Group A: SPECT. Group B: SPECT." in refused.json()["detail"]
    assert state(item) == ("gold", "agreed")


def relabel_after_a_return(team, item):
    team.manager.post("gold/", item=item, verdict="return")
    dispute(team, item)


CHANGES = {
    "a correction": lambda team, item: team.b.label(item, "OTHER"),
    "a new comment": lambda team, item: team.b.label(item, "IDE", comment="See the note"),
    "a return and the same answers again": relabel_after_a_return,
    "one's own decision in another tab": lambda team, item: team.harmonizer.post(
        "gold/", item=item, labels=["IDE"]
    ),
    "a new label": lambda team, item: team.manager.post("scheme/labels/", code="TOX"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("verdict", ["gold", "exclude", "return"])
def test_a_decision_on_a_case_that_has_changed_is_refused(team, change, verdict):
    [item] = team.add(1)
    dispute(team, item)
    decision = {"item": item, "labels": ["RX"], "verdict": verdict, "seen": seen(team.harmonizer, item)}
    CHANGES[change](team, item)
    rows = Gold.objects.count()
    assert (team.harmonizer.post("gold/", **decision).status_code, Gold.objects.count()) == (409, rows)
    made = team.harmonizer.post("gold/", **decision | {"seen": seen(team.harmonizer, item)})
    assert (made.status_code, made.json()["seen"]) == (201, seen(team.harmonizer, item))


def test_whoever_has_seen_a_colleagues_decision_may_revise_it(team):
    [item] = team.add(1)
    team.manager.post("gold/", item=item, labels=["RX"], reason="Yields")
    revision = team.harmonizer.post(
        "gold/", item=item, labels=["RX", "IDE"], seen=seen(team.harmonizer, item)
    )
    assert (revision.status_code, Gold.objects.last().reason) == (201, "Yields")
    team.harmonizer.post("gold/", item=item, labels=["RX"], reason="")
    assert Gold.objects.last().reason == ""


def test_a_run_leaves_alone_what_has_changed(team):
    same, changed = items = team.add(2)
    for item in items:
        dispute(team, item)
    shown = {item: seen(team.harmonizer, item) for item in items}
    team.b.label(changed, "OTHER")
    settled = team.harmonizer.post("gold/runs/", items=items, labels=["RX"], seen=shown).json()
    assert settled == {"decided": [same], "left": [changed]}


def answer_during(edit, person, item, code):
    """The request has read its project before the edit, and gets its turn to write after it."""
    member = person.member
    version = member.project.scheme.version
    edit()
    submit(member, Submission(item=item, key=uuid4(), labels=[code], scheme_version=version))


def test_an_answer_in_flight_is_settled_under_a_merge(team):
    [item] = team.add(1)
    team.a.label(item, "SPECT")
    path = f"scheme/labels/{team.project.scheme.label('RX').id}/merge/"
    answer_during(lambda: team.manager.post(path, into="SPECT"), team.b, item, "RX")
    assert state(item) == ("gold", "agreed")


def test_an_answer_in_flight_makes_no_gold_of_a_retired_label(team):
    [item] = team.add(1)
    team.a.label(item, "PHYS")
    path = f"scheme/labels/{team.project.scheme.label('PHYS').id}/"
    answer_during(lambda: patch(team, path, retired=True), team.b, item, "PHYS")
    assert state(item) == ("disputed", "")


def test_gold_that_a_job_prepared_before_its_label_was_retired_goes_to_a_harmonizer(team):
    items, before = team.add(1), team.a.member.project
    label = before.scheme.label("PHYS")
    patch(team, f"scheme/labels/{label.id}/", retired=True)
    record_outcomes(before, lock_items(items), Gold(labels=label.bit, origin="imported", scheme_version=1))
    assert Item.objects.values_list("status", "gold").get() == ("disputed", None)


def test_an_expired_lease_in_a_paused_batch_is_not_handed_out_again(team):
    [item] = team.add(1)
    team.a.next()
    patch(team, f"batches/{team.project.batches.get().id}/", paused=True)
    assert team.a.next() == [item]
    Assignment.objects.filter(state="leased").update(expires=timezone.now() - timedelta(seconds=1))
    assert team.a.post("next/").json()["remaining"] == {"held": 0, "skipped": 0, "paused": 1}


def test_a_page_can_ask_what_it_still_holds(team):
    decided, held = team.add(2)
    team.a.next(2)
    team.harmonizer.post("gold/", item=decided, labels=["RX"])
    assert team.a.get("leases/").json() == {"group": team.a.member.group_id, "items": [held]}
    patch(team, f"members/{team.a.member.id}/", group="B")
    assert team.a.get("leases/").json() == {"group": team.b.member.group_id, "items": []}


def test_a_skipped_item_is_not_taken_from_the_colleague_who_now_holds_it(team):
    [item] = team.add(1)
    team.a.next()
    team.a.post("skips/", item=item)
    colleague = team.join("colleague", group="A")
    colleague.next()
    assert (team.a.label(item, "RX").status_code, colleague.label(item, "RX").status_code) == (409, 201)
