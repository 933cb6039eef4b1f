"""Archives are keyed by model and field names. These do to one what migrations do to a database."""

from typing import Any

import msgspec
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from annotation.common.actions.transactions import in_short_transactions
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.series import renumber_series
from annotation.models.items import Gold, Status
from annotation.models.learning import Acceptance
from annotation.models.projects import Project
from annotation.models.work import Annotation, Handout
from modelling.core.scheme_edits import with_gaps

MODELS_IN_VERSION_1 = {"handout": "lease"}
UNRANKED_IN_VERSION_1 = 1e9  # and ranks beyond it, or below 0, were places in an audit


def stored_name(version: int, model: str) -> str:
    return MODELS_IN_VERSION_1.get(model, model) if version == 1 else model


def upgrade_row(version: int, model: str, row: dict[str, Any]) -> None:
    if version == 1 and model == "assignment":
        row["ranked"] = 0 <= row["rank"] < UNRANKED_IN_VERSION_1
        row["rank"] = row["rank"] if row["ranked"] else 0
    if version == 1 and model == "project":
        row["fixed_evaluation_set"] = True


def upgrade_project(version: int, project: Project) -> None:
    """Once all its rows are in."""
    if version != 1:
        return
    _date_restored_labels(project)
    project.acceptances.filter(state__in=Acceptance.ENDED).update(ended=timezone.now())
    originals = project.items.filter(twin_of=None).values_list("id", flat=True)
    in_short_transactions(list(originals), lambda ids: update_queue(project, ids))
    if project.kind == Project.Kind.TABLE:
        several = project.documents.alias(size=Count("items")).filter(size__gt=1)
        in_short_transactions(list(several.values_list("id", flat=True)), renumber_series)
    # A withdrawal, and a harmonizer's return to their own group, were stored as skips.
    skipped = Handout.objects.filter(group__project=project, skipped=True)
    rounds = Gold.objects.filter(status=Status.OPEN, author__isnull=False)
    rounds = rounds.exclude(reason="Work that this rested on was withdrawn.")
    since = rounds.filter(item=OuterRef("assignment__item"), created__gt=OuterRef("created"))
    answers = Annotation.objects.filter(assignment__item=OuterRef("item"), author=OuterRef("annotator"))
    withdrawn = Exists(answers.filter(~Exists(since), refusal=""))
    skipped.filter(withdrawn).update(skipped=False, barred=Handout.Bar.WITHDRAWN)
    returned = Exists(rounds.filter(item=OuterRef("item"), author=OuterRef("annotator")))
    skipped.filter(returned, ~Exists(answers)).update(skipped=False, barred=Handout.Bar.SAW_ANSWERS)


def _date_restored_labels(project: Project) -> None:
    """A restored label counted as newly added."""
    versions = project.scheme_versions.order_by("number")
    dated = with_gaps(project.scheme, [version.scheme for version in versions])
    if dated != project.scheme:
        project.scheme_definition = definition = msgspec.json.encode(dated).decode()
        project.save(update_fields=["scheme_definition"])
        versions.filter(number=dated.version).update(definition=definition)
