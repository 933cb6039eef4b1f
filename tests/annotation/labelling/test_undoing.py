"""A return or an exclusion can be taken back whole."""

import pytest

from annotation.models.items import Item
from annotation.models.projects import Role
from annotation.models.work import Assignment
from modelling.core.tables import Image, Table
from tests.support.steps import agree, dispute, seen, state, withdraw


def harmonize(team, item):
    dispute(team, item)
    team.manager.post("gold/", item=item, labels=["RX"], reason="Yields")


def exclude(team, item):
    team.manager.post("gold/", item=item, verdict="exclude")


def give_up(team, item):
    team.a.label(item, "RX")
    team.b.label(item, cannot_label="garbled")


def send_back(team, item):
    dispute(team, item)
    team.manager.post("gold/", item=item, verdict="return", reason="Read the note")


STATES = {
    "untouched": lambda team, item: None,
    "half answered": lambda team, item: team.a.label(item, "RX", comment="Unsure"),
    "agreed": agree,
    "disputed": dispute,
    "one could not label it": give_up,
    "harmonized": harmonize,
    "excluded": exclude,
    "returned": send_back,
    "imported": None,
}


def snapshot(team, item):
    case = team.harmonizer.get(f"items/{item}/").json()["case"]
    queued = Assignment.objects.filter(state__in=Assignment.UNANSWERED).values_list("group", flat=True)
    reason = case["history"][0]["reason"] if case["history"] else ""
    return (
        [case[name] for name in ("status", "gold", "gold_origin", "answers", "undoable")],
        set(queued),
        reason,
    )


@pytest.mark.parametrize("start", STATES)
@pytest.mark.parametrize("verdict", ["return", "exclude"])
def test_undoing_gives_back_what_was_there(team, start, verdict):
    [item] = team.add(1, gold=[] if STATES[start] else [["RX"]])
    if STATES[start]:
        STATES[start](team, item)
    before = snapshot(team, item)
    for _ in range(2):
        made = team.harmonizer.post(
            "gold/", item=item, verdict=verdict, reason="Oops", seen=seen(team.harmonizer, item)
        )
        assert [case["id"] for case in team.harmonizer.get("decisions/").json()["results"]] == [item]
        assert team.harmonizer.post("gold/undo/", item=item, seen=made.json()["seen"]).status_code == 201
        assert snapshot(team, item) == before


def test_an_exclusion_and_then_the_return_before_it_are_undone_in_turn(team):
    [item] = team.add(1)
    send_back(team, item)
    exclude(team, item)
    assert [team.manager.post("gold/undo/", item=item).status_code for _ in range(3)] == [201, 201, 409]
    assert state(item) == ("disputed", "")


def test_an_answer_given_since_the_return_stays(team):
    [item] = team.add(1)
    send_back(team, item)
    shown = seen(team.manager, item)
    team.b.label(item, "RX")
    assert team.manager.post("gold/undo/", item=item, seen=shown).status_code == 409
    team.manager.post("gold/undo/", item=item)
    assert state(item) == ("gold", "agreed")


def test_withdrawn_work_is_not_brought_back(team):
    [item] = team.add(1)
    send_back(team, item)
    withdraw(team, team.b)
    team.manager.post("gold/undo/", item=item)
    assert list(Assignment.objects.order_by("group").values_list("state", flat=True)) == [
        "answered",
        "queued",
    ]


def test_a_table_that_waited_for_its_image_waits_again(team):
    [item] = team.add([Table(id="T1", rows=[[""]], images=[Image(0, 0, "c1")])])
    exclude(team, item)
    team.manager.post("gold/undo/", item=item)
    assert (Item.objects.get().status, team.a.next()) == ("held", [])


def test_a_harmonizer_in_a_group_can_undo_their_own_return_and_learns_no_new_answer(team):
    [item] = team.add(1)
    dispute(team, item)
    insider, other = (team.join(name, Role.HARMONIZER, "A") for name in ("insider", "other"))
    shown = insider.post("gold/", item=item, verdict="return").json()["seen"]
    assert other.post("gold/undo/", item=item).status_code == 403
    team.b.label(item, "OTHER")
    assert "OTHER" not in insider.post("gold/undo/", item=item, seen=shown).json()["detail"]
    assert insider.post("gold/undo/", item=item).status_code == 201


def test_a_harmonizer_in_a_group_finds_their_own_return_under_decided_without_its_answers(team):
    [item] = team.add(1)
    agree(team, item)
    insider, other = (team.join(name, Role.HARMONIZER, "A") for name in ("insider", "other"))
    insider.post("gold/", item=item, verdict="return", reason="See the text")
    team.b.label(item, "OTHER")
    [case] = insider.get("decisions/").json()["results"]
    assert (case["answers"], [line["reason"] for line in case["history"]]) == ([], ["See the text"])
    assert other.get("decisions/").json()["results"] == []
    assert insider.post("gold/undo/", item=item, seen=case["seen"]).status_code == 201


@pytest.mark.parametrize("role", [Role.ANNOTATOR, Role.MANAGER])
def test_an_exclusion_shows_no_answer_to_a_group_that_an_undo_would_ask(team, role):
    half, untouched = team.add(2)
    reader = team.join("reader", role, "B")
    team.a.label(half, "SPECT")
    for item in (half, untouched):
        exclude(team, item)
    assert reader.get(f"items/{half}/").json()["case"] is None
    assert reader.get(f"items/{untouched}/").json()["case"]["status"] == "excluded"
    assert len(team.a.get(f"items/{half}/").json()["case"]["answers"]) == 1
    team.manager.post("gold/undo/", item=half)
    assert reader.next() == [half]


def test_a_group_that_could_not_label_learns_why_it_was_excluded_but_no_other_answer(team):
    [item] = team.add(1)
    team.a.label(item, cannot_label="garbled")
    team.b.label(item, "SPECT")
    team.harmonizer.post("gold/", item=item, verdict="exclude", reason="Unreadable")
    told, other = (person.get("history/decisions/") for person in (team.a, team.b))
    assert ("Unreadable" in told.text, "SPECT" in told.text, "SPECT" in other.text) == (True, False, True)
    team.harmonizer.post("gold/", item=item, verdict="return")
    assert (team.a.next(), team.b.next()) == ([item], [])


def test_gold_on_a_half_answered_table_is_hidden_from_the_group_that_may_yet_be_asked(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    assert team.harmonizer.post("gold/", item=item, labels=["IDE"]).status_code == 201
    assert [person.get("items/").json()["results"][0]["gold"] for person in (team.a, team.b)] == [
        ["IDE"],
        None,
    ]
