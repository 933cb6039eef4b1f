"""Giving the work and roles of someone in a restored archive to their account on this install."""

from django.contrib.auth.models import User
from django.db import transaction
from msgspec import Struct

from annotation.common.actions.changes import lock_project
from annotation.common.actions.events import log
from annotation.common.errors import ConflictError
from annotation.exporting.queries.archive import links, project_lookups, rows_of
from annotation.importing.queries.stand_ins import stand_ins
from annotation.labelling.actions.leases import release
from annotation.labelling.actions.outcomes import lock_items
from annotation.managing.actions.accounts import find_or_create_user
from annotation.managing.actions.members import MemberChange, change_member, link_if_unused, namesake
from annotation.models.projects import Member, Project, Role
from annotation.models.work import Annotation, Assignment, Handout
from modelling.core.wording import counted


class Account(Struct):
    name: str
    existing: bool = False  # the account of that name, if there is one, is theirs


@transaction.atomic
def link_account(actor: Member, stand_in_id: int, account: Account) -> tuple[Member, str | None]:
    """Returns who they now are and, if their account is new, a sign-in link."""
    project = lock_project(actor.project)
    stand_in = stand_ins(project).get(id=stand_in_id)
    user, new = find_or_create_user(account.name)
    if not (new or account.existing or project.members.filter(user=user).exists()):
        raise namesake(user)
    old_name, roles = stand_in.user.username, stand_in.restored_roles or []
    member, _ = Member.objects.get_or_create(project=project, user=user, defaults={"active": False})
    if member != stand_in:
        _take_over(project, stand_in, member)
    Member.objects.filter(id=member.id).update(restored_roles=roles or None)
    log(actor, f"Linked {old_name} of the archive to the account {user}.")
    if not roles:
        return member, None
    change = MemberChange(
        harmonizes=Role.HARMONIZER in roles or (member.harmonizes and member.active),
        manages=Role.MANAGER in roles or (member.manages and member.active),
        active=True,
    )
    if stand_in.group:
        change.group, change.trainee = stand_in.group.name, stand_in.trainee
    return change_member(actor, member.id, change), link_if_unused(actor, member.id)


def _take_over(project: Project, stand_in: Member, member: Member) -> None:
    old, new = stand_in.user, member.user
    handouts = rows_of(project, Handout)
    doubled = handouts.filter(annotator=new, item__in=handouts.filter(annotator=old).values("item"))
    theirs = rows_of(project, Assignment).filter(annotator__in=[old, new])
    leased = theirs.filter(state=Assignment.State.LEASED)
    lock_items([*doubled.values_list("item", flat=True), *leased.values_list("item", flat=True)])
    answered = theirs.filter(state=Assignment.State.ANSWERED)
    if twice := answered.filter(
        annotator=new, item__in=answered.filter(annotator=old).values("item")
    ).count():
        raise ConflictError(
            f"{new} and {old} have both answered {counted(twice, project.kind)}, and nobody may label "
            f"one twice. Withdraw that work of {new} first."
        )
    release(theirs)
    # Of two records that an item was handed out, the one of the answer that counts is kept.
    handouts.filter(annotator=old, item__in=answered.filter(annotator=new).values("item")).delete()
    doubled.delete()
    # A key only tells a repeated request, and the project that was archived may hold the same ones.
    rows_of(project, Annotation).filter(author=old).update(key=None)
    stand_in.attempts.exclude(item__in=member.attempts.values("item")).update(member=member)
    Member.objects.filter(id=stand_in.id).delete()
    for model in project_lookups():
        for link in links(model):
            if link.related_model is User:
                rows_of(project, model).filter(**{link.name: old}).update(**{link.name: new})
    if not old.memberships.exists():
        old.delete()
