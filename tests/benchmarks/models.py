"""The tokenizer against OSCAR4's output, and what quick costs. Needs the folds.

python -m tests.benchmarks.models
"""

import re
import time
from collections import Counter

import numpy as np

from annotation.management.folds import read_classed
from modelling.classifiers.quick import Quick, featurized
from modelling.core.scheme import default_scheme
from modelling.core.tokenizer import tokenize
from modelling.scoring.metrics import Counts
from tests.support.shared import SHARED

# The folds hold only tokens, so the text is rebuilt by closing up punctuation as it is usually printed.
SPACE_BY_PUNCTUATION = re.compile(r" (?=[,.;:)\]/™®-](?: |$))|(?<=^[(\[]) |(?<= [(\[/-]) ")


def agreement(cells, split):
    shared = found = wanted = 0
    for cell, times in cells.items():
        theirs, ours = Counter(cell.split()), Counter(split(SPACE_BY_PUNCTUATION.sub("", cell)))
        shared += times * (theirs & ours).total()
        found += times * ours.total()
        wanted += times * theirs.total()
    return Counts(*np.array([shared, found - shared, wanted - shared])).f1


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    folds = sorted(SHARED.glob("data/chemtables/ChemTables_fold_*"))
    cells = Counter(cell for table in read_classed(folds[-1:]).tables for row in table.rows for cell in row)
    tokens = [token for cell in cells.elements() for token in cell.split()]
    whole = np.mean([len(tokenize(token)) == 1 for token in tokens])
    print(f"tokenizer, on {len(tokens):,} tokens of fold 4: leaves {whole:.1%} of them whole")
    print(f"token F1 on rebuilt text: {agreement(cells, tokenize):.1%}")
    print(f"the same for splitting at spaces: {agreement(cells, str.split):.1%}")

    data = read_classed(folds)
    data = data.take(np.random.default_rng(0).permutation(len(data.tables))[:6000])
    codes = [label.code for label in default_scheme().active]
    targets = np.array([[code in name.split("|") for code in codes] for name in data.classes], np.int8)
    rows, seconds = timed(lambda: featurized(data.tables))
    print(f"features: {1000 * seconds / len(rows):.2f} ms a table")
    quick = Quick(codes)
    for count in (600, 6000):
        _, fitting = timed(lambda count=count: quick.fit_features(rows[:count], targets[:count]))
        _, scoring = timed(lambda count=count: quick.feature_probabilities(rows[:count]))
        print(
            f"quick on {count:,} tables, from features: trains in {fitting:.2f} s, scores in {scoring:.2f} s"
        )


if __name__ == "__main__":
    main()
