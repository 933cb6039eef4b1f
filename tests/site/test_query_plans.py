"""Reads must not go through all of a person's work, or a group's queue, once for each item."""

import re

import pytest
from django.db import connection

from annotation.labelling.queries.queue import available_to
from annotation.models.projects import Role
from annotation.models.work import Assignment
from tests.site.routes import furnished, project_reads, values_of

WIDE = re.compile(r"^SCAN|\((author_id|annotator_id|project_id|group_id)=\?( AND (state|status)=\?)?\)$")


def wide_steps_run_per_row(sql, values):
    steps = connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall()
    per_row = {number for number, _, _, text in steps if text.startswith("CORRELATED")}
    return [text for _, parent, _, text in steps if parent in per_row and WIDE.search(text)]


def test_subqueries_that_run_for_each_row_use_a_narrow_index(db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by statistics, so a small project shows nothing")
    team = furnished()
    viewer, values = team.join("viewer", Role.MANAGER, "B"), values_of(team.project)
    reads = []
    with connection.execute_wrapper(lambda run, *call: reads.append(call[:2]) or run(*call)):
        for route in project_reads():
            viewer.client.get(route.urls(values)[0])
    assert {
        step for read in reads if read[0].startswith("SELECT") for step in wide_steps_run_per_row(*read)
    } == set()


def test_a_documents_items_are_found_without_reading_the_projects(team):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by statistics, so a small project shows nothing")
    items = team.project.items.filter(document=1)
    assert all("document_id=?" in found.explain() for found in (items, items.filter(status="gold")))


def test_the_next_item_is_read_off_the_queues_index(team):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by statistics, so a small project shows nothing")
    plan = available_to(team.a.user.id, team.a.member.group_id).order_by(*Assignment.QUEUE_ORDER).explain()
    assert "USING INDEX queue" in plan and "TEMP B-TREE" not in plan
