import pytest
from django.utils import timezone

from annotation.learning.actions.label_errors import replace_suspects
from annotation.models.items import Item
from annotation.models.learning import Learning, Suspect


def review(team, *doubts):
    """As the worker would, with (item, the model's label, rival) for each doubt."""
    gold, mask = dict(Item.objects.values_list("id", "gold")), team.project.scheme.mask
    suspects = [
        Suspect(item_id=item, gold=gold[item], predicted=mask([code]), score=0.6, rival_id=rival)
        for item, code, rival in doubts
    ]
    replace_suspects(team.project, suspects)


def listed(team):
    return [error["id"] for error in team.harmonizer.get("label-errors/").json()["results"]]


def test_the_scores_of_the_first_release_are_not_shown_as_chances(team):
    (item,) = team.add(1, gold=[["RX"]])
    review(team, (item, "IDE", None))
    Learning.objects.update_or_create(project=team.project, defaults={"reviewed": timezone.now()})
    assert listed(team) == [item]
    assert "likely to be wrong" not in team.harmonizer.page("label-errors/").text
    Learning.objects.update(unfamiliar={"items": 0})
    assert "60% likely to be wrong" in team.harmonizer.page("label-errors/").text


def test_a_correction_stays_off_the_list_though_the_model_disputes_it(team):
    corrected, other = team.add(2, gold=[["RX"], ["RX"]])
    doubts = (corrected, "IDE", None), (other, "IDE", None)
    review(team, *doubts)
    assert listed(team) == [corrected, other]
    assert team.harmonizer.post("gold/", item=corrected, labels=["PHARM"]).status_code == 201
    for _ in range(2):
        review(team, *doubts)
        assert listed(team) == [other]


@pytest.mark.parametrize(
    ("decision", "stays"),
    [({"labels": ["RX"]}, False), ({"verdict": "exclude"}, False), ({"labels": ["PHARM"]}, True)],
)
def test_an_item_leaves_when_its_conflict_is_gone(team, decision, stays):
    right, wrong = team.add(2, gold=[["RX"], ["IDE"]])
    review(team, (right, "IDE", wrong), (wrong, "RX", right))
    assert listed(team) == [right, wrong]
    assert team.harmonizer.post("gold/", item=wrong, **decision).status_code == 201
    assert listed(team) == [right] * stays


def test_the_evaluation_set_is_neither_listed_nor_shown_as_a_rival(team):
    item, blind = team.add(2, gold=[["RX"], ["IDE"]])
    Item.objects.filter(id=blind).update(evaluation=True)
    review(team, (item, "IDE", blind), (blind, "RX", item))
    [error] = team.harmonizer.get("label-errors/").json()["results"]
    assert (error["id"], error["rival"]) == (item, None)
