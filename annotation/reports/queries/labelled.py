"""An item's labels in lists, counts and filters: its gold or, failing that, the model's prediction.

Neither exists for a member from whom the item's outcome is hidden.
"""

from django.db.models import BigIntegerField, Case, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from annotation.labelling.queries.audits import prediction_withheld
from annotation.labelling.queries.visibility import revealed
from annotation.models.items import Item, Status, has_any
from annotation.models.projects import Member


def labelled_as(member: Member, gold: str, predicted: str) -> Q:
    """Items whose gold has the first code, and those predicted to have the second. Without codes, all."""
    wanted = Q(has_any("gold", _bits(member, gold))) & revealed(member) if gold else Q()
    if predicted:
        suggested = _original(member).filter(has_any("suggestion__labels", _bits(member, predicted)))
        wanted |= _undecided(member) & Q(Exists(suggested))
    return wanted


def prediction(member: Member) -> Case:
    """As a column: the mask of the predicted labels, or null."""
    labels = Subquery(_original(member).values("suggestion__labels"))
    return Case(When(_undecided(member), then=labels), output_field=BigIntegerField())


def _bits(member: Member, code: str) -> int:
    scheme = member.project.scheme
    return scheme.stored_as(scheme.label(code))


def _undecided(member: Member) -> Q:
    return Q(gold=None) & ~Q(status=Status.EXCLUDED) & revealed(member)


def _original(member: Member) -> QuerySet[Item]:
    """A twin has its original's suggestion."""
    original = Item.objects.filter(id=Coalesce(OuterRef("twin_of_id"), OuterRef("id")))
    return original.exclude(prediction_withheld(member))
