"""Times the managers' pages and the search: `python -m tests.benchmarks.managing [TABLES]`.

Fills the install in CHEMTABLES_HOME (or DATABASE_URL) with copies of the fold tables, two thirds of them
labelled, unless it has been filled before.
"""

import os
import statistics
import sys
import time
from itertools import cycle

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chemtables_site.settings")
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.db.models import F  # noqa: E402
from django.utils import timezone  # noqa: E402
from msgspec.structs import replace  # noqa: E402

from annotation.actions.imports import store_documents  # noqa: E402
from annotation.actions.indexing import index_items  # noqa: E402
from annotation.actions.inserting import insert  # noqa: E402
from annotation.formats.document import SourceDocument  # noqa: E402
from annotation.formats.folds import read_fold  # noqa: E402
from annotation.models.projects import Member, Role  # noqa: E402
from annotation.models.work import Annotation, Lease  # noqa: E402
from tests.shared import SHARED  # noqa: E402
from tests.team import Person, Team  # noqa: E402

PATHS = ["", "members/", "batches/", "scheme/", "log/", "members/training/", "items/"]
FILTERS = ["label=RX", "status=disputed", "status=held", "ipc=C07D", "document=599", "stuck=harmonize"]
SEARCHES = ["example", "pyridin", "melting point", "no such words", "0.5", "mp", "qq", "example&status=held"]


def timed(step, work):
    start, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{step}: {time.perf_counter() - start:.1f} s, {time.process_time() - cpu:.1f} s of our CPU")


def fill(count):
    team = Team("large")
    team.join("labelling-manager", Role.MANAGER, "A")
    project, tables = team.project, cycle(read_fold(SHARED / "data/chemtables/ChemTables_fold_1.json.gz")[0])

    def document(number):
        copies = [next(tables) for _ in range(10)]
        items = [replace(t, id=f"T{n}", rows=[*t.rows, [f"{number}.{n}"]]) for n, t in enumerate(copies)]
        return SourceDocument(name=f"US{number}", items=items, ipc=["A61K 31/00", "C07D 1/00"][number % 2 :])

    timed("import", lambda: store_documents(project, map(document, range(count // 10))))
    timed("index", lambda: index_items(project, lambda done, total: None))
    label_two_thirds(team)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


@transaction.atomic
def label_two_thirds(team):
    done = team.project.items.alias(third=F("id") % 3, tenth=F("id") % 10).exclude(third=0)
    for person in (team.a, team.b):
        slots = person.member.group.assignments.filter(item__in=done)
        slots.update(state="answered", annotator=person.user, labels=8, answered=timezone.now())
        insert(Annotation, ["assignment"], list(slots.values_list("id")), author=person.user, labels=8)
        insert(
            Lease, ["item"], list(slots.values_list("item")), annotator=person.user, group=person.member.group
        )
    done.update(status="gold", gold=8, gold_origin="agreed", gold_version=1)
    done.filter(tenth=0).update(status="disputed", gold=None, gold_origin="")


def milliseconds(person, path):
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    start = clock()
    assert person.client.get(person.root + path, headers={"host": "localhost"}).status_code == 200
    return 1000 * (clock() - start)


def main(count="60000"):
    settings.HOME.mkdir(parents=True, exist_ok=True)
    call_command("migrate", verbosity=0)
    managers = Member.objects.filter(project__slug="large", manages=True).order_by("id")
    if not managers.exists():
        fill(int(count))
    people = [Person(member) for member in managers]
    print(f"{'median of 3, ms':40}{'manager':>10}{'in a group':>12}")
    for path in PATHS + [f"items/?{f}" for f in FILTERS] + [f"items/?search={s}" for s in SEARCHES]:
        times = [statistics.median(milliseconds(person, path) for _ in range(3)) for person in people]
        print(f"/{path:39}{times[0]:10.0f}{times[1]:12.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
