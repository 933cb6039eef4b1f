from django.contrib.auth.models import User

from annotation.common.api.routing import endpoint
from annotation.common.errors import ForbiddenError
from annotation.common.queries.memberships import may_create_projects
from annotation.importing.actions.demo import create_demo
from annotation.managing.api.projects import Membership, membership


@endpoint("POST", "demo/", None, status=201)
def new_demo(user: User) -> Membership:
    """Create a project of invented tables and model-labelled answers, in which you have every role."""
    if not may_create_projects(user):
        raise ForbiddenError("Only managers can create projects.")
    return membership(create_demo(user))
