"""Counts that are brought up to date from the notes of changes must be those of a fresh count."""

import os
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.db import connection, transaction

from annotation.common.queries import counting
from annotation.common.queries.counting import count_by, count_of, totals_by
from annotation.labelling.queries.harmonizing import pile
from annotation.labelling.queries.hidden_outcomes import hides_gold
from annotation.learning.queries.effort import anchoring_in, spent
from annotation.models.items import Item
from annotation.models.projects import Project, Role
from annotation.reports.queries.agreement import agreement
from annotation.reports.queries.agreement_breakdowns import by_annotator
from annotation.reports.queries.dashboard import batch_progress, open_disagreements
from annotation.reports.queries.statistics import statistics
from annotation.reports.queries.team import colleagues, nobody_can_label
from tests.site.routes import project_reads, values_of
from tests.support.team import Team
from tests.support.walk import STEPS, Walk


def figures(member):
    stuck = count_by(nobody_can_label(member.project), "group")
    reads = batch_progress, open_disagreements, colleagues, spent, anchoring_in, hides_gold, by_annotator
    flags = count_of(pile(member, "flags")), count_of(pile(member, "spot-checks"))
    return stuck, flags, [read(member) for read in reads]


def elsewhere(work):
    """On a connection of its own."""

    def run():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_counts_follow_whatever_people_do(transactional_db, seed):
    team = Team()
    walk = Walk(team, Random(seed))
    for step in range(30):
        walk.one(STEPS)(walk)
        member = walk.project.members.get(user=(walk.lead if step % 3 else team.manager).user)
        remembered = figures(member)
        with transaction.atomic():
            assert remembered == figures(member)
    for read in (agreement, statistics):
        read(member)
    walk.finish()
    remembered = agreement(member), statistics(member)
    with transaction.atomic():
        assert remembered == (agreement(member), statistics(member))


@pytest.fixture
def items(transactional_db):
    team = Team()
    team.add(3)
    assert count_by(team.project.items.all(), "status") == {("open",): 3}
    return team.project.items.order_by("id")


def test_only_the_items_that_changed_are_read_again(items, monkeypatch):
    read_again, asked = counting._read_again, []
    monkeypatch.setattr(counting, "_read", None)
    monkeypatch.setattr(counting, "_read_again", lambda *given: asked.append(given[2]) or read_again(*given))
    first, second, _ = items
    items.filter(id=first.id).update(status="excluded")
    second.delete()
    assert count_by(items, "status") == {("open",): 1, ("excluded",): 1}
    assert {first.id} < set(asked[0]) and items.last().id not in asked[0]


def test_sums_follow_and_more_changes_than_are_listed_are_not_lost(items, monkeypatch):
    items.update(rows=2)
    assert totals_by(items, ["status"], ["rows"])[1].tolist() == [[3], [6]]
    items.filter(id=items[0].id).update(rows=10)
    assert totals_by(items, ["status"], ["rows"])[1].tolist() == [[3], [14]]
    monkeypatch.setattr(counting, "MOST_CHANGES", 2)
    items.update(rows=1)
    assert totals_by(items, ["status"], ["rows"])[1].tolist() == [[3], [3]]


def test_what_is_rolled_back_is_not_remembered(items):
    with transaction.atomic():
        items.update(status="excluded")
        assert count_by(items, "status") == {("excluded",): 3}
        transaction.set_rollback(True)
    assert count_by(items, "status") == {("open",): 3}


def test_a_write_that_commits_after_a_later_one_is_counted(items):
    first, second, _ = items
    excluded = items.filter(status="excluded")
    overtakes = connection.vendor == "postgresql"  # SQLite has one writer at a time
    with transaction.atomic():
        Item.objects.filter(id=first.id).update(status="excluded")
        if overtakes:
            elsewhere(lambda: Item.objects.filter(id=second.id).update(status="excluded"))
        assert elsewhere(lambda: count_of(excluded)) == overtakes
    assert count_of(excluded) == 1 + overtakes


def test_a_long_transaction_does_not_have_changes_read_twice(items, monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time")
    first, second, _ = items
    excluded = items.filter(status="excluded")
    with transaction.atomic():
        Item.objects.filter(id=first.id).update(status="excluded")
        elsewhere(lambda: Item.objects.filter(id=second.id).update(status="excluded"))
        assert elsewhere(lambda: count_of(excluded)) == 1
        monkeypatch.setattr(counting, "_read_again", None)
        assert elsewhere(lambda: count_of(excluded)) == 1


def test_every_column_that_a_count_reads_is_watched(db, monkeypatch):
    """This also fails if a migration has rebuilt a table, and so lost its triggers."""
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite tells what a statement reads")
    team, queries, read = Team(), set(), counting._read
    team.add(3)
    monkeypatch.setattr(counting, "_read", lambda query: queries.add(query) or read(query))
    lead, values = team.join("lead", Role.MANAGER, "A"), values_of(team.project)
    team.configure(policy=Project.Policy.BOUNDED)
    for route in project_reads():
        if "download" not in route.pattern:
            for url in route.urls(values) if "export/scope" in route.pattern else [route.url(values)]:
                lead.client.get(url)
    columns = set()

    def note(action, table, column, *_):
        if action == sqlite3.SQLITE_READ and column not in ("", "id"):
            columns.add((table, column))
        return sqlite3.SQLITE_OK

    connection.connection.set_authorizer(note)
    for query in queries:
        read(query)
    connection.connection.set_authorizer(None)
    triggers = connection.cursor().execute("SELECT sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    updates = re.findall(r"AFTER UPDATE OF (.*?) ON (\w+)", " ".join(sql for (sql,) in triggers))
    watched = {(table, column) for names, table in updates for column in re.findall(r"\w+", names)}
    assert ("annotation_acceptance", "state") in columns and columns <= watched
