"""The items whose gold tests the model, and is therefore made with the model out of sight."""

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce

from annotation.labelling.queries.terms import FROZEN
from annotation.models.items import Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Member

NO_VERDICT = Q(acceptance__state__in=FROZEN)
DRAWN = Q(position__lt=F("acceptance__drawn"))
FOLLOW_UP = Q(acceptance__state=Acceptance.State.CERTIFIED) & DRAWN


def in_lot(condition: Q) -> Q:
    candidacies = Candidate.objects.filter(item=Coalesce(OuterRef("twin_of_id"), OuterRef("id")))
    return Q(Exists(candidacies.filter(condition)))


def audited() -> Q:
    """The audits of a certified lot, and all of a frozen one, since any of it may yet be drawn."""
    return in_lot(NO_VERDICT | FOLLOW_UP)


def judged_blind() -> Q:
    return Q(evaluation=True) | audited()


def has_whole_worklist(member: Member) -> bool:
    """A harmonizer hasn't, whatever their other roles: they make the gold that tests the model."""
    return member.manages and not member.harmonizes


def prediction_withheld(member: Member) -> Q:
    """From lists and exports. The operator decides nothing, but a manager may decide any audit's dispute."""
    if not member.user_id:
        return Q(id__isnull=True)
    if has_whole_worklist(member):
        return in_lot(NO_VERDICT & DRAWN | FOLLOW_UP) | Q(status=Status.DISPUTED) & judged_blind()
    return judged_blind()
