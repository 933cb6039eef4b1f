"""An annotator's pages."""

from django.http import HttpResponseBase
from django.shortcuts import redirect

from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.paging import Paging
from annotation.labelling.api.serializers import HistoryFilterSerializer
from annotation.labelling.queries.guidelines import guidelines
from annotation.labelling.queries.harmonizing import decisions
from annotation.labelling.queries.hidden_outcomes import hidden_by_own_answers
from annotation.labelling.queries.own_work import HistoryFilter, history, progress
from annotation.labelling.queries.queue import is_assisted
from annotation.models.projects import Member, Role
from annotation.models.work import CannotLabel
from frontend.routing import Context, Nav, page


@page(
    "label/",
    Role.ANNOTATOR,
    "labelling/label.html",
    Nav("Work", 10, "Label", lambda m: not m.trainee),
    query=HistoryFilterSerializer,
)
def label(member: Member, query: HistoryFilter) -> Context | HttpResponseBase:
    project = member.project
    if member.trainee:
        return redirect("exercise", project.slug)
    correcting = history(member, HistoryFilter(item=query.item, limit=1)).results if query.item else []
    if query.item and not (correcting and correcting[0].correctable):
        return redirect("item", project.slug, query.item)  # which says why not
    recent = history(member, HistoryFilter(limit=20)).results
    along = {item for answer in recent for item in answer.also}  # Backspace finds these with their series
    start = {
        "scheme": project.scheme,
        "seenVersion": recent[0].scheme_version if recent else None,
        "recent": [answer for answer in reversed(recent) if answer.correctable and answer.item not in along],
        "correcting": correcting,
        "group": member.group_id,
        "progress": progress(member),
        "leaseMinutes": project.lease_minutes,
    }
    return {"start": start, "assisted": is_assisted(member), "inabilities": CannotLabel.offered(project.kind)}


@page(
    "history/",
    Role.ANNOTATOR,
    "labelling/history.html",
    Nav("Work", 15, "My answers", lambda m: not m.manages),  # managers go there from Label
    name="history",
    query=HistoryFilterSerializer,
)
def own_answers(member: Member, query: HistoryFilter) -> Context:
    return {
        "page": history(member, query),
        "progress": progress(member),
        "not_final": hidden_by_own_answers(member),
    }


@page("history/decisions/", Role.ANNOTATOR, "labelling/group_decisions.html", query=PagingSerializer)
def group_decisions(member: Member, query: Paging) -> Context:
    return {"page": decisions(member, query, own_group=True)}


@page(
    "guidelines/",
    Role.MEMBER,
    "labelling/guidelines.html",
    Nav("Work", 40, "Guidelines", inside="scheme"),
    name="guidelines",
)
def read_guidelines(member: Member) -> Context:
    found = guidelines(member)
    scheme = found.scheme
    return {
        "labels": [(label, found.examples[label.code]) for label in scheme.active],
        "exclusive": [[label.code for label in scheme.active if label.id in ids] for ids in scheme.exclusive],
        "changes": found.changes,
    }
