import numpy as np
import pytest
from msgspec.structs import replace

from modelling.classifiers.base import Examples
from modelling.classifiers.cued import Cued
from modelling.classifiers.predictions import predict
from modelling.classifiers.starter import known_labels, starter
from modelling.core.scheme import Label, default_scheme
from modelling.core.tables import Table
from modelling.research.invented_tables.generator import generate

TABLES = {
    "PHARM": [["Cpd", "Abl IC50 (nM)"], ["7", "12.5"], ["8", ">1000"], ["9", "340"]],
    "COMPOSITION": [["", "mg per tablet"], ["Lactose", "80"], ["Talc", "2"], ["Maize starch", "18"]],
    "PHYS": [["2-theta", "d (Å)", "I (%)"], ["6.1", "14.5", "100"], ["12.3", "7.2", "41"]],
    "OTHER": [["Oligo", "5' to 3'"], ["P1", "GGATCCATGAAACTGCTG"], ["P2", "CTCGAGTTAGCCTTTGCA"]],
}


def untrained(scheme, tables):
    model = Cued.of(scheme)
    model.fit(Examples([], np.zeros((0, len(scheme.active)), np.int8)))
    return [model.labels[best] for best in model.probabilities(tables).argmax(1)]


@pytest.mark.parametrize("label", TABLES)
def test_it_labels_tables_without_any_gold(label):
    table = Table(rows=TABLES[label])
    assert predict(starter(), [table])[0].labels == untrained(default_scheme(), [table]) == [label]


def test_the_shipped_model_fits_todays_features_and_invented_tables():
    tables, labels = zip(*generate(30, seed=1), strict=True)
    right = [found.labels == own for found, own in zip(predict(starter(), tables), labels, strict=True)]
    assert np.mean(right) > 0.9


def test_it_follows_a_renamed_label_and_steps_aside_for_one_that_it_does_not_know():
    labels = [
        replace(label, code="BIO") if label.code == "PHARM" else label for label in default_scheme().labels
    ]
    labels[0] = Label(id=0, code="COST", name="Costs", cues=("price", "EUR", "supplier"))
    scheme = replace(default_scheme(), labels=tuple(labels))
    assert known_labels(scheme)["BIO"] == "PHARM"
    assert "COST" not in known_labels(scheme)
    prices = Table(rows=[["Supplier", "Price (EUR)"], ["North", "12"], ["South", "15"]])
    assert untrained(scheme, [Table(rows=TABLES["PHARM"]), prices]) == ["BIO", "COST"]


def test_gold_overrules_it():
    model = Cued.of(default_scheme())
    tables = [Table(rows=[*TABLES["PHYS"], [f"2{n}.4", "3.9", "17"]]) for n in range(4)]
    model.fit(Examples(tables[:3], np.array([[label == "SPECT" for label in model.labels]] * 3, np.int8)))
    assert model.labels[model.probabilities(tables[3:]).argmax()] == "SPECT"
