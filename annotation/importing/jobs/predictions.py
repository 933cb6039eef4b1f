"""Another model's labels become a model version: the whole file, or nothing of it."""

import uuid
from typing import IO

from django.core.files.storage import default_storage
from django.db import transaction

from annotation.common.actions.changes import lock_project
from annotation.common.actions.events import log
from annotation.common.actions.inserting import insert
from annotation.formats.base.failures import naming
from annotation.formats.labels.predictions import Predicted, place_of, read_predictions
from annotation.importing.queries.matching import Finder
from annotation.learning.actions.model_store import imported_assessment, save_as_next
from annotation.learning.actions.versions import checked_name
from annotation.learning.queries.training import evaluation_gold
from annotation.learning.queries.versions import label_ids
from annotation.models.jobs import Job
from annotation.models.projects import Member, Project
from annotation.models.versions import ImportedPrediction, ModelVersion
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting


def run(job: Job, progress: Progress) -> dict[str, int]:
    stored = job.arguments["uploads"][0]["stored"]
    key = uuid.uuid5(uuid.NAMESPACE_URL, stored)  # its worker may have died just after storing the version
    with default_storage.open(stored) as file:
        return import_predictions(job.actor(), file, job.title, job.arguments["name"], progress, key)


def import_predictions(
    actor: Member,
    file: IO[bytes],
    file_name: str,
    name: str,
    progress: Progress,
    key: uuid.UUID | None = None,
) -> dict[str, int]:
    """A version with this `key` is made only once."""
    project, name = actor.project, checked_name(name)
    predictions = read_predictions(file, file_name, project.scheme)
    with naming(file_name):
        found = _by_item(project, predictions, progress)
    masks = {item: predicted.labels for item, predicted in found.items()}
    version = ModelVersion(
        project=project,
        name=name,
        author_id=actor.user_id,
        automatic=False,
        imported=True,
        label_ids=label_ids(project),
        trained_on=0,
        key=key or uuid.uuid4(),
        **imported_assessment(project, evaluation_gold(project), masks),
    )
    rows = [(item, found[item].labels, found[item].confidence) for item in sorted(found)]
    progress(1, 1)  # a job that was cancelled leaves no version
    # One transaction, so that neither a kill nor a backup finds a part. The rows are only numbers.
    with transaction.atomic():
        if earlier := lock_project(project).model_versions.filter(key=version.key).first():
            return {"version": earlier.number, "items": len(found)}
        if found.keys() - project.items.values_list("id", flat=True):
            raise UserError(f"{file_name}: Some of its {project.kind}s were deleted meanwhile.")
        save_as_next(version)
        insert(ImportedPrediction, ("item", "labels", "confidence"), rows, version=version)
        log(actor, f"Imported {file_name} as model version {version.number} ({name}).")
    return {"version": version.number, "items": len(found)}


def _by_item(project: Project, predictions: list[Predicted], progress: Progress) -> dict[int, Predicted]:
    """A model may judge identical tables differently. The first then stands, as they share their labels."""
    finder, found = Finder(project), dict[int, Predicted]()
    named: dict[tuple[str, str, str], Predicted] = {}
    for predicted in reporting(predictions, len(predictions), progress):
        row = predicted.row
        with naming(place_of(row)):
            found.setdefault(finder.find(row), predicted)
            first = named.setdefault((row.document, row.table, row.content), predicted)
            if first.labels != predicted.labels:
                raise UserError(f"{place_of(first.row)} gives the same {project.kind} other labels.")
    return found
