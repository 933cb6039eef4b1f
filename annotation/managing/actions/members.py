from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet
from msgspec import UNSET, Struct, UnsetType

from annotation.common.actions.changes import check_seen, lock_project
from annotation.common.actions.events import log
from annotation.common.errors import ConflictError, ForbiddenError
from annotation.labelling.actions.final_answers import keep_seen_final
from annotation.labelling.actions.leases import release
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.queries.visibility import has_annotated
from annotation.managing.actions.accounts import create_link, find_or_create_user
from annotation.models.accounts import SignInLink
from annotation.models.projects import Group, Member, Project, Role
from annotation.models.work import Assignment, Handout
from annotation.reports.queries.team import linkable
from modelling.core.errors import UserError
from modelling.core.wording import counted

InvitedRole = Literal["annotator", "harmonizer", "manager"]


class Invitation(Struct):
    name: str
    role: InvitedRole = "annotator"
    group: str = ""  # for an annotator, the smallest by default
    trainee: bool = False
    existing: bool = False  # the account of that name, if there is one, is theirs


class MemberChange(Struct):
    """A field that is left out stays as it is."""

    group: str | UnsetType | None = UNSET
    harmonizes: bool | UnsetType = UNSET
    manages: bool | UnsetType = UNSET
    trainee: bool | UnsetType = UNSET
    active: bool | UnsetType = UNSET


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
    keep_seen_final(member)
    if group_name:
        group = find_group(project, group_name)
        if member.group and member.group != group:
            raise UserError(f"{user} is in group {member.group.name}. Move them on the Members page.")
        member.group = group
    elif role == Role.ANNOTATOR and member.group is None:
        sized = project.groups.annotate(size=Count("members", filter=Q(members__active=True)))
        member.group = sized.order_by("size", "id").first()
    # Whoever comes back does not get the powers with which they left.
    member.harmonizes = role == Role.HARMONIZER or (member.harmonizes and member.active)
    member.manages = role == Role.MANAGER or (member.manages and member.active)
    member.active = True
    member.save()
    _bring_handouts(member)
    log(actor, f"Added {user} as {role}" + (f" in group {member.group.name}." if member.group else "."))
    return member


@transaction.atomic
def invite(actor: Member, invitation: Invitation) -> tuple[Member, str | None]:
    """Add a person; returns them and, unless their account is in use or elsewhere too, a sign-in link."""
    user, new = find_or_create_user(invitation.name)
    if actor.project.members.filter(user=user).exists():
        raise ConflictError(f"{user} is already on the list of members. Change their roles there.")
    if not new and not invitation.existing:  # a namesake must not get in by chance, nor one who took the name
        raise namesake(user)
    member = add_member(actor, user, Role(invitation.role), invitation.group)
    if invitation.trainee:
        member = change_member(actor, member.id, MemberChange(trainee=True))
    return member, link_if_unused(actor, member.id)


def namesake(user: User) -> ConflictError:
    return ConflictError(
        f"There already is an account named {user}. If it is this person's, say that they have one; "
        "if not, choose another name."
    )


def link_if_unused(actor: Member, member_id: int) -> str | None:
    unused = linkable(actor).filter(id=member_id, user__last_login=None).exists()
    return issue_link(actor, member_id) if unused else None


@transaction.atomic
def issue_link(actor: Member, member_id: int) -> str:
    """Whoever holds the link can act as that person. It replaces their earlier links."""
    user = actor.project.members.get(id=member_id).user
    if not linkable(actor).filter(id=member_id).exists():
        raise ForbiddenError(
            f"{user} has left, has used their account, belongs to another project or signs in by company. "
            "Only the install's administrator can issue a link for an account in use."
        )
    SignInLink.objects.filter(user=user).delete()
    log(actor, f"Issued a sign-in link for {user}.")
    return create_link(user)


@transaction.atomic
def change_member(actor: Member, member_id: int, change: MemberChange, seen: str | None = None) -> Member:
    project = lock_project(actor.project)  # or two managers could each step down at once
    member = project.members.get(id=member_id)
    before, old_group, old_work = _standing(member), member.group_id, _work(member)
    check_seen(seen, member.seen, f"{member.user} is now {before}.")
    keep_seen_final(member)
    if change.group is not UNSET:
        member.group = find_group(project, change.group) if change.group else None
    for field in ("harmonizes", "manages", "trainee", "active"):
        if (value := getattr(change, field)) is not UNSET:
            setattr(member, field, value)
    if project.archived and _work(member) != old_work:
        raise ConflictError("This project is archived: only who has access to it, or manages it, can change.")
    if member.trainee and not member.group:
        raise UserError("A trainee needs a group.")
    managers = project.members.filter(manages=True, active=True)
    if not (member.manages and member.active) and list(managers) == [member]:
        raise ConflictError("A project always keeps a manager. Make someone else a manager first.")
    member.save()
    if member.group_id != old_group or member.trainee or not member.active:
        _release(member)
        _bring_handouts(member)
    if _standing(member) != before:
        log(actor, f"Changed {member.user} from {before} to {_standing(member)}.")
    return member


@transaction.atomic
def release_leases(actor: Member, member_id: int) -> int:
    member = actor.project.members.get(id=member_id)
    count = _release(member)
    log(actor, f"Released {counted(count, 'item')} that {member.user} held.")
    return count


def _unanswered_handouts(member: Member) -> QuerySet[Handout]:
    answered = has_annotated(member.user_id, OuterRef("item"))
    return Handout.objects.filter(~answered, annotator=member.user_id, group__project=member.project)


def _bring_handouts(member: Member) -> None:
    """What they were handed but never answered, they may label for a new group. What they saw stays known."""
    if member.group_id:
        _unanswered_handouts(member).exclude(group=member.group_id).update(group=member.group_id)


def _release(member: Member) -> int:
    """It waits for any answer of theirs that is being stored."""
    held = Assignment.objects.filter(group__in=member.project.groups.all(), annotator=member.user_id)
    leased = held.filter(state=Assignment.State.LEASED).values_list("item", flat=True)
    lock_items([*leased, *_unanswered_handouts(member).values_list("item", flat=True)])
    return release(held)


def _work(member: Member) -> tuple[int | None, bool, bool]:
    return member.group_id, member.trainee, member.harmonizes


def _standing(member: Member) -> str:
    roles = [
        member.group and f"{'trainee' if member.trainee else 'annotator'} in group {member.group.name}",
        member.harmonizes and "harmonizer",
        member.manages and "manager",
    ]
    return (" and ".join(role for role in roles if role) or "reader") + (
        "" if member.active else " (departed)"
    )
