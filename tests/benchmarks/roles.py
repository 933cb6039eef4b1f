"""F1 per role of the built-in model, and what each group of features adds.

    python -m tests.benchmarks.roles [LABELS.json...] [--ablate]

A labels file maps the path of each .docx to its paragraphs' roles, in the order that `structure` prints.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from annotation.formats.manuscript import read_files
from modelling.classifiers.base import Examples
from modelling.classifiers.roles import Roles
from modelling.metrics import Counts
from modelling.roles import network
from modelling.roles.features import COLUMN_GROUPS, GROUPS, THESIS, featurize
from modelling.roles.network import ROLES

UNSEEN = range(10**6, 10**6 + 100)


def labelled_sets(path):
    """All manuscripts, and apart from each other those that do and don't style their headings."""
    sets = {}
    for file, roles in json.loads(path.read_text()).items():
        paragraphs = read_files([Path(file)])
        levels = [p.look.outline for p, role in zip(paragraphs, roles, strict=True) if role == "heading"]
        styled = 2 * np.count_nonzero(levels) > len(levels)
        found = featurize(paragraphs), [ROLES.index(role) for role in roles]
        for name in ("all", "styled" if styled else "unstyled"):
            sets.setdefault(name, []).append(found)
    return {
        f"{path.stem}, {name} ({len(found)})": tuple(map(np.concatenate, zip(*found, strict=True)))
        for name, found in sets.items()
    }


def report(name, answers, probabilities):
    given = probabilities.argmax(axis=1)
    counts = Counts.of(*(np.eye(len(ROLES), dtype=np.int8)[roles] for roles in (answers, given)))
    cells = [f"{100 * f1:.0f} ({n})" if n else "–" for f1, n in zip(counts.f1, counts.support, strict=True)]
    print(f"| {name} | {' | '.join(cells)} | {100 * counts.micro_f1:.1f} | {100 * counts.macro_f1:.1f} |")


def teach(first, second):
    """What gold adds: the first set of manuscripts is a project's, and the second is scored."""
    train, test = (
        [
            pair
            for file, roles in json.loads(path.read_text()).items()
            for pair in zip(read_files([Path(file)]), roles, strict=True)
        ]
        for path in (first, second)
    )
    model = Roles(ROLES, single_label=True)
    model.fit(
        Examples([p for p, _ in train], np.array([[role == r for r in ROLES] for _, role in train], np.int8))
    )
    answers = [ROLES.index(role) for _, role in test]
    report(
        f"{second.stem}, with the gold of {first.stem}", answers, model.probabilities([p for p, _ in test])
    )


def ablate(sets):
    """One network on a third of the usual training manuscripts, for each choice of groups."""
    features, answers = network.invented(range(network.MANUSCRIPTS // 3))
    thesis, everything = ({group.__name__ for group in groups} for groups in (THESIS, GROUPS))
    choices = {"thesis": thesis} | {f"thesis without {group}": thesis - {group} for group in sorted(thesis)}
    choices |= {f"thesis with {group}": thesis | {group} for group in sorted(everything - thesis)}
    for choice, groups in (choices | {"everything": everything}).items():
        kept = np.isin(COLUMN_GROUPS, list(groups))
        weights = network.train(features * kept, answers, networks=1)
        for name, (rows, roles) in sets.items():
            if "styled" not in name:
                report(f"{choice}: {name}", roles, network.role_probabilities(rows * kept, weights))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path)
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    sets = {name: found for path in options.labels for name, found in labelled_sets(path).items()}
    sets = sets or {"invented": network.invented(UNSEEN)}
    print(f"| F1 (paragraphs) | {' | '.join(ROLES)} | micro | macro |")
    for name, (features, answers) in sets.items():
        report(name, answers, network.role_probabilities(features, network.built_in()))
    if len(options.labels) == 2:
        teach(*options.labels)
    if options.ablate:
        ablate(sets)
