"""How often one annotator presses Enter to label some patents, and what series cost in processor time.

python -m tests.benchmarks.series FOLDER...
"""

import os
import statistics
import sys
import tempfile
import time
from importlib import import_module

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment


def timed(times, call, *arguments, **options):
    start = time.process_time()
    result = call(*arguments, **options)
    times.append(1000 * (time.process_time() - start))
    return result


def label_all(person, *, with_series):
    """Every table that is offered along is ticked."""
    answered, fetching, answering = 0, [], []
    while items := timed(fetching, person.post, "next/").json()["items"]:
        also = items[0]["series"] if with_series else []
        receipt = timed(answering, person.label, items[0]["id"], "OTHER", also=also).json()
        answered += 1 + len(receipt.get("also", ()))
    print(
        f"  {len(answering)} keypresses, {answered} tables; next/ {statistics.median(fetching):.1f} ms,"
        f" annotations/ {statistics.median(answering):.1f} ms, at most {max(answering):.0f} ms"
    )


def main(folders):
    # These need Django set up.
    team_module = import_module("tests.support.team")
    imports = import_module("annotation.importing.actions.imports")
    outcomes = import_module("annotation.labelling.actions.outcomes")
    read_paths = import_module("annotation.formats.sources").read_paths
    number_series = import_module("modelling.core.series").number_series

    reading, storing, finding = [], [], []
    documents = [found for found in timed(reading, list, read_paths(folders)) if hasattr(found, "items")]
    team = team_module.Team()
    timed(storing, imports.store_documents, team.project, documents)
    for document in documents:
        timed(finding, number_series, document.items)
    print(f"Import: {reading[0] + storing[0]:.0f} ms, of which finding series {sum(finding):.0f} ms")
    evaluation = team.project.items.filter(evaluation=True, twin_of=None)
    print(f"With an evaluation set of {evaluation.count()}:")
    label_all(team.a, with_series=True)
    outcomes.set_evaluation(team.project, list(evaluation), evaluation=False)
    print("Without one:")
    label_all(team.b, with_series=True)
    plain = team_module.Team("plain")
    imports.store_documents(plain.project, documents)
    plain.project.items.update(series=None)
    print("Without series:")
    label_all(plain.a, with_series=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"CHEMTABLES_HOME": home, "DJANGO_SETTINGS_MODULE": "chemtables_site.settings"}
        django.setup()
        setup_test_environment()
        call_command("migrate", verbosity=0)
        main(sys.argv[1:])
