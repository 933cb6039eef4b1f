"""What people say of an item reaches those whom it is for."""

from annotation.models.items import Item
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from tests.support.steps import agree, dispute


def offer(person):
    return person.post("next/").json()["items"][0]


def test_a_returned_item_comes_with_the_reason(team):
    [item] = team.add(1)
    assert offer(team.a)["returned"] is None
    dispute(team, item)
    team.harmonizer.post("gold/", item=item, verdict="return", reason="Read the footnote")
    assert offer(team.a)["returned"] == offer(team.b)["returned"] == "Read the footnote"
    assert team.a.get("history/").json()["results"][0]["reason"] == "Read the footnote"


def test_the_reply_to_a_flag_reaches_whoever_raised_it(team):
    [item] = team.add(1)
    team.a.label(item, "RX", comment="Is a yield enough?")
    team.b.label(item, "RX")
    team.harmonizer.post("gold/", item=item, labels=["RX"], reason="It is")
    assert team.a.get("history/").json()["results"][0]["reason"] == "It is"
    assert [len(person.get("history/decisions/").json()["results"]) for person in (team.a, team.b)] == [1, 0]


def test_a_comment_survives_a_skip(team):
    [item] = team.add(1)
    team.a.next()
    team.a.post("skips/", item=item, comment="Half is missing")
    team.a.send("delete", "skips/")
    assert offer(team.a)["comment"] == "Half is missing"
    team.a.post("skips/", item=item, comment="Half is missing")
    team.join("colleague", group="A").label(item, "RX")
    team.b.label(item, "RX")
    [case] = team.harmonizer.get("flags/").json()["results"]
    assert case["remarks"] == [{"group": "A", "annotator": "patents-a", "comment": "Half is missing"}]


def test_a_refused_correction_is_not_ones_answer(team):
    [item] = team.add(1)
    dispute(team, item)
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert team.b.label(item, "OTHER").json()["kept"]
    [own] = team.b.get("history/").json()["results"]
    assert (own["labels"], own["refusal"], own["refused_correction"]["labels"]) == (["IDE"], "", ["OTHER"])
    assert team.b.get(f"items/{item}/").json()["own"] == own


def test_an_offer_says_why_it_has_no_suggestion(team):
    [item] = team.add(1)
    Assignment.objects.update(unassisted=False)
    assert [offer(person)["no_suggestion"] for person in (team.a, team.b)] == [
        "group-unassisted",
        "not-scored",
    ]
    Suggestion.objects.create(item_id=item, labels=1, confidence=0.9, source="quick")
    assert offer(team.b)["no_suggestion"] is None
    Assignment.objects.update(unassisted=True)
    assert offer(team.b)["no_suggestion"] == "tests-the-model"


def test_a_spot_check_counts_as_it_was_last_revised(team):
    revised, undone = items = team.add(2)
    for item in items:
        agree(team, item)
    Item.objects.update(spot_check=True)
    for labels in (["RX"], ["IDE"]):
        team.harmonizer.post("gold/", item=revised, labels=labels)
    team.harmonizer.post("gold/", item=undone, verdict="exclude")
    team.harmonizer.post("gold/undo/", item=undone)
    rows = {row["label"]: row for row in team.harmonizer.get("spot-checks/overturned/").json()}
    assert (rows["RX"]["checked"], rows["RX"]["overturned"], rows["IDE"]["added"]) == (1, 1, 1)
