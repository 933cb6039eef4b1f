from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.jobs import recent_jobs
from annotation.common.queries.paging import Paging
from annotation.importing.queries.imports import corrections_of, imports_of
from annotation.importing.queries.revisions import unread_pictures
from annotation.models.projects import Member, Role
from frontend.routing import Context, Nav, page


@page(
    "import/",
    Role.MANAGER,
    "importing/import.html",
    Nav("Data", 20, "Import", lambda m: m.project.kind == "table"),
    name="import",
    query=PagingSerializer,
)
def import_page(member: Member, query: Paging) -> Context:
    batches = member.project.batches.order_by("name").values_list("name", flat=True)
    return {
        "page": imports_of(member, Paging(after=query.after, limit=10)),
        "corrections": corrections_of(member, Paging(limit=20)),
        "batches": batches,
        "reading": next(iter(recent_jobs(member, "read_pictures", 1)), None),
        "unread": any(unread_pictures(member.project)),
    }


@page(
    "labels/",
    Role.MANAGER,
    "importing/labels.html",
    Nav("Data", 40, "Existing labels", lambda m: not m.group_id, inside="import"),
)
def existing_labels(member: Member) -> Context:
    return {"groups": member.project.groups.all(), "jobs": recent_jobs(member, "labels", 5)}
