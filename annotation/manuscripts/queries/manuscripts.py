"""Manuscripts, with as much of their paragraphs' roles as a member may see."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import count, takewhile
from typing import cast

from django.core.files.storage import default_storage
from django.db.models import Count, F, Q, QuerySet
from msgspec import Struct

from annotation.common.queries.memberships import memberships
from annotation.common.queries.paging import Page, Paging, page_of
from annotation.labelling.queries.audits import prediction_withheld
from annotation.labelling.queries.visibility import is_revealed, revealed
from annotation.models.documents import Document
from annotation.models.items import Item, Status, decode_content
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph
from modelling.roles.labels import roles_by_code


class ManuscriptRow(Struct):
    id: int
    name: str
    title: str
    aligned_with: str | None
    paragraphs: int
    gold: int


class RoledParagraph(Struct):
    item: int
    paragraph: Paragraph
    role: str = ""  # empty where there is none, or none to be seen
    origin: str = ""  # of gold, or "suggested"
    confidence: float | None = None  # of a suggestion


class RoledManuscript(Struct):
    id: int
    name: str
    title: str
    evaluation: bool  # whether any of its paragraphs is in the evaluation set
    paragraphs: list[RoledParagraph]


def paragraphs_of(document: Document) -> dict[int, Paragraph]:
    """By item id, in order."""
    rows = document.items.order_by("id").values_list("id", "content__json")
    return {item: cast(Paragraph, decode_content(json)) for item, json in rows}


def manuscript_page(member: Member, paging: Paging) -> Page[ManuscriptRow]:
    def present(documents: Sequence[Document]) -> list[ManuscriptRow]:
        items = Item.objects.filter(document__in=documents).values_list("document")
        counted = items.annotate(
            Count("id"), seen=Count("id", filter=Q(status=Status.GOLD) & revealed(member))
        )
        counts = {document: numbers for document, *numbers in counted}
        return [
            ManuscriptRow(d.id, d.name, d.title, vars(d)["aligned"], *counts.get(d.id, (0, 0)))
            for d in documents
        ]

    documents = manuscripts_of(member).annotate(aligned=F("alignment__file"))
    return page_of(documents, paging, present, newest_first=True)


def roled_manuscript(member: Member, document_id: int) -> RoledManuscript:
    document, scheme = manuscripts_of(member).get(id=document_id), member.project.scheme
    items = document.items.annotate(seen=is_revealed(member), withheld=prediction_withheld(member)).order_by(
        "id"
    )
    columns = "id", "content__json", "seen", "gold", "gold_origin", "withheld", "status"
    found, evaluation = [], items.filter(evaluation=True).exists()
    for item, json, seen, gold, origin, withheld, status, suggested, confidence in items.values_list(
        *columns, "suggestion__labels", "suggestion__confidence"
    ):
        found.append(line := RoledParagraph(item, cast(Paragraph, decode_content(json))))
        if seen and gold:
            line.role, line.origin = " ".join(scheme.codes(gold)), origin
        elif seen and suggested and not withheld and status != Status.EXCLUDED:
            line.role, line.origin, line.confidence = (
                " ".join(scheme.codes(suggested)),
                "suggested",
                confidence,
            )
    return RoledManuscript(document.id, document.name, document.title, evaluation, found)


def gold_roles(member: Member, document_id: int) -> dict[str, str]:
    """The built-in roles of the gold that a member may see, by text. A text with two roles gets none."""
    scheme, found = member.project.scheme, defaultdict[str, set[str]](set)
    role_of = roles_by_code(scheme)
    items = Item.objects.filter(revealed(member), document=document_id).exclude(gold=None)
    for json, gold in items.values_list("content__json", "gold"):
        roles = (role_of[code] for code in scheme.codes(gold or 0) if code in role_of)
        found[cast(Paragraph, decode_content(json)).text].update(roles)
    return {text: roles.pop() for text, roles in found.items() if len(roles) == 1}


def manuscripts_of(member: Member) -> QuerySet[Document]:
    if member.project.kind != Project.Kind.PARAGRAPH:
        raise UserError("This project labels tables. Manuscripts need a project that labels paragraphs.")
    return member.project.documents.all()


def word_folder(project: Project, manuscript: str) -> str:
    """Where those of a manuscript's files that hold tables lie in the default storage, numbered from 1."""
    return f"projects/{project.id}/manuscripts/{sha256(manuscript.encode()).hexdigest()[:32]}"


def word_files(project: Project, manuscript: str) -> list[str]:
    paths = (f"{word_folder(project, manuscript)}/{number}" for number in count(1))
    return list(takewhile(default_storage.exists, paths))


def table_projects(member: Member) -> QuerySet[Member]:
    """The same person's places as manager of a project of tables."""
    found = memberships(member.user).filter(manages=True, project__archived=False, project__demo=False)
    return found.filter(project__kind=Project.Kind.TABLE).order_by("project__name")
