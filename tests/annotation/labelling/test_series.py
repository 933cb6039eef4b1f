import csv
import importlib
import io
import uuid
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from annotation.common.actions.projects import create_project
from annotation.correcting.actions.correcting import Edit, edit_table
from annotation.correcting.queries.tables import seen_of
from annotation.exporting.actions.releases import create_release
from annotation.exporting.queries.archive import write_archive
from annotation.formats.base.report import Report
from annotation.importing.actions import revising, storing
from annotation.importing.actions.archives.restoring import restore
from annotation.importing.actions.archives.upgrades import upgrade_project
from annotation.importing.actions.preparing import prepare
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import lock_items, set_evaluation
from annotation.labelling.queries.series import _OPEN_IN_SERIES
from annotation.models.items import Item
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Member
from annotation.models.work import Annotation, Assignment, Handout
from modelling.core.progress import no_progress
from tests.support.exporting import exported, lines_of
from tests.support.series import POTENCIES, SOLVENTS, add_patent, patent
from tests.support.team import Team


@pytest.fixture
def team(db):
    return Team()


@pytest.fixture
def tables(team):
    """Four of one series, and one of none."""
    return add_patent(team, *[POTENCIES] * 4, SOLVENTS)


def offer(person):
    return person.post("next/").json()["items"][0]


def answers(person):
    rows = Assignment.objects.filter(annotator=person.user, state="answered").values_list("item", "labels")
    return {item: person.project.scheme.codes(labels) for item, labels in rows}


def numbers(project):
    return list(project.items.order_by("id").values_list("series", flat=True))


def test_exports_and_releases_say_which_answers_were_given_with_their_series(team, tables):
    first, second, corrected, *_ = tables
    assert b"with series" not in exported(team.project, format="csv", answers=True)
    offer(team.a)
    team.a.label(first, "PHARM", also=[second, corrected])
    team.a.label(corrected, "RX")
    team.b.label(second, "PHARM")
    create_release(Member.operator(team.project), "1", no_progress)
    for release in ("", "1"):
        lines = lines_of(exported(team.project, answers=True, release=release))
        marks = {(id_, g) for id_ in lines for g, a in lines[id_]["answers"].items() if a.get("with_series")}
        assert marks == {(first, "A"), (second, "A")}
        sheet = exported(team.project, format="csv", answers=True, release=release).decode().splitlines()
        assert [row["with series"] for row in csv.DictReader(sheet)] == ["A", "A", "", "", ""]


def test_one_answer_gives_each_table_its_own_annotation_once(team, tables):
    first, *rest, other = tables
    assert offer(team.a)["series"] == rest
    heads = team.a.get(f"items/{first}/series/").json()["tables"]
    assert [(h["id"], h["header"], len(h["body"])) for h in heads] == [(id_, [POTENCIES], 2) for id_ in rest]
    sent = {"also": rest[:2], "key": str(uuid.uuid4()), "comment": "Odd", "seconds": 9}
    replies = [team.a.label(first, "PHARM", **sent) for _ in range(2)]
    assert [(r.status_code, r.json()["also"]) for r in replies] == [(201, rest[:2]), (200, rest[:2])]
    stored = Annotation.objects.order_by("assignment__item").values_list("given_with", "comment", "seconds")
    assert list(stored) == [(first, "Odd", 9), (first, "", None), (first, "", None)]
    left = team.a.post("next/", count=5).json()["items"]
    assert [(item["id"], item["series"]) for item in left] == [(rest[2], []), (other, [])]


def test_the_other_group_is_offered_the_same_and_may_differ(team, tables):
    first, *rest, _ = tables
    before = offer(team.b), team.b.get(f"items/{first}/series/").json()
    team.a.label(first, "PHARM", also=offer(team.a)["series"])
    assert (offer(team.b), team.b.get(f"items/{first}/series/").json()) == before
    team.b.label(first, "PHARM", also=rest[:2])
    team.b.label(rest[2], "PHYS")
    assert [Item.objects.get(id=id_).status for id_ in tables] == ["gold"] * 3 + ["disputed", "open"]
    [case] = team.harmonizer.get("disagreements/").json()["results"]
    assert [answer["with_series"] for answer in case["answers"]] == [True, False]


def colleague_takes(team, item):
    colleague = team.join("colleague", group="A")
    others = list(team.project.items.exclude(id=item).values_list("id", flat=True))
    assert colleague.post("next/", holding=others).json()["items"][0]["id"] == item


def joins_evaluation_set(team, item):
    set_evaluation(team.project, lock_items([item]), evaluation=True)


def is_audited(team, item):
    terms = {"error_limit": 0.1, "confidence": 0.95, "plan": {}, "scheme_version": 1, "size": 1}
    lot = Acceptance.objects.create(project=team.project, state="auditing", drawn=1, **terms)
    Candidate.objects.create(acceptance=lot, item_id=item, position=0, labels=1)
    update_queue(team.project, [item])


def is_decided(team, item):
    assert team.harmonizer.post("gold/", item=item, labels=["RX"]).status_code == 201


def is_returned(team, item):
    assert team.harmonizer.post("gold/", item=item, verdict="return", reason="Look").status_code == 201


def is_corrected(team, item):
    table = patent(POTENCIES, name="Other").items[0]
    revising.correct(team.manager.member, item, table, "a cell differs")


OBSTACLES = [colleague_takes, joins_evaluation_set, is_audited, is_decided, is_returned]


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_what_needs_a_look_of_its_own_or_is_taken_is_not_offered(team, tables, obstacle):
    obstacle(team, tables[1])
    [item] = team.a.post("next/", holding=[tables[1]]).json()["items"]
    assert item["series"] == tables[2:4]


