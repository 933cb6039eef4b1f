import pytest

from annotation.models.items import Gold, Item
from annotation.models.projects import Role


@pytest.fixture
def disputed(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, "IDE")
    return item


def test_the_second_harmonizer_gets_409_unless_revising(team, disputed):
    first = team.harmonizer.post("gold/", item=disputed, labels=["RX"])
    assert first.status_code == 201
    assert team.manager.post("gold/", item=disputed, labels=["IDE"]).status_code == 409
    assert (
        team.manager.post("gold/", item=disputed, labels=["IDE"], revises=first.json()["id"]).status_code
        == 201
    )
    assert team.project.scheme.codes(Item.objects.get().gold) == ["IDE"]
    assert Gold.objects.count() == 2


def test_gold_obeys_the_scheme_and_annotators_cannot_set_it(team, disputed):
    assert team.harmonizer.post("gold/", item=disputed, labels=["PROPERTY", "OTHER"]).status_code == 400
    assert team.a.post("gold/", item=disputed, labels=["RX"]).status_code == 403


def test_deciding_ones_own_item_must_be_turned_on_and_is_recorded(team, disputed):
    both = team.join(team.a.user.username, Role.HARMONIZER)
    assert both.post("gold/", item=disputed, labels=["RX"]).status_code == 403
    team.configure(self_harmonization=True)
    assert both.post("gold/", item=disputed, labels=["RX"]).status_code == 201
    assert Gold.objects.get().self_harmonized


def test_nobody_decides_what_their_group_has_yet_to_label(team):
    [item] = team.add(1)
    assert team.join("lead", Role.MANAGER, "A").post("gold/", item=item, labels=["RX"]).status_code == 403


def test_a_returned_item_goes_back_to_whoever_could_not_label_it(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, cannot_label="garbled")
    team.harmonizer.post("gold/", item=item, verdict="return")
    assert (team.a.next(), team.b.next()) == ([], [item])
    team.b.label(item, "RX")
    assert Item.objects.get().gold_origin == "agreed"


def test_an_excluded_item_leaves_the_queue(team):
    [item] = team.add(1)
    team.harmonizer.post("gold/", item=item, verdict="exclude")
    assert (Item.objects.get().status, team.a.next()) == ("excluded", [])


def test_about_a_twentieth_of_agreed_gold_is_drawn_for_a_spot_check(team):
    for item in team.add(60):
        team.a.label(item, "RX")
        team.b.label(item, "RX")
    drawn = list(Item.objects.filter(spot_check=True))
    assert 1 <= len(drawn) <= 6
    team.harmonizer.post("gold/", item=drawn[0].id, labels=["IDE"])
    assert Gold.objects.get(spot_check=True).item == drawn[0]
    assert Item.objects.filter(spot_check=True).count() == len(drawn) - 1
