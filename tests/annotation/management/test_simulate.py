import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from modelling.classifiers.base import Examples
from modelling.classifiers.cued import Cued
from modelling.classifiers.loading import load_model
from modelling.core.reduction import one_hot
from modelling.learning.rules import Rules
from modelling.research.evaluation import Classed
from modelling.research.simulation.experts import HARMONIZER, Experts
from modelling.research.simulation.replay import Mistakes, Replay, Run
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
    last, predictions = result["curve"][-1], json.loads((tmp_path / "p.json").read_text())
    assert last["micro_f1"] == np.mean(np.array(predictions) == invented(40, 1)[1]) > 0.9
    assert (last["decisions"], result["evaluation"], result["decisions"]) == (66, 8, 82)
    assert "Expert decisions per gold table" in (tmp_path / "p.svg").read_text()
    assert simulate("--budget", 0, "--json")["decisions_per_table"] is None
    with pytest.raises(CommandError, match="-1 is not between"):
        simulate("--budget", -1)


def test_the_policies_finish_the_pool_for_less(simulate):
    bounded = simulate("--budget", 999, "--policy", "bounded", "--error-limit", 0.2, "--json")
    assert (sum(bounded["gold"].values()), bounded["wrong_gold"]) == (300, 0)
    assert bounded["decisions"] == 2 * bounded["gold"]["two groups"] + bounded["gold"]["confirmed"]
    assert (bounded["evaluation"], bounded["decisions_per_table"]) == (30, bounded["decisions"] / 300)
    assert bounded["decisions_per_table"] < 1
    enough = bounded["curve"][-1]["labels"]
    for budget in (enough - 5, enough + 1):
        cut_short = simulate("--budget", budget, "--policy", "bounded", "--error-limit", 0.2, "--json")
        assert (cut_short["curve"][-1]["labels"], len(cut_short["batches"])) == (min(budget, enough), 1)
    assert cut_short == bounded
    assert "confirmed" in simulate("--budget", 60, "--policy", "second-annotator")


@pytest.mark.parametrize("lag", [0, 40])
def test_where_no_audit_can_certify_the_limit_every_group_labels_everything(simulate, lag):
    result = simulate("--budget", 300, "--policy", "bounded", "--error-limit", 0.005, "--lag", lag, "--json")
    assert (result["gold"]["two groups"], result["decisions"]) == (300, 600)


def test_twins_are_labelled_once():
    tables, classes = invented(20)
    replay = Replay(Classed(tables * 2, classes * 2), [*range(20)] * 2, [], [])
    result = Run(replay, Rules(), Mistakes(), 0).play(40)
    assert (result.gold["two groups"], result.decisions_per_table) == (40, 1)


def test_choosing_what_to_label_beats_chance():
    replay = Replay(Classed(*invented(300)), range(300), *invented(200, 1))
    chosen, by_chance = (
        Run(replay, Rules(strategy=strategy), Mistakes(), 0).play(20).curve[-1].micro_f1
        for strategy in ("coverage", "random")
    )
    assert chosen > by_chance + 0.03


def test_labels_that_were_not_paid_for_change_nothing():
    tables, classes = invented(80)
    own = ["Z" + name for name in classes]  # a scheme without cue words

    def labelled(classes):
        run = Run(Replay(Classed(tables, classes), range(80), tables, [""] * 80), Rules(), Mistakes(), 3)
        run.play(20)
        return set(run.places[run.labelled]), run.predictions()

    paid, predictions = labelled(own)
    assert labelled([name if row in paid else "ZRX" for row, name in enumerate(own)]) == (paid, predictions)


def test_annotators_err_at_the_given_rate_together_and_most_on_hard_labels():
    random, truth = np.random.default_rng(0), np.tile([1, 2, 4, 8], 1500)
    experts = Experts(truth, random.random((6000, 4), np.float32), 0.05, 8, random)
    single, other, harmonizer = (
        np.array([experts.answer(row, person) for row in range(6000)]) != truth
        for person in (0, 1, HARMONIZER)
    )
    gold = np.where(single == other, single, harmonizer)
    assert single.mean() == pytest.approx(0.05, abs=0.01)
    assert single[truth == 8].mean() > 2 * single[truth != 8].mean()
    assert 0.02 < gold.mean() < single.mean()  # independent errors would leave under 0.01


def test_the_loops_model_saves_and_loads_with_its_cue_words(tmp_path):
    tables, classes = invented(20)
    model = Cued(list(HEADERS), settings={"cues": {"RX": ["Example"], "SPECT": ["nmr"]}})
    model.fit(Examples(tables, one_hot(classes, list(HEADERS))))
    model.save(tmp_path / "model.npz")
    assert load_model(tmp_path / "model.npz").probabilities(tables) == pytest.approx(
        model.probabilities(tables)
    )
