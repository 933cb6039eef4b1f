import csv
import io
import random
from datetime import UTC, datetime

import msgspec
import numpy as np
import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sklearn.metrics import cohen_kappa_score, f1_score, precision_recall_fscore_support

from annotation.models.items import Item, Origin
from annotation.models.projects import Role
from annotation.models.work import Assignment
from modelling.core.scheme import Label
from tests.support.team import Team

CODES = ["SPECT", "PHYS", "IDE", "RX", "PHARM", "COMPOSITION", "PROPERTY", "OTHER"]
PAGES = ["agreement/", "agreement/annotators/", "agreement/trend/", "agreement/confused/"]


def answer(team, a, b, gold=None):
    """A new table that both groups have labelled."""
    (item,) = team.add(1)
    team.a.label(item, *a.split())
    team.b.label(item, *b.split())
    if gold:
        team.harmonizer.post("gold/", item=item, labels=gold.split())
    return item


def figures(team):
    return team.harmonizer.get("agreement/").json()


def change_scheme(team, labels):
    scheme = msgspec.structs.replace(team.project.scheme, labels=tuple(labels), version=2)
    team.configure(scheme_definition=msgspec.json.encode(scheme).decode())


def matrix(sets):
    return np.array([[code in chosen for code in CODES] for chosen in sets], dtype=int)


def nullable(values):
    return [None if np.isnan(value) else pytest.approx(value) for value in values]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("groups", ["AB", "ABC"])
def test_figures_equal_scikit_learns_on_random_answers(db, groups):
    team, chance = Team(groups=tuple(groups)), random.Random(groups)
    people = [team.a, team.b, *(team.join("c", Role.ANNOTATOR, name) for name in groups[2:])]

    def draw():
        return sorted(chance.sample(CODES[:6], chance.choice([1, 1, 2])))

    answers, gold = {}, {}
    for item in team.add(30):
        truth = draw()
        answers[item] = [truth if chance.random() < 0.7 else draw() for _ in groups]
        for person, labels in zip(people, answers[item], strict=True):
            person.label(item, *labels)
        if all(labels == answers[item][0] for labels in answers[item]):
            gold[item] = answers[item][0]
        elif chance.random() < 0.7:
            gold[item] = truth
            team.harmonizer.post("gold/", item=item, labels=truth)

    found = figures(team)
    assert found["awaiting_decision"] == 30 - len(gold) > 0
    cases = [
        (found["groups"][name], matrix(gold.values()), matrix(answers[item][n] for item in gold))
        for n, name in enumerate(groups)
    ]
    for pair in found["between"]:
        sides = (groups.index(pair[side]) for side in ("reference", "other"))
        cases.append((pair, *(matrix(labels[n] for labels in answers.values()) for n in sides)))
    assert len(cases) == {2: 3, 3: 6}[len(groups)]
    for scores, truth, given in cases:
        *expected, _ = precision_recall_fscore_support(truth, given, zero_division=np.nan)
        expected.append(
            [cohen_kappa_score(t, g, labels=[0, 1]) for t, g in zip(truth.T, given.T, strict=True)]
        )
        for measure, values in zip(["precision", "recall", "f1", "kappa"], expected, strict=True):
            assert [scores["labels"][code][measure] for code in CODES] == nullable(values)
        assert scores["items"] == len(truth)
        assert scores["macro_f1"] == pytest.approx(
            f1_score(truth, given, average="macro", zero_division=np.nan)
        )
        low, high = scores["macro"]["intervals"]["f1"]
        assert low <= scores["macro_f1"] <= high

    assert {cell["second"] is None for cell in found["confusions"]} == {True, False}
    for cell in found["confusions"]:
        listed = team.harmonizer.get("agreement/confused/", first=cell["first"], second=cell["second"] or "")
        assert len(listed.json()["results"]) == cell["items"]


def test_nothing_in_common_is_undefined(team):
    first, second = team.add(2)
    team.a.label(first, "RX")
    team.b.label(second, "RX")
    found = figures(team)
    assert found["items"] == found["between"][0]["items"] == 0
    assert found["groups"]["A"]["macro_f1"] is found["between"][0]["macro_f1"] is None
    assert found["alpha"]["macro"] == {"value": None, "interval": None}


def test_a_single_group_has_no_f1_against_gold(db):
    team = Team(groups=("A",))
    team.a.label(team.add(1)[0], "RX")
    found = figures(team)
    assert (found["groups"]["A"]["macro_f1"], found["between"]) == (None, [])
    assert all(team.manager.page(path, first="RX").status_code == 200 for path in PAGES)


def test_what_stays_out(team):
    kept = answer(team, "RX", "RX")
    before = figures(team)
    team.harmonizer.post("gold/", item=answer(team, "RX", "IDE"), verdict="exclude")
    for origin in (Origin.CONFIRMED, Origin.ACCEPTED):
        Item.objects.filter(id=answer(team, "IDE", "IDE")).update(gold_origin=origin)
    Item.objects.filter(id=answer(team, "PHYS", "PHYS")).update(twin_of=kept)
    Assignment.objects.filter(item=answer(team, "OTHER", "OTHER"), group__name="B").update(state="dropped")
    assert figures(team) == before

    (item,) = team.add(1)
    team.a.label(item, cannot_label="garbled")
    team.b.label(item, "RX")
    assert figures(team)["awaiting_decision"] == 1
    team.harmonizer.post("gold/", item=item, labels=["IDE"])
    found = figures(team)
    assert [each["items"] for each in (*found["groups"].values(), *found["between"])] == [1, 2, 1]


