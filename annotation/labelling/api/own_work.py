from annotation.common.api.routing import endpoint
from annotation.common.queries.paging import Page, Paging
from annotation.labelling.queries.cases import Case
from annotation.labelling.queries.harmonizing import decisions
from annotation.labelling.queries.own_work import HistoryFilter, OwnAnswer, Progress, history, progress
from annotation.models.projects import Member, Role


@endpoint("GET", "history/", Role.ANNOTATOR)
def own_history(member: Member, query: HistoryFilter) -> Page[OwnAnswer]:
    """Your own answers, newest first."""
    return history(member, query)


@endpoint("GET", "history/progress/", Role.ANNOTATOR)
def own_progress(member: Member) -> Progress:
    """How much you and your group have labelled, and whether the model orders the queue."""
    return progress(member)


@endpoint("GET", "history/decisions/", Role.ANNOTATOR)
def group_decisions(member: Member, query: Paging) -> Page[Case]:
    """What harmonizers decided on your group's disputed items, newest first."""
    return decisions(member, query, own_group=True)
