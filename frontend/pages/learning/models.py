from annotation.common.queries.jobs import recent_jobs
from annotation.learning.queries.effort import learning_curve
from annotation.learning.queries.versions import scored_apart, versions
from annotation.models.jobs import Job
from annotation.models.projects import Member, Role
from frontend.routing import Context, Nav, page
from modelling.classifiers.registry import AUTOMATIC, CLASSIFIERS, OF_THE_PAPER, names
from modelling.scoring.bootstrap import MIN_CLUSTERS
from modelling.scoring.quality import FEWEST_ITEMS, FEWEST_OF_LABEL

COMPARED = 6


@page("models/", Role.MANAGER, "learning/models.html", Nav("Results", 40, "Models"), name="models")
def models_page(member: Member) -> Context:
    project, found = member.project, versions(member)
    scored = [(v.number, v.name, v.quality.labels) for v in found if v.quality and v.quality.labels][
        :COMPARED
    ]
    jobs = [*recent_jobs(member, "train_model", 5), *recent_jobs(member, "score_models", 1)]
    imports = recent_jobs(member, "predictions", 1)
    choices = {name: CLASSIFIERS[name] for name in names(project.kind)}
    return {
        "versions": found,
        "in_use": next((version for version in found if version.in_use), None),
        "scored_apart": scored_apart(project),
        "curve": learning_curve(member),
        "compared": scored,
        "labels": [
            (label, [labels.get(label.id) for *_, labels in scored]) for label in project.scheme.active
        ],
        "jobs": [
            job for job in jobs if job.state in Job.ACTIVE or (job == jobs[0] and job.state != Job.State.DONE)
        ],
        "imports": [job for job in imports if job.state != Job.State.DONE],
        "choices": {name: entry for name, entry in choices.items() if name not in OF_THE_PAPER},
        "paper_choices": {name: entry for name, entry in choices.items() if name in OF_THE_PAPER},
        "neural": any(
            CLASSIFIERS[name].needs and CLASSIFIERS[name].installed for name in names(project.kind)
        ),
        "automatic": AUTOMATIC[project.kind],
        "fewest": {"items": FEWEST_ITEMS, "documents": MIN_CLUSTERS, "of_label": FEWEST_OF_LABEL},
    }