def test_a_later_label_is_unknown_on_earlier_answers(team):
    (item,) = team.add(1)
    team.a.label(item, "RX")
    change_scheme(team, [*team.project.scheme.labels, Label(id=61, code="NEW", name="New", since=2)])
    team.b.label(item, "RX", "NEW")
    team.harmonizer.post("gold/", item=item, labels=["RX", "NEW"])
    found = figures(team)
    assert [found["groups"][name]["labels"]["NEW"]["f1"] for name in "AB"] == [None, 1]
    assert (found["groups"]["A"]["macro_f1"], found["confusions"]) == (1, [])
    assert team.harmonizer.get("agreement/confused/", first="NEW").json()["results"] == []


def test_merged_labels_agree(team):
    answer(team, "SPECT", "PHYS")
    spect, *others = team.project.scheme.labels
    change_scheme(team, [msgspec.structs.replace(spect, merged_into=others[0].id), *others])
    assert figures(team)["between"][0]["labels"]["PHYS"]["f1"] == 1


def test_the_evaluation_set_is_reported_apart(team):
    items = [answer(team, "RX", "RX") for _ in range(30)]
    answer(team, "RX", "IDE")
    Item.objects.update(evaluation=False)
    Item.objects.filter(id__in=items[1:]).update(evaluation=True)
    assert figures(team)["evaluation"]["too_few"]
    assert b"Too few" in team.harmonizer.page("agreement/").content
    Item.objects.filter(id__in=items).update(evaluation=True)
    found = figures(team)
    assert (found["evaluation"]["too_few"], found["evaluation"]["between"][0]["macro_f1"]) == (False, 1)
    assert found["between"][0]["macro_f1"] == pytest.approx(60 / 61 / 2)
    assert team.harmonizer.page("agreement/").context["scope"].items == 30
    assert team.harmonizer.page("agreement/", scope="all").context["scope"].items == 31


def test_by_annotator(team):
    answer(team, "RX", "RX")
    team.a = team.join("second", Role.ANNOTATOR, "A")
    answer(team, "IDE", "RX", gold="RX")
    people = team.manager.get("agreement/annotators/").json()
    assert [(p["annotator"], p["answers"], p["between_f1"], p["gold"]["macro_f1"]) for p in people] == [
        ("patents-a", 1, 1, 1),
        ("second", 1, 0, 0),
        ("patents-b", 2, pytest.approx(1 / 3), 1),
    ]


def test_over_time_and_by_version(team):
    early = answer(team, "IDE", "RX")
    change_scheme(team, team.project.scheme.labels)
    answer(team, "RX", "RX")
    Assignment.objects.update(answered=datetime(2026, 3, 4, tzinfo=UTC))
    Assignment.objects.filter(item=early).update(answered=datetime(2026, 1, 1, tzinfo=UTC))
    Assignment.objects.filter(item=early, group__name="B").update(answered=datetime(2026, 1, 7, tzinfo=UTC))
    found = team.manager.get("agreement/trend/").json()
    assert found["period"] == "week"
    assert {day: part["between_f1"] for day, part in found["periods"].items()} == {
        "2026-01-05": 0,
        "2026-03-02": 1,
    }
    assert {n: part["gold_f1"]["A"] for n, part in found["versions"].items()} == {"1": None, "2": 1}


def test_blindness(db):
    team = Team(groups=("A", "B", "C"))
    team.join("insider", Role.ANNOTATOR, "C")
    insider = team.join("insider", Role.MANAGER)
    before = [insider.get(path, first="RX").json() for path in PAGES]
    answer(team, "RX", "IDE")
    assert figures(team)["items"] == 1
    assert [insider.get(path, first="RX").json() for path in PAGES] == before
    for path in [*PAGES, "agreement/download/"]:
        assert team.a.get(path, first="RX").status_code == 403


def test_downloads(team):
    answer(team, "RX", "RX IDE", gold="RX")
    text = team.manager.get("agreement/download/", csv="groups").getvalue().decode()
    rows = {
        (r["scope"], r["other"], r["reference"], r["label"]): r for r in csv.DictReader(io.StringIO(text))
    }
    row = rows["all items", "group B", "gold", "IDE"]
    assert (row["precision"], row["recall"], row["only_other"]) == ("0.0", "", "1")
    book = openpyxl.load_workbook(io.BytesIO(team.manager.get("agreement/download/").getvalue()))
    assert ("all items", "IDE", None, 1) in book["confusions"].values
    assert "Choose from groups" in team.manager.get("agreement/download/", csv="x").json()["detail"]


@pytest.mark.parametrize("path", [*PAGES, "statistics/"])
def test_more_items_take_no_more_queries(team, path, django_assert_num_queries):
    answer(team, "RX", "IDE", gold="RX")
    with CaptureQueriesContext(connection) as few:
        team.manager.page(path, first="RX", second="IDE")
    queries = len(few)
    for _ in range(3):
        answer(team, "RX", "IDE")
    with django_assert_num_queries(queries):
        assert team.manager.page(path, first="RX", second="IDE").status_code == 200
