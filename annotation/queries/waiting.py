from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.models.items import Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Project


def being_labelled(project: Project) -> QuerySet[Item]:
    """The originals that wait for the groups' answers: open ones, and accepted gold drawn for an audit."""
    drawn = Candidate.objects.filter(
        item=OuterRef("id"), acceptance__state=Acceptance.State.CERTIFIED, position__lt=F("acceptance__drawn")
    )
    audited = Q(Exists(drawn), gold_origin=Origin.ACCEPTED)
    return project.items.filter(Q(status=Status.OPEN) | audited, twin_of=None)
