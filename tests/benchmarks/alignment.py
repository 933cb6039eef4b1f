"""Precision, recall and speed of both aligners.

    python -m tests.benchmarks.alignment [--reference PAIRS.json] [--labels LABELS.json]

PAIRS maps each folder with a manuscript.docx and a published.xml to its right pairs of positions. The
synthetic edits are made to the manuscripts in LABELS (see roles.py), or else to invented ones.
"""

import argparse
import json
import time
from pathlib import Path

from annotation.formats.articles.published import read_published
from annotation.formats.office.manuscript import read_files
from modelling.alignment.matching import METHODS
from modelling.alignment.paragraphs import align_paragraphs
from modelling.research.invented_manuscripts.generator import generate
from tests.support.documents.copy_editing import copy_edit, precision_and_recall


def texts(path):
    return [paragraph.text for paragraph in read_files([Path(path)])]


def report(name, cases):
    for method in METHODS:
        precision, recall = precision_and_recall(cases, method)
        pairs = sum(len(truth) for *_, truth in cases)
        print(f"| {name} ({pairs:,} pairs) | {method} | {100 * precision:.1f} | {100 * recall:.1f} |")


def real_pairs(reference):
    for folder, truth in json.loads(reference.read_text()).items():
        with Path(folder, "published.xml").open("rb") as file:
            yield texts(Path(folder, "manuscript.docx")), read_published(file), set(map(tuple, truth))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, nargs="*", default=[])
    parser.add_argument("--labels", type=Path)
    options = parser.parse_args()
    for reference in options.reference:
        report(reference.stem, list(real_pairs(reference)))
    if options.labels:
        originals = [(texts(file), roles) for file, roles in json.loads(options.labels.read_text()).items()]
    else:
        originals = [([p.text for p in found], roles) for found, roles in map(generate, range(20))]
    strangers = [text for found, _ in originals for text in found if len(text) > 200]
    for rate in (0.1, 0.3):
        cases = []
        for seed, (found, roles) in enumerate(originals):
            added = sorted(set(strangers) - set(found))
            cases.append((found, *copy_edit(found, roles, rate, added, seed)))
        report(f"{rate:.0%} of words edited", cases)
    found, roles = ([value for original in originals for value in original[part]] for part in (0, 1))
    for size in (100, 1000):
        published, _ = copy_edit(found[:size], roles[:size], 0.3, strangers)
        for method in METHODS:
            start = time.process_time()
            align_paragraphs(found[:size], published, method)
            print(f"{len(found[:size])} paragraphs, {method}: {time.process_time() - start:.2f} s of CPU")
