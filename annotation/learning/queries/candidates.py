"""What the next lot could hold, and what each policy would cost."""

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Value
from msgspec import Struct

from annotation.learning.queries.pool import unsettled
from annotation.models.items import Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Project
from annotation.models.suggestions import NO_VOTE
from annotation.models.work import Assignment, Handout
from modelling.learning.lots import Candidates, Record

State = Acceptance.State


class Outlook(Struct):
    """What the policies would do with the unlabelled items, by the latest model."""

    trained_on: int
    from_single_annotations: bool
    unlabelled: int
    decisions: dict[str, float]  # by policy
    sure: int  # labels that a lot would hold now
    audits: int  # that would certify it, if none found an error
    auditable: bool  # whether the lot is large enough to be worth that many
    confirmed: int = 0  # gold that no audit covers yet


def untouched(project: Project) -> QuerySet[Item]:
    """Queued items that nobody has been handed."""
    assignments = Assignment.objects.filter(item=OuterRef("id"))
    return unsettled(project).filter(
        ~Exists(assignments.exclude(state=Assignment.State.QUEUED, paused=False)),
        ~Exists(Handout.objects.filter(item=OuterRef("id"))),
        status=Status.OPEN,
    )


def awaiting_a_lot(project: Project) -> QuerySet[Item]:
    """Confirmed gold that is in no lot."""
    live = Candidate.objects.exclude(acceptance__state__in=Acceptance.ENDED)
    confirmed = project.items.filter(status=Status.GOLD, gold_origin=Origin.CONFIRMED, twin_of=None)
    return confirmed.filter(~Exists(live.filter(item=OuterRef("id"))))


def candidates_of(project: Project) -> Candidates:
    voted = untouched(project).filter(suggestion__isnull=False).exclude(suggestion__source__in=NO_VOTE)
    rest = "evaluation", "document__batch"
    return Candidates.of(
        [
            *voted.values_list("id", "suggestion__labels", "suggestion__confidence", Value(False), *rest),
            *awaiting_a_lot(project).values_list("id", F("gold"), Value(1.0), Value(True), *rest),
        ]
    )


def record_of(project: Project, trained_on: int) -> Record:
    answers = Assignment.objects.filter(group__project=project, state=Assignment.State.ANSWERED)
    disputed = answers.values("item").annotate(kinds=Count("labels", distinct=True)).filter(kinds__gt=1)
    lots = project.acceptances.order_by("id").values_list("state", flat=True)
    return Record(trained_on, disputed.count() / max(1, answers.count()), list(lots))


def may_freeze_unasked(project: Project) -> bool:
    """Not while an audit is under way, nor after a revocation."""
    last = project.acceptances.order_by("id").values_list("state", flat=True).last()
    return project.policy == Project.Policy.BOUNDED and last in (None, State.CERTIFIED, State.FAILED)


def only_confirmed_gold_is_left(project: Project) -> bool:
    """Then waiting for a larger lot would leave it unchecked, and the experts idle."""
    return (
        may_freeze_unasked(project)
        and not untouched(project).filter(evaluation=False).exists()
        and awaiting_a_lot(project).exists()
    )
