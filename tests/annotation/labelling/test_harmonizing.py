import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models.items import Item
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion


def answer(team, *pairs):
    """An item for each pair of A's and B's codes; None is "cannot label"."""
    items = team.add(len(pairs))
    for item, pair in zip(items, pairs, strict=True):
        for person, codes in zip((team.a, team.b), pair, strict=True):
            person.label(item, *codes.split()) if codes else person.label(item, cannot_label="garbled")
    Item.objects.update(evaluation=False, spot_check=False)
    return items


def listed(person, path="disagreements/", **query):
    return [case["id"] for case in person.get(path, **query).json()["results"]]


def test_a_disagreement_tells_agreed_labels_from_disputed_ones(team):
    item, _ = answer(team, ("SPECT PHYS", "SPECT IDE"), ("RX", "RX"))
    [case] = team.harmonizer.get("disagreements/").json()["results"]
    assert (case["id"], case["agreed"], case["disputed"]) == (item, ["SPECT"], ["PHYS", "IDE"])
    assert [(a["group"], a["labels"]) for a in case["answers"]] == [
        ("A", ["SPECT", "PHYS"]),
        ("B", ["SPECT", "IDE"]),
    ]
    assert team.a.get("disagreements/").status_code == 403


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"pair": ["RX", "IDE"]}, [0, 1]),
        ({"pair": ["rx"]}, [0, 1]),
        ({"pair": ["IDE", "IDE"]}, [0, 1, 2]),
        ({"pair": ["RX", "PHYS"]}, []),
        ({"document": " doc2"}, [2]),
        ({"flag": "cannot-label"}, [3]),
        ({"flag": "comment"}, [1]),
    ],
)
def test_filters(team, query, expected):
    items = answer(team, ("RX", "IDE"), ("IDE", "RX"), ("RX IDE", "RX"), ("RX", None))
    team.a.label(items[0], "RX", comment="Withdrawn by the correction below")
    team.a.label(items[0], "RX")
    team.a.label(items[1], "IDE", comment="Unsure")
    assert listed(team.harmonizer, **query) == [items[n] for n in expected]


def test_like_disagreements_have_the_same_answers_in_any_order(team):
    items = answer(team, ("RX", "IDE"), ("IDE", "RX"), ("RX", "OTHER"), ("RX", None), ("RX", None))
    assert listed(team.harmonizer, like=items[0]) == [items[1]]
    assert listed(team.harmonizer, like=items[3]) == [items[4]]


def test_a_run_leaves_alone_what_is_no_longer_disputed(team):
    items = answer(team, *[("RX", "IDE")] * 3)
    team.manager.post("gold/", item=items[1], labels=["IDE"])
    settled = team.harmonizer.post("gold/runs/", items=items, labels=["RX"]).json()
    assert settled == {"decided": [items[0], items[2]], "left": [items[1]]}
    assert listed(team.harmonizer, "decisions/") == [items[2], items[0], items[1]]


def test_a_comment_on_agreed_gold_reaches_a_harmonizer(team):
    item, _ = answer(team, ("RX", "RX"), ("RX", "RX"))
    team.b.label(item, "RX", comment="Half of it is missing")
    assert (listed(team.harmonizer), listed(team.harmonizer, "flags/")) == ([], [item])
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert listed(team.harmonizer, "flags/") == []


def test_spot_checks_are_listed_apart_and_counted_per_label(team):
    items = answer(team, *[("RX", "RX")] * 4)
    Item.objects.update(spot_check=True)
    assert (listed(team.harmonizer), listed(team.harmonizer, "spot-checks/")) == ([], items)
    for item, labels in zip(items, [["RX"], ["RX"], ["RX", "IDE"], ["IDE"]], strict=True):
        team.harmonizer.post("gold/", item=item, labels=labels)
    rows = {row.pop("label"): row for row in team.harmonizer.get("spot-checks/overturned/").json()}
    assert rows["RX"] == {"checked": 4, "overturned": 1, "share": 0.25, "added": 0}
    assert rows["IDE"] == {"checked": 0, "overturned": 0, "share": None, "added": 2}


def test_the_model_is_hidden_on_the_evaluation_set_and_from_annotators(team):
    gold, item = answer(team, ("RX", "RX"), ("RX", "IDE"))
    Suggestion.objects.create(item_id=item, labels=1, confidence=0.9, source="quick", neighbours=[gold])

    def seen(person):
        similar = person.get(f"items/{item}/context/").json()["similar"]
        return bool(person.get(f"items/{item}/").json()["case"]["model"]), len(similar)

    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert (seen(team.harmonizer), seen(team.a)) == ((True, 1), (False, 0))
    Item.objects.update(evaluation=True)
    assert seen(team.harmonizer) == (False, 0)


def test_a_group_reads_the_decisions_on_its_disputes_and_nothing_before(team):
    disputed, agreed, waiting = answer(team, ("RX", "IDE"), ("RX", "RX"), ("RX", "IDE"))
    assert [team.a.get(f"items/{item}/").json()["case"] for item in (disputed, agreed)] == [None, None]
    team.harmonizer.post("gold/", item=disputed, labels=["IDE"])
    team.harmonizer.post("gold/", item=agreed, labels=["RX"])
    assert listed(team.a, "history/decisions/") == [disputed]
    own = {
        row["item"]: (row["decision"], row["correctable"]) for row in team.a.get("history/").json()["results"]
    }
    assert own == {disputed: (["IDE"], False), agreed: (["RX"], False), waiting: (None, True)}


def test_a_harmonizer_is_not_shown_disputes_that_they_annotated(team):
    answer(team, ("RX", "IDE"))
    assert listed(team.join(team.a.user.username, Role.HARMONIZER)) == []


def test_examples_are_never_items_that_one_has_yet_to_label(team):
    [item] = team.add(1)
    Item.objects.update(evaluation=False)
    team.a.label(item, "RX")
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert [e["id"] for e in team.a.get("guidelines/").json()["examples"]["RX"]] == [item]
    team.harmonizer.post("gold/", item=item, verdict="return")
    assert team.b.get("guidelines/").json()["examples"]["RX"] == []


def test_returning_an_excluded_item_also_asks_the_groups_that_were_dropped(team):
    [item] = team.add(1)
    team.a.label(item, cannot_label="garbled")
    team.harmonizer.post("gold/", item=item, verdict="exclude")
    team.harmonizer.post("gold/", item=item, verdict="return")
    assert (team.a.next(), team.b.next()) == ([item], [item])


def test_queries_do_not_grow_with_the_lists(team):
    def count():
        with CaptureQueriesContext(connection) as queries:
            for path in ("harmonize/", "harmonize/decided/", "guidelines/"):
                assert team.harmonizer.page(path).status_code == 200
            for path in ("label/", "history/", "history/decisions/"):
                assert team.a.page(path).status_code == 200
            team.harmonizer.get("disagreements/")
        return len(queries)

    counts = []
    for size in (2, 6):
        for item in answer(team, *[("RX", "IDE")] * size)[::2]:
            team.harmonizer.post("gold/", item=item, labels=["RX"])
        counts.append(count())
    assert counts[0] == counts[1]
