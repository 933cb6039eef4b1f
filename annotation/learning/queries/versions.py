"""A project's trained models, without loading any."""

from datetime import datetime
from typing import Any

import msgspec
from django.db.models import F, Q
from msgspec import Struct

from annotation.common.errors import ForbiddenError
from annotation.labelling.queries.hidden_outcomes import hides_gold
from annotation.models.projects import Member, Project
from annotation.models.seen import seen_of
from annotation.models.versions import ModelVersion
from modelling.classifiers.registry import AUTOMATIC, CLASSIFIERS
from modelling.scoring.quality import Quality


class Version(Struct):
    number: int
    name: str
    automatic: bool
    imported: bool
    author: str | None
    settings: dict[str, Any]
    trained_on: int
    size: int
    created: datetime
    in_use: bool
    promoted: bool
    obstacle: str  # why it can't be used, if so
    quality: Quality | None
    seen: str


def label_ids(project: Project) -> list[int]:
    return [label.id for label in project.scheme.active]


def obstacle(project: Project, version: ModelVersion) -> str:
    if sorted(version.label_ids) != sorted(label_ids(project)):
        return "it was trained for other labels"
    if version.imported:
        return ""
    if version.name not in CLASSIFIERS or not CLASSIFIERS[version.name].installed:
        return "the packages that it needs are not installed"
    return ""


def version_in_use(project: Project, *, runnable: bool = False) -> ModelVersion | None:
    """`runnable` passes over imported predictions, to the model that covers what they lack."""
    candidates = project.model_versions.filter(Q(promoted__isnull=False) | Q(automatic=True))
    candidates = candidates.filter(imported=False) if runnable else candidates
    ordered = candidates.order_by(F("promoted").desc(nulls_last=True), "-number")
    return next((version for version in ordered if not obstacle(project, version)), None)


def imported_in_use(project: Project) -> ModelVersion | None:
    version = version_in_use(project)
    return version if version and version.imported else None


def imported_answers(project: Project, version: ModelVersion) -> dict[int, tuple[int, float]]:
    """Labels and confidence by item. Where the file gave none, it is how often the version proved right."""
    scores = version.quality or {}
    usual = scores["exact"] if scores.get("micro_f1") else 1.0
    rows = list(version.predictions.values_list("item", "labels", "confidence"))
    allowed = set(filter(project.scheme.allows, {labels for _, labels, _ in rows}))
    return {item: (mask, usual if sure is None else sure) for item, mask, sure in rows if mask in allowed}


def seen_of_version(version: ModelVersion, in_use: ModelVersion | None) -> str:
    """By ids, as a deleted version's number may be given again. The automatic one changes by itself."""
    return seen_of(version.id, in_use.id if in_use and in_use.promoted else None)


def check_unblinded(member: Member) -> None:
    """Models and their scores rest on all the gold."""
    if hides_gold(member):
        raise ForbiddenError(
            "Models stay hidden from you while your group has yet to label some of the gold, "
            "or you can still correct your answers to it."
        )


def versions(member: Member) -> list[Version]:
    """Newest first."""
    check_unblinded(member)
    project = member.project
    in_use = version_in_use(project)
    return [
        Version(
            row.number,
            AUTOMATIC[project.kind] if row.automatic else row.name,  # the worker trains a variant of it
            row.automatic,
            row.imported,
            row.author.username if row.author else None,
            row.settings,
            row.trained_on,
            row.size,
            row.created,
            row == in_use,
            row.promoted is not None,
            obstacle(project, row),
            row.quality and msgspec.convert(row.quality, Quality, str_keys=True),
            seen_of_version(row, in_use),
        )
        for row in project.model_versions.select_related("author").order_by("-number")
    ]


def scored_apart(project: Project) -> bool:
    """Whether the evaluation set has changed since a version that a manager chose was scored."""
    scored = [v for v in project.model_versions.order_by("-number") if v.quality and not obstacle(project, v)]
    chosen = [version for version in scored if version.promoted or not version.automatic]
    return any(version.evaluation_digest != scored[0].evaluation_digest for version in chosen)
