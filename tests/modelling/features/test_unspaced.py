import numpy as np
import pytest

from modelling.core.scheme import default_scheme
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.anatomy import pieces
from modelling.features.cues import Cues
from modelling.features.unspaced import glossary, spaced
from modelling.features.views import featurize


def table(header):
    return Table(rows=[header.split("|"), *([str(n)] * (header.count("|") + 1) for n in range(3))])


@pytest.mark.parametrize("header", ["化合物|熔 点(℃)|收率(％)", "化合物|融点（℃）|収率（％）"])
def test_known_terms_give_the_features_of_their_english(header):
    assert np.array_equal(featurize(table(header)), featurize(table("compound|melting point (°C)|yield (%)")))


def test_other_words_share_their_characters():
    assert pieces("烟叶香气のスコア") == "烟 叶 香 气 の スコア"
    assert tokenize("烟叶，2-chloro体") == ["烟", "叶", "，", "2-chloro", "体"]


def test_text_in_other_scripts_is_left_as_it_is():
    text = "Température (°C), μM，Таблица 1 녹는점"
    assert spaced(text) == text and "μM，Таблица" in tokenize(text)


def test_each_term_can_match():
    assert all(pieces(term) == pieces(english) for term, english in glossary().items())


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("实施例|催化剂|溶剂|产率", "RX"),
        ("化合物|对肿瘤细胞的抑制率", "PHARM"),
        ("成分|配合量（質量部）", "COMPOSITION"),
        ("試料|引張強度|伸び", "PROPERTY"),
    ],
)
def test_the_schemes_english_cue_words_apply(header, code):
    labels = default_scheme().active
    cues = Cues([label.cues for label in labels])
    strengths = cues.strengths(cues.hits(table(header))[None].astype(np.float32))
    assert labels[strengths.argmax()].code == code


def test_a_chinese_cue_word_is_found_inside_a_sentence():
    assert Cues([["香气"]]).hits(table("烟叶香气得分|x")).any()
