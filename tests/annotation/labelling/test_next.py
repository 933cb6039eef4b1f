from datetime import timedelta

from django.utils import timezone

from annotation.models.items import Item
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment, Handout


def expire_leases():
    Assignment.objects.filter(state="leased").update(expires=timezone.now() - timedelta(seconds=1))


def test_an_item_comes_with_its_rows(team):
    team.add(1)
    [item] = team.a.post("next/").json()["items"]
    assert item["rows"] == [["Example", "Yield (%)"], ["0", "71"]]
    assert (item["document"], item["source_id"], item["suggestion"]) == ("DOC0", "T1", None)


def test_every_group_gets_every_item_and_colleagues_share_none(team):
    items = team.add(4)
    colleague = team.join("colleague", group="A")
    assert team.a.next(3) + colleague.next(3) == items == team.b.next(9)


def test_imported_gold_is_not_queued(team):
    items = team.add(2, gold=[["RX"]])
    assert team.a.next(2) == items[1:]


def test_own_leases_come_first_unless_they_are_in_hand(team):
    items = team.add(3)
    assert team.a.next() == team.a.next() == items[:1]
    assert [item["id"] for item in team.a.post("next/", holding=items[:1]).json()["items"]] == items[1:2]


def test_an_abandoned_lease_returns_to_the_queue(team):
    items = team.add(1)
    colleague = team.join("colleague", group="A")
    team.a.next()
    assert colleague.post("next/").json()["remaining"] == {"held": 1, "skipped": 0, "paused": 0}
    expire_leases()
    assert colleague.next() == items


def test_a_late_answer_counts_only_if_the_group_has_none(team):
    [item] = team.add(1)
    colleague = team.join("colleague", group="A")
    team.a.next()
    expire_leases()
    colleague.next()
    assert team.a.label(item, "RX").status_code == 201
    assert colleague.label(item, "IDE").status_code == 409
    assert Annotation.objects.count() == 2
    assert Assignment.objects.get(state="answered").annotator == team.a.user


def test_a_lagging_group_first_gets_what_the_other_has_finished(team):
    items = team.add(3)
    team.a.label(items[2], "RX")
    assert team.b.next(3) == [items[2], items[0], items[1]]


def test_a_skipped_item_goes_to_a_colleague_and_can_be_taken_back(team):
    first, second = team.add(2)
    team.a.next(2)
    team.a.post("skips/", item=first)
    team.a.post("skips/", item=second)
    assert team.a.post("next/").json()["remaining"] == {"held": 0, "skipped": 2, "paused": 0}
    assert team.join("colleague", group="A").next() == [first]
    team.a.send("delete", "skips/")
    assert team.a.next(2) == [second]


def test_someone_who_changes_groups_never_gets_an_item_twice(team):
    first, second = team.add(2)
    team.a.label(first, "RX")
    team.project.members.filter(user=team.a.user).update(group=team.b.member.group)
    assert team.a.next(2) == [second]
    assert team.a.label(first, "RX").status_code == 409


def test_only_the_assisted_group_sees_suggestions_and_never_on_the_evaluation_set(team):
    items = team.add(30)
    Suggestion.objects.bulk_create(
        Suggestion(item_id=i, labels=1, confidence=0.9, source="quick") for i in items
    )
    evaluation = set(Item.objects.filter(evaluation=True).values_list("id", flat=True))
    assert evaluation
    assert not any(item["suggestion"] for item in team.a.post("next/", count=30).json()["items"])
    suggested = {item["id"] for item in team.b.post("next/", count=30).json()["items"] if item["suggestion"]}
    assert suggested == set(items) - evaluation
    assert set(Handout.objects.filter(shown=True).values_list("item", flat=True)) == suggested


def test_a_harmonizer_is_not_handed_what_they_returned_to_their_own_group(team):
    [item] = team.add(1)
    team.a.label(item, cannot_label="garbled")
    team.b.label(item, "RX")
    insider = team.join("insider", Role.HARMONIZER, "A")
    assert insider.post("gold/", item=item, verdict="return").status_code == 201
    assert (insider.next(), team.a.next(), team.b.next()) == ([], [item], [])


def test_asking_for_more_items_than_there_are_gives_them_all(team):
    items = team.add(60)
    assert team.a.next(10_000) == items
