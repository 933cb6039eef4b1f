"""A model file that a release saved must go on giving the answers that it gave then."""

import json
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest

from modelling.classifiers.loading import load_model
from modelling.classifiers.registry import CLASSIFIERS, names
from modelling.core.tables import Table
from tests.modelling.classifiers.test_classifiers import skip_unless_installed

STORED = sorted(Path(__file__).parent.glob("*/classifiers.zip"))


@pytest.mark.parametrize("name", names())
@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
def test_a_stored_classifier_gives_the_same_probabilities(stored, name, tmp_path, monkeypatch):
    skip_unless_installed(name)
    if "torch" in CLASSIFIERS[name].needs:
        monkeypatch.setattr("modelling.classifiers.neural.bfloat16_is_faster", lambda: False)
    with zipfile.ZipFile(stored) as archive:
        model = load_model(Path(archive.extract(f"{name}.npz", tmp_path)))
        tables = msgspec.json.decode(archive.read("tables.json"), type=list[Table])
        expected = json.loads(archive.read("probabilities.json"))[name]
    np.testing.assert_allclose(model.probabilities(tables), expected, atol=1e-4)
