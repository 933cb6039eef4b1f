"""The agreement and statistics pages at two sizes: `python -m tests.benchmarks.figures [TABLES...]`.

The worst case: every table is labelled by two groups of five, over a year, and one answer in ten differs.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta

import django

PAGES = ["agreement/", "agreement/annotators/", "agreement/trend/", "agreement/confused/", "statistics/"]
LABEL_SETS = [1, 2, 4, 8, 16, 32, 64, 128] * 5 + [3, 3, 9, 11, 17]


def build(size):
    from django.db import transaction

    from annotation.actions.imports import store_documents
    from annotation.actions.token_counts import count_tokens
    from annotation.formats.document import SourceDocument
    from annotation.models.items import Item
    from annotation.models.work import Assignment
    from modelling.tables import Table
    from tests.team import Team

    team, chance = Team(f"of-{size}"), random.Random(0)
    people = {name: [team.join(f"{name}{n}", group=name).user.id for n in range(5)] for name in "AB"}
    groups = dict(team.project.groups.values_list("id", "name"))
    tables = [Table(id=str(n), rows=[[str(n), "1"]] * chance.randint(1, 20)) for n in range(size)]
    store_documents(
        team.project, (SourceDocument(name=str(n), items=tables[n : n + 8]) for n in range(0, size, 8))
    )
    count_tokens(team.project)
    items = list(team.project.items.order_by("id").prefetch_related("assignments"))
    for number, item in enumerate(items):
        item.status, item.gold, item.gold_version = "gold", chance.choice(LABEL_SETS), 1
        item.gold_origin = "agreed"
        for slot in item.assignments.all():
            slot.labels = item.gold if chance.random() < 0.9 else chance.choice(LABEL_SETS)
            slot.state, slot.scheme_version = "answered", 1
            slot.annotator_id = chance.choice(people[groups[slot.group_id]])
            slot.answered = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(365 * number / size)
            item.gold_origin = item.gold_origin if slot.labels == item.gold else "harmonized"
    slots = [slot for item in items for slot in item.assignments.all()]
    with transaction.atomic():
        for model, rows, fields in [
            (Item, items, ["status", "gold", "gold_version", "gold_origin"]),
            (Assignment, slots, ["labels", "state", "scheme_version", "annotator", "answered"]),
        ]:
            model.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    return team.manager


def milliseconds(person, path):
    """Processor time, which with SQLite includes the database's."""
    start = time.process_time()
    assert person.page(path, first="SPECT", second="PHYS").status_code == 200
    return 1000 * (time.process_time() - start)


def main(sizes):
    from django.conf import settings
    from django.core.management import call_command

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    for size in sizes:
        manager = build(size)
        for path in PAGES:
            median = statistics.median(milliseconds(manager, path) for _ in range(5))
            print(f"{size:>7,} tables  {path:<22} {median:4.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CHEMTABLES_HOME=home, DJANGO_SETTINGS_MODULE="chemtables_site.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        main([int(size) for size in sys.argv[1:]] or [6_000, 60_000])
