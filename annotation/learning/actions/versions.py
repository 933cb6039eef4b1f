"""What a manager does with models. Nothing here loads one, so the web process may call it."""

from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.common.actions.changes import check_seen, lock_project
from annotation.common.actions.events import log
from annotation.common.actions.jobs import start_job, start_once
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.uploads import store_uploads
from annotation.common.errors import ConflictError
from annotation.learning.queries.pool import unsettled
from annotation.learning.queries.training import training_gold
from annotation.learning.queries.versions import obstacle, seen_of_version, version_in_use
from annotation.models.jobs import Job, Queue
from annotation.models.learning import Learning
from annotation.models.projects import Member, Project
from annotation.models.suggestions import Suggestion
from annotation.models.versions import ModelVersion
from modelling.classifiers.registry import CLASSIFIERS, names, require
from modelling.core.errors import UserError

LONGEST_NAME = 30  # with the version's number, it must fit a suggestion's source


def start_training(actor: Member, name: str, epochs: int | None = None) -> Job:
    project = actor.project
    require(name)
    if name not in names(project.kind):
        raise UserError(
            f"The model {name} is not for {project.kind}s. Choose from {', '.join(names(project.kind))}."
        )
    if not training_gold(project):
        raise UserError("There is no gold to learn from yet, outside the evaluation set.")
    with transaction.atomic():
        log(actor, f"Started training the model {name}.")
        return start_job(
            actor, "train_model", Queue.TRAINING, f"Train {name}", {"name": name, "epochs": epochs}
        )


def start_predictions(actor: Member, file: File, name: str) -> Job:
    arguments = {"name": checked_name(name), "uploads": store_uploads(actor.project, [file])}
    return start_job(actor, "predictions", Queue.FILES, str(file.name), arguments)


def checked_name(name: str) -> str:
    """For another model's predictions."""
    name = name.strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UserError(f"Name the model in 1 to {LONGEST_NAME} printable characters.")
    if name.casefold() in CLASSIFIERS:
        raise UserError(f"{name!r} is a built-in model. Give yours another name.")
    return name


def start_scoring(actor: Member) -> Job:
    return start_once(actor, "score_models", Queue.TRAINING, "Score every version")


@transaction.atomic
def promote(actor: Member, number: int, seen: str | None = None) -> None:
    version = _lock_as_seen(actor, number, seen)
    if reason := obstacle(actor.project, version):
        raise ConflictError(f"Version {number} can't be used: {reason}.")
    version.promoted = timezone.now()
    version.save(update_fields=["promoted"])
    log(actor, f"Promoted model version {number} ({version.name}).")
    _suggest_anew(actor.project)


@transaction.atomic
def roll_back(actor: Member, seen: str | None = None) -> None:
    """Undo the promotion of the version in use: the one promoted before it returns, or the automatic one."""
    lock_project(actor.project)
    version = version_in_use(actor.project)
    if not version or not version.promoted:
        raise ConflictError("No promoted version is in use, so there is nothing to roll back.")
    check_seen(seen, str(version.number), f"Version {version.number} ({version.name}) is now in use.")
    version.promoted = None
    version.save(update_fields=["promoted"])
    log(actor, f"Rolled back from model version {version.number} ({version.name}).")
    Suggestion.objects.filter(source=version.source, item__in=unsettled(actor.project)).delete()
    _suggest_anew(actor.project)


def _suggest_anew(project: Project) -> None:
    # Items that one group has answered get their suggestions from a review, so that is due too.
    Learning.objects.filter(project=project).update(reviewed_on=0)
    mark_stale(project)


@transaction.atomic
def delete_version(actor: Member, number: int, seen: str | None = None) -> None:
    version = _lock_as_seen(actor, number, seen)
    if version == version_in_use(actor.project):
        raise ConflictError(f"Version {number} is in use. Promote another or roll back first.")
    discard(version)
    log(actor, f"Deleted model version {number} ({version.name}).")


def _lock_as_seen(actor: Member, number: int, seen: str | None) -> ModelVersion:
    project = lock_project(actor.project)
    if seen and not project.model_versions.filter(number=number).exists():
        raise ConflictError(
            f"Version {number} is gone: it was deleted, or replaced by a newer automatic one."
        )
    version, in_use = project.model_versions.get(number=number), version_in_use(project)
    now = f"Version {in_use.number} ({in_use.name}) is now in use." if in_use else "No version is in use."
    check_seen(seen, seen_of_version(version, in_use), now)
    return version


def discard(version: ModelVersion) -> None:
    transaction.on_commit(partial(default_storage.delete, version.file))
    version.delete()
