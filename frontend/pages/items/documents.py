"""An item, a document, and their files."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.common.queries.jobs import recent_jobs
from annotation.common.queries.paging import Paging
from annotation.labelling.queries.context import surroundings
from annotation.labelling.queries.full_text import Part, full_text
from annotation.labelling.queries.item_details import item_details
from annotation.models.documents import Document, image_path
from annotation.models.items import Status, decode_content
from annotation.models.projects import Member, Project, Role
from annotation.reports.queries.browsing import seen_of_document
from annotation.reports.queries.comparisons import comparison_page, relatives
from annotation.reports.queries.document_tables import tables_by_series
from frontend.routing import Context, page
from modelling.core.tables import Table


@page("items/<int:item_id>/", Role.MEMBER, "items/item.html")
def item(member: Member, item_id: int) -> Context:
    details = item_details(member, item_id)
    found = member.project.items.select_related("document", "content").get(id=item_id)
    content = decode_content(found.content.json)
    return {
        "details": details,
        "document": found.document,
        "table": content if isinstance(content, Table) else None,
        "label": (found.label or found.source_id) if isinstance(content, Table) else "Paragraph",
        "surroundings": surroundings(member, item_id),
        "status": details.case and Status(details.case.status).label,
    }


@page("documents/<int:document_id>/", Role.MEMBER, "items/document.html")
def document(member: Member, document_id: int) -> Context:
    seen = seen_of_document(member, document_id) if member.manages else ""
    text = full_text(member.project, document_id)
    # A patent can have thousands of paragraphs, too many for a template's loop.
    body = mark_safe("".join(_part(member.project, part) for part in text.parts))
    tables = [part for part in text.parts if part.item and member.project.kind == Project.Kind.TABLE]
    found = member.project.documents.get(id=document_id)
    context = {"text": text, "body": body, "tables": tables, "applicant": found.applicant, "seen": seen}
    if not tables:
        return context
    series = tables_by_series(member, text)
    listed = [table for each in series for table in each.tables]
    return context | {"series": series, "listed": listed} | _comparing(member, found)


def _comparing(member: Member, document: Document) -> Context:
    if not member.has(Role.HARMONIZER):
        return {}
    return {
        "comparisons": comparison_page(member.project, Paging(), document.id).results,
        "relatives": relatives(document),
        "jobs": recent_jobs(member, "compare", 1) if member.manages else [],
    }


def _part(project: Project, part: Part) -> SafeString:
    if not part.item:
        return format_html("<h2>{}</h2>" if part.heading else "<p>{}</p>", part.text)
    if project.kind == Project.Kind.PARAGRAPH:
        return format_html('<p id="item-{}">{}</p>', part.item, part.text)
    return format_html('<item-view id="item-{0}" data-item="{0}"></item-view>', part.item)


@page("documents/<int:document_id>/pdf/", Role.MEMBER)
def pdf(member: Member, document_id: int) -> FileResponse:
    found = member.project.documents.get(id=document_id)
    response = _stored(found.pdf, "application/pdf", f"{found.name}.pdf")
    response["Content-Security-Policy"] = "frame-ancestors 'none'"  # a browser's viewer is an embedded object
    return response


@page("images/<slug:digest>", Role.MEMBER)
def image(member: Member, digest: str) -> FileResponse:
    response = _stored(image_path(member.project_id, digest), "image/png")
    response["Cache-Control"] = "private, max-age=31536000, immutable"  # it is named by its content
    return response


def _stored(name: str, content_type: str, filename: str = "") -> FileResponse:
    if not name or not default_storage.exists(name):
        raise Http404
    return FileResponse(default_storage.open(name), content_type=content_type, filename=filename)
