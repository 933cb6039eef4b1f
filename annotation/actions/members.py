from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q

from annotation.actions.events import log
from annotation.models.projects import Group, Member, Project, Role
from modelling.errors import UserError


def find_group(project: Project, name: str) -> Group:
    if group := project.groups.filter(name__iexact=name.strip()).first():
        return group
    names = ", ".join(project.groups.values_list("name", flat=True))
    raise UserError(f"The project has no group {name!r}. Its groups are {names}.")


@transaction.atomic
def add_member(actor: Member, user: User, role: Role, group_name: str = "") -> Member:
    """Give a person one more role. An annotator with no group named joins the smallest."""
    project = actor.project
    member, _ = Member.objects.get_or_create(project=project, user=user)
    if group_name:
        group = find_group(project, group_name)
        if member.group and member.group != group:
            raise UserError(f"{user} is in group {member.group.name}. Move them on the Members page.")
        member.group = group
    elif role == Role.ANNOTATOR and member.group is None:
        sized = project.groups.annotate(size=Count("members", filter=Q(members__active=True)))
        member.group = sized.order_by("size", "id").first()
    member.harmonizes |= role == Role.HARMONIZER
    member.manages |= role == Role.MANAGER
    member.active = True
    member.save()
    log(actor, f"Added {user} as {role}" + (f" in group {member.group.name}." if member.group else "."))
    return member
