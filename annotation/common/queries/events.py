from datetime import datetime

from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.models.projects import Project


class LogLine(Struct):
    id: int
    created: datetime
    actor: str | None  # None for a command run on the server
    text: str


def audit_log(project: Project, paging: Paging) -> Page[LogLine]:
    rows = project.events.values_list("id", "created", "actor__username", "text", named=True)
    return page_of(rows, paging, lambda found: [LogLine(*row) for row in found], newest_first=True)
