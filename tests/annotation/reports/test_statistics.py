import pytest

from annotation.models.items import Item
from annotation.models.projects import Role
from modelling.core.tables import Table
from tests.support.team import Team, run_jobs

SMALL = Table(id="T", label="TABLE 1", rows=[["Example", "m.p."], ["1", ""]])
LARGE = Table(id="T", caption="Yields of the first step", rows=[["one two three", "b", "c"]] * 7)


def count(team):
    assert team.manager.post("statistics/tokens/").status_code == 202
    run_jobs()
    return team.manager.get("statistics/").json()


def bins(found, name):
    return {each["low"]: each["count"] for each in found["histograms"][name] if each["count"]}


def test_figures_of_a_small_corpus(team):
    team.add([SMALL, LARGE, SMALL], gold=[["PHYS", "RX"], ["RX"]])
    assert team.manager.get("statistics/").json()["uncounted"] == 2
    found = count(team)
    assert [found[key] for key in ("items", "gold", "several_labels", "uncounted")] == [2, 2, 1, 0]
    assert found["overlaps"] == [{"first": "PHYS", "second": "RX", "items": 1}]
    rx = found["labels"]["RX"]
    assert [rx[key]["value"] for key in ("share", "size", "cell_tokens", "caption_tokens")] == pytest.approx(
        [1, (4 + 21) / 2, (4 + 35) / (3 + 21), (2 + 5) / 2]
    )
    assert found["labels"]["IDE"]["size"] == {"value": None, "interval": None}
    assert (bins(found, "rows"), bins(found, "columns")) == ({0: 1, 6: 1}, {2: 1, 3: 1})
    assert bins(found, "cell_tokens") == {1: 16, 2: 1, 3: 7}
    assert [each["cumulative"] for each in found["histograms"]["rows"]][:3] == [0.5, 1, 1]
    assert b"6,10,1,1.0" in team.manager.get("statistics/download/", csv="rows").getvalue()


def test_counting_again_adds_new_tables_and_takes_out_late_twins(team):
    (small,) = team.add([SMALL])
    before = count(team)
    (large,) = team.add([LARGE])
    assert bins(count(team), "caption_tokens") == bins(count(team), "caption_tokens") == {1: 1, 5: 1}
    Item.objects.filter(id=large).update(twin_of=small)
    assert count(team) == before


def test_a_file_sorted_by_label_gets_the_binomial_interval(team):
    team.add(1200, gold=[["RX"]] * 600 + [["IDE"]] * 600)
    low, high = team.manager.get("statistics/").json()["labels"]["RX"]["share"]["interval"]
    assert high - low == pytest.approx(2 * 1.96 * (0.25 / 1200) ** 0.5, rel=0.25)


def test_hidden_gold_is_left_out(team):
    team.join("insider", Role.ANNOTATOR, "B")
    insider = team.join("insider", Role.MANAGER)
    (item,) = team.add(1)
    before = insider.get("statistics/").json()
    Item.objects.filter(id=item).update(status="gold", gold=1, gold_origin="harmonized", gold_version=1)
    assert team.manager.get("statistics/").json()["gold"] == 1
    assert insider.get("statistics/").json() == before
    assert team.a.get("statistics/").status_code == 403


def test_a_project_of_paragraphs_has_no_table_figures(db):
    team = Team(kind="paragraph")
    assert count(team)["histograms"] == {}
    assert team.manager.page("statistics/").status_code == 200
