from django.contrib.auth.models import User

from annotation.common.queries.memberships import may_create_projects, memberships
from annotation.models.projects import Project
from frontend.routing import Context, page


@page("", None, "managing/projects.html")
def projects(user: User) -> Context:
    members = list(memberships(user).order_by("project__archived", "project__name"))
    others = Project.objects.exclude(id__in=[member.project_id for member in members]).order_by("name")
    return {
        "members": members,
        "others": others if user.is_superuser else [],
        "may_create": may_create_projects(user),
        "has_demo": any(member.project.demo for member in members),
    }


@page("account/", None, "accounts/account.html")
def account(user: User) -> Context:
    return {"tokens": user.tokens.order_by("id")}
