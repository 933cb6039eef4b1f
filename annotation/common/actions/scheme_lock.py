"""An outcome is settled under the scheme that is in force when it is stored."""

from django.db import connection
from django.db.models import QuerySet

from annotation.common.queries.prepared import prepared
from annotation.models.projects import Project


def hold_scheme(project: Project) -> None:
    """Bring the project's scheme up to date. No edit of it can begin until this transaction ends."""
    _advisory_lock("pg_advisory_xact_lock_shared", project)
    [(project.scheme_definition,)] = _definition(project.id)


@prepared
def _definition(project_id: int) -> QuerySet[Project, tuple[str]]:
    return Project.objects.filter(id=project_id).values_list("scheme_definition")


def lock_scheme(project: Project) -> None:
    """For an edit: wait for those who hold the scheme, so that their outcomes can be settled again."""
    _advisory_lock("pg_advisory_xact_lock", project)


def _advisory_lock(function: str, project: Project) -> None:
    if connection.vendor == "postgresql":  # SQLite has one writer at a time
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [project.id])
