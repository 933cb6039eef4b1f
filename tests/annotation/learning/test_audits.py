"""Audits, while the team and its work change around them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.learning.actions import acceptance
from annotation.learning.queries.training import training_gold
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.learning import Acceptance, Learning
from annotation.models.work import Assignment
from annotation.worker.dispatching import start_learning
from modelling.learning import audit_plans
from tests.support.steps import agree, patch, remove_group, state, suggest, withdraw
from tests.support.team import table


@pytest.fixture
def drawn(team, monkeypatch):
    """A frozen lot's items, in the order of its audit. Two right answers certify it, or four of five."""
    monkeypatch.setattr(audit_plans, "audit_plan", lambda *terms: [2, 5])
    team.add(10)
    suggest(team)
    patch(team, "effort/", policy="bounded")
    Learning.objects.update(audit_wanted=True)
    acceptance.look_ahead(team.project, 0, 0)
    return list(Acceptance.objects.get().candidates.order_by("position").values_list("item", flat=True))


def certify(team, drawn):
    for item in drawn[:2]:
        if state(item) == ("open", ""):
            team.harmonizer.post("gold/", item=item, labels=["RX"])
    acceptance.advance(team.project)
    assert state(drawn[-1]) == ("gold", "accepted")


def test_a_twins_imported_gold_replaces_the_models(team, drawn):
    certify(team, drawn)
    content = table(int(Item.objects.get(id=drawn[-1]).document.name.removeprefix("DOC")))
    [twin] = team.add([content], gold=[["IDE"]])
    assert state(drawn[-1]) == state(twin) == ("gold", "imported")
    assert drawn[-1] in training_gold(team.project).ids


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
    agree(team, drawn[0], "RX")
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
