from datetime import datetime

from msgspec import Struct

from annotation.models.projects import Project
from annotation.queries.paging import Page, Paging, page_of


class Entry(Struct):
    id: int
    created: datetime
    actor: str | None  # None for a command run on the server
    text: str


def audit_log(project: Project, paging: Paging) -> Page[Entry]:
    rows = project.events.values_list("id", "created", "actor__username", "text", named=True)
    return page_of(rows, paging, lambda found: [Entry(*row) for row in found], newest_first=True)
