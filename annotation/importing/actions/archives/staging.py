"""What a restore stores before it is whole: a hidden project, accounts under stand-in names, and files.

All of it is found from a `Restoration`, so it can be cleared away even if the process was killed.
"""

from functools import partial

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db.models import Model, QuerySet
from django.utils import timezone

from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.exporting.queries.archive import project_lookups, rows_of
from annotation.models.documents import Restoration
from annotation.models.projects import Project


def staging_slug(restoration: Restoration) -> str:
    return f"Staging-{restoration.id}"  # no project's own address has a capital


def account_prefix(restoration: Restoration) -> str:
    return f"restoring {restoration.id} "  # no person's name has a space


def staged_project(restoration: Restoration) -> QuerySet[Project]:
    return Project.objects.filter(slug=staging_slug(restoration))


def hold(restoration: Restoration) -> None:
    """Call it in each transaction: it shows that the restore lives, and keeps `discard` off meanwhile."""
    if not Restoration.objects.filter(id=restoration.id, seen__isnull=False).update(seen=timezone.now()):
        raise ConflictError("The restore stood still for minutes, and was given up. Import it again.")


def discard(restoration: Restoration) -> None:
    own = Restoration.objects.filter(id=restoration.id)

    def delete(model: type[Model], keys: list[int]) -> None:
        own.update(seen=None)  # takes turns with anyone else who is discarding it
        model._base_manager.filter(pk__in=keys).delete()

    own.update(seen=None)
    for staging in staged_project(restoration):
        for model in reversed(project_lookups()):
            doomed = list(rows_of(staging, model).values_list("pk", flat=True))
            in_short_transactions(doomed, partial(delete, model))
    User.objects.filter(username__startswith=account_prefix(restoration)).delete()
    project = restoration.project
    # Otherwise the same files may be another restore's.
    if not project.documents.exists() and not project.restorations.exclude(id=restoration.id).exists():
        for name in restoration.files:
            default_storage.delete(name)
    own.delete()


def discard_abandoned(project: Project) -> None:
    for restoration in Restoration.abandoned().filter(project=project):
        discard(restoration)
