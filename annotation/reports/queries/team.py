"""A project's people, and the work that none of them can do."""

from collections import defaultdict
from datetime import datetime

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact
from msgspec import Struct

from annotation.common.queries.counting import count_by
from annotation.labelling.queries.queue import is_barred
from annotation.labelling.queries.visibility import has_annotated, revealed_items
from annotation.models.accounts import ApiToken
from annotation.models.items import Item, Status
from annotation.models.projects import Group, Member, Project, Role
from annotation.models.work import Assignment, Handout

State = Assignment.State


class Colleague(Struct):
    id: int
    name: str
    group: str | None
    harmonizes: bool
    manages: bool
    trainee: bool
    active: bool
    last_sign_in: datetime | None
    linkable: bool  # whether the caller may issue their sign-in link
    answered: int
    held: int
    seen: str


def linkable(actor: Member) -> QuerySet[Member]:
    """Those for whom this manager may issue a sign-in link, which lets its holder act as them."""
    members = actor.project.members.filter(active=True)
    if actor.user_id is None or actor.user.is_superuser:
        return members
    if settings.OIDC["issuer"]:  # a link's holder could stay in an account that its owner enters by address
        members = members.exclude(user__username__contains="@")
    user = OuterRef("user")
    worked_here = Handout.objects.filter(group__project=actor.project).values("annotator")
    return members.filter(
        ~Exists(Member.objects.filter(user=user).exclude(project=actor.project)),
        ~Exists(ApiToken.objects.filter(user=user)),
        user__last_login=None,
        user__is_superuser=False,
        user__password__startswith=UNUSABLE_PASSWORD_PREFIX,
    ).exclude(user__in=worked_here, restored_roles__isnull=True)


def colleagues(actor: Member) -> list[Colleague]:
    project = actor.project
    assignments = Assignment.objects.filter(
        group__in=list(project.groups.all()), state__in=[State.ANSWERED, State.LEASED]
    )
    counts = count_by(assignments, "annotator", "state")
    may_link = set(linkable(actor).values_list("id", flat=True))
    return [
        Colleague(
            m.id,
            m.user.username,
            m.group.name if m.group else None,
            m.harmonizes,
            m.manages,
            m.trainee,
            m.active,
            m.user.last_login,
            m.id in may_link,
            answered=counts[m.user_id, State.ANSWERED],
            held=counts[m.user_id, State.LEASED],
            seen=m.seen,
        )
        for m in project.members.select_related("user", "group").order_by("-active", "user__username")
    ]


def nobody_may_harmonize(member: Member) -> QuerySet[Item]:
    """The disagreements that this member may see, and that every harmonizer and manager has annotated."""
    project, items = member.project, revealed_items(member).filter(status=Status.DISPUTED, twin_of=None)
    deciders = [m.user_id for m in project.members.filter(active=True) if m.has(Role.HARMONIZER)]
    if deciders and project.self_harmonization:
        return items.none()
    for user in deciders:
        items = items.filter(has_annotated(user, OuterRef("id")))
    return items


def nobody_can_label(project: Project) -> QuerySet[Assignment]:
    """Queued assignments whose item everyone in the group has skipped, or is barred from."""
    working = project.members.filter(active=True, trainee=False).exclude(group=None)
    people = defaultdict(list)
    for group, user in working.order_by("group", "user").values_list("group", "user"):
        people[group].append(user)
    stuck = Q(id__in=[])
    for group, users in people.items():
        passed = Handout.objects.filter(Q(skipped=True) | is_barred(group), item=OuterRef("item"))
        by_each = passed.filter(annotator__in=users).values("item").annotate(people=Count("id"))
        stuck |= Q(Exact(Subquery(by_each.values("people")), len(users)), group=group)
    return Assignment.objects.filter(stuck, state=State.QUEUED)


def why_nobody_can_label(stuck: QuerySet[Assignment], group: Group) -> list[str]:
    """In words, what keeps the group's people from these assignments."""
    people = group.members.filter(active=True, trainee=False).values("user")
    handouts = Handout.objects.filter(item__in=stuck.filter(group=group).values("item"), annotator__in=people)
    causes = {
        "skipped them": Q(skipped=True) & ~is_barred(group.id),
        "had their answer withdrawn": Q(barred=Handout.Bar.WITHDRAWN),
        "seen the groups' answers": Q(barred=Handout.Bar.SAW_ANSWERS),
        "had them in another group": ~Q(group=group),
    }
    return [words for words, cause in causes.items() if handouts.filter(cause).exists()]
