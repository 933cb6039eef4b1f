from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.office import manuscript
from modelling.classifiers.base import Examples
from modelling.classifiers.loading import load_model
from modelling.classifiers.roles import Roles, predict_roles
from modelling.core.paragraphs import Paragraph
from modelling.research.invented_manuscripts.generator import generate
from modelling.roles import features, network
from modelling.roles.landmarks import situate
from modelling.roles.names import name_marks
from tests.support.documents.manuscripts import ROLES, word_file


def test_the_built_in_model_reads_a_manuscript_without_styles():
    paragraphs = next(manuscript.read(BytesIO(word_file()), "m.docx")).items
    assert [role for role, _ in predict_roles(paragraphs)] == ROLES


def test_the_built_in_model_fits_the_present_features():
    pairs = [pair for seed in range(10**6, 10**6 + 10) for pair in zip(*generate(seed), strict=True)]
    found = predict_roles([paragraph for paragraph, _ in pairs])
    assert np.mean([given == role for (given, _), (_, role) in zip(found, pairs, strict=True)]) > 0.95


def test_manuscripts_may_come_mixed_and_out_of_order():
    first, second = generate(1)[0], generate(2)[0]
    model, order = Roles(network.ROLES), np.random.default_rng(0).permutation(len(first + second))
    apart = np.vstack([model.probabilities(first), model.probabilities(second)])
    assert model.probabilities([(first + second)[i] for i in order]) == pytest.approx(apart[order], abs=1e-5)


def test_a_title_is_short_and_returns_only_as_a_repeat():
    title, prose = "Copper catalysis under water", "word " * 70
    texts = [prose, title, "A second line", prose, "Another bold line", title.upper()]
    sure = np.full((len(texts), len(network.ROLES)), 0.01, np.float32)
    sure[:, network.TITLE] = 0.91
    found = network.one_title(situate([Paragraph(text=text) for text in texts]), sure)
    assert list(found.argmax(axis=1) == network.TITLE) == [False, True, True, False, False, True]
    assert found.sum(axis=1) == pytest.approx(1)


def test_reading_in_numpy_equals_the_network_that_was_trained():
    torch = pytest.importorskip("torch")
    from modelling.research.invented_manuscripts.training import Network

    trained, rows = Network(), features.featurize(generate(1)[0])
    weights = {name: array.numpy()[None] for name, array in trained.state_dict().items()}
    expected = trained(torch.from_numpy(rows)[None])[0].softmax(dim=1).detach().numpy()
    assert network.read(rows, weights) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Margaret O'Neill, MD, MPH1,2; Rajesh K. Subramanian, Ph.D.3", True),
        ("PIETER VAN DEN BERG* AND SVEN ÅKESSON", True),
        ("Олена Коваль, Іван Шевченко", True),
        ("Minimum Wages and Factory Automation", False),
        ("Kyoto University", False),
    ],
)
def test_people_are_told_from_titles_and_places(text, named):
    assert (name_marks(text)[0] > 0.75) == named


def test_the_features_of_the_thesis():
    caption, mention = (
        Paragraph(text="Figure 2. Yields, shown by 4 solvents:"),
        Paragraph(text="Figure 2 shows it."),
    )
    length, sentences, capitals, numbers, commas, marks, *flags = features.shallow(caption)
    assert [length, sentences, numbers, commas, marks] == [features.scaled(n) for n in (7, 1, 2, 1, 2)]
    assert features.shallow(Paragraph(text="It works. See Fig. A for more."))[1] == features.scaled(2)
    assert (capitals, flags) == (2 / 7, [False, False, True, True, True])
    assert features.gazetteers(Paragraph(text="ACKNOWLEDGMENTS of a stable job")) == [True, False]
    assert (features.syntactic(caption)[-1], features.syntactic(mention)[-1]) == (False, True)
    assert features.syntactic(Paragraph(text="2 of 4"))[features.PARTS_OF_SPEECH.index("IN")] == 1 / 3


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_text_gets_a_role(texts):
    found = predict_roles(situate([Paragraph(text=text) for text in texts]))
    assert all(0.1 <= confidence <= 1 for _, confidence in found)


def test_a_role_that_gold_lacks_is_not_unlearned():
    paragraphs, roles = generate(1)
    targets = np.eye(10, dtype=np.int8)[[network.ROLES.index(r.replace("other", "caption")) for r in roles]]
    model = Roles(network.ROLES)
    before = model.probabilities(paragraphs)[:, -1]
    model.fit(Examples(paragraphs, targets))
    assert before.max() > 0.9
    assert model.probabilities(paragraphs)[:, -1] == pytest.approx(before, abs=1e-5)


@pytest.mark.parametrize("taught", ["other", "declaration"])
def test_gold_teaches_a_project_its_own_habits_and_labels(taught, tmp_path):
    """This project doesn't count acknowledgements and the like as body."""
    labels = [*network.ROLES, "declaration"]

    def examples(seeds):
        found = [pair for seed in seeds for pair in zip(*generate(seed), strict=True)]
        roles = [taught if (role, p.landmark) == ("body", "back") else role for p, role in found]
        return Examples(
            [p for p, _ in found], np.eye(len(labels), dtype=np.int8)[list(map(labels.index, roles))]
        )

    def errors(model):
        return (model.probabilities(test.items).argmax(axis=1) != test.targets.argmax(axis=1)).sum()

    test, model = examples(range(10**6, 10**6 + 5)), Roles(labels)
    before = errors(model)
    model.fit(examples(range(20, 30)))
    model.save(tmp_path / "model")
    assert errors(load_model(tmp_path / "model")) == errors(model) < before * 0.7
