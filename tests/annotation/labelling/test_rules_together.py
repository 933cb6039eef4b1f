"""The rules of gold must hold whatever people do: one after another, on old pages, and all at once.

`WALKS=200 pytest tests/annotation/labelling/test_rules_together.py` searches further.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from random import Random
from threading import Event

import pytest
from django.db import connection

from annotation.learning.actions import acceptance
from annotation.managing.actions import reworking
from annotation.models.items import Item
from annotation.models.work import Annotation
from modelling.learning import audit_plans
from tests.support.team import Person, Team
from tests.support.walk import ANSWERS, STEPS, Walk

WALKS = int(os.environ.get("WALKS", 6))


@pytest.fixture
def small_scale(monkeypatch, seed):
    monkeypatch.setattr(reworking, "AT_ONCE", 1 if seed % 2 else 200)
    monkeypatch.setattr(audit_plans, "audit_plan", lambda size, *terms: [1, 3] if size > 2 else [])
    monkeypatch.setattr(acceptance, "default_rng", partial(acceptance.default_rng, seed))


@pytest.mark.parametrize("seed", range(WALKS))
def test_the_rules_hold_whatever_people_do(team, small_scale, seed):
    walk = Walk(team, Random(seed))
    for _ in range(60):
        action = walk.one(STEPS)
        print(action.__name__)
        action(walk)
        walk.check()
    walk.finish()


def annotate(walk, person):
    for item in person.next(2):
        assert person.label(item, *walk.one(ANSWERS)).status_code in (201, 400, 409)
    assert person.label(walk.item().id, *walk.one(ANSWERS)).status_code in (201, 400, 409)


def harmonize(walk, person):
    """Returns the state on which a write was stored, if one was."""
    case = person.get(f"items/{walk.one(walk.project.items.order_by('id')[1:4]).id}/").json()["case"]
    body = {"item": case["id"], "seen": case["seen"]}
    if case["undoable"]:
        response = person.post("gold/undo/", **body)
    else:
        response = person.post(
            "gold/", labels=walk.one(ANSWERS), verdict=walk.one(["gold", "exclude", "return"]), **body
        )
    assert response.status_code in (201, 400, 409)
    return case["seen"] if response.status_code == 201 else None


def manage(walk, person):
    steps = [
        Walk.edit_the_scheme,
        Walk.act_in_bulk,
        Walk.change_a_batch,
        Walk.withdraw_work,
        Walk.move_a_person,
    ]
    walk.one(steps)(walk)


def work_in_the_background(walk, person):
    walk.project.refresh_from_db()
    walk.one([Walk.learn, Walk.import_a_table, Walk.do_the_jobs])(walk)


@pytest.mark.parametrize("seed", range(WALKS // 3))
def test_the_rules_hold_when_all_work_at_once(transactional_db, small_scale, seed):
    team = Team()
    walk = Walk(team, Random(seed))
    annotators = [
        team.a,
        team.a,
        team.b,
        team.join("second", group="B"),
        walk.lead,
    ]  # one of them in two tabs
    tabs = [(annotate, person) for person in annotators] + [(harmonize, team.harmonizer)] * 2
    tabs += [(manage, team.manager), (work_in_the_background, team.manager)]

    def work(task, person, seed):
        own = copy(walk)
        own.random, own.project = Random(seed), person.member.project
        try:
            return [task(own, person) for _ in range(4)]
        finally:
            connection.close()

    tabs = [(task, Person(person.member)) for task, person in tabs]
    for _ in range(2):
        with ThreadPoolExecutor(len(tabs)) as pool:
            runs = [pool.submit(work, task, person, walk.random.random()) for task, person in tabs]
        states = [state for run in runs for state in run.result() if state]
        assert len(states) == len(set(states))  # of two writes on one state, only one was stored
        walk.project.refresh_from_db()
        walk.do_the_jobs()
        walk.check()
    walk.finish()


@pytest.mark.parametrize("edit", ["merge", "retire"])
def test_answers_given_during_a_scheme_edit_are_settled_under_the_new_scheme(transactional_db, edit):
    team = Team()
    team.add(24)
    people = [
        (team.join(f"{group}{n}", group=group), code)
        for group, code in (("A", "RX"), ("B", "SPECT" if edit == "merge" else "RX"))
        for n in range(3)
    ]
    path = f"scheme/labels/{team.project.scheme.label('RX').id}/"

    def work(person, code):
        while items := person.next():
            assert person.label(items[0], code, scheme_version=1).status_code == 201
            if Annotation.objects.count() > 12:
                halfway.set()
        halfway.set()
        connection.close()

    halfway = Event()
    with ThreadPoolExecutor(len(people)) as pool:
        runs = [pool.submit(work, *person) for person in people]
        halfway.wait(60)
        if edit == "merge":
            team.manager.post(f"{path}merge/", into="SPECT")
        else:
            team.manager.send("patch", path, retired=True)
    for run in runs:
        run.result()
    assert set(Item.objects.values_list("status", flat=True)) == {"gold" if edit == "merge" else "disputed"}
