"""What active learning and the policies buy, with folds 1 to 3 as the pool and fold 4 as the test.

Likely errors are measured on folds 3 and 4, since their rule was chosen on folds 1 and 2.

python -m tests.benchmarks.effort [labels] [strategies] [bounded] [policies] [guarantee] [label_errors]
"""

import os
import sys
from copy import copy
from functools import cache

import django
import numpy as np

from annotation.formats.exchange.folds import read_fold
from annotation.management.folds import read_classed
from modelling.learning import audit_plans, bounds, label_errors
from modelling.learning.corpus import Tables
from modelling.learning.lots import attempt_risk
from modelling.learning.rules import Rules
from modelling.learning.selection import STRATEGIES
from modelling.learning.training_set import Labelled
from modelling.research.simulation.replay import Mistakes, Replay, Run
from tests.support.shared import SHARED

FOLDS = sorted((SHARED / "data/chemtables").glob("*_fold_*.json.gz"))
SEEDS = range(5)
HARD = ("OTHER", "PROPERTY")


def spread(values, digits=1):
    return f"{np.mean(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def labels(replay, strategy="coverage", budget=1000):
    runs = [Run(replay, Rules(strategy=strategy), Mistakes(), seed).play(budget).curve for seed in SEEDS]
    for steps in zip(*runs, strict=True):
        print(f"{strategy:9} {steps[0].labels:5} labels: {spread([100 * step.micro_f1 for step in steps])}")


def strategies(replay):
    for strategy in STRATEGIES.keys() - {"coverage"}:
        labels(replay, strategy)


def whole_pool(replay, policy, limit, rate, seeds=SEEDS):
    rules, size = Rules(policy=policy, error_limit=limit), len(replay.classes)
    results = [Run(replay, rules, Mistakes(rate, HARD), seed).play(size) for seed in seeds]
    lots = [lot for result in results for lot in result.lots]
    print(
        f"{policy}, limit {limit}, annotator error {rate}:",
        f"decisions {spread([result.decisions_per_table for result in results], 2)},",
        f"% of gold wrong {spread([100 * result.wrong_gold for result in results])},",
        f"of the model's {spread([100 * (result.wrong_by_model or 0) for result in results])},",
        f"{sum(lot.state == 'failed' for lot in lots)} of {len(lots)} lots failed",
        flush=True,
    )


def bounded(replay):
    whole_pool(replay, "bounded", 0.03, 0)
    whole_pool(replay, "bounded", 0.07, 0.05)


def policies(replay):
    whole_pool(replay, "second-annotator", 0, 0, seeds=[0])
    whole_pool(replay, "two-groups", 0, 0.05, seeds=[0])


def guarantee(replay, projects=200, size=400, limit=0.15):
    """Whole projects, each on a draw from the pool. They are small, so that there can be many."""
    random, shares = np.random.default_rng(0), []
    for seed in range(projects):
        small, rows = copy(replay), random.choice(len(replay.classes), size, replace=False)
        for name in ("classes", "fingerprints", "rows", "hits"):
            setattr(small, name, [getattr(replay, name)[row] for row in rows])
        small.test_classes = replay.test_classes[:0]
        run = Run(small, Rules(policy="bounded", error_limit=limit), Mistakes(), seed)
        while not run.finished:
            run.work(size)
        shares.append(run.result([]).wrong_by_model)
    certified = np.array([share for share in shares if share is not None])
    print(
        f"{projects} projects of {size}, limit {limit}: {len(certified)} certified,",
        f"% wrong {spread(100 * certified)}, {(certified > limit).sum()} broke the limit",
    )

    plans = [audit_plans.audit_plan(3000, 0.03, attempt_risk(0.95, attempt)) for attempt in range(1, 6)]
    broken = 0  # the worst case: the model is just too poor, and the project tries five times
    for _ in range(2000):
        for plan in plans:
            wrong = random.permutation(np.arange(3000) <= 90)
            verdict = bounds.verdict(plan, 0.03, wrong.tolist())
            if verdict.state == "certified":
                broken += wrong[verdict.audits :].mean() > 0.03
                break
    print(f"2000 projects whose lots are 3.03% wrong, limit 0.03: {broken} broke the limit")


def planted(run, size, share, random):
    """For a project drawn from the pool: each table's chance of being wrong, and whether it is."""
    ids = np.sort(random.permutation(run.project.ids)[:size])
    scheme, masks, classes = run.replay.scheme, run.truth[ids], np.unique(run.truth)
    flipped = random.choice(len(ids), round(share * len(ids)), replace=False)
    masks[flipped] = [random.choice(classes[classes != mask]) for mask in masks[flipped]]
    gold = Labelled.of(scheme, ((item, mask, 1) for item, mask in zip(ids, masks.tolist(), strict=True)))
    corpus = Tables(scheme, run.project.corpus.describe, ids, ids)
    unseen = np.zeros(gold.targets.shape, np.float32)
    for others, held in label_errors.folds(len(ids)):
        unseen[held] = corpus.probabilities(corpus.fit(gold.take(others)), ids[held])
    chances, rivals = label_errors.suspicion(unseen, gold.targets, corpus.sketches(ids))
    disputed = np.array([scheme.decide(row)[0] for row in unseen.tolist()]) != masks
    return np.where(disputed | (rivals >= 0), chances, 0), masks != run.truth[ids]


def flipped_labels(replay):
    run = Run(replay, Rules(), Mistakes(), 0)
    for size, share, projects in [(300, 0.05, 20), (1000, 0.05, 5), (3000, 0.05, 2), (300, 0, 10)]:
        drawn = [planted(run, size, share, np.random.default_rng(seed)) for seed in range(projects)]
        chances, wrong = map(np.concatenate, zip(*drawn, strict=True))
        listed = chances >= label_errors.SUSPECT
        print(f"{projects} projects of {size}, {share:.0%} planted: {listed.sum() / projects:.1f} listed")
        if share:
            print(
                f"  {wrong[listed].mean():.1%} of them planted, at a stated {chances[listed].mean():.1%};",
                f"they hold {listed[wrong].mean():.1%} of the planted",
                flush=True,
            )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "chemtables_site.settings"
    django.setup()
    from annotation.labelling.actions.twins import text_digest

    parts = {
        "labels": labels,
        "bounded": bounded,
        "strategies": strategies,
        "policies": policies,
        "guarantee": guarantee,
        "label_errors": flipped_labels,
    }

    @cache
    def replay_of(*folds):
        pool = read_classed([FOLDS[fold - 1] for fold in folds])
        return Replay(pool, [text_digest(table) for table in pool.tables], *read_fold(FOLDS[3]))

    for part in sys.argv[1:] or parts:
        parts[part](replay_of(3, 4) if part == "label_errors" else replay_of(1, 2, 3))
