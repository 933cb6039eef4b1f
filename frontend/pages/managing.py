from annotation.models.projects import Member, Role
from annotation.queries.events import audit_log
from annotation.queries.paging import Paging
from annotation.queries.team import colleagues
from frontend.routing import Context, Nav, page


@page("members/", Role.MANAGER, "manage/members.html", Nav("Manage", 10, "Members"))
def members(member: Member) -> Context:
    return {"people": colleagues(member), "groups": list(member.project.groups.all())}


@page("log/", Role.MANAGER, "manage/log.html", Nav("Manage", 80, "Audit log"))
def log(member: Member, query: Paging) -> Context:
    return {"page": audit_log(member.project, query)}


@page("settings/", Role.MANAGER, "manage/settings.html", Nav("Manage", 90, "Settings"))
def settings(member: Member) -> Context:
    return {}
