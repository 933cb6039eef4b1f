from annotation.common.queries.jobs import recent_jobs
from annotation.importing.queries.imports import recent_imports
from annotation.models.projects import Member, Role
from frontend.routing import Context, Nav, page


@page(
    "import/",
    Role.MANAGER,
    "importing/import.html",
    Nav("Data", 20, "Import", lambda m: m.project.kind == "table"),
    name="import",
)
def import_page(member: Member) -> Context:
    batches = member.project.batches.order_by("name").values_list("name", flat=True)
    return {"imports": recent_imports(member), "batches": batches}


@page(
    "labels/",
    Role.MANAGER,
    "importing/labels.html",
    Nav("Data", 40, "Existing labels", lambda m: not m.group_id),
)
def existing_labels(member: Member) -> Context:
    return {"groups": member.project.groups.all(), "jobs": recent_jobs(member, "labels", 5)}
