from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.values import Name
from annotation.importing.actions.manuscript_tables import send_tables
from annotation.models.projects import Member, Role


class Receiver(Struct):
    project: Name  # its slug


class SentTables(Struct):
    project: str
    job: JobStatus


@endpoint("POST", "manuscripts/<int:document>/tables/", Role.MANAGER, status=202)
def import_tables(member: Member, document: int, body: Receiver) -> SentTables:
    """Import a manuscript's tables, with captions and mentions, into a project of tables that you manage."""
    receiver, job = send_tables(member, document, body.project)
    return SentTables(body.project, job_status(receiver, job))
