"""While a person can correct an answer, nothing tells them whether it matched."""

import pytest

from annotation.models.projects import Role
from tests.support.steps import patch, state, withdraw
from tests.support.team import Team


@pytest.fixture
def item(team):
    [item] = team.add(1)
    team.b.label(item, "PHARM")
    return item


@pytest.fixture
def lead(team):
    """In group A, and the only one who may harmonize."""
    lead = team.join("lead", Role.MANAGER, "A")
    for person in (team.manager, team.harmonizer):
        lead.send("patch", f"members/{person.member.id}/", active=False)
    team.manager = lead
    return lead


def status(person):
    return person.get("items/").json()["results"][0]["status"]


def test_trying_one_label_after_another_shows_nothing(item, lead):
    def view(code):
        assert lead.label(item, code).status_code == 201
        board = lead.get("dashboard/").json()
        stuck = lead.get("items/", stuck="harmonize").json()["results"]
        return (
            status(lead),
            board["items"],
            board["nobody_may_harmonize"],
            stuck,
            lead.get("models/").status_code,
        )

    assert view("SPECT") == view("PHYS") == view("PHARM")
    assert state(item) == ("gold", "agreed")


def test_making_ones_answers_final_shows_their_outcomes(item, lead):
    lead.label(item, "SPECT")
    assert lead.post("history/final/").json() == {"count": 1}
    assert (status(lead), lead.get("dashboard/").json()["nobody_may_harmonize"]) == ("disputed", 1)
    assert lead.label(item, "PHARM").status_code == 409
    assert not lead.get("history/").json()["results"][0]["correctable"]


def test_leaving_the_group_for_a_look_makes_them_final(team, item, lead):
    lead.label(item, "SPECT")
    for group in (None, "A"):
        patch(team, f"members/{lead.member.id}/", group=group)
    assert lead.label(item, "PHARM").status_code == 409


def test_whoever_harmonizes_their_own_answers_corrects_them_only_until_there_is_an_outcome(team, item, lead):
    patch(team, "settings/", self_harmonization=True)
    [first] = team.add(1)
    assert [lead.label(first, code).status_code for code in ("RX", "IDE")] == [201, 201]
    assert [lead.label(item, code).status_code for code in ("SPECT", "PHARM")] == [201, 409]
    patch(team, "settings/", self_harmonization=False)
    assert (lead.label(item, "PHARM").status_code, state(item)) == (409, ("disputed", ""))


def test_a_new_round_can_be_corrected_again(team, item, lead):
    lead.label(item, "SPECT")
    lead.post("history/final/")
    lead.post("items/bulk/", action="reopen", items=[item])
    assert [lead.label(item, code).status_code for code in ("RX", "IDE")] == [201, 201]


def test_with_a_single_group_there_is_nothing_to_hide(db):
    team = Team(groups=("Solo",))
    [item] = team.add(1)
    lead = team.join("lead", Role.MANAGER, "Solo")
    lead.label(item, "RX")
    assert (status(lead), lead.label(item, "IDE").status_code) == ("gold", 201)


@pytest.mark.parametrize("verdict", ["exclude", "gold"])
def test_a_decision_that_falls_does_not_let_those_who_read_it_correct_again(team, item, verdict):
    team.a.label(item, "SPECT")
    team.harmonizer.post("gold/", item=item, verdict=verdict, labels=["PHARM"])
    assert len(team.a.get(f"items/{item}/").json()["case"]["answers"]) == 2
    if verdict == "exclude":
        team.harmonizer.post("gold/undo/", item=item)
    else:
        withdraw(team, team.harmonizer)
    assert (team.a.label(item, "PHARM").status_code, state(item)) == (409, ("disputed", ""))
