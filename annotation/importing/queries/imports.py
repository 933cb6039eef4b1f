import msgspec

from annotation.common.queries.jobs import JobStatus, recent_jobs
from annotation.formats.base.report import Report
from annotation.models.projects import Member


def recent_imports(member: Member) -> list[tuple[JobStatus, Report | None, str]]:
    """Each upload's job, with its report and that report's summary."""
    jobs = recent_jobs(member, "import_files", 10)
    reports = [(job, msgspec.convert(job.result, Report | None)) for job in jobs]
    return [(job, report, report.summary(member.project.kind) if report else "") for job, report in reports]
