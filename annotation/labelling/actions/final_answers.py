"""Whoever may see whether their answer matched can no longer correct it."""

from django.db import transaction

from annotation.common.actions.events import log
from annotation.labelling.queries.own_work import correctable_answers
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.projects import Member, Role
from annotation.models.work import Assignment
from modelling.core.wording import counted


@transaction.atomic
def make_final(member: Member) -> int:
    """A harmonizer or manager in a group gives up correcting their answers so far, to see the outcomes."""
    count = correctable_answers(member).update(final=True)
    log(member, f"Made {counted(count, 'answer')} of their own final.")
    return count


def keep_seen_final(member: Member) -> None:
    """Call it before what they may see changes: they could look, change back, and then correct."""
    if not member.has(Role.HARMONIZER) or member.project.groups.count() < 2:
        return
    own = Assignment.objects.filter(annotator=member.user_id, state=Assignment.State.ANSWERED, final=False)
    own.filter(item__in=revealed_items(member)).update(final=True)
