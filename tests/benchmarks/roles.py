"""F1 per role of the built-in model, what a project's gold adds, and what each group of features adds.

    python -m tests.benchmarks.roles [LABELS.json...] [--gold LABELS.json] [--ablate]

A labels file maps the path of each .docx to its paragraphs' roles, in the order that `structure` prints.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from annotation.formats.office.manuscript import read_files
from modelling.classifiers.base import Examples
from modelling.classifiers.roles import Roles
from modelling.research.invented_manuscripts.generator import generate
from modelling.roles.features import COLUMN_GROUPS, GROUPS, THESIS, featurize
from modelling.roles.network import ROLES, role_probabilities
from modelling.scoring.metrics import Counts

UNSEEN = range(10**6, 10**6 + 100)
ONE_HOT = np.eye(len(ROLES), dtype=np.int8)


def labelled(path):
    return [(read_files([Path(file)]), roles) for file, roles in json.loads(path.read_text()).items()]


def is_styled(paragraphs, roles):
    levels = [p.look.outline for p, role in zip(paragraphs, roles, strict=True) if role == "heading"]
    return 2 * np.count_nonzero(levels) > len(levels)


def examples(manuscripts):
    answers = [ROLES.index(role) for _, roles in manuscripts for role in roles]
    return Examples(
        [paragraph for paragraphs, _ in manuscripts for paragraph in paragraphs], ONE_HOT[answers]
    )


def report(name, test, probabilities):
    counts = Counts.of(test.targets, ONE_HOT[probabilities.argmax(axis=1)])
    cells = [f"{100 * f1:.0f} ({n})" if n else "–" for f1, n in zip(counts.f1, counts.support, strict=True)]
    print(f"| {name} | {' | '.join(cells)} | {100 * counts.micro_f1:.1f} | {100 * counts.macro_f1:.1f} |")


def ablate(test):
    """One network on a quarter of the usual training manuscripts, for each choice of groups."""
    from modelling.research.invented_manuscripts import training

    examples, features = training.invented(range(training.MANUSCRIPTS // 4)), featurize(test.items)
    thesis, everything = ({group.__name__ for group in groups} for groups in (THESIS, GROUPS))
    choices = {"thesis": thesis} | {f"thesis without {group}": thesis - {group} for group in sorted(thesis)}
    choices |= {f"thesis with {group}": thesis | {group} for group in sorted(everything - thesis)}
    for choice, groups in (choices | {"everything": everything}).items():
        kept = np.isin(COLUMN_GROUPS, list(groups))
        weights = training.train([(rows * kept, roles) for rows, roles in examples], networks=1)
        report(choice, test, role_probabilities(test.items, features * kept, weights))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path, help="scored as one set")
    parser.add_argument("--gold", type=Path, help="a project's own manuscripts, to learn from first")
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    manuscripts = [found for path in options.labels for found in labelled(path)] or [*map(generate, UNSEEN)]
    model = Roles(ROLES, single_label=True)
    if options.gold:
        model.fit(examples(labelled(options.gold)))
    print(f"| F1 (paragraphs) | {' | '.join(ROLES)} | micro | macro |")
    for name, wanted in (("all", (True, False)), ("styled", (True,)), ("unstyled", (False,))):
        if chosen := [found for found in manuscripts if is_styled(*found) in wanted]:
            test = examples(chosen)
            report(f"{name} ({len(chosen)})", test, model.probabilities(test.items))
    if options.ablate:
        ablate(examples(manuscripts))
