"""Another model's labels become a model version: the whole file, or nothing of it."""

from contextlib import ExitStack
from typing import IO

from django.core.files.storage import default_storage
from django.db import transaction

from annotation.common.actions.events import log
from annotation.common.actions.inserting import given_fields, insert_whole
from annotation.common.actions.transactions import in_short_transactions
from annotation.formats.labels.predictions import Predicted, blaming, place_of, read_predictions
from annotation.importing.queries.matching import Finder
from annotation.learning.actions.model_store import imported_assessment, save_as_next
from annotation.learning.actions.versions import checked_name
from annotation.learning.queries.training import evaluation_gold
from annotation.learning.queries.versions import label_ids
from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.projects import Member, Project
from annotation.models.versions import ImportedPrediction, ModelVersion
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting


def run(job: Job, progress: Progress) -> dict[str, int]:
    with default_storage.open(job.arguments["uploads"][0]["stored"]) as file:
        return import_predictions(job.actor(), file, job.title, job.arguments["name"], progress)


def import_predictions(
    actor: Member, file: IO[bytes], file_name: str, name: str, progress: Progress
) -> dict[str, int]:
    project, name = actor.project, checked_name(name)
    predictions = read_predictions(file, file_name, project.scheme)
    with blaming(file_name):
        found = _by_item(project, predictions, progress)
    labels = label_ids(project)
    masks = {item: predicted.labels for item, predicted in found.items()}
    version = ModelVersion(
        project=project,
        name=name,
        author_id=actor.user_id,
        automatic=False,
        imported=True,
        label_ids=[],  # so it can't be used until all its predictions are in
        trained_on=0,
        **imported_assessment(project, evaluation_gold(project), masks),
    )
    with transaction.atomic():
        save_as_next(version)
    stored = ModelVersion.objects.filter(id=version.id)

    def write(items: list[int]) -> None:
        present = Item.objects.filter(id__in=items).count()
        if not stored.select_for_update().exists() or present < len(items):
            raise UserError(f"{file_name}: Its version, or some {project.kind}s, were deleted meanwhile.")
        rows = ([version.id, item, found[item].labels, found[item].confidence] for item in items)
        insert_whole(ImportedPrediction, given_fields(ImportedPrediction), rows)

    with ExitStack() as on_failure:
        on_failure.callback(stored.delete)
        in_short_transactions(reporting(sorted(found), len(found), progress), write, first=500)
        with transaction.atomic():
            stored.update(label_ids=labels)
            log(actor, f"Imported {file_name} as model version {version.number} ({name}).")
        on_failure.pop_all()
    return {"version": version.number, "items": len(found)}


def _by_item(project: Project, predictions: list[Predicted], progress: Progress) -> dict[int, Predicted]:
    """A model may judge identical tables differently. The first then stands, as they share their labels."""
    finder, found = Finder(project), dict[int, Predicted]()
    named: dict[tuple[str, str, str], Predicted] = {}
    for predicted in reporting(predictions, len(predictions), progress):
        row = predicted.row
        with blaming(place_of(row)):
            found.setdefault(finder.find(row), predicted)
            first = named.setdefault((row.document, row.table, row.content), predicted)
            if first.labels != predicted.labels:
                raise UserError(f"{place_of(first.row)} gives the same {project.kind} other labels.")
    return found
