"""On PostgreSQL transactions overlap. One that holds rows must neither starve nor deadlock the others."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection, transaction

from annotation.common.actions.changes import lock_project
from annotation.labelling.actions.outcomes import lock_items
from annotation.learning.actions.queue_order import write_ranks
from annotation.models.projects import Project
from annotation.models.work import Assignment
from tests.support.series import POTENCIES, add_patent
from tests.support.steps import state
from tests.support.team import Team, table

pytestmark = pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for everything")


@pytest.fixture
def team(transactional_db):
    return Team()


@pytest.fixture
def meanwhile():
    """Calls a function on another connection, and gives it a moment."""

    def alone(function):
        try:
            return function()
        finally:
            connection.close()

    def start(function, seconds):
        wait([future := pool.submit(alone, function)], seconds)
        return future

    with ThreadPoolExecutor(1) as pool:
        yield start


def test_an_item_that_is_locked_for_a_moment_does_not_mean_all_done(team, meanwhile):
    items = team.add(1)
    with transaction.atomic():
        Assignment.objects.update(rank=1)
        handed = meanwhile(team.a.next, 1)
    assert handed.result() == items


def test_whoever_is_moved_while_their_answer_is_stored_does_not_get_the_item_again(team, meanwhile):
    [item] = team.add(1)
    team.a.next()
    team.a.post("skips/", item=item)
    team.a.send("delete", "skips/")
    team.configure(stale=True)
    path = f"members/{team.a.member.id}/"
    with transaction.atomic():
        team.a.label(item, "RX")
        moved = meanwhile(lambda: team.manager.send("patch", path, group="B"), 1)
    assert (moved.result().status_code, team.a.next()) == (204, [])


def test_leasing_waits_for_no_slot_while_it_holds_another(team, meanwhile):
    held, free = team.add(2)
    team.a.next()
    with transaction.atomic():
        Assignment.objects.filter(item=held).update(priority=1)
        handed = meanwhile(lambda: team.a.next(2), 10)
        assert handed.done()
    assert handed.result() == [held, free]


def test_ranking_waits_for_no_answer(team, meanwhile):
    team.add(1)
    held, free = Assignment.objects.order_by("id").values_list("id", flat=True)
    with transaction.atomic():
        Assignment.objects.filter(id=held).update(awaited=True)
        assert meanwhile(lambda: write_ranks([(1.0, free), (1.0, held)]), 10).done()
    assert Assignment.objects.get(rank=1).id == free


def test_an_answer_does_not_hold_its_item_while_it_waits_for_the_project(team, meanwhile):
    [item] = team.add(1)
    team.configure(stale=False)
    with transaction.atomic():
        lock_project(team.project)
        answered = meanwhile(lambda: team.a.label(item, "RX"), 1)
        assert team.harmonizer.post("gold/", item=item, verdict="return").status_code == 201
    assert answered.result().status_code == 201
    assert Project.objects.get().stale


def test_a_scheme_edit_waits_for_an_answer_that_is_being_stored_and_then_settles_it(team, meanwhile):
    [item] = team.add(1)
    team.a.label(item, "SPECT")
    team.configure(stale=True)
    path = f"scheme/labels/{team.project.scheme.label('RX').id}/merge/"
    with transaction.atomic():
        team.b.label(item, "RX")
        merged = meanwhile(lambda: team.manager.post(path, into="SPECT"), 2)
    assert (merged.result().status_code, state(item)) == (200, ("gold", "agreed"))


def test_an_answer_to_a_twin_does_not_hold_it_while_it_waits_for_the_original(team, meanwhile):
    original, twin = team.add([table(0), table(0)])
    second = team.join("second", group="B")
    with transaction.atomic():
        team.a.label(original, "RX")
        late = meanwhile(lambda: second.label(twin, "RX"), 2)
        assert team.b.label(original, "RX").status_code == 201
    assert late.result().status_code == 409


def test_a_series_is_locked_in_id_order_whichever_table_was_handed_out(team, meanwhile):
    first, last = add_patent(team, POTENCIES, POTENCIES)
    team.a.post("next/", holding=[first])
    with transaction.atomic():
        lock_items([first])
        answered = meanwhile(lambda: team.a.label(last, "RX", also=[first]), 1)
        assert not answered.done()
        assert team.project.items.select_for_update(nowait=True, no_key=True).get(id=last)
    assert answered.result().json()["also"] == [first]
