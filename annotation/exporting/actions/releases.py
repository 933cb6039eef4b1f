import gzip
import uuid
from tempfile import TemporaryFile

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.common.actions.changes import lock_project
from annotation.common.actions.events import log
from annotation.common.actions.jobs import start_job
from annotation.common.errors import ConflictError
from annotation.common.queries.snapshot import snapshot
from annotation.exporting.queries.exports import (
    Export,
    exported_items,
    has_series_answers,
    require_full_view,
    scope,
)
from annotation.exporting.queries.releases import Summary
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from annotation.models.releases import Release
from annotation.reports.queries.agreement import agreement
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting


@transaction.atomic
def start_release(actor: Member, name: str) -> Job:
    lock_project(actor.project)
    name = _checked(actor, name)
    begun = actor.project.jobs.filter(kind="release", state__in=Job.ACTIVE)
    if any(job.arguments["name"].casefold() == name.casefold() for job in begun):
        raise ConflictError(f"A release {name!r} is already being frozen.")
    return start_job(actor, "release", Queue.FILES, f"Freeze the release {name}", {"name": name})


def create_release(actor: Member, name: str, progress: Progress) -> Release:
    project = actor.project
    release = Release(project=project, name=_checked(actor, name), key=uuid.uuid4(), author_id=actor.user_id)
    with TemporaryFile() as file:
        with snapshot(), gzip.GzipFile("", "wb", 1, file) as lines:
            project.refresh_from_db()
            frozen = timezone.now()
            summary = Summary(
                scheme=project.scheme,
                groups=list(project.groups.values_list("name", flat=True)),
                series=has_series_answers(project),
                scope=scope(actor, Export()),
                in_folds=scope(actor, Export(format="chemtables")).items,
                agreement=msgspec.to_builtins(agreement(actor)),
            )
            exported = exported_items(actor, project.items.all(), answers=True, cells=False)
            for entry in reporting(exported, summary.scope.items, progress):
                lines.write(msgspec.json.encode(entry) + b"\n")
        default_storage.save(release.path, File(file))
    release.summary = msgspec.json.decode(msgspec.json.encode(summary))
    try:
        with transaction.atomic():
            lock_project(project)
            _require_free(project, release.name)  # another may have been frozen meanwhile
            release.save()
            # Dated as its contents are, or a certificate withdrawn meanwhile would go unmarked.
            project.releases.filter(id=release.id).update(created=frozen)
            log(actor, f"Froze the release “{release.name}”.")
    except ConflictError:
        default_storage.delete(release.path)
        raise
    return release


def _checked(actor: Member, name: str) -> str:
    require_full_view(actor, "A release")
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise UserError("A release needs a name of up to 200 characters.")
    _require_free(actor.project, name)
    if not actor.project.items.exists():
        raise UserError("The project is empty, so there is nothing to release.")
    return name


def _require_free(project: Project, name: str) -> None:
    if any(other.casefold() == name.casefold() for other in project.releases.values_list("name", flat=True)):
        raise ConflictError(f"There already is a release {name!r}, and a release never changes.")
