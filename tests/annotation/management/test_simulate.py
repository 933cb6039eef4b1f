import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from modelling.classifiers.base import Examples
from modelling.classifiers.cued import Cued
from modelling.classifiers.loading import load_model
from modelling.core.reduction import one_hot
from modelling.research.evaluation import Classed
from modelling.research.simulation.experts import Experts
from modelling.research.simulation.project import Rules
from modelling.research.simulation.replay import Mistakes, Replay
from tests.support.corpus import HEADERS, invented


def write_fold(path, tables, classes):
    rows = ([[[table.label]], *([cell.split() for cell in row] for row in table.rows)] for table in tables)
    path.write_text(json.dumps([{"annotations": c, "data": d} for c, d in zip(classes, rows, strict=True)]))
    return path


@pytest.fixture
def simulate(tmp_path):
    pool, test = (
        write_fold(tmp_path / "pool.json", *invented(300)),
        write_fold(tmp_path / "test.json", *invented(40, 1)),
    )

    def run(*arguments):
        call_command(
            "simulate", "--pool", pool, "--test", test, *map(str, arguments), stdout=(out := StringIO())
        )
        return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()

    return run


def test_the_curve_ends_at_the_budget_and_the_predictions_are_its_last_models(simulate, tmp_path):
    result = simulate(
        "--budget", 33, "--json", "--predictions", tmp_path / "p.json", "--plot", tmp_path / "p.svg"
    )
    assert [step["labels"] for step in result["curve"]] == [0, 10, 25, 33]
    assert (result["curve"][-1]["micro_f1"], result["decisions_per_table"]) == (1, pytest.approx(2.2))
    assert json.loads((tmp_path / "p.json").read_text()) == invented(40, 1)[1]
    assert "Expert decisions per gold table" in (tmp_path / "p.svg").read_text()
    assert simulate("--budget", 0, "--json")["decisions_per_table"] is None
    with pytest.raises(CommandError, match="-1 is not between"):
        simulate("--budget", -1)


def test_the_policies_finish_the_pool_for_less(simulate):
    bounded = simulate("--budget", 999, "--policy", "bounded", "--error-limit", 0.2, "--json")
    assert (sum(bounded["gold"].values()), bounded["wrong_gold"]) == (300, 0)
    assert bounded["decisions"] == pytest.approx(2.2 * bounded["gold"]["two groups"])
    assert bounded["gold"]["accepted"] > 150
    assert "confirmed" in simulate("--budget", 60, "--policy", "second-annotator")


def test_labels_that_were_not_paid_for_change_nothing():
    tables, classes = invented(80)
    own = ["Z" + name for name in classes]  # a scheme without cue words

    def labelled(classes):
        replay = Replay(Classed(tables, classes), tables, [""] * 80)
        replay.run(project := replay.start(Rules(), Mistakes(), 3), 20)
        return set(np.random.default_rng(3).permutation(80)[project.labelled]), replay.predictions(project)

    paid, predictions = labelled(own)
    assert labelled([name if row in paid else "ZRX" for row, name in enumerate(own)]) == (paid, predictions)


def test_annotators_err_at_the_given_rate_together_and_most_on_hard_labels():
    random, truth = np.random.default_rng(0), np.tile([1, 2, 4, 8], 1500)
    experts = Experts(truth, random.random((6000, 4), np.float32), 0.05, 8, random)
    single = np.array([experts.single(row) for row in range(6000)]) != truth
    gold = np.array([experts.gold(row) for row in range(6000)]) != truth
    assert single.mean() == pytest.approx(0.05, abs=0.01)
    assert single[truth == 8].mean() > 2 * single[truth != 8].mean()
    assert 0.02 < gold.mean() < single.mean()  # independent errors would leave under 0.01
    assert experts.decisions == pytest.approx(2.2 * 6000)


def test_the_loops_model_saves_and_loads_with_its_cue_words(tmp_path):
    tables, classes = invented(20)
    model = Cued(list(HEADERS), settings={"cues": {"RX": ["Example"], "SPECT": ["nmr"]}})
    model.fit(Examples(tables, one_hot(classes, list(HEADERS))))
    model.save(tmp_path / "model.npz")
    assert load_model(tmp_path / "model.npz").probabilities(tables) == pytest.approx(
        model.probabilities(tables)
    )
