import msgspec

from annotation.correcting.actions.marking import PageWanted, draw_pages
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    draw_pages(job.actor(), msgspec.convert(job.arguments, PageWanted))
