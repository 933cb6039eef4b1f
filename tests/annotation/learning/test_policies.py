from datetime import timedelta

import pytest
from django.db.models import F

from annotation.common.actions.projects import mark_stale
from annotation.learning.queries.training import training_sets_of
from annotation.models.items import Item
from annotation.models.learning import Acceptance
from annotation.models.projects import Member, Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from modelling.learning.training_set import AWAY
from tests.support.corpus import invented
from tests.support.steps import state
from tests.support.team import run_jobs


@pytest.fixture
def truth(team):
    """The code of each unlabelled table, in a project whose model has learned them all."""
    tables, codes = invented(200, in_jargon=0)
    ids = team.add(tables, [[code] for code in codes[:120]])
    run_jobs()
    return dict(zip(ids[120:], codes[120:], strict=True))


def choose(team, **changes):
    assert team.manager.send("patch", "effort/", **changes).status_code == 200
    run_jobs()


def sure_items(truth):
    sure = Suggestion.objects.filter(item__in=truth, item__evaluation=False, confidence__gt=0.9)
    return list(sure.values_list("item", flat=True))


def test_the_model_seconds_only_an_unassisted_answer_that_it_is_sure_of(team, truth):
    assisted = next(item for item in team.b.next(5) if item in sure_items(truth))
    team.b.post("skips/", item=assisted)
    choose(team, policy="second-annotator")
    same, other, unsure = [
        item for item in sure_items(truth) if not Item.objects.get(id=item).handouts.exists()
    ][:3]
    evaluation = Item.objects.filter(id__in=truth, evaluation=True).first().id
    Suggestion.objects.filter(item=unsure).update(confidence=0.6)
    for item in (same, unsure, evaluation):
        team.a.label(item, truth[item])
    team.a.label(other, "OTHER")
    team.b.label(assisted, truth[assisted])
    assert state(same) == ("gold", "confirmed")
    assert {state(item) for item in (other, unsure, evaluation, assisted)} == {("open", "")}
    assert same not in team.b.next(50)

    team.a.label(same, truth[same])
    assert state(same) == ("gold", "confirmed")
    team.a.label(same, "OTHER")
    team.a.label(same, truth[same])
    assert state(same) == ("open", "")
    team.b.label(same, truth[same])
    assert state(same) == ("gold", "agreed")


def test_under_the_second_annotator_the_groups_start_on_different_items_unassisted(team, truth):
    choose(team, policy="second-annotator")
    offers = team.b.post("next/", count=10).json()["items"]
    both = set(team.a.next(10)) & {offer["id"] for offer in offers}
    assert not Item.objects.filter(id__in=both, evaluation=False).exists()
    assert not any(offer["suggestion"] for offer in offers)


def audit(team, answer, count=1):
    """Both groups label the head of the queue."""
    offers = team.b.post("next/", count=count).json()["items"]
    for offer in offers:
        assert offer["suggestion"] is None
        team.a.label(offer["id"], answer(offer["id"]))
        team.b.label(offer["id"], answer(offer["id"]))
    run_jobs()
    return [offer["id"] for offer in offers]


def latest(team):
    return team.manager.get("effort/audits/").json()[0]


