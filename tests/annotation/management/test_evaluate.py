import json

import pytest
from django.core.management import CommandError, call_command

from modelling.classifiers.registry import CLASSIFIERS
from modelling.core.tables import Table
from modelling.research.evaluation import Classed
from modelling.research.experiments import shortened, siblings_apart, trials
from tests.support.shared import SHARED, needs_shared
from tests.support.toy_tables import HEADERS, toy_tables, write_fold


@pytest.fixture
def run(capsys, tmp_path):
    train = write_fold(tmp_path / "train.json", *toy_tables(60))

    def command(*arguments):
        call_command(*map(str, arguments), "--train", train)
        return capsys.readouterr().out

    return command


def test_the_first_day_model_is_scored_without_training(capsys, tmp_path):
    test = write_fold(tmp_path / "test.json", *toy_tables(12))
    call_command("evaluate", "--model", "starter", "--test", str(test), "--json")
    assert json.loads(capsys.readouterr().out)["per_label"]["PHARM"]["f1"] == 1
    with pytest.raises(CommandError, match="needs --train"):
        call_command("evaluate", "--test", str(test))


def test_predictions_depend_on_neither_the_test_classes_nor_their_order(run, tmp_path):
    tables, classes = toy_tables(12, seed=1)
    saved = tmp_path / "predictions.json"
    test = write_fold(tmp_path / "test.json", tables, classes)
    report = json.loads(run("evaluate", "--test", test, "--predictions", saved, "--json"))
    assert json.loads(saved.read_text()) == classes
    assert (report["micro_f1"], report["macro_f1"], report["weighted_f1"]) == (1, 1, 1)
    assert report["confusion"]["SPECT|PHYS"] == {"PHARM": 0, "PHYS": 0, "SPECT": 0, "SPECT|PHYS": 3}

    write_fold(tmp_path / "test.json", tables[::-1], ["PHARM"] * 11 + [""])
    printed = run("evaluate", "--test", test, "--predictions", saved)
    assert json.loads(saved.read_text()) == classes[::-1]
    assert f"micro-F1 {100 * classes[1:].count('PHARM') / 11:.1f}" in printed
    assert "undefined" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "rows=3"], "the settings of quick are: none"),
        (["--model", "svm", "--set", "rows=0"], "rows"),
        (["--predictions", "/no/such/folder.json"], "folder that exists"),
        (["--dev", "missing.json"], "missing.json: No such file"),
    ],
)
def test_a_mistake_gets_one_line(run, tmp_path, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("evaluate", "--test", tmp_path / "train.json", *arguments)


@pytest.mark.parametrize(
    ("name", "arguments", "count"),
    [
        ("comparison", ["--models", "quick", "svm", "--set", "rows=3", "--repeats", 2], 4),
        ("first-rows", ["--models", "quick", "--sizes", 1, 2], 2),
        ("grid", ["--models", "tabnet", "--sizes", 2, 3, "--set", "epochs=1"], 4),
    ],
)
def test_an_experiment_writes_figures_and_a_plot(run, tmp_path, name, arguments, count):
    if not CLASSIFIERS[arguments[1]].installed:
        pytest.skip("needs torch")
    run("experiment", name, "--output", tmp_path / "out", *arguments)
    results = json.loads((tmp_path / f"out/{name}.json").read_text())
    assert [sum(s["support"] for s in r["report"]["per_label"].values()) for r in results] == [12] * count
    assert (tmp_path / f"out/{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_most_confident_error_is_the_mislabelled_table(run, tmp_path):
    tables, classes = toy_tables(8, seed=1)
    classes[wrong := classes.index("PHARM")] = "PHYS"
    test = write_fold(tmp_path / "test.json", tables, classes)
    printed = run("experiment", "errors", "--test", test, "--output", tmp_path)
    assert f"Table {61 + wrong}: PHYS taken for PHARM" in printed
    assert printed.count("taken for") == 1


def test_with_siblings_apart_a_model_never_sees_the_test_tables_group(run, tmp_path):
    (groups := tmp_path / "groups.json").write_text(
        json.dumps([*map(list(HEADERS).index, toy_tables(60)[1])])
    )
    arguments = ["--models", "quick", "--groups", groups, "--output", tmp_path, "--json"]
    assert json.loads(run("experiment", "comparison", *arguments))[0]["report"]["micro_f1"] == 0


def test_siblings_are_found_without_a_list():
    words = ["alpha beta", "gamma delta", "zeta theta", "kappa lambda", "sigma omega"]
    tables = [Table(caption=text, rows=[text.split(), [text, str(n)]]) for n in (1, 2) for text in words]
    assert siblings_apart(Classed(tables, ["x"] * 10)).groups.tolist() == [0, 1, 2, 3, 4] * 2


def test_first_rows_hides_the_rest():
    table = Table(label="Table 1", rows=[[""], ["a"], ["b"], ["c"]], notes=["d"])
    assert shortened(table, 2) == Table(label="Table 1", rows=[["a"], ["b"]])
    assert [trial.first_rows for trial in trials("first-rows", ["svm"], [])] == [1, 2, 3]


@needs_shared
def test_quick_beats_the_paper_and_is_calibrated(capsys):
    *train, test = (str(SHARED / f"data/chemtables/ChemTables_fold_{n}.json.gz") for n in (1, 2, 3, 4))
    call_command("evaluate", "--train", *train, "--test", test, "--json")
    report = json.loads(capsys.readouterr().out)
    assert report["micro_f1"] >= 0.9
    assert report["calibration_error"] < 0.03
