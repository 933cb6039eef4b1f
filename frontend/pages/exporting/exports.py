from django.utils.http import urlencode
from msgspec.structs import asdict, replace

from annotation.common.queries.counting import count_by
from annotation.common.queries.jobs import job_status, recent_jobs
from annotation.exporting.actions.exports import STREAMED, checked_scope
from annotation.exporting.api.serializers import ExportSerializer
from annotation.exporting.queries.exports import Export, is_blind
from annotation.exporting.queries.releases import releases
from annotation.models.projects import Member, Project, Role
from frontend.routing import Context, Nav, page
from modelling.core.errors import UserError

FORMATS = {
    "jsonl": ("JSON Lines", "One item a line, with all its content, its gold and where that came from."),
    "csv": ("CSV", "One row an item, with its labels and without its cells."),
    "xlsx": ("Excel", "A workbook per document, a sheet per table, and the worklist of tables by label."),
    "chemtables": ("ChemTables folds", "Experts’ gold as five stratified folds, one class a table."),
    "records": ("Records", "Each value of the tables on a line, with corrections and confirmations."),
    "archive": ("Archive", "The whole project, to restore on another install."),
}
PARAGRAPH_FORMATS = {
    name: about for name, about in FORMATS.items() if name not in ("chemtables", "records")
} | {
    "csv": ("CSV", "One row a paragraph, with its text and role."),
    "xlsx": ("Excel", "A workbook per manuscript, and the worklist of paragraphs by role."),
}


@page("export/", Role.MANAGER, "exporting/export.html", Nav("Data", 50, "Export"), query=ExportSerializer)
def export(member: Member, query: Export) -> Context:
    project = member.project
    # The form still holds the choices that its newest one has made void.
    if query.format == "archive":
        query = Export(format="archive")
    elif query.format == "records":
        query = replace(query, release="", answers=False)
    elif query.release:
        query = replace(query, only="all", label="", predicted="", document="", batch=None)
    elif query.format == "chemtables":
        query = replace(query, predicted="")
    chosen = {name: value for name, value in asdict(query).items() if value}
    jobs = project.jobs.filter(kind="export", author=member.user_id).order_by("-id")
    context: Context = {
        "query": query,
        "formats": FORMATS if project.kind == Project.Kind.TABLE else PARAGRAPH_FORMATS,
        "batches": project.batches.order_by("name"),
        "releases": project.releases.order_by("-id").values_list("name", flat=True),
        "chosen": chosen,
        "download": urlencode(chosen) if query.format in STREAMED else "",
        "jobs": [job_status(member, job) for job in jobs],
    }
    try:
        return context | {"scope": checked_scope(member, query, count_by)}
    except UserError as error:
        return context | {"refusal": str(error)}


@page("export/releases/", Role.MANAGER, "exporting/releases.html", name="releases")
def list_releases(member: Member) -> Context:
    jobs = [job for job in recent_jobs(member, "release", 1) if job.state != "done"]
    return {"releases": releases(member), "jobs": jobs, "blind": is_blind(member)}
