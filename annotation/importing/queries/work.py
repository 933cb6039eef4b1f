"""Whether anybody has worked on items, which decides if they may be deleted."""

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models.alignments import ParagraphMatch
from annotation.models.items import Gold, Item, Origin
from annotation.models.learning import Candidate
from annotation.models.records import RecordReview
from annotation.models.revisions import Revision
from annotation.models.trainees import Attempt
from annotation.models.work import Annotation

FROM_FILES = ("", Origin.IMPORTED, Origin.ALIGNED)


def worked_on(items: QuerySet[Item]) -> QuerySet[Item]:
    """Answered, decided, practised on, corrected, reviewed or part of an audit. Imported gold is none."""
    this = OuterRef("id")
    return items.filter(
        Exists(Annotation.objects.filter(assignment__item=this))
        | Exists(Gold.objects.filter(item=this).exclude(origin__in=FROM_FILES))
        | Exists(Attempt.objects.filter(item=this))
        | Exists(Revision.objects.filter(item=this).exclude(kind__in=Revision.BY_MACHINE))
        | Exists(RecordReview.objects.filter(item=this))
        | Exists(Candidate.objects.filter(item=this))
        | Exists(ParagraphMatch.objects.filter(item=this, right__isnull=False))
    )
