"""Who is asked for what, and in which order, follows from the facts."""

from annotation.formats.base.report import Report
from annotation.importing.actions.late_images import add_images
from annotation.labelling.actions.outcomes import lock_items, set_evaluation
from annotation.models.items import Item
from annotation.models.work import Assignment
from modelling.core.tables import Image, Table
from tests.support.steps import patch, withdraw


def test_a_table_decided_before_the_groups_answer_leaves_both_queues(team):
    decided, other = team.add(2)
    team.a.next()
    team.harmonizer.post("gold/", item=decided, labels=["RX"])
    assert team.a.next(2) == team.b.next(2) == [other]


def test_a_table_decided_after_a_return_leaves_both_queues(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, "IDE")
    team.harmonizer.post("gold/", item=item, verdict="return")
    assert team.a.next() == [item]
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert team.a.next() == team.b.next() == []


def test_a_printed_batch_keeps_its_order_whatever_the_other_group_has_answered(team):
    items = team.add(8)
    patch(team, f"batches/{team.project.batches.get().id}/", order="printed")
    for item in items[5:]:
        team.b.label(item, "RX")
    assert team.a.next(8) == items


def test_a_withdrawal_is_no_skip_and_ends_only_with_a_new_round(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    withdraw(team, team.a)
    team.a.send("delete", "skips/")
    assert team.a.post("next/").json()["remaining"] == {"held": 0, "skipped": 0, "paused": 0, "barred": 1}
    assert "withdrawn" in team.a.label(item, "RX").json()["detail"]
    team.manager.post("items/bulk/", action="reopen", items=[item])
    assert team.a.next() == [item]


def test_a_table_that_leaves_the_evaluation_set_when_its_image_comes_may_be_assisted(team):
    def drawn(digest):
        return Table(id="T1", rows=[["Example", ""]], images=[Image(0, 1, "c1", digest=digest)])

    whole, late = team.add([drawn("abc"), drawn("")])
    set_evaluation(team.project, lock_items([whole]), evaluation=True)
    set_evaluation(team.project, lock_items([late]), evaluation=False)
    team.a.label(late, "RX")
    add_images(team.manager.member, late, {"c1": {"digest": "abc"}}, Report(), replacing=False)
    assert not Item.objects.filter(evaluation=True).exists()
    assert not Assignment.objects.filter(state="queued", unassisted=True).exists()
