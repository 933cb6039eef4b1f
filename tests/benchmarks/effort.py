"""What active learning and the policies buy, with folds 1 to 3 as the pool and fold 4 as the test.

python -m tests.benchmarks.effort [strategies] [policies] [guarantee] [label_errors]
"""

import sys
from copy import copy

import numpy as np

from annotation.formats.exchange.folds import read_fold
from annotation.management.folds import read_classed
from modelling.learning import bounds, label_errors
from modelling.learning.neighbours import sketch
from modelling.learning.policies import attempt_risk
from modelling.learning.selection import STRATEGIES
from modelling.research.simulation.project import ACCEPTED, Rules, audit
from modelling.research.simulation.replay import Mistakes, Replay
from tests.support.shared import SHARED

FOLDS = sorted((SHARED / "data/chemtables").glob("*_fold_*.json.gz"))
SEEDS = range(5)
HARD = ("OTHER", "PROPERTY")


def spread(values, digits=1):
    return f"{np.mean(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def strategies(replay):
    for name in STRATEGIES:
        runs = [replay.run(replay.start(Rules(name), Mistakes(), seed), 1000).curve for seed in SEEDS]
        for steps in zip(*runs, strict=True):
            print(f"{name:9} {steps[0].labels:5} labels: {spread([100 * step.micro_f1 for step in steps])}")


def finish(project):
    while len(project.open):
        project.work(len(project.gold), len(project.gold))
    return project


CASES = [  # policy, error limit, annotators' error rate, seeds
    ("two-groups", 0, 0.05, 5),
    ("bounded", 0.07, 0, 5),
    ("bounded", 0.07, 0.05, 5),
    ("bounded", 0.05, 0, 5),
    ("bounded", 0.03, 0, 2),
    ("second-annotator", 0, 0, 1),
]


def policies(replay):
    for policy, limit, rate, seeds in CASES:
        costs, wrong, accepted = [], [], []
        for seed in range(seeds):
            project = replay.start(Rules(policy=policy, error_limit=limit), Mistakes(rate, HARD), seed)
            if policy == "two-groups":  # the order makes no difference to the finished gold
                project.gold[:] = [project.experts.gold(row) for row in range(len(project.gold))]
            else:
                finish(project)
            errors = project.experts.wrong(project.gold)
            costs.append(project.experts.decisions / len(errors))
            wrong.append(100 * errors.mean())
            accepted += (
                [100 * errors[project.origin == ACCEPTED].mean()] if ACCEPTED in project.origin else []
            )
        name = f"{policy} at {limit}" if policy == "bounded" else policy
        print(
            f"{name}, annotator error {rate}: decisions {spread(costs, 2)}, % wrong {spread(wrong)}", end=""
        )
        print(f", of accepted {spread(accepted)}" if accepted else "")


def guarantee(replay, projects=200, size=500, limit=0.15):
    random, certified, broken = np.random.default_rng(0), 0, 0
    for seed in range(projects):
        small, rows = copy(replay), random.choice(len(replay.truth), size, replace=False)
        used = np.union1d(
            replay.matrix[rows].indices, replay.matrix.shape[1] - 1 - np.arange(len(replay.bits))
        )
        small.truth, small.matrix = replay.truth[rows], replay.matrix[rows][:, used]
        project = finish(small.start(Rules(policy="bounded", error_limit=limit), Mistakes(), seed))
        errors = project.experts.wrong(project.gold)[project.origin == ACCEPTED]
        certified, broken = (
            certified + bool(len(errors)),
            broken + bool(len(errors) and errors.mean() > limit),
        )
    print(f"{projects} projects of {size}, limit {limit}: {certified} certified, {broken} broke the limit")

    plans = [bounds.audit_plan(3000, 0.03, attempt_risk(0.95, attempt)) for attempt in range(1, 6)]
    broken = 0  # the worst case: the model is just too poor, and the project tries five times
    for _ in range(2000):
        for plan in plans:
            wrong = random.permutation(np.arange(3000) <= 90)
            verdict = audit(plan, 0.03, wrong.tolist().__getitem__)
            if verdict.state == "certified":
                broken += wrong[verdict.audits :].mean() > 0.03
                break
    print(f"2000 projects whose batches are 3.03% wrong, limit 0.03: {broken} broke the limit")


def flipped_labels(replay):
    classes, bits, found = np.unique(replay.truth), list(replay.bits.values()), []
    sketches = sketch(replay.matrix)
    for seed in SEEDS:
        random, masks = np.random.default_rng(seed), replay.truth.copy()
        flipped = random.choice(len(masks), len(masks) // 20, replace=False)
        masks[flipped] = [random.choice(classes[classes != mask]) for mask in masks[flipped]]
        targets = (masks[:, None] & bits > 0).astype(np.int8)
        unseen = np.zeros(targets.shape, np.float32)
        for others, held in label_errors.folds(len(masks)):
            model = replay.untrained.fitted(replay.matrix[others], targets[others])
            unseen[held] = model.matrix_probabilities(replay.matrix[held])
        scores, _ = label_errors.suspicion(unseen, targets, sketches)
        found.append(100 * np.isin(flipped, np.argsort(-scores)[: len(masks) // 10]).mean())
    print(f"% of flipped labels in the top tenth: {spread(found)}")


if __name__ == "__main__":
    parts = {
        "strategies": strategies,
        "policies": policies,
        "guarantee": guarantee,
        "label_errors": flipped_labels,
    }
    corpus = Replay(read_classed(FOLDS[:3]), *read_fold(FOLDS[3]))
    for part in sys.argv[1:] or parts:
        parts[part](corpus)
