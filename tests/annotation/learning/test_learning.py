from collections import Counter

import pytest

from annotation.common.actions.projects import mark_stale
from annotation.learning.actions import feature_cache
from annotation.learning.jobs import learn
from annotation.learning.queries.training import training_sets_of
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.learning import CachedFeatures
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from modelling.core.paragraphs import Paragraph
from modelling.core.tables import Table
from modelling.learning import corpus
from modelling.learning.training_set import AWAY
from tests.support.corpus import invented
from tests.support.team import Team, run_jobs


def work():
    for _ in range(2):  # learning asks for the review
        run_jobs()
    assert not list(Job.objects.filter(state="failed").values_list("error"))


def ordinary(ids):
    return [item for item in ids if not Item.objects.get(id=item).evaluation]


def suggested(team, item):
    return team.project.scheme.codes(Suggestion.objects.get(item=item).labels)


def strange(number):
    return Table(id="T1", rows=[["Zorb", "Quux index"], [f"blip {number}", "flarn"]], header_rows=1)


def test_the_first_day_model_suggests_and_explains_before_there_is_gold(team):
    tables, codes = invented(30, in_jargon=0)
    truth = dict(zip(team.add(tables), codes, strict=True))
    work()
    offers = [offer for offer in team.b.post("next/", count=40).json()["items"] if offer["suggestion"]]
    assert {offer["id"] for offer in offers} == set(ordinary(truth))
    for offer in offers:
        assert offer["suggestion"]["labels"] == [truth[offer["id"]]]
        assert offer["suggestion"]["source"] == "first-day model"
        assert 0 in {row for row, _ in offer["suggestion"]["cells"]}
    assert not team.project.model_versions.exists()


def test_new_gold_changes_suggestions_and_is_shown_as_similar(team):
    team.add(*as_gold(40))
    first, second, *others = ordinary(team.add([strange(n) for n in range(8)]))
    for item in (first, second):
        team.a.label(item, "PHYS", "IDE")
        team.b.label(item, "PHYS", "IDE")
    work()
    assert [suggested(team, item) for item in others] == [["PHYS", "IDE"]] * len(others)
    assert set(Suggestion.objects.get(item=others[0]).neighbours[:2]) == {first, second}
    assert team.project.model_versions.get().trained_on == len(training_sets_of(team.project)[0])
    mark_stale(team.project)
    work()
    assert team.project.model_versions.count() == 1


def as_gold(count, seed=0):
    tables, codes = invented(count, seed, in_jargon=0)
    return tables, [[code] for code in codes]


def test_the_evaluation_set_is_never_learned_from_nor_shown_with_a_suggestion_and_is_mixed_in(team):
    team.add(*as_gold(40))
    team.add(invented(100, seed=1)[0])
    work()
    evaluation = set(Item.objects.filter(evaluation=True).values_list("id", flat=True))
    assert evaluation.isdisjoint(training_sets_of(team.project)[1].ids.tolist())
    handed = []
    for _ in range(5):  # the queue is ordered afresh long before its fifth place is reached
        for item in team.a.next(2):
            handed.append(item in evaluation)
            team.a.label(item, "OTHER")
        work()
    assert handed == [False, False, False, False, True] * 2
    offers = team.b.post("next/", count=40).json()["items"]
    assert {offer["suggestion"] is None for offer in offers if offer["id"] in evaluation} == {True}


def test_near_copies_are_not_served_together(team):
    team.add([strange(n) for n in range(40)])
    tables, codes = invented(40, in_jargon=1)
    kinds = dict(zip(team.add(tables), codes, strict=True))
    work()
    served = Counter(kinds.get(item, "copy") for item in ordinary(team.a.next(8)))
    assert served["copy"] <= 2
    assert len(served) == 5


def test_a_single_annotation_never_reaches_the_suggestion_for_its_own_item(team):
    tables, codes = invented(2 * AWAY, in_jargon=0)
    truth = dict(zip(team.add(tables), codes, strict=True))
    marked, *others = ordinary(truth)
    team.a.label(marked, "OTHER")
    work()
    assert len(training_sets_of(team.project)[1]) == 0
    for item in others[:AWAY]:
        team.a.label(item, truth[item])
    work()
    assert len(training_sets_of(team.project)[1]) == AWAY + 1
    assert (
        Suggestion.objects.get(item=others[-1]).source
        == Suggestion.objects.get(item=marked).source
        == "quick"
    )
    assert suggested(team, marked) == [truth[marked]]
    assert not team.project.model_versions.exists()


def test_an_empty_project_and_one_of_nothing_but_gold_learn_without_failing(team):
    mark_stale(team.project)
    work()
    team.add(*as_gold(3))
    work()
    assert team.manager.get("effort/").json()["outlook"]["unlabelled"] == 0
    assert "Nothing is left to label" in team.manager.page("effort/").text


