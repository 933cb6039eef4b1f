"""Correcting a table, and marking one that was missed."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404

from annotation.correcting.api.serializers import PdfPageSerializer
from annotation.correcting.queries.pages import page_path, pdf_page
from annotation.correcting.queries.tables import correctable, table_in
from annotation.models.projects import Member, Role
from frontend.routing import Context, page


@page("items/<int:item_id>/correct/", Role.HARMONIZER, "correcting/table.html")
def correct_table(member: Member, item_id: int) -> Context:
    item = member.project.items.select_related("document", "content").get(id=item_id)
    first_page = min(table_in(item.content.json).pages, default=1)
    return {"state": correctable(member.project, item_id), "item": item, "first_page": first_page}


@page("documents/<int:document_id>/mark/", Role.MANAGER, "correcting/mark.html", query=PdfPageSerializer)
def mark_table(member: Member, document_id: int, query: dict[str, int]) -> Context:
    document = member.project.documents.get(id=document_id)
    markable = document.pdf and not member.project.archived
    return {"document": document, "sheet": pdf_page(member, document, query["page"]) if markable else None}


@page("documents/<int:document_id>/pages/<int:number>.png", Role.MANAGER)
def pdf_page_picture(member: Member, document_id: int, number: int) -> FileResponse:
    path = page_path(member.project.documents.get(id=document_id), number)
    if not default_storage.exists(path):
        raise Http404
    return FileResponse(default_storage.open(path), content_type="image/png")
