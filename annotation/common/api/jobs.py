from annotation.common.actions.jobs import cancel_job
from annotation.common.api.routing import endpoint
from annotation.common.queries.jobs import JobStatus, job_status, recent_jobs
from annotation.models.projects import Member, Role


@endpoint("GET", "jobs/", Role.MANAGER)
def list_jobs(member: Member) -> list[JobStatus]:
    """The latest background jobs."""
    return recent_jobs(member)


@endpoint("GET", "jobs/<int:job>/", Role.MANAGER)
def get_job(member: Member, job: int) -> JobStatus:
    """A job's state, progress, and result or reason for failing."""
    return job_status(member, member.project.jobs.get(id=job))


@endpoint("POST", "jobs/<int:job>/cancel/", Role.MANAGER)
def cancel(member: Member, job: int) -> None:
    """Stop a waiting or running job."""
    cancel_job(member, job)
