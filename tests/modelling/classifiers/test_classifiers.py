import json

import numpy as np
import pytest
from django.core.management import call_command

from modelling.classifiers import registry
from modelling.classifiers.base import UNKNOWN, Examples
from modelling.classifiers.loading import classifier, load_model
from modelling.classifiers.quick import Quick
from modelling.classifiers.registry import CLASSIFIERS, names
from modelling.classifiers.word_vectors import learn_word_vectors
from modelling.core.errors import UserError
from modelling.core.model_file import pack, read_model, unpack, write_model
from modelling.core.tables import Table
from modelling.research.evaluation import Classed, train_and_predict
from tests.support.tiny_encoder import write_encoder
from tests.support.toy_tables import CODES, toy_examples, toy_tables, write_fold

SMALL = {"epochs": 5, "batch_size": 16, "rows": 2, "columns": 3, "learning_rate": 0.003}
SETTINGS = {
    "naive-bayes": {"rows": 2},
    "svm": {"rows": 2},
    "tabnet": SMALL,
    "tbresnet": SMALL | {"learning_rate": 0.001},
}


def skip_unless_installed(name):
    if not CLASSIFIERS[name].installed:
        pytest.skip(f"{name} needs {CLASSIFIERS[name].needs}")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    skip_unless_installed("table-bert")
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(params=names())
def model(request):
    """The name of each classifier, with settings for toy size."""
    skip_unless_installed(name := request.param)
    if name == "table-bert":
        folder = request.getfixturevalue("encoder")
        return name, {"encoder": folder, "rows": 2, "epochs": 12, "patience": 12, "learning_rate": 0.005}
    return name, SETTINGS.get(name, {})


def test_it_learns_several_labels_saves_and_loads(model, tmp_path):
    name, settings = model
    train, test = toy_examples(88), toy_examples(20, seed=1)
    train.targets[::3, 0] = UNKNOWN
    trained = classifier(name)(CODES, settings=settings)
    trained.fit(train)
    assert ((trained.probabilities(test.items) > 0.5) == test.targets).all(1).mean() >= 0.8
    trained.save(tmp_path / "model")
    loaded, odd = load_model(tmp_path / "model"), [*test.items, Table()]
    np.testing.assert_allclose(loaded.probabilities(odd), trained.probabilities(odd), atol=1e-5)
    assert loaded.probabilities([]).shape == (0, 3)


@pytest.mark.parametrize("name", ["quick", "best", "naive-bayes", "svm", "tabnet"])
def test_it_learns_one_class_a_table(name):
    skip_unless_installed(name)
    tables, classes = toy_tables(20, seed=1)
    train, dev = Classed(*toy_tables(64)), Classed(*toy_tables(16, seed=2))
    outcome = train_and_predict(name, train, dev, tables, settings=SETTINGS.get(name))
    assert outcome.report(classes).micro_f1 >= 0.8  # chance is 0.25


@pytest.mark.parametrize("name", ["quick", "best", "naive-bayes", "svm"])
def test_a_label_that_never_occurs_is_not_suggested(name):
    train = toy_examples(24)
    trained = classifier(name)([*CODES, "never", "new"])
    trained.fit(Examples(train.items, np.hstack([train.targets, np.tile(np.int8([0, UNKNOWN]), (24, 1))])))
    assert trained.probabilities(train.items)[:, 3:].max() < 0.2


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_quick_works_from_a_handful_and_is_not_sure_of_itself(count):
    quick = Quick(CODES)
    quick.fit(toy_examples(count))
    assert 0 <= quick.probabilities(toy_examples(8, seed=1).items).max() <= 0.6


def test_quick_points_at_the_header_that_decided():
    quick = Quick(CODES)
    quick.fit(toy_examples(40))
    table = Table(rows=[["", "", ""], ["Example", "Note", "IC50 (nM)"], ["1", "new", "3.5"]])
    assert quick.evidence(table, "PHARM")[0][:2] == (1, 2)


def test_quick_reads_context_only_if_it_learned_from_some():
    def told_of(about):
        return Table(rows=[["Example", "Value"], ["1", "2.5"]], before=f"The {about} are shown below.")

    quick = Quick(CODES)
    quick.fit(toy_examples(40))
    np.testing.assert_array_equal(*quick.probabilities([told_of("spectra"), Table(rows=told_of("").rows)]))
    tables = [told_of(about) for about in ("spectra", "melting points", "assays")]
    quick.fit(Examples(tables * 10, np.tile(np.eye(3, dtype=np.int8), (10, 1))))
    assert quick.probabilities(tables).argmax(1).tolist() == [0, 1, 2]


