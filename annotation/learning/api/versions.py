from typing import Annotated

from django.core.files.storage import default_storage
from django.http import FileResponse
from msgspec import Meta, Struct

from annotation.common.api.routing import endpoint
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page
from annotation.common.values import Name
from annotation.learning.actions import versions as actions
from annotation.learning.queries.versions import Version, check_unblinded, versions
from annotation.models.projects import Member, Role
from modelling.core.errors import UserError


class Training(Struct, forbid_unknown_fields=True):
    name: Name
    epochs: Annotated[int, Meta(ge=1, le=50)] | None = None  # at most; for the neural models


@endpoint("GET", "models/", Role.MANAGER)
def list_models(member: Member) -> Page[Version]:
    """Every version, newest first, with its scores on the evaluation set."""
    return Page(versions(member), None)


@endpoint("POST", "models/", Role.MANAGER, status=202)
def train_model(member: Member, body: Training) -> JobStatus:
    """Train a new version on the project's gold, in the background."""
    return job_status(member, actions.start_training(member, body.name, body.epochs))


@endpoint("POST", "models/scores/", Role.MANAGER, status=202)
def score_models(member: Member) -> JobStatus:
    """Score every version on today's evaluation set, in the background."""
    return job_status(member, actions.start_scoring(member))


@endpoint("POST", "models/<int:number>/promotion/", Role.MANAGER)
def promote_model(member: Member, number: int) -> None:
    """Use this version for suggestions and for `classify`."""
    actions.promote(member, number)


@endpoint("POST", "models/rollback/", Role.MANAGER)
def roll_back_model(member: Member) -> None:
    """Undo the last promotion."""
    actions.roll_back(member)


@endpoint("DELETE", "models/<int:number>/", Role.MANAGER)
def delete_model(member: Member, number: int) -> None:
    """Delete a version that is not in use."""
    actions.delete_version(member, number)


@endpoint("GET", "models/<int:number>/file/", Role.MANAGER)
def download_model(member: Member, number: int) -> FileResponse:
    """The version's file, for `classify --model`."""
    check_unblinded(member)
    version = member.project.model_versions.get(number=number)
    if not default_storage.exists(version.file):
        raise UserError(f"The file of model version {number} is missing: train it again.")
    name = f"{member.project.slug}-{version.name}-{number}.npz"
    return FileResponse(default_storage.open(version.file), as_attachment=True, filename=name)
