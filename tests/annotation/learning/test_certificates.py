"""What a lot claims is true at every moment."""

import json

import pytest

from annotation.importing.actions import revising
from annotation.learning.actions import acceptance
from annotation.models.items import Item
from annotation.models.learning import Acceptance, Learning, Suspect
from annotation.models.projects import Member, Role
from annotation.worker.running import run_job
from modelling.learning import audit_plans
from tests.support.exporting import exported
from tests.support.steps import agree, dispute, patch, state, suggest
from tests.support.team import Team, run_jobs, table


def freeze(team):
    Learning.objects.update(audit_wanted=True)
    acceptance.look_ahead(team.project, 0, 0)
    return list(Acceptance.objects.get().candidates.order_by("position").values_list("item", flat=True))


@pytest.fixture
def items(team, monkeypatch):
    """The model says RX of each. Two right answers certify a lot, or four of five, or six of eight."""
    monkeypatch.setattr(audit_plans, "audit_plan", lambda *terms: [2, 5, 8])
    ids = team.add(20)
    suggest(team)
    patch(team, "effort/", policy="bounded")
    return ids


def report(team):
    return team.manager.get("effort/audits/").json()[0]


def overrule(team, item, label):
    assert team.harmonizer.post("gold/", item=item, labels=[label]).status_code == 201


def reasons(team, **options):
    lines = map(json.loads, exported(team.project, **options).splitlines())
    return {line["reason"].partition(":")[0] for line in lines if line["gold_origin"] == "accepted"}


def test_one_expert_will_do_where_the_model_agrees_and_the_audit_checks_that_gold_too(team, items):
    assert not any(offer["suggestion"] for offer in team.b.post("next/", count=1).json()["items"])
    team.b.label(items[0], "IDE")
    for item in items[1:]:
        team.a.label(item, "RX")
    assert {state(item) for item in items[1:]} == {("gold", "confirmed")}
    assert (state(items[0]), team.a.next(5), team.b.next(5)) == (("open", ""), items[:1], [])

    first, second, *rest = freeze(team)
    assert team.b.next(5) == [first, second]
    team.b.label(first, "RX")
    team.b.label(second, "IDE")
    assert (state(first), state(second)) == (("gold", "agreed"), ("disputed", ""))
    case = team.harmonizer.get(f"items/{second}/").json()["case"]
    assert case["model"] is None
    assert "confirmed" not in {outcome["origin"] for outcome in case["history"]}
    overrule(team, second, "RX")
    acceptance.advance(team.project)
    assert (report(team)["state"], report(team)["confirmed"]) == ("certified", len(rest))


def test_whoever_may_yet_audit_confirmed_gold_does_not_see_it(team, items):
    insider = team.join("insider", Role.ANNOTATOR, "B")
    Member.objects.filter(user=insider.user).update(manages=True)
    team.a.label(items[0], "RX")
    assert state(items[0]) == ("gold", "confirmed")
    assert insider.get(f"items/{items[0]}/").json()["case"] is None
    assert not any(row["gold"] for row in insider.get("items/").json()["results"])
    assert insider.get("models/").status_code == 403


def test_confirmed_gold_that_is_too_little_to_audit_goes_to_the_other_group(team, items, monkeypatch):
    monkeypatch.setattr(audit_plans, "audit_plan", lambda *terms: [])
    for item in items:
        acceptance.look_ahead(team.project, 0, 0)
        assert not Item.objects.filter(history__status="open").exists()
        team.a.label(item, "RX")
    acceptance.look_ahead(team.project, 0, 0)
    assert team.b.next(30) == items


def test_nobody_who_may_have_seen_the_model_can_undo_its_error(team, items):
    missed, right, *_ = freeze(team)
    agree(team, missed, "IDE")
    agree(team, right)
    Suspect.objects.create(item_id=missed, gold=Item.objects.get(id=missed).gold, predicted=8, score=1)
    assert team.harmonizer.get("label-errors/").json()["results"] == []
    overrule(team, missed, "RX")
    acceptance.advance(team.project)
    found = report(team)
    assert (found["state"], found["findings"]["errors"], found["needed"]) == ("auditing", 1, 3)


def test_nobody_bears_the_model_out_with_its_labels_in_view(team, items):
    for item in items[:10]:
        team.a.label(item, "RX", comment="Odd")
    assert len(team.harmonizer.get("flags/").json()["results"]) == 10
    freeze(team)
    confirmed, unlabelled = items[0], items[-1]
    assert team.harmonizer.get("flags/").json()["results"] == []
    for person, item in ((team.harmonizer, confirmed), (team.manager, unlabelled)):
        assert person.post("gold/", item=item, labels=["RX"]).status_code == 403
    overrule(team, confirmed, "IDE")
    overrule(team, unlabelled, "RX")


