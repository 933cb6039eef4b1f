from django.contrib.auth.models import User

from annotation.actions.demo import create_demo
from annotation.api.endpoints.projects import Membership, membership
from annotation.api.routing import endpoint
from annotation.errors import ForbiddenError
from annotation.queries.members import may_create_projects


@endpoint("POST", "demo/", None, status=201)
def new_demo(user: User) -> Membership:
    """Create a project of invented tables and model-labelled answers, in which you have every role."""
    if not may_create_projects(user):
        raise ForbiddenError("Only managers can create projects.")
    return membership(create_demo(user))
