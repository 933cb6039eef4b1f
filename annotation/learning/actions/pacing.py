"""How much of the learning is due."""

from datetime import timedelta
from enum import Enum, auto

from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from annotation.learning.queries.candidates import only_confirmed_gold_is_left
from annotation.learning.queries.pool import learning_of
from annotation.models.items import Gold, Item
from annotation.models.learning import Learning
from annotation.models.projects import Project
from annotation.models.work import Annotation, Assignment
from modelling.learning.pacing import answers_per_fit, answers_per_full_run

QUIET = timedelta(minutes=5)  # after so long without an answer, the worker catches up with all of them
REVIEW_AFTER_GROWTH, REVIEW_AFTER = 0.02, timedelta(minutes=5)


class Extent(Enum):
    NOTHING = auto()
    HEAD = auto()  # a fit, and the head of the queue
    EVERYTHING = auto()


def extent_due(project: Project, *, only_answers: bool) -> Extent:
    """It is noted as done: a run that fails is reported, not repeated at every answer."""
    learning, _ = Learning.objects.get_or_create(project=project)
    answers = _count_new_answers(project, learning) if only_answers else 0
    since_fit, since_full = learning.answers_since_fit + answers, learning.answers_since_full_run + answers
    items, extent = project.items.count(), Extent.NOTHING
    if since_fit >= answers_per_fit(items, learning.trained_on):
        extent = Extent.EVERYTHING if since_full >= answers_per_full_run(items) else Extent.HEAD
    if not only_answers or only_confirmed_gold_is_left(project):
        extent = Extent.EVERYTHING
    Learning.objects.filter(project=project).update(
        last_annotation=Annotation.objects.aggregate(last=Max("id", default=0))["last"],
        last_outcome=Gold.objects.aggregate(last=Max("id", default=0))["last"],
        answers_since_fit=since_fit if extent == Extent.NOTHING else 0,
        answers_since_full_run=0 if extent == Extent.EVERYTHING else since_full,
        catch_up=None if extent == Extent.EVERYTHING else timezone.now() + QUIET,
    )
    return extent


def _count_new_answers(project: Project, learning: Learning) -> int:
    """Or new outcomes, if those are more: harmonizers and imports make gold without an answer."""
    # Not joins: SQLite would start those from the project, and read all its work.
    assignment = Assignment.objects.filter(id=OuterRef("assignment"), group__project=project)
    item = Item.objects.filter(id=OuterRef("item"), project=project)
    return max(
        Annotation.objects.filter(Exists(assignment), id__gt=learning.last_annotation).count(),
        Gold.objects.filter(Exists(item), id__gt=learning.last_outcome).count(),
    )


def review_is_due(project: Project, trained_on: int) -> bool:
    """A review takes several trainings, so it waits until enough has changed, or for a while."""
    learning = learning_of(project)
    if learning.reviewed is None:
        return trained_on > 0
    grown = abs(trained_on - learning.reviewed_on) > REVIEW_AFTER_GROWTH * learning.reviewed_on
    return grown or timezone.now() - learning.reviewed > REVIEW_AFTER
