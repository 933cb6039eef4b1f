"""An outcome is settled under the scheme that is in force when it is stored."""

from django.db import connection

from annotation.models.projects import Project


def hold_scheme(project: Project) -> None:
    """Bring the project's scheme up to date. No edit of it can begin until this transaction ends."""
    _advisory_lock("pg_advisory_xact_lock_shared", project)
    with connection.cursor() as cursor:  # every answer asks, and the ORM would take five times as long
        cursor.execute(f"SELECT scheme_definition FROM {Project._meta.db_table} WHERE id = %s", [project.id])
        [project.scheme_definition] = cursor.fetchone()


def lock_scheme(project: Project) -> None:
    """For an edit: wait for those who hold the scheme, so that their outcomes can be settled again."""
    _advisory_lock("pg_advisory_xact_lock", project)


def _advisory_lock(function: str, project: Project) -> None:
    if connection.vendor == "postgresql":  # SQLite has one writer at a time
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [project.id])
