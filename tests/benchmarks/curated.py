"""Agreement of records with what database curators took from the same patents.

    python -m tests.benchmarks.curated --curated FOLDER --patents FOLDER [--cache FOLDER]

The curated folder holds SciGlass exports, named as "US20090239122A1.sciglass.xlsx", and the other folder
the PDF of each. SciGlass numbers its glasses itself, so each is paired with the subject that shares the
most oxide amounts with it, one to one. An oxide agrees if that subject has a record of the oxide with the
curators' number; a property agrees if any of its other records has it, times a power of ten that the
curators' heading names.
"""

import argparse
import math
import pickle
import re
from collections import Counter, defaultdict
from pathlib import Path

from openpyxl import load_workbook
from scipy.optimize import linear_sum_assignment

from annotation.formats.base.document import Skipped
from annotation.formats.sources import read_paths
from annotation.records.files import document_records

OXIDE = re.compile(r"[A-Z][a-z]?\d?O\d?")


def curated_glasses(path):
    _, _, _, _, headings, *rows = load_workbook(path).active.values
    return [
        [
            (heading, value)
            for heading, value in zip(headings[1:], row[1:], strict=True)
            if isinstance(value, int | float)
        ]
        for row in rows
    ]


def documents(path, cache):
    stored = cache and cache / f"pdf-{path.stem}.pkl"
    if stored and stored.exists():
        return pickle.loads(stored.read_bytes())
    found = [result for result in read_paths([path]) if not isinstance(result, Skipped)]
    if stored:
        stored.write_bytes(pickle.dumps(found))
    return found


def of_oxide(records, oxide):
    return [record for record in records if oxide in record.property.split()]


def agrees(records, heading, value):
    if OXIDE.fullmatch(heading):
        return any(record.value == value for record in of_oxide(records, heading))
    factors = [1, *(10 ** int(power) for power in re.findall(r"\*1E(\d)", heading))]
    others = [record.value for record in records if not any(map(OXIDE.fullmatch, record.property.split()))]
    return any(math.isclose(number * factor, value) for number in others for factor in factors)


def compare(glasses, records):
    by_subject = defaultdict(list)
    for record in records:
        if record.value is not None:
            by_subject[record.subject].append(record)
    subjects = [*by_subject.values(), *[[]] * len(glasses)]
    shared = [
        [sum(agrees(own, *pair) for pair in glass if OXIDE.fullmatch(pair[0])) for own in subjects]
        for glass in glasses
    ]
    counts = Counter()
    for glass, subject in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
        for heading, value in glasses[glass]:
            kind = "oxides" if OXIDE.fullmatch(heading) else "properties"
            agreed = agrees(subjects[subject], heading, value)
            counts.update({kind: 1, f"{kind} agreeing": agreed})
            if kind == "oxides" and not agreed:
                read = of_oxide(subjects[subject], heading)
                counts["oxides differing, not doubtful"] += any(not record.doubtful for record in read)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--curated", type=Path, required=True)
    parser.add_argument("--patents", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="keeps the tables of each PDF between runs")
    options = parser.parse_args()
    total = Counter()
    for path in sorted(options.curated.glob("*.sciglass.xlsx")):
        name = path.name.partition(".")[0]
        read = documents(options.patents / f"{name}.pdf", options.cache)
        counts = compare(
            curated_glasses(path), [record for each in read for record in document_records(each)]
        )
        total.update(counts)
        print(name, dict(counts))
    agreeing, values = (total[f"oxides{end}"] + total[f"properties{end}"] for end in (" agreeing", ""))
    print(f"{agreeing} of {values} values agree ({agreeing / values:.1%})", dict(total))


if __name__ == "__main__":
    main()
