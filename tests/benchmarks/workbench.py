"""Times the reads behind labelling and harmonization: `python -m tests.benchmarks.workbench [TABLES]`.

Uses the install that `tests.benchmarks.managing` fills, and gives it disputes, decisions and spot checks.
"""

import statistics
import sys

from tests.benchmarks.managing import fill, milliseconds  # isort: skip (it sets Django up)

from django.core.management import call_command
from django.db import connection
from django.db.models import F

from annotation.actions.inserting import insert
from annotation.models.items import Gold
from annotation.models.projects import Project
from annotation.models.work import Assignment
from tests.team import Person

ANNOTATING = ["label/", "history/", "history/decisions/", "guidelines/", "items/{id}/", "documents/1/"]
HARMONIZING = [
    "harmonize/",
    "harmonize/?pile=spot-checks",
    "harmonize/?pair=RX&pair=IDE",
    "harmonize/decided/",
]
FILTERS = [
    "",
    "pair=RX&pair=IDE",
    "pair=PHYS",
    "document=599",
    "flag=comment",
    "flag=cannot-label",
    "like={id}",
]
CALLS = [*(f"disagreements/?{query}" for query in FILTERS), "spot-checks/", "flags/", "items/{id}/context/"]


def add_decisions(project):
    items = project.items.alias(fifth=F("id") % 50, seventh=F("id") % 7)
    decided = items.filter(status="gold", seventh=0)
    for chosen in (items.filter(status="disputed"), decided):
        Assignment.objects.filter(item__in=chosen, group__name="B").update(labels=4)
    ids = list(items.filter(status="gold").values_list("id"))
    insert(Gold, ["item"], ids, labels=8, origin="agreed", scheme_version=1)
    insert(Gold, ["item"], list(decided.values_list("id")), labels=8, origin="harmonized", scheme_version=1)
    decided.update(gold_origin="harmonized")
    items.filter(gold_origin="agreed", fifth__in=[1, 2]).update(spot_check=True)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def main(count="60000"):
    call_command("upgrade", verbosity=0)
    if not Project.objects.filter(slug="large").exists():
        fill(int(count))
    project = Project.objects.get(slug="large")
    if not Gold.objects.filter(item__project=project).exists():
        add_decisions(project)
    disputed = project.items.filter(status="disputed").values_list("id", flat=True).first()
    for name, prefix, paths in [
        ("large-a", "", ANNOTATING),
        ("large-a", "/api", ["history/progress/", "items/{id}/context/"]),
        *((who, "", [*HARMONIZING, "guidelines/"]) for who in ("large-harmonizer", "labelling-manager")),
        *((who, "/api", CALLS) for who in ("large-harmonizer", "labelling-manager")),
    ]:
        person = Person(project.members.get(user__username=name))
        person.root = prefix + person.root
        for path in paths:
            median = statistics.median(milliseconds(person, path.format(id=disputed)) for _ in range(3))
            print(f"{median:6.0f} ms  {name:18} {prefix}/{path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
