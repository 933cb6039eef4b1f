"""Identical tables, which are labelled once."""

import hashlib
from collections.abc import Collection

import msgspec
from django.db.models import Min

from annotation.models.items import Item
from annotation.models.projects import Project
from modelling.core.content import Content
from modelling.core.tables import Table


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def text_digest(content: Content) -> str:
    """Spaces and the printed label don't count: both vary between an application and its grant."""
    text = (
        (content.caption, content.rows, content.spans, content.notes)
        if isinstance(content, Table)
        else content
    )
    return digest(msgspec.json.encode(text).translate(None, b" "))


def fingerprint(content: Content, text: str) -> str:
    """From the `text_digest`. Empty for what has no twins: paragraphs, and tables that lack an image."""
    if not isinstance(content, Table) or not all(image.digest for image in content.images):
        return ""
    drawings = [(image.row, image.column, image.digest) for image in content.images]
    return digest(msgspec.json.encode((text, drawings))) if drawings else text


def lock_originals(project: Project, fingerprints: Collection[str]) -> dict[str, Item]:
    """The first item with each fingerprint."""
    alike = Item.objects.filter(project=project, fingerprint__in=fingerprints, twin_of=None)
    firsts = alike.values("fingerprint").annotate(first=Min("id")).values_list("first", flat=True)
    originals = Item.objects.filter(id__in=list(firsts)).select_for_update(no_key=True).order_by("id")
    return {item.fingerprint: item for item in originals}


def lock_identical(project: Project, fingerprint: str) -> Item | None:
    return lock_originals(project, [fingerprint]).get(fingerprint) if fingerprint else None
