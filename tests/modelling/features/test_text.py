import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.concepts import subjects
from modelling.features.flattening import linearized, naturalized
from modelling.features.views import featurize

TEXT = st.text("ab C1.5,-()[]/:+%°µ²é™ ", max_size=25)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("IC50 (µM), n=3.", "IC50 ( µM ) , n=3 ."),
        ("(2S)-2-(4-chlorophenyl)-N,N-dimethylamine;", "(2S)-2-(4-chlorophenyl)-N,N-dimethylamine ;"),
        ("m/z: 511 (M+H)+", "m / z : 511 ( M + H)+"),
        ("7.26-7.41 (m, 5H)", "7.26 - 7.41 ( m , 5H )"),
        ("HCl-treated (+)-camphor, e.g. 4:1", "HCl - treated (+)-camphor , e.g. 4 : 1"),
        ("<0.5 +++", "< 0.5 +++"),
    ],
)
def test_tokenizer(text, tokens):
    assert tokenize(text) == tokens.split()


@given(TEXT)
def test_tokenizing_loses_nothing_and_twice_changes_nothing(text):
    tokens = tokenize(text)
    assert "".join(tokens) == "".join(text.split())
    assert tokenize(" ".join(tokens)) == tokens


@given(st.lists(st.lists(TEXT.map(str.strip), min_size=3, max_size=3), max_size=6), TEXT.map(str.strip), TEXT)
def test_a_table_has_the_same_features_from_a_patent_and_from_a_fold(body, caption, note):
    rows = [["Example", "Yield (%)", "m.p./°C"], *body]
    raw = Table(label="TABLE 2", caption=caption, rows=rows, notes=[note], header_rows=1)
    blank = ["", "", ""]
    grid = [["", "TABLE 2", ""], blank, [caption, "", ""], blank, *rows, blank, [note, "", ""]]
    fold = Table(label="TABLE 2", rows=[[" ".join(tokenize(cell)) for cell in row] for row in grid])
    np.testing.assert_array_equal(featurize(raw), featurize(fold))


@pytest.mark.parametrize("rows", [[], [[]], [[""]], [["9" * 5000, "(" * 5000]], [["\ud800", "١٢٣.٤"]] * 3])
def test_any_table_has_features(rows):
    assert len(featurize(Table(rows=rows)))


def test_subjects_come_from_words_affixes_and_units():
    assert subjects("inhibitory dose ( mg / kg ) in rats") == {"potency", "dosing", "weight", "animal"}


def test_flattening():
    rows = [["Table 1", "", ""], ["Ex", "Yield", "mp"], ["1a", "70", ""], ["1b", "65", "120"]]
    assert " ".join(linearized(rows)) == "Table 1 . Ex Yield mp . 1a 70 . 1b 65 120 ."
    assert list(naturalized(rows))[1:] == [
        "The name of row 1 is 1a and its Yield is 70 .",
        "The name of row 2 is 1b and its Yield is 65 and its mp is 120 .",
    ]
