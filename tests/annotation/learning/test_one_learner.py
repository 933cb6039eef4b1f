"""The app, `classify` and the simulation learn alike."""

import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command

from annotation.learning.actions import acceptance
from annotation.learning.actions.queue_order import HEAD
from annotation.learning.queries.pool import rules_of
from annotation.models.learning import Acceptance
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from annotation.worker.dispatching import start_learning
from annotation.worker.running import run_job
from modelling.classifiers.cued import Cued
from modelling.learning import lots
from modelling.research.simulation.project import BY_GROUPS, Project
from tests.support.corpus import invented
from tests.support.steps import patch
from tests.support.team import run_jobs
from tests.support.toy_tables import write_fold


class SideBySide:
    """Gives every answer to both the app and the simulation."""

    def __init__(self, team, truth, tables):
        self.team, self.truth, scheme = team, truth, team.project.scheme
        self.items = team.project.items.filter(twin_of=None).order_by("id")
        rows, hits = Cued.of(scheme).describe(tables)
        features = dict(zip(truth, zip(rows, hits, strict=True), strict=True))

        def describe(ids):
            return [features[item][0] for item in ids], [features[item][1] for item in ids]

        ids, evaluation = np.array(self.items.values_list("id", "evaluation")).T
        rules = rules_of(team.project)
        self.simulated = Project(scheme, describe, ids, ids[evaluation > 0], rules, team.project.id)

    def mask(self, code):
        return self.team.project.scheme.mask([code])

    def answer(self, item, group, code):
        assert (self.team.a, self.team.b)[group].label(item, code).status_code == 201
        self.simulated.answer(item, group, self.mask(code))

    def complete(self, item):
        for group in (0, 1):
            if group not in self.simulated.answers.get(item, ()):
                self.answer(item, group, self.truth[item])
        if self.simulated.is_disputed(item):
            assert self.team.harmonizer.post("gold/", item=item, labels=[self.truth[item]]).status_code == 201
            self.simulated.harmonize(item, self.mask(self.truth[item]))

    def learn(self):
        """Returns the queue's order, having checked that both agree on it and on all else."""
        simulated = self.simulated
        start_learning()
        run_job(self.team.project.jobs.get(kind="learn", state="waiting").id)
        simulated.judge()
        simulated.learn()
        simulated.look_ahead()

        origins = {"agreed": BY_GROUPS, "harmonized": BY_GROUPS}
        gold = self.items.exclude(gold=None).values_list("id", "gold", "gold_origin")
        assert {item: (labels, origins.get(origin, origin)) for item, labels, origin in gold} == {
            item: (labels, simulated.origin[item]) for item, labels in simulated.gold.items()
        }
        assert set(self.items.filter(evaluation=True).values_list("id", flat=True)) == simulated.evaluation
        assert list(Acceptance.objects.order_by("id").values_list("state", "size", "plan", "drawn")) == [
            (lot.verdict.state, len(lot.labels), lot.plan, lot.drawn) for lot in simulated.lots
        ]
        order = simulated.learner.query(simulated.pool(), HEAD).tolist()
        for item, (labels, confidence) in simulated.votes(np.array(order[:10], int)).items():
            suggestion = Suggestion.objects.get(item=item)
            assert (suggestion.labels, suggestion.confidence) == (labels, pytest.approx(confidence, abs=1e-4))
        if not simulated.audits():
            ranks = Assignment.objects.filter(item__in=order).order_by("rank").values_list("item", flat=True)
            assert list(dict.fromkeys(ranks))[:30] == order[:30]
        return order


@pytest.mark.django_db(transaction=True, reset_sequences=True)  # the project's id seeds its draws
def test_the_app_and_the_simulation_make_the_same_of_the_same_answers(team, monkeypatch):
    monkeypatch.setattr(lots, "FEWEST_EXAMPLES", 30)
    monkeypatch.setattr("annotation.learning.actions.suggestions.DOUBT_DRIFT", 0)  # which only spares writes
    tables, codes = invented(200)
    tables, codes = tables + tables[:5], codes + codes[:5]  # twins
    truth = dict(zip(team.add(tables), codes, strict=True))
    patch(team, "effort/", policy="bounded", error_limit=0.15)
    both = SideBySide(team, truth, tables)
    simulated = both.simulated
    random = np.random.default_rng([team.project.id, 200])  # as the simulation's, through all its lots
    monkeypatch.setattr(acceptance, "default_rng", lambda: random)

    for item in both.learn()[:35]:  # the second group is away
        both.answer(item, 0, truth[item])
    order = both.learn()
    assert len(simulated.learner.training_set) > len(simulated.training_gold) == 0
    while len(simulated.gold) < 200 or simulated.audits():
        for place, item in enumerate([] if simulated.audits() else order[:15]):
            both.answer(item, 0, "OTHER" if place == 3 else truth[item])
        for item in [*simulated.audits(), *(i for i in simulated.answers if i not in simulated.gold)]:
            both.complete(item)
        order = both.learn()

    assert set(simulated.origin.values()) == {BY_GROUPS, "confirmed", "accepted"}
    assert team.manager.get("effort/").json()["spent"]["decisions"] == sum(map(simulated.decisions, truth))


def test_classify_gives_the_same_whether_or_not_a_worker_has_run(team, tmp_path):
    tables, codes = invented(300)
    team.add(tables, [[code] for code in codes[:28]])
    tests, classes = invented(200, seed=1)
    fold = write_fold(tmp_path / "new.json", tests, classes)

    def classified():
        call_command("classify", fold, "--project", team.project.slug, stdout=(out := StringIO()))
        return [json.loads(line)["probabilities"] for line in out.getvalue().splitlines()]

    without_a_worker = classified()
    team.project.model_versions.all().delete()
    run_jobs()
    assert team.project.model_versions.count() == 1
    assert classified() == without_a_worker
    right = [max(found, key=found.get) == code for found, code in zip(without_a_worker, classes, strict=True)]
    assert np.mean(right) > 0.7  # the first-day model alone knows only half of these headers
