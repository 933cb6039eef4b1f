from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.managing.actions import groups
from annotation.models.projects import Member, Role
from annotation.reports.queries.dashboard import GroupProgress, group_progress


class AddedGroup(Struct):
    id: int


@endpoint("GET", "groups/", Role.MANAGER)
def list_groups(member: Member) -> list[GroupProgress]:
    """The groups with their progress and pace."""
    return group_progress(member.project)


@endpoint("POST", "groups/", Role.MANAGER, status=201)
def add_group(member: Member, body: groups.NewGroup) -> AddedGroup:
    """Add a group. It gets every item that is still being labelled."""
    return AddedGroup(groups.add_group(member, body).id)


@endpoint("PATCH", "groups/<int:group>/", Role.MANAGER)
def change_group(member: Member, group: int, body: groups.GroupChange) -> None:
    """Rename a group, or switch its suggestions on or off."""
    groups.change_group(member, group, body)


@endpoint("DELETE", "groups/<int:group>/", Role.MANAGER)
def remove_group(member: Member, group: int) -> None:
    """Remove a group that has no members and has labelled nothing."""
    groups.remove_group(member, group)
