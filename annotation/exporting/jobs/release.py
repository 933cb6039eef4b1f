from annotation.exporting.actions.releases import create_release
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    name = job.arguments["name"]
    own = job.project.releases.filter(name=name, author=job.author_id, created__gte=job.created)
    if job.attempts == 1 or not own.exists():  # an attempt may have died just before its end was recorded
        create_release(job.actor(), name, progress)
