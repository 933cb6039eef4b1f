from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.managing.actions import members
from annotation.managing.actions.bulk import Period, withdraw
from annotation.managing.actions.reworking import Changed
from annotation.models.projects import Member, Role
from annotation.reports.queries.team import Colleague, colleagues


class Invited(Struct):
    id: int
    link: str | None


class Released(Struct):
    count: int


@endpoint("GET", "members/", Role.MANAGER)
def list_members(member: Member) -> list[Colleague]:
    """Everyone who is or was in the project."""
    return colleagues(member)


@endpoint("POST", "members/", Role.MANAGER, status=201)
def invite(member: Member, body: members.Invitation) -> Invited:
    """Add a person. A new account comes with a single-use sign-in link; one that exists needs `existing`."""
    added, link = members.invite(member, body)
    return Invited(added.id, link)


@endpoint("PATCH", "members/<int:person>/", Role.MANAGER, when_archived=True)
def change_member(member: Member, person: int, body: members.MemberChange) -> None:
    """Change a member's group or roles, or mark them as departed. Their work stays."""
    members.change_member(member, person, body)


@endpoint("POST", "members/<int:person>/link/", Role.MANAGER, status=201, when_archived=True)
def issue_link(member: Member, person: int) -> Invited:
    """A new sign-in link. Only the install's administrator gets one for an account in use."""
    return Invited(person, members.issue_link(member, person))


@endpoint("DELETE", "members/<int:person>/leases/", Role.MANAGER)
def release_leases(member: Member, person: int) -> Released:
    """Return the items that a member holds to the queue."""
    return Released(members.release_leases(member, person))


@endpoint("POST", "members/<int:person>/withdrawal/", Role.MANAGER)
def withdraw_work(member: Member, person: int, body: Period) -> Changed:
    """Void a member's answers and decisions of these days: the items are requeued and their gold reopened."""
    return withdraw(member, person, body)
