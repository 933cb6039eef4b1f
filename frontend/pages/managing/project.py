from django.http import HttpResponseBase
from django.shortcuts import redirect

from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.events import audit_log
from annotation.common.queries.jobs import recent_jobs
from annotation.common.queries.paging import Paging
from annotation.importing.queries.stand_ins import listed_stand_ins
from annotation.managing.queries.trainees import training_overview
from annotation.models.jobs import Job
from annotation.models.projects import Member, Role
from annotation.reports.queries.dashboard import batch_progress
from annotation.reports.queries.team import colleagues
from frontend.routing import Context, Nav, page
from modelling.core.scheme import Scheme


@page("members/", Role.MANAGER, "managing/members.html", Nav("Manage", 10, "Members", inside="settings"))
def members(member: Member) -> Context:
    return {
        "people": colleagues(member),
        "stand_ins": listed_stand_ins(member.project),
        "groups": list(member.project.groups.all()),
    }


@page("batches/", Role.MANAGER, "managing/batches.html", Nav("Manage", 20, "Batches", inside="settings"))
def batches(member: Member) -> Context:
    return {"batches": batch_progress(member)}


def _exclusive_set(scheme: Scheme, ids: tuple[int, ...]) -> Context:
    """Its key outlasts the removal of another set, which its place in the list does not."""
    by_id = {label.id: label for label in scheme.labels}
    labels = [by_id[id_] for id_ in ids]
    return {
        "key": "-".join(map(str, ids)),
        "codes": [label.code for label in labels if not label.retired],
        "retired": [label.code for label in labels if label.retired],
    }


@page("scheme/", Role.MANAGER, "managing/scheme.html", Nav("Manage", 30, "Scheme"))
def scheme(member: Member) -> Context:
    project = member.project
    codes = {label.id: label.code for label in project.scheme.labels}
    return {
        "sets": [_exclusive_set(project.scheme, ids) for ids in project.scheme.exclusive],
        "retired": [label for label in project.scheme.labels if label.retired and label.merged_into is None],
        "merged": [
            (label, codes[label.merged_into])
            for label in project.scheme.labels
            if label.merged_into is not None
        ],
        "versions": project.scheme_versions.defer("definition").order_by("-number"),
    }


@page(
    "training/",
    Role.MEMBER,
    "managing/exercise.html",
    Nav("Work", 5, "Training", lambda member: member.trainee),
)
def exercise(member: Member) -> Context | HttpResponseBase:
    if member.trainee:
        return {}
    return redirect("training" if member.manages else "home", member.project.slug)


@page("members/training/", Role.MANAGER, "managing/training.html")
def training(member: Member) -> Context:
    return {"training": training_overview(member)}


@page(
    "log/",
    Role.MANAGER,
    "managing/log.html",
    Nav("Manage", 80, "Audit log", inside="settings"),
    query=PagingSerializer,
)
def log(member: Member, query: Paging) -> Context:
    under_way = [job for job in recent_jobs(member, "rework") if job.state in Job.ACTIVE]
    return {"page": audit_log(member.project, query), "jobs": under_way}


@page("settings/", Role.MANAGER, "managing/settings.html", Nav("Manage", 90, "Settings"))
def settings(member: Member) -> Context:
    return {}