def test_word_vectors_stay_frozen_and_travel_in_the_file(tmp_path):
    skip_unless_installed("tabnet")
    (vectors := tmp_path / "vectors.txt").write_bytes(b"\xef\xbb\xbf2 3\r\nMS 1 2 3 \r\n\r\nrare 4 5 6\r\n")
    trained = classifier("tabnet")(CODES, settings=SMALL | {"epochs": 1, "vectors": str(vectors)})
    trained.fit(toy_examples(24))
    trained.save(tmp_path / "model")
    vectors.write_text("MS 1 2 3\nrare 4 5\n")
    loaded = load_model(tmp_path / "model")
    assert loaded.network.cells.words(["MS", "rare"]).tolist() == [[1, 2, 3], [4, 5, 6]]
    assert "Melting" in loaded.words
    with pytest.raises(UserError, match=r"vectors\.txt is not in word2vec"):
        trained.fit(toy_examples(24))


def test_without_a_file_words_that_share_tables_get_close_vectors():
    rows = [["IC50", "kinase"], ["ic50", "Kinase", "once"], ["NMR", "ppm"], ["NMR", "ppm"]]
    vectors = learn_word_vectors([Table(rows=[row]) for row in rows])
    assert vectors["IC50"] @ vectors["kinase"] > 8 > 1 > abs(vectors["IC50"] @ vectors["NMR"])
    np.testing.assert_array_equal(vectors["IC50"], vectors["ic50"])
    assert "once" not in vectors
    assert learn_word_vectors([Table(), Table(rows=[["alone"]])]) == {}


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (2, 3)])
@pytest.mark.parametrize(("size", "stride"), [(1, 2), (3, 1), (3, 2), (7, 2)])
def test_skipping_the_padding_changes_no_convolution(shape, size, stride):
    torch = pytest.importorskip("torch")
    from modelling.classifiers.grid_networks import convolution

    layer, image = convolution(2, 3, size, stride)[:2], torch.randn(2, 2, *shape)
    torch.testing.assert_close(layer(image), torch.conv2d(image, layer[1].weight, None, stride, size // 2))


def test_the_length_experiment_tries_both_flattenings(encoder, tmp_path):
    fold = write_fold(tmp_path / "fold.json", *toy_tables(20))
    settings = ["--set", f"encoder={encoder}", "--set", "epochs=1", "--sizes", "8", "16"]
    call_command("experiment", "length", "--train", fold, "--output", str(tmp_path), *settings)
    tried = [result["trial"]["settings"] for result in json.loads((tmp_path / "length.json").read_text())]
    assert len({(each["flattening"], each["length"]) for each in tried}) == 4
    assert (tmp_path / "length.png").exists()


def test_best_takes_an_encoder_as_a_fourth_opinion(encoder, tmp_path):
    train, models = toy_examples(12), {}
    for name, settings in [
        ("best", {}),
        ("table-bert", {"encoder": encoder}),
        ("best", {"encoder": encoder}),
    ]:
        trained = classifier(name)(CODES, settings=settings)
        trained.fit(train)
        models[name, bool(settings)] = trained.probabilities(train.items)
    trained.save(tmp_path / "model")
    blend = 0.7 * models["best", False] + 0.3 * models["table-bert", True]
    np.testing.assert_allclose(load_model(tmp_path / "model").probabilities(train.items), blend, atol=1e-5)


def test_a_file_cannot_choose_code_for_its_encoder(encoder, tmp_path):
    trained = classifier("table-bert")(CODES, settings={"encoder": encoder, "epochs": 1, "length": 8})
    trained.fit(toy_examples(12))
    trained.save(path := tmp_path / "model")
    header, arrays = read_model(path)
    arrays["config"] = pack(unpack(arrays["config"]) | {"attn_implementation": "no such thing"})
    write_model(path, header, arrays)
    assert load_model(path).probabilities([Table()]).shape == (1, 3)


@pytest.fixture
def saved(tmp_path):
    quick = Quick(CODES)
    quick.fit(toy_examples(8))
    quick.save(tmp_path / "model.npz")
    return tmp_path / "model.npz"


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-99], lambda b: b[:999] + b"????" + b[1003:], lambda b: b"<xml/>"]
)
def test_a_damaged_file_is_named(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(UserError, match=r"model\.npz is damaged"):
        load_model(saved)


@pytest.mark.parametrize("weights", [np.array([{}], dtype=object), np.zeros((2, 2))])
def test_a_pickle_or_an_array_of_the_wrong_size_is_refused(saved, weights):
    with np.load(saved) as archive:
        arrays = dict(archive)
    np.savez(saved, **arrays | {"weights": weights})
    with pytest.raises(UserError, match="is damaged"):
        load_model(saved)


def test_a_file_of_other_features_is_refused(saved, monkeypatch):
    monkeypatch.setattr(Quick, "version", Quick.version + 1)
    with pytest.raises(UserError, match="another version"):
        load_model(saved)


def test_without_torch_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda package: None)
    with pytest.raises(UserError, match=r"tabnet needs torch.*pip install"):
        classifier("tabnet")
    assert classifier("best").name == "best"
