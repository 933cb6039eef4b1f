import json

import msgspec
import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from msgspec.structs import replace

from annotation.common.actions.projects import create_project
from annotation.learning.actions.learner import learner_of
from annotation.learning.actions.model_store import (
    AUTOMATIC_KEPT,
    current_version,
    store_version,
    train_version,
)
from annotation.learning.queries.training import training_gold
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from annotation.worker.dispatching import start_learning
from annotation.worker.running import run_job
from modelling.classifiers import registry
from modelling.core.progress import no_progress
from modelling.scoring.quality import quality
from tests.modelling.classifiers.test_classifiers import skip_unless_installed
from tests.support.team import run_jobs
from tests.support.toy_tables import toy_tables, write_fold


def add_gold(team, count, seed=0, evaluation=0):
    tables, classes = toy_tables(count, seed)
    ids = team.add(tables, [name.split("|") for name in classes])
    team.project.items.filter(id__in=ids).update(evaluation=False)
    team.project.items.filter(id__in=ids[:evaluation]).update(evaluation=True)


def learn(team):
    gold = training_gold(team.project)
    store_version(team.project, learner_of(team.project, gold, no_progress).model, gold)


def train(team, name):
    job = team.manager.post("models/", name=name).json()["id"]
    run_job(job)
    return team.project.jobs.get(id=job)


def listed(team):
    return {version["number"]: version for version in team.manager.get("models/").json()["results"]}


def in_use(team):
    return [number for number, version in listed(team).items() if version["in_use"]]


@pytest.fixture
def classify(capsys, tmp_path):
    """Whether the command gives each of some new tables its labels."""
    tables, classes = toy_tables(8, seed=9)
    fold = write_fold(tmp_path / "new.json", tables, classes)

    def command(*arguments):
        call_command("classify", fold, *map(str, arguments))
        found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        assert all(0.5 < line["confidence"] <= 1 and line["rows"] for line in found)
        return ["|".join(line["labels"]) for line in found] == classes

    return command


def test_training_leaves_out_the_evaluation_set_and_is_scored_on_it(team):
    add_gold(team, 80, evaluation=40)
    assert train(team, "svm").result == {"version": 1}
    version = listed(team)[1]
    assert (version["trained_on"], version["quality"]["items"], version["in_use"]) == (40, 40, False)
    assert version["quality"]["micro_f1"]["value"] > 0.9
    assert version["quality"]["labels"]["7"] == {"support": 0, "f1": None}


