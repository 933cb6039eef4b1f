"""Blindness. Whatever shows, counts, filters or exports answers, gold, status or the model's view of
items starts from `revealed_items`, or takes `revealed` as a condition."""

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.models.items import IS_DECIDED, Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Member, Project, Role
from annotation.models.trainees import Exercise
from annotation.models.work import Annotation, Assignment

_ORIGINAL = Coalesce(OuterRef("twin_of_id"), OuterRef("id"))
_EVERYTHING = Q(id__isnull=False)


def queued_for(member: Member) -> Q:
    """Items that this member's group has yet to answer, or may be asked to beside another group's answer:
    once an exclusion or an early decision falls, or in the audit of confirmed gold.
    """
    if not member.group_id:
        return ~_EVERYTHING
    assignments = Assignment.objects.filter(item=_ORIGINAL)
    answers = assignments.filter(state=Assignment.State.ANSWERED)
    unanswered = ~Exists(answers.filter(group=member.group_id))
    queued = Q(Exists(assignments.filter(group=member.group_id, state__in=Assignment.UNANSWERED)))
    queued |= Q(status=Status.EXCLUDED) & Q(unanswered, Exists(answers))
    passed_over = assignments.filter(group=member.group_id, state=Assignment.State.DROPPED)
    queued |= IS_DECIDED & Q(Exists(passed_over), Exists(answers))
    if member.project.policy != Project.Policy.BOUNDED:
        return queued
    certified = Candidate.objects.filter(item=_ORIGINAL, acceptance__state=Acceptance.State.CERTIFIED)
    return queued | Q(unanswered, ~Exists(certified), gold_origin=Origin.CONFIRMED)


def has_annotated(user_id: int, item: OuterRef | Coalesce) -> Exists:
    # Not a join: SQLite would start that from the author, and read all their work for each item.
    written = Annotation.objects.filter(assignment=OuterRef("id"), author=user_id)
    return Exists(Assignment.objects.filter(Exists(written), item=item))


def annotated_by(member: Member) -> Q:
    return Q(has_annotated(member.user_id, _ORIGINAL)) if member.user_id else ~_EVERYTHING


def sees_everything(member: Member) -> bool:
    return member.group_id is None and member.has(Role.HARMONIZER)


def finalizes_at_once(member: Member) -> bool:
    """Whoever harmonizes their own answers sees each outcome, so they can correct only until there is one.

    A demo's other group is made up, so nothing there can be spoilt.
    """
    project = member.project
    return member.has(Role.HARMONIZER) and project.self_harmonization and not project.demo


def _might_match(member: Member) -> Q:
    """Items with an answer of this member's that is not final, and is to be set against another group's."""
    others = Assignment.objects.filter(item=OuterRef("item")).exclude(id=OuterRef("id"))
    answer = Assignment.objects.filter(item=_ORIGINAL, group=member.group_id, state=Assignment.State.ANSWERED)
    return Q(Exists(answer.filter(Exists(others), annotator=member.user_id, final=False))) & ~IS_DECIDED


def revealed(member: Member) -> Q:
    """The items of which this member may learn more than their content and the member's own answer.

    While they can correct their answer, nothing tells them whether it matched.
    """
    if sees_everything(member):
        return _EVERYTHING
    if not member.has(Role.HARMONIZER):
        seen = IS_DECIDED & ~queued_for(member)
        return seen & ~Q(Exists(Exercise.objects.filter(item=_ORIGINAL))) if member.trainee else seen
    if member.project.self_harmonization:
        return ~queued_for(member) & ~(Q(status=Status.OPEN) & _might_match(member))
    return ~queued_for(member) & ~_might_match(member)


def revealed_items(member: Member) -> QuerySet[Item]:
    return Item.objects.filter(revealed(member), project=member.project)


def is_revealed(member: Member) -> ExpressionWrapper:
    """`revealed` as a column, for lists that also hold the items that are not."""
    return ExpressionWrapper(revealed(member), output_field=BooleanField())


def decidable_items(member: Member) -> QuerySet[Item]:
    """The originals on which this harmonizer may decide."""
    items = revealed_items(member).filter(twin_of=None)
    return items if member.project.self_harmonization else items.exclude(annotated_by(member))
