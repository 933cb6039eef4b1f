from annotation.exporting.actions.releases import create_release
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    name = job.arguments["name"]
    if job.attempts == 1 or not job.project.releases.filter(name=name).exists():
        create_release(job.actor(), name, progress)
