from datetime import timedelta

import pytest
from django.db.models import F

from annotation.learning.actions import pacing
from annotation.learning.jobs import learn
from annotation.models.learning import Learning
from annotation.models.suggestions import Suggestion
from modelling.learning import corpus
from modelling.learning.pacing import answers_per_fit, answers_per_full_run
from tests.support.corpus import invented
from tests.support.steps import agree, patch
from tests.support.team import run_jobs


@pytest.fixture
def label(team, monkeypatch):
    """Labels the next table, in a project that counts as large: a fit takes 4 answers, and a full run 8."""
    monkeypatch.setattr(pacing, "answers_per_fit", lambda *sizes: 4)
    monkeypatch.setattr(pacing, "answers_per_full_run", lambda size: 8)
    for module in (corpus, learn):
        monkeypatch.setattr(module, "SAMPLE", 20)
    monkeypatch.setattr(learn, "NEAR_THE_HEAD", 20)
    team.add(invented(150)[0])
    run_jobs()

    def label():
        agree(team, team.a.next()[0])
        run_jobs()
        return Learning.objects.get().trained_on, Suggestion.objects.filter(source="quick").count()

    return label


def test_a_large_project_rescores_the_head_after_some_answers_and_the_rest_after_more(label):
    waiting, head, waiting_again, everything = (label() for _ in range(4))
    assert waiting == (0, 0)
    assert head == waiting_again
    assert (head[0], everything[0]) == (2, 4)
    assert 0 < head[1] < 70 < 140 < everything[1]


def test_it_catches_up_when_the_answers_pause(label):
    label()
    Learning.objects.update(catch_up=F("catch_up") - pacing.QUIET - timedelta(seconds=1))
    run_jobs()
    assert (Learning.objects.get().trained_on, Learning.objects.get().catch_up) == (1, None)


def test_any_other_change_is_taken_in_at_once(team, label):
    label()
    patch(team, "effort/", strategy="margin")
    run_jobs()
    assert Learning.objects.get().trained_on == 1


def test_a_small_project_waits_for_nothing():
    assert max(answers_per_fit(400, 300), answers_per_full_run(400)) <= 1