def test_scores_count_every_label_and_have_intervals(team):
    targets = np.eye(8, dtype=np.int8)[[0] * 40]
    probabilities = targets * 0.9
    probabilities[:10, 1] = 0.8
    found = quality(team.project.scheme, probabilities, targets, np.arange(40))
    assert (found.micro_f1.value, found.macro_f1.value, found.exact) == (80 / 90, 0.5, 0.75)
    assert found.micro_f1.interval == pytest.approx((0.84, 0.94), abs=0.02)
    assert quality(team.project.scheme, probabilities, targets, np.arange(40) // 10).micro_f1 is None


def test_versions_are_brought_to_one_evaluation_set(team):
    add_gold(team, 30, evaluation=5)
    train(team, "quick")
    assert listed(team)[1]["quality"]["micro_f1"] is None
    assert b"too few" in team.manager.page("models/").content
    add_gold(team, 30, seed=1, evaluation=30)
    learn(team)
    assert b"Score them all again" in team.manager.page("models/").content
    run_job(team.manager.post("models/scores/").json()["id"])
    assert [version["quality"]["items"] for version in listed(team).values()] == [35, 35]
    assert b"Score them all again" not in team.manager.page("models/").content


def test_promotions_roll_back_in_order_and_survive_retraining(team, django_capture_on_commit_callbacks):
    add_gold(team, 16)
    learn(team)
    train(team, "naive-bayes")
    for number in (1, 2):
        assert team.manager.post(f"models/{number}/promotion/").status_code == 204
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(AUTOMATIC_KEPT + 1):
            learn(team)
    assert list(listed(team)) == [6, 5, 4, 2, 1]
    assert len(default_storage.listdir(f"projects/{team.project.id}/models")[1]) == 5
    assert team.manager.send("delete", "models/2/").status_code == 409
    for number in (2, 1):
        assert in_use(team) == [number]
        team.manager.post("models/rollback/")
    assert in_use(team) == [6]
    assert team.manager.post("models/rollback/").status_code == 409
    assert team.manager.send("delete", "models/2/").status_code == 204
    assert 2 not in listed(team)


def test_a_cancelled_training_leaves_no_version(team):
    add_gold(team, 16)

    def cancel(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_version(team.project, "svm", cancel)
    assert not listed(team)


def test_what_cannot_be_trained_says_why(team, monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda package: None)
    for name, reason in [
        ("quick", "no gold"),
        ("x", "no model"),
        ("roles", "not for"),
        ("tabnet", "pip install"),
    ]:
        assert reason in team.manager.post("models/", name=name).json()["detail"]
    add_gold(team, 4)
    assert "at least 10" in train(team, "svm").error
    assert b"at least 10" in team.manager.page("models/").content


def test_models_are_for_managers_from_whom_no_gold_is_hidden(team):
    add_gold(team, 16)
    train(team, "quick")
    team.join("both", Role.MANAGER)
    both = team.join("both", Role.ANNOTATOR, "A")
    assert both.get("models/").status_code == 200
    assert team.harmonizer.get("models/").status_code == 403
    [queued] = team.add(1)
    team.project.items.filter(id=queued).update(status="gold", gold=1, gold_origin="harmonized")
    assert Assignment.objects.filter(item=queued, group=both.member.group).exists()
    assert [both.get(path).status_code for path in ("models/", "models/1/file/")] == [403, 403]


def test_without_gold_classify_answers_as_the_project_suggests(team, tmp_path, capsys):
    fold = write_fold(tmp_path / "new.json", *toy_tables(8, seed=9))

    def labels(*options):
        call_command("classify", fold, *options)
        return [json.loads(line)["labels"] for line in capsys.readouterr().out.splitlines()]

    assert all(labels("--project", "patents"))
    call_command("import", fold, "--unlabelled", project="patents")
    capsys.readouterr()
    start_learning()
    run_jobs()
    suggested = Suggestion.objects.order_by("item").values_list("labels", flat=True)
    assert labels("--project", "patents") == list(map(team.project.scheme.codes, suggested))
    assert not listed(team)
    create_project("Prose", slug="prose", kind="paragraph")
    with pytest.raises(CommandError, match="no gold"):
        labels("--project", "prose")


def test_classify_trains_when_the_gold_has_changed_and_only_then(team, classify):
    add_gold(team, 40)
    assert classify("--project", "patents")
    assert classify("--project", "patents")
    assert list(listed(team)) == [1]
    add_gold(team, 4, seed=1)
    assert classify("--project", "patents")
    assert in_use(team) == [2]


def test_a_downloaded_model_classifies_without_the_database(
    team, classify, tmp_path, django_assert_num_queries
):
    add_gold(team, 40)
    train(team, "best")
    (file := tmp_path / "model.npz").write_bytes(
        b"".join(team.manager.get("models/1/file/").streaming_content)
    )
    with django_assert_num_queries(0):
        assert classify("--model", file)


def test_a_neural_model_is_trained_promoted_and_then_classifies(team, classify):
    skip_unless_installed("tabnet")
    add_gold(team, 100)
    run_job(team.manager.post("models/", name="tabnet", epochs=10).json()["id"])
    assert team.project.model_versions.get(name="tabnet").settings["epochs"] == 10
    assert team.manager.post("models/1/promotion/").status_code == 204
    assert classify("--project", "patents")
    assert {number: version["in_use"] for number, version in listed(team).items()} == {1: True}


def test_a_promoted_model_follows_reordered_labels_and_steps_aside_for_new_ones(team, classify):
    add_gold(team, 40)
    train(team, "svm")
    team.manager.post("models/1/promotion/")

    def change_labels(labels):
        scheme = replace(team.project.scheme, labels=labels, version=team.project.scheme.version + 1)
        team.configure(scheme_definition=msgspec.json.encode(scheme).decode())

    labels = team.project.scheme.labels
    change_labels(labels[2:] + labels[:2])
    assert classify("--project", "patents")
    assert in_use(team) == [1]
    change_labels((*labels, replace(labels[0], id=8, code="NEW", since=3)))
    assert current_version(team.project, no_progress).automatic
    assert "other labels" in team.manager.post("models/1/promotion/").json()["detail"]
