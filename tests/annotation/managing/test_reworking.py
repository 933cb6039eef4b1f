"""What a manager's changes do to work that is already done."""

from annotation.managing.actions import reworking
from annotation.managing.actions.members import add_member
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.projects import Member, Role
from tests.support.steps import agree, patch, remove_group, state, withdraw
from tests.support.team import table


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


def test_a_withdrawn_decision_gives_way_to_the_imported_gold_that_it_replaced(team):
    excluded, revised = team.add(2, gold=[["RX"], ["PHYS"]])
    team.harmonizer.post("gold/", item=excluded, verdict="exclude")
    team.harmonizer.post("gold/", item=revised, labels=["IDE"])
    withdraw(team, team.harmonizer)
    assert [row["gold"] for row in team.manager.get("items/").json()["results"]] == [["RX"], ["PHYS"]]
    assert (state(revised), team.a.next()) == (("gold", "imported"), [])


def test_the_job_that_settles_what_waited_for_a_group_cannot_be_cancelled(team, monkeypatch):
    monkeypatch.setattr(reworking, "AT_ONCE", 0)
    team.a.label(*team.add(1), "RX")
    remove_group(team, team.b)
    assert team.manager.post(f"jobs/{Job.objects.get().id}/cancel/").status_code == 409


def test_a_departed_manager_who_is_added_as_an_annotator_manages_nothing(team):
    former = team.join("former", Role.MANAGER)
    patch(team, f"members/{former.member.id}/", active=False)
    add_member(Member.operator(team.project), former.user, Role.ANNOTATOR)
    assert (former.get("members/").status_code, former.post("next/").status_code) == (403, 200)
