from annotation.models.jobs import Job
from annotation.reports.actions.comparisons import compare
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> dict[str, list[int]]:
    pairs, made = job.arguments["pairs"], list[int]()
    for a, b in pairs:
        progress(len(made), len(pairs))
        made.append(compare(job.project, a, b).id)
    return {"comparisons": made}