def test_a_manager_may_decide_an_audits_dispute_so_its_prediction_goes_when_it_is_drawn(team, items):
    def predicted():
        lines = map(json.loads, b"".join(team.manager.get("export/").streaming_content).splitlines())
        exported = {line["id"] for line in lines if line["predicted"]}
        assert exported == {row["id"] for row in team.manager.get("items/", predicted="RX").json()["results"]}
        return exported

    drawn = freeze(team)
    assert predicted() == set(drawn[2:])
    dispute(team, drawn[0])
    assert team.manager.post("gold/", item=drawn[0], labels=["IDE"]).status_code == 201
    acceptance.advance(team.project)
    assert predicted() == set(drawn[5:])
    team.manager.post(f"effort/audits/{report(team)['id']}/revoke/")
    assert predicted() == set(drawn[1:])


def test_an_error_stays_one_when_a_twin_takes_the_audits_place(team, items):
    missed, *_ = freeze(team)
    team.add([table(items.index(missed))])
    agree(team, missed, "IDE")
    overrule(team, missed, "RX")
    revising.exclude(team.manager.member, [missed], "The wrong patent")
    assert report(team)["findings"]["errors"] == 1


def test_a_revised_audit_withdraws_the_certificate_at_once_until_further_audits_are_in(team, items):
    drawn = freeze(team)
    for item in drawn[:2]:
        agree(team, item)
    acceptance.advance(team.project)
    run_job(team.manager.post("releases/", name="before").json()["id"])
    assert (report(team)["state"], reasons(team)) == ("certified", {"Certified"})

    overrule(team, drawn[0], "IDE")
    assert (report(team)["state"], report(team)["needed"], reasons(team)) == (
        "suspended",
        3,
        {"Not certified"},
    )
    assert "The certificate is withdrawn" in team.manager.page("effort/").text
    assert "no audit certifies: 18" in team.manager.page("export/").text
    assert team.manager.get("releases/").json()[0]["certificate_withdrawn"]
    assert "has been withdrawn since" in team.manager.page("export/", release="before").text

    acceptance.advance(team.project)
    for item in team.a.next(10):
        agree(team, item)
    assert (report(team)["state"], reasons(team)) == ("certified", {"Certified"})
    assert not team.manager.get("releases/").json()[0]["certificate_withdrawn"]


def test_later_audits_that_exceed_the_limit_withdraw_the_certificate(team, items):
    drawn = freeze(team)
    for item in drawn[:2]:
        agree(team, item)
    acceptance.advance(team.project)
    Acceptance.objects.update(drawn=5)
    for item in drawn[2:5]:
        overrule(team, item, "IDE")
    assert (report(team)["state"], report(team)["findings"]["alarm"]) == ("suspended", True)


def test_audits_go_on_while_an_earlier_one_awaits_a_harmonizer(team, items):
    drawn = freeze(team)
    dispute(team, drawn[0])
    agree(team, drawn[1], "IDE")
    assert (report(team)["needed"], report(team)["disputed"]) == (4, 1)
    acceptance.advance(team.project)
    assert team.a.next(3) == drawn[2:5]


def test_the_estimates_leave_out_a_lot_as_soon_as_it_is_frozen(team, items):
    team.add(3)
    freeze(team)
    outlook = team.manager.get("effort/").json()["outlook"]
    assert (outlook["unlabelled"], outlook["decisions"]["two-groups"]) == (3, 6)


@pytest.mark.django_db
def test_a_single_group_is_counted_once_and_keeps_its_suggestions():
    team = Team(groups=("A",))
    team.add(5)
    patch(team, "effort/", policy="bounded")
    run_jobs()
    assert team.manager.get("effort/").json()["outlook"]["decisions"]["two-groups"] == 5
    assert team.a.post("next/", count=1).json()["items"][0]["suggestion"]


def test_the_record_of_a_revoked_lot_stays_as_it_was(team, items):
    drawn = freeze(team)
    agree(team, drawn[0])
    team.manager.post(f"effort/audits/{report(team)['id']}/revoke/")
    before = report(team)
    overrule(team, drawn[0], "IDE")
    agree(team, drawn[1], "IDE")
    assert report(team) == before
    assert (before["findings"]["audits"], before["waiting"]) == (1, 0)
