from django.http import HttpResponseBase
from django.shortcuts import redirect

from annotation.models.projects import Member, Project, Role
from annotation.records.api.serializers import DocumentFilterSerializer
from annotation.records.queries.series import DocumentFilter, documents_with_series, next_waiting, series
from frontend.routing import Context, Nav, page


@page(
    "records/",
    Role.MEMBER,
    "records/documents.html",
    Nav("Data", 10, "Records", lambda member: member.project.kind == Project.Kind.TABLE),
    query=DocumentFilterSerializer,
)
def records(member: Member, query: DocumentFilter) -> Context:
    return {"page": documents_with_series(member, query)}


@page("records/<int:item_id>/", Role.MEMBER, "records/series.html")
def record_series(member: Member, item_id: int) -> Context:
    return {"series": series(member, item_id), "item_id": item_id}


@page("records/<int:item_id>/next/", Role.MEMBER)
def next_record_series(member: Member, item_id: int) -> HttpResponseBase:
    if waiting := next_waiting(member, item_id):
        return redirect("record_series", member.project.slug, waiting)
    return redirect("records", member.project.slug)
