import msgspec

from modelling.core.scheme import Scheme


def test_a_scheme_that_does_not_say_which_labels_measure_follows_the_default_one():
    stored = """{"labels": [
        {"id": 2, "code": "NAMES", "name": "Identification"},
        {"id": 4, "code": "PHARM", "name": "Pharmacology"},
        {"id": 7, "code": "OTHER", "name": "Other", "measures": true},
        {"id": 8, "code": "TOX", "name": "Toxicity"}]}"""
    labels = msgspec.json.decode(stored, type=Scheme).labels
    assert [label.measures for label in labels] == [False, True, True, True]
