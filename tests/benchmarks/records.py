"""Precision and recall of whole records against reference records, and the cost of `records`.

    python -m tests.benchmarks.records REFERENCE.txt... --data FOLDER... [--errors]
    python -m tests.benchmarks.records --time FILE...

A reference file has, for each table, a line with its document, its id and the rows that are covered, then
the properties (`down`) or the subjects (`across`), then a line for each subject or property:

    ## US1234567B2 TABLE-US-00002 1 2
    down | IC50 {nM} | m.p. {°C} | Activity
    1 | <0.2 | 68..76 | 'A
    2 | 20.5+-4.4 {μM} | . | 'B 10..100 {nM}

A record counts when its subject, relation, value, upper end, error, unit and grade are the reference's,
and its property holds the reference's words. Records with neither a number nor a grade are not scored.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from annotation.formats.base.document import Skipped
from annotation.formats.sources import read_paths
from annotation.records.files import document_records

VALUE = re.compile(r"(?:'(\S+) ?)?([<>≤≥~]?)(.*?)(?:\.\.(.+)|\+-(.+))?")


def parted(text):
    name, _, unit = text.partition("{")
    return name.strip(), unit.strip("} ")


def plain(text):
    return re.sub(r"[\s.:]", "", text).casefold().replace("wgt", "wt")


def terms(text):
    return set(re.findall(r"\w+", text.casefold()))


def reference_tables(path):
    """Yields (document, table, rows, [(subject, property, what the record says)])."""
    for part in path.read_text().split("\n## ")[1:]:
        title, *lines = [line for line in part.splitlines() if line and not line.startswith("//")]
        document, table, *rows = title.split()
        records = []
        for line in lines:
            first, *cells = [cell.strip() for cell in line.split("|")]
            if first in ("down", "across"):
                direction, heads = first, cells
                continue
            for head, cell in zip(heads, cells, strict=True):
                subject, heading = (first, head) if direction == "down" else (head, first)
                (property_, unit), (text, own_unit) = parted(heading), parted(cell)
                if text != ".":
                    grade, relation, *numbers = VALUE.fullmatch(text).groups()
                    numbers = [float(number) if number else None for number in numbers]
                    relation = relation or ("=" if numbers[0] is not None else "")
                    records.append(
                        (subject, property_, (relation, *numbers, plain(own_unit or unit), grade or ""))
                    )
        yield document, table, set(map(int, rows)), records


def said(record):
    return (record.relation, record.value, record.upper, record.error, plain(record.unit), record.grade)


def score(references, folders, show):
    wanted = {document for document, *_ in references}
    found = {}
    for document in read_paths(folders):
        if not isinstance(document, Skipped) and document.name in wanted:
            found[document.name] = list(document_records(document))
    counts = Counter()
    for document, table, rows, expected in references:
        records = [
            record
            for record in found[document]
            if record.table == table and record.row in rows and (record.value is not None or record.grade)
        ]
        counts.update(tables=1, expected=len(expected), found=len(records))
        numbers = {values[1] for *_, values in expected}
        missed = []
        for subject, property_, values in expected:
            for record in records:
                same = plain(record.subject) == plain(subject) and terms(property_) <= terms(record.property)
                if same and said(record) == values:
                    records.remove(record)
                    counts["right"] += 1
                    break
            else:
                missed.append((subject, property_, values))
        counts["numbers not in the reference"] += sum(record.value not in numbers for record in records)
        counts["whole tables right"] += not missed and not records
        if show and (missed or records):
            print(f"{document} {table}: {len(missed)} missed, {len(records)} wrong")
            for line in missed[:3]:
                print("  missed", line)
            for record in records[:3]:
                print("  wrong ", (record.subject, record.property, said(record)), record.text)
    return counts


def cpu_seconds(command, files):
    runs = []
    for _ in range(3):
        process = subprocess.Popen(
            [sys.executable, "-m", "chemtables_site", command, *files],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, f"{command} failed"
        runs.append(usage.ru_utime + usage.ru_stime)
    return min(runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("references", nargs="*", type=Path)
    parser.add_argument("--data", nargs="+", default=[], help="files or folders that hold the documents")
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--time", nargs="+", metavar="FILE")
    options = parser.parse_args()
    for path in options.references:
        counts = score(list(reference_tables(path)), options.data, options.errors)
        precision, recall = (counts["right"] / counts[key] for key in ("found", "expected"))
        print(f"{path.stem}: precision {precision:.1%}, recall {recall:.1%}", dict(counts))
    if options.time:
        extract, records = (cpu_seconds(command, options.time) for command in ("extract", "records"))
        print(f"CPU: extract {extract:.2f} s, records {records:.2f} s, {records / extract:.2f} times")


if __name__ == "__main__":
    main()