def test_accepted_gold_is_certified_audited_further_and_revoked_in_one_step(team, truth):
    choose(team, policy="bounded", error_limit=0.3)
    lot = latest(team)
    assert (lot["state"], lot["waiting"]) == ("auditing", lot["plan"][0])
    audit(team, truth.get, lot["waiting"] - 1)
    assert (latest(team)["waiting"], latest(team)["accepted"]) == (1, 0)
    audit(team, truth.get)
    accepted = dict(Item.objects.filter(gold_origin="accepted").values_list("id", "gold"))
    for_experts = Item.objects.filter(candidacies__isnull=False, evaluation=True, status="open").count()
    assert len(accepted) == latest(team)["accepted"] == lot["size"] - lot["plan"][0] - for_experts
    assert all(team.project.scheme.codes(gold) == [truth[item]] for item, gold in accepted.items())
    assert set(accepted).isdisjoint(training_sets_of(team.project)[1].ids.tolist())
    assert not Item.objects.filter(id__in=accepted, evaluation=True).exists()

    [follow_up] = team.a.next()
    team.a.label(follow_up, "OTHER")
    assert state(follow_up) == ("gold", "accepted")
    team.b.label(follow_up, "OTHER")
    assert state(follow_up) == ("gold", "agreed")
    missed = {
        label["code"]: label["missed"] for label in latest(team)["findings"]["labels"] if label["missed"]
    }
    assert missed == {"OTHER": 1}
    waiting = latest(team)["waiting"]
    Acceptance.objects.update(certified=F("certified") - timedelta(days=31))
    new = team.add(invented(10, seed=5)[0])
    run_jobs()
    assert latest(team)["waiting"] > waiting
    assert {state(item) for item in new} == {("open", "")}

    assert team.manager.post(f"effort/audits/{lot['id']}/revoke/").status_code == 204
    assert {state(item) for item in accepted if item != follow_up} == {("open", "")}
    assert not Assignment.objects.filter(state="dropped").exists()
    assert team.manager.post(f"effort/audits/{lot['id']}/revoke/").status_code == 409
    run_jobs()
    assert Acceptance.objects.count() == 1
    assert team.manager.post("effort/audits/").status_code == 204
    run_jobs()
    assert latest(team)["plan"][0] > lot["plan"][0]


def test_a_disputed_audit_holds_up_the_verdict_and_errors_end_it(team, truth):
    choose(team, policy="bounded", error_limit=0.3)
    [disputed] = team.a.next()
    team.a.label(disputed, truth[disputed])
    team.b.label(disputed, "OTHER")
    later = Acceptance.objects.get().candidates.filter(position__range=(1, 25)).values_list("item", flat=True)
    for item in later[:15]:
        team.a.label(item, truth[item])
        team.b.label(item, truth[item])
    run_jobs()
    assert latest(team)["state"] == "auditing"
    assert team.harmonizer.get(f"items/{disputed}/").json()["case"]["model"] is None
    team.harmonizer.post("gold/", item=disputed, verdict="exclude")
    for item in later[:10]:
        team.harmonizer.post("gold/", item=item, labels=["OTHER"])
    run_jobs()
    assert Acceptance.objects.earliest("id").state == "failed"
    assert not Item.objects.filter(gold_origin="accepted").exists()


def test_with_too_little_evidence_nothing_is_accepted_and_the_audits_needed_are_named(team, truth):
    choose(team, policy="bounded")
    assert not Acceptance.objects.exists()
    assert "108 audits" in team.manager.post("effort/audits/").json()["detail"]
    assert "108 audits" in team.manager.page("effort/").text
    decisions = team.manager.get("effort/").json()["outlook"]["decisions"]
    assert decisions["second-annotator"] < decisions["bounded"] == decisions["two-groups"] == 2 * len(truth)


def test_new_terms_end_the_audit(team, truth):
    choose(team, policy="bounded", error_limit=0.3)
    choose(team, error_limit=0.05)
    assert Acceptance.objects.get().state == "revoked"
    assert not Assignment.objects.filter(unassisted=True, item__evaluation=False).exists()
    assert team.manager.send("patch", "effort/", error_limit=3).status_code == 400
    assert team.harmonizer.send("patch", "effort/", policy="two-groups").status_code == 403


def test_a_lot_frozen_while_the_policy_changed_is_not_judged(team, truth):
    choose(team, policy="bounded", error_limit=0.3)
    team.configure(policy="two-groups", stale=True)
    run_jobs()
    assert Acceptance.objects.get().state == "revoked"


def test_a_manager_in_a_group_sees_nothing_that_rests_on_the_other_groups_answers(team, truth):
    insider = team.join("insider", Role.ANNOTATOR, "B")
    Member.objects.filter(user=insider.user).update(manages=True)
    assert insider.get("effort/").json()["outlook"]
    for item in sure_items(truth)[:AWAY]:
        team.a.label(item, "OTHER")
    mark_stale(team.project)
    run_jobs()
    assert insider.get("effort/").json()["outlook"] is None
    assert team.manager.get("effort/").json()["outlook"]
