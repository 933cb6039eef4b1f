from django.db import transaction
from django.db.models import Exists, OuterRef
from msgspec import UNSET, Struct, UnsetType

from annotation.common.actions.changes import apply_change, check_row, claim_name, lock_project
from annotation.common.actions.events import log
from annotation.common.actions.jobs import start_standby
from annotation.common.actions.scheme_lock import lock_scheme
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.learning.actions.policy import Changes, change_policy
from annotation.learning.queries.pool import being_labelled
from annotation.managing.actions.reworking import REWORK, Enrol, Resettle, Rework, rework
from annotation.models.jobs import Queue
from annotation.models.projects import Group, Member, Project
from annotation.models.work import Annotation, Assignment
from modelling.core.errors import UserError

MAX_GROUPS = 20


class NewGroup(Struct):
    name: str
    assisted: bool = False


class GroupChange(Struct):
    """A field that is left out stays as it is."""

    name: str | UnsetType = UNSET
    assisted: bool | UnsetType = UNSET


def add_group(actor: Member, new: NewGroup) -> Group:
    """It is asked about the items that are still being labelled."""
    project = actor.project
    with transaction.atomic():
        lock_scheme(project)  # answers in flight are settled first
        name = claim_name(actor, project.groups.all(), new.name)
        if project.groups.count() >= MAX_GROUPS:
            raise UserError(f"A project can have up to {MAX_GROUPS} groups.")
        group = project.groups.create(name=name, assisted=new.assisted)
        log(actor, f"Added group {name}.")
        items = being_labelled(project).values_list("id", flat=True)
        rework(actor, Rework(Enrol(), sorted(items), required=True), f"Fill the queue of group {name}")
    return group


@transaction.atomic
def change_group(actor: Member, group_id: int, change: GroupChange, seen: str | None = None) -> None:
    group = lock_project(actor.project).groups.get(id=group_id)
    check_row(group, seen)
    others = actor.project.groups.exclude(id=group.id)
    if change.name is not UNSET:
        claim_name(actor, others, change.name)
    if change.assisted is False and not others.exists():
        raise UserError("A project's only group is always assisted.")
    apply_change(actor, group, change, f"group {group.name}")


def remove_group(actor: Member, group_id: int, seen: str | None = None) -> None:
    """Items that waited only for this group are settled by the others' answers.

    Its queue goes first, in steps. If the group then stays after all, a worker fills that again.
    """
    project = actor.project
    others = project.groups.exclude(id=group_id)
    with transaction.atomic():
        group = _removable(project, group_id, seen)
        refill = Rework(Enrol(), sorted(being_labelled(project).values_list("id", flat=True)))
        job = start_standby(actor, REWORK, Queue.FILES, f"Fill the queue of group {group.name}", refill)
    unanswered = Assignment.objects.filter(annotations=None)
    assignments = list(group.assignments.values_list("id", flat=True))
    in_short_transactions(assignments, lambda ids: unanswered.filter(id__in=ids).only("id").delete())
    with transaction.atomic():
        lock_scheme(project)
        _removable(project, group_id, None)  # someone may have joined it since
        job.delete()
        group.members.update(group=None, trainee=False)
        group.delete()
        if others.count() == 1:
            others.update(assisted=True)
            if project.policy == Project.Policy.SECOND_ANNOTATOR:
                change_policy(actor, Changes(policy=Project.Policy.TWO_GROUPS))
        log(actor, f"Removed group {group.name}.")
        answered = Assignment.objects.filter(item=OuterRef("id"), state=Assignment.State.ANSWERED)
        items = being_labelled(project).filter(Exists(answered)).values_list("id", flat=True)
        work = Rework(Resettle(), sorted(items), required=True)
        rework(actor, work, f"Settle what waited for group {group.name}")


def _removable(project: Project, group_id: int, seen: str | None) -> Group:
    group = lock_project(project).groups.get(id=group_id)
    check_row(group, seen)
    if project.groups.count() == 1:
        raise ConflictError("A project needs at least one group.")
    if Annotation.objects.filter(assignment__group=group).exists():
        raise ConflictError(f"Group {group.name} has labelled items, so it stays.")
    if group.members.filter(active=True).exists():
        raise ConflictError(f"Move the members of group {group.name} first.")
    return group
