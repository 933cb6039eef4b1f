import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.models.items import Gold, Item
from annotation.models.work import Annotation
from tests.support.team import Team


def outcome(item_id):
    item = Item.objects.get(id=item_id)
    return item.status, item.project.scheme.codes(item.gold or 0), item.gold_origin


@pytest.mark.parametrize(
    ("labels", "rule"),
    [([], "never empty"), (["PROPERTY", "OTHER"], "at most one of"), (["COLOUR"], "not a label")],
)
def test_a_broken_rule_is_named_and_keeps_the_lease(team, labels, rule):
    team.add(2)
    [item] = team.a.next()
    response = team.a.label(item, *labels)
    assert response.status_code == 400
    assert rule in response.json()["detail"]
    assert team.a.next() == [item]


def test_the_same_key_stores_one_row(team):
    item, other = team.add(2)
    key = str(uuid.uuid4())
    assert [team.a.label(item, "RX", key=key).status_code for _ in range(2)] == [201, 200]
    assert team.a.label(other, "RX", key=key).status_code == 409
    assert Annotation.objects.count() == 1


def test_matching_answers_become_gold_in_any_order(team):
    [item] = team.add(1)
    team.a.label(item, "SPECT", "PHYS", "OTHER")
    assert outcome(item) == ("open", [], "")
    team.b.label(item, "OTHER", "PHYS", "SPECT")
    assert outcome(item) == ("gold", ["SPECT", "PHYS", "OTHER"], "agreed")


def test_a_correction_reopens_agreed_gold_and_reveals_nothing(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    agreeing = team.b.label(item, "RX")
    differing = team.b.label(item, "IDE")
    assert agreeing.status_code == differing.status_code == 201
    assert agreeing.json().keys() == differing.json().keys() == {"id", "item"}
    assert outcome(item) == ("disputed", [], "")
    assert list(Gold.objects.order_by("id").values_list("status", flat=True)) == ["gold", "disputed"]


def test_a_correction_after_a_decision_is_kept_uncounted(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, "IDE")
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert team.b.label(item, "OTHER").status_code == 409
    assert outcome(item) == ("gold", ["RX"], "harmonized")
    assert Annotation.objects.count() == 3


def test_cannot_label_goes_to_the_harmonizer_even_when_both_say_so(team):
    [item] = team.add(1)
    for person in (team.a, team.b):
        assert person.label(item, cannot_label="garbled").status_code == 201
    assert outcome(item) == ("disputed", [], "")


def test_a_single_groups_answers_are_gold(db):
    team = Team(groups=("Solo",))
    [item] = team.add(1)
    team.a.label(item, "RX")
    assert outcome(item) == ("gold", ["RX"], "agreed")


def test_another_projects_item_is_not_found(team):
    [foreign] = Team("other").add(1)
    assert team.a.label(foreign, "RX").status_code == 404


def test_people_working_at_once_miss_and_double_nothing(transactional_db):
    team = Team()
    team.add(40)
    people = [team.a, team.b, *(team.join(f"{group}{n}", group=group) for group in "AB" for n in range(2))]

    def work(person):
        while items := person.next():
            assert person.label(items[0], "RX").status_code == 201
        connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        list(pool.map(work, people))
    assert Annotation.objects.count() == 80
    assert Item.objects.filter(status="gold").count() == Gold.objects.count() == 40
