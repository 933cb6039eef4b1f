"""What learning costs the workers: `python -m tests.benchmarks.relearning [TABLES:GOLD...]`.

Folds 1 to 4 are repeated to the size asked for, with their features cached. First a full run, in a process
of its own while this one labels. Then two groups answer in turn, and after each answer the workers do what is
due, until they have made two full runs. Processor time includes SQLite's, and leaves out starting Python.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from itertools import cycle, islice

import django
import numpy as np

from tests.benchmarks.load import percentiles
from tests.support.shared import SHARED


def build(size, gold):
    from django.db import transaction

    from annotation.learning.actions.feature_cache import described
    from annotation.management.folds import read_classed
    from annotation.models.items import Item, ItemContent
    from annotation.models.learning import CachedFeatures
    from annotation.models.work import Assignment
    from modelling.classifiers.cued import Cued
    from modelling.core.progress import no_progress
    from tests.support.team import Team

    folds = read_classed(sorted((SHARED / "data/chemtables").glob("*_fold_*.json.gz")))
    folds = folds.take(np.random.default_rng(0).permutation(len(folds.tables))[:size])
    team = Team(f"of-{size}-{gold}")
    ids = team.add(folds.tables, [name.split("|") for name in folds.classes[:gold]])
    described(Cued.of(team.project.scheme), np.array(ids), no_progress)
    groups = list(team.project.groups.all())
    originals = islice(cycle(team.project.items.select_related("content")), size - len(ids))
    features = CachedFeatures.objects.in_bulk()
    while chunk := list(islice(originals, 2000)):
        with transaction.atomic():
            new = (Item(project=team.project, document_id=o.document_id) for o in chunk)
            pairs = list(zip(Item.objects.bulk_create(new), chunk, strict=True))
            ItemContent.objects.bulk_create(ItemContent(item.id, old.content.json) for item, old in pairs)
            cached = ((item.id, features[old.id]) for item, old in pairs)
            CachedFeatures.objects.bulk_create(
                CachedFeatures(i, c.recipe, c.hits, c.features) for i, c in cached
            )
            Assignment.objects.bulk_create(
                Assignment(item=item, group=g) for item, _ in pairs for g in groups
            )
    return team


def learn(project_id):
    django.setup()
    from annotation.learning.jobs import learn
    from annotation.models.jobs import Job

    reports, start = [], time.process_time()
    learn.run(Job(project_id=project_id), lambda done, total: reports.append(time.process_time() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    total = time.process_time() - start
    print(f"  full run: the head after {reports[0]:.1f} s, all after {total:.1f} s, peak {peak:.0f} MB")


def label(team):
    """Milliseconds for one table."""
    start = time.perf_counter()
    [item] = team.a.next()
    team.a.label(item, "OTHER")
    took = 1000 * (time.perf_counter() - start)
    team.b.label(item, "OTHER")
    time.sleep(0.2)
    return took


def per_answer(team, size):
    from annotation.models.jobs import Job
    from modelling.learning.pacing import answers_per_full_run
    from tests.support.team import run_jobs

    for _ in range(2):
        run_jobs()
    answers, seconds = 2 * answers_per_full_run(size) + 40, []
    for turn in range(answers):
        person = (team.a, team.b)[turn % 2]
        person.label(person.next()[0], "OTHER")
        start = time.process_time()
        run_jobs()
        seconds.append(time.process_time() - start)
    assert not Job.objects.filter(state="failed").exists()
    print(
        f"  worker CPU over {answers} answers: {np.mean(seconds):.3f} s each on average,",
        f"median {np.median(seconds):.3f} s, longest {max(seconds):.1f} s",
    )


def main(cases):
    from django.conf import settings
    from django.core.management import call_command

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    processes = multiprocessing.get_context("forkserver")  # so that the peak is not this process's
    for case in cases:
        team = build(*map(int, case.split(":")))
        print(case, flush=True)
        idle, busy = [label(team) for _ in range(20)], []
        worker = processes.Process(target=learn, args=(team.project.id,))
        worker.start()
        while worker.is_alive():
            busy.append(label(team))
        print(f"  ms to get and answer a table: idle {percentiles(idle)}, meanwhile {percentiles(busy)}")
        per_answer(team, team.project.items.count())
        for path in ("effort/", "label-errors/"):
            team.manager.page(path)
            start = time.process_time()
            assert team.manager.page(path).status_code == 200
            print(f"  {path} {1000 * (time.process_time() - start):.0f} ms", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CHEMTABLES_HOME=home, DJANGO_SETTINGS_MODULE="chemtables_site.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        main(sys.argv[1:] or ["30000:500", "30000:3000"])
