import time

from django.conf import settings

from annotation.common.errors import ForbiddenError
from annotation.common.queries.counting import count_of
from annotation.common.queries.jobs import recent_jobs
from annotation.learning.queries.versions import versions
from annotation.models.items import Status
from annotation.models.projects import Member, Role
from annotation.models.work import Assignment
from annotation.reports.queries.dashboard import dashboard, open_disagreements
from frontend.routing import Context, Nav, page

STARTED = time.monotonic()


@page("", Role.MEMBER, "reports/home.html", Nav("Work", 0, "Overview"))
def home(member: Member) -> Context:
    context: Context = {}
    if member.group_id:
        assignments = Assignment.objects.filter(group=member.group_id)
        context["left"] = count_of(assignments.filter(state__in=Assignment.UNANSWERED, paused=False))
        context["answered"] = count_of(
            assignments.filter(state=Assignment.State.ANSWERED, annotator=member.user_id)
        )
    if member.manages:
        context["board"] = board = dashboard(member)
        context["disagreements"] = board.disagreements
        unanswered = any(group.answered < group.asked for group in board.groups)
        context["labelling"] = unanswered or board.items.by_status[Status.OPEN]
        context["unstaffed"] = [group.name for group in board.groups if not group.annotators]
        context["twins"] = count_of(member.project.items.filter(twin_of__isnull=False))
        # Workers take longer to start than the web process does.
        context["starting"] = time.monotonic() - STARTED < settings.JOB_SILENCE_SECONDS
        context["jobs"] = recent_jobs(member, count=6)
        try:
            context["model"] = next((version for version in versions(member) if version.in_use), None)
        except ForbiddenError as error:
            context["why_no_model"] = str(error)
    elif member.harmonizes:
        context["disagreements"] = open_disagreements(member)
    return context