@pytest.mark.parametrize("obstacle", [*OBSTACLES, is_corrected])
def test_nor_is_it_answered_if_that_comes_about_meanwhile(team, tables, obstacle):
    series = offer(team.a)["series"]
    obstacle(team, tables[1])
    assert team.a.label(tables[0], "PHARM", also=series).json()["also"] == tables[2:4]
    assert not Annotation.objects.filter(assignment__item=tables[1]).exists()


def test_a_table_of_the_evaluation_set_takes_none_along(team, tables):
    series = offer(team.a)["series"]
    joins_evaluation_set(team, tables[0])
    assert offer(team.a)["series"] == []
    assert team.a.label(tables[0], "PHARM", also=series).json()["also"] == []


def test_nothing_is_answered_that_was_not_offered(team, tables):
    first, second, *_ = tables
    assert team.b.label(first, "PHARM", also=[second]).json()["also"] == []  # it was never handed out
    colleague_takes(team, second)
    offer(team.a)
    Assignment.objects.filter(item=second).update(state="queued", annotator=None)
    [foreign] = team.add(1)
    assert team.a.label(first, "PHARM", also=[foreign]).status_code == 400
    assert team.a.label(first, cannot_label="garbled", also=tables[2:4]).status_code == 400
    assert team.a.label(first, "PHARM", also=[*tables, 10**9]).json()["also"] == tables[2:4]


def test_a_refused_answer_takes_none_along(team, tables):
    series = offer(team.a)["series"]
    is_decided(team, tables[0])
    assert (team.a.label(tables[0], "PHARM", also=series).status_code, answers(team.a)) == (409, {})


def test_a_correction_spares_what_was_corrected_alone_or_decided(team, tables):
    first, alone, decided, along, _ = tables
    series = offer(team.a)["series"]
    team.a.label(first, "PHARM", also=series)
    team.a.label(alone, "PHYS")
    is_decided(team, decided)
    assert team.a.label(first, "SPECT", also=series).json()["also"] == [along]
    assert answers(team.a) == {first: ["SPECT"], alone: ["PHYS"], decided: ["PHARM"], along: ["SPECT"]}
    assert team.a.get("history/", item=first).json()["results"][0]["also"] == [along]


def test_corrected_and_added_tables_get_their_series(team, tables):
    corrected = patent(POTENCIES, SOLVENTS, POTENCIES, POTENCIES, SOLVENTS, POTENCIES)
    writer = storing.Writer(team.manager.member, "Main", Report(), None, replacing=True)
    writer.write([prepare(team.project, corrected, None)])
    assert numbers(team.project) == [1, 2, 1, 1, 2, 1]


def test_a_long_series_comes_in_parts(team):
    add_patent(team, *[POTENCIES] * 101)
    assert numbers(team.project) == [1] * 50 + [2] * 50 + [None]


def test_what_an_earlier_release_stored_gets_its_series(team, tables):
    migration = importlib.import_module("annotation.migrations.0006_stored_tables")
    for upgrade in (
        lambda: migration.find_stored_series(apps, SimpleNamespace(connection=connection)),
        lambda: upgrade_project(1, team.project),
    ):
        Item.objects.update(series=None)
        upgrade()
        assert numbers(team.project) == [1, 1, 1, 1, None]


def test_an_archive_keeps_series_and_marks(team, tables):
    team.a.label(tables[0], "PHARM", also=offer(team.a)["series"])
    write_archive(team.project, archive := io.BytesIO(), no_progress)
    copy = create_project("Copy", slug="copy")
    restore(Member.operator(copy), archive, no_progress)
    first, *rest, _ = copy.items.order_by("id").values_list("id", flat=True)
    assert numbers(copy) == numbers(team.project)
    assert Annotation.objects.filter(given_with=first).count() == 4
    assert Handout.objects.get(item=first).series == rest


def test_answering_in_series_does_not_narrow_the_intervals(team):
    """Eight tables for each answer say no more of how groups agree than one does."""
    # Ids decide which documents are drawn together, so both figures are of the same documents.
    patents = [add_patent(team, *[POTENCIES] * 8, name=f"EP{number}") for number in range(20)]
    second_opinion = {item: "PHARM" if n % 3 else "PHYS" for n, items in enumerate(patents) for item in items}

    def interval(items):
        [pair] = team.manager.get("agreement/").json()["between"]
        assert pair["items"] == items
        return pair["labels"]["PHARM"]["intervals"]["f1"]

    for first, *_ in patents:
        team.a.label(first, "PHARM")
        team.b.label(first, second_opinion[first])
    alone = interval(20)
    for person in [team.a, team.b] * 20:
        table = offer(person)
        code = "PHARM" if person is team.a else second_opinion[table["id"]]
        person.label(table["id"], code, also=table["series"])
    assert alone and interval(160) == pytest.approx(alone)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's plan")
def test_a_series_is_looked_up_by_index(db):
    sql = f"EXPLAIN QUERY PLAN {_OPEN_IN_SERIES} AND given.id IN (1, 2)"
    plan = " ".join(step[-1] for step in connection.cursor().execute(sql, [1, 1, 1]).fetchall())
    assert "series_of_document" in plan and "(item_id=? AND group_id=?)" in plan and "SCAN" not in plan


def test_a_table_that_is_split_by_hand_gets_its_series(team, tables):
    seen = seen_of(Item.objects.get(id=tables[4]).content.json)
    edit_table(team.harmonizer.member, tables[4], Edit(action="split", row=3, seen=seen))
    assert numbers(team.project) == [1, 1, 1, 1, 2, 2]
