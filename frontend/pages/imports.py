import msgspec

from annotation.formats.report import Report
from annotation.models.projects import Member, Role
from annotation.queries.jobs import recent_jobs
from frontend.routing import Context, Nav, page


@page("import/", Role.MANAGER, "import.html", Nav("Data", 20, "Import", lambda m: m.project.kind == "table"))
def import_page(member: Member) -> Context:
    jobs = recent_jobs(member, "import_files", 10)
    return {
        "imports": [(job, job.result and msgspec.convert(job.result, Report)) for job in jobs],
        "batches": member.project.batches.order_by("name").values_list("name", flat=True),
    }