def test_a_printed_batch_keeps_its_order(team):
    team.add(invented(10)[0])
    team.project.batches.update(order="printed")
    work()
    assert not Assignment.objects.filter(ranked=True).exists()
    assert Suggestion.objects.exists()


def test_a_large_import_is_taken_in_by_doubling(team, monkeypatch):
    monkeypatch.setattr(feature_cache, "CHUNK", 2)
    monkeypatch.setattr(corpus, "SAMPLE", 5)
    monkeypatch.setattr(learn, "upcoming", lambda *arguments: [])
    ids = team.add(invented(40)[0])
    cached = []
    for _ in range(3):
        run_jobs()
        cached.append(CachedFeatures.objects.count())
    assert cached == [10, 20, len(ids)]
    assert Suggestion.objects.count() == len(ids)


def test_a_promoted_model_makes_the_suggestions_until_it_is_rolled_back(team):
    team.add(*as_gold(40))
    ids = team.add(invented(70, seed=1)[0])
    team.manager.post("models/", name="naive-bayes")
    work()
    number = team.project.model_versions.get(name="naive-bayes").number
    assert team.manager.post(f"models/{number}/promotion/").status_code < 300
    work()
    assert Suggestion.objects.filter(source=f"naive-bayes, version {number}").count() == len(ids)
    team.manager.post("models/rollback/")
    mark_stale(team.project)
    work()
    assert Suggestion.objects.filter(source="quick").count() == len(ids)


@pytest.mark.django_db
def test_paragraphs_go_through_the_same_loop():
    team = Team(kind="paragraph")
    texts = ["Introduction", "Figure 1. The apparatus.", "Keywords: tables; patents", "Methods", "Results"]
    first, *others = ordinary(team.add([Paragraph(id="1", text=text, index=9, count=99) for text in texts]))
    work()
    assert Suggestion.objects.filter(source="roles").count() == len(others) + 1
    team.a.label(first, "heading")
    team.b.label(first, "heading")
    work()
    assert team.project.model_versions.get().name == "roles"
    assert not Assignment.objects.filter(item__in=others, ranked=False).exists()


def test_likely_errors_are_ranked_and_leave_the_list_when_dealt_with(team):
    tables, gold = as_gold(80)
    ids = team.add(tables[:78], gold[:78])
    wrong = ordinary(ids)[:2]
    for item in wrong:
        team.manager.post("gold/", item=item, labels=["OTHER"])
    work()
    found = team.harmonizer.get("label-errors/").json()["results"]
    assert {error["id"] for error in found[:2]} == set(wrong)
    assert found[0]["predicted"] == gold[ids.index(found[0]["id"])]
    change = {"item": found[0]["id"], "labels": found[0]["predicted"], "revises": found[0]["decision"]}
    assert team.harmonizer.post("gold/", **change).status_code == 201
    assert team.harmonizer.post(f"label-errors/{found[1]['id']}/keep/").status_code == 204
    team.add(*as_gold(10, seed=2))
    work()
    assert set(wrong).isdisjoint(
        error["id"] for error in team.harmonizer.get("label-errors/").json()["results"]
    )
    assert team.a.get("label-errors/").status_code == 403


def test_the_curve_is_scored_on_the_evaluation_set(team):
    assert team.manager.get("effort/curve/").json()["advice"]["verdict"] == "too-few"
    ids = team.add(*as_gold(100))
    Item.objects.update(evaluation=False)
    Item.objects.filter(id__in=ids[:40]).update(evaluation=True)
    work()
    curve = team.manager.get("effort/curve/").json()
    assert (curve["evaluated"], [point["labels"] for point in curve["points"]]) == (40, [15, 30, 60])
    assert curve["points"][-1]["micro_f1"] > 0.95
    assert curve["advice"]["verdict"] == "stop"


def test_anchoring_compares_the_groups_on_wrong_suggestions(team):
    ids = ordinary(team.add(20))
    work()
    team.b.next(20)
    for place, item in enumerate(ids[:12]):  # all are suggested to be RX
        team.a.label(item, "RX" if place == 0 else "PHYS", seconds=10)
        team.b.label(item, "RX" if place < 7 else "PHYS", seconds=6)
        team.harmonizer.post("gold/", item=item, labels=["PHYS"])
    found = team.manager.get("effort/anchoring/").json()
    assert (found["wrong_suggestions"], found["followed_assisted"], found["followed_unassisted"]) == (
        12,
        7,
        1,
    )
    assert 0 < found["excess"]["low"] < found["excess"]["value"] == 0.5 < found["excess"]["high"]
    assert found["seconds_saved"]["value"] == 4
