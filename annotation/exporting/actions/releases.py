import gzip
import uuid
from tempfile import TemporaryFile

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.common.actions.events import log
from annotation.common.actions.jobs import start_job
from annotation.common.errors import ConflictError
from annotation.common.queries.snapshot import snapshot
from annotation.exporting.queries.exports import Export, exported_items, require_full_view, scope
from annotation.exporting.queries.releases import Summary
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member
from annotation.models.releases import Release
from annotation.reports.queries.agreement import agreement
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting


def start_release(actor: Member, name: str) -> Job:
    name = _checked(actor, name)
    return start_job(actor, "release", Queue.FILES, f"Freeze the release {name}", {"name": name})


def create_release(actor: Member, name: str, progress: Progress) -> Release:
    project = actor.project
    release = Release(project=project, name=_checked(actor, name), key=uuid.uuid4(), author_id=actor.user_id)
    with TemporaryFile() as file:
        with snapshot(), gzip.GzipFile("", "wb", 1, file) as lines:
            project.refresh_from_db()
            summary = Summary(
                scheme=project.scheme,
                groups=list(project.groups.values_list("name", flat=True)),
                scope=scope(actor, Export()),
                in_folds=scope(actor, Export(format="chemtables")).items,
                agreement=msgspec.to_builtins(agreement(actor)),
            )
            for entry in reporting(
                exported_items(actor, Export(answers=True)), summary.scope.items, progress
            ):
                lines.write(msgspec.json.encode(entry) + b"\n")
        default_storage.save(release.path, File(file))
    release.summary = msgspec.json.decode(msgspec.json.encode(summary))
    with transaction.atomic():
        release.save()
        log(actor, f"Froze the release “{release.name}”.")
    return release


def _checked(actor: Member, name: str) -> str:
    require_full_view(actor, "A release")
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise UserError("A release needs a name of up to 200 characters.")
    if actor.project.releases.filter(name__iexact=name).exists():
        raise ConflictError(f"There already is a release {name!r}, and a release never changes.")
    if not actor.project.items.exists():
        raise UserError("The project is empty, so there is nothing to release.")
    return name
