"""Storing documents that a reader has returned."""

import hashlib
from collections.abc import Iterable

import msgspec
from django.db import transaction

from annotation.actions.projects import mark_stale
from annotation.formats.document import SourceDocument
from annotation.models.documents import Batch, Document, DocumentText
from annotation.models.items import Gold, Item, ItemContent, Origin, Status
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.tables import Table


def in_evaluation_set(family: str) -> bool:
    return int.from_bytes(hashlib.sha256(family.encode()).digest()[:8]) % 10 == 0


def store_documents(project: Project, sources: Iterable[SourceDocument], batch_name: str = "Main") -> None:
    batch, _ = Batch.objects.get_or_create(project=project, name=batch_name)
    for source in sources:
        _store(project, batch, source)
    mark_stale(project)


@transaction.atomic
def _store(project: Project, batch: Batch, source: SourceDocument) -> None:
    details = {"batch": batch, "title": source.title, "family": source.name, "ipc": "; ".join(source.ipc)}
    document, created = Document.objects.get_or_create(project=project, name=source.name, defaults=details)
    if not created:
        return
    DocumentText.objects.create(document=document, json=msgspec.json.encode(source.text).decode())
    for content in source.items:
        item = Item(project=project, document=document, source_id=content.id)
        item.evaluation = in_evaluation_set(document.family)
        if isinstance(content, Table):
            item.label, item.rows = content.label, len(content.rows)
            item.columns = max(map(len, content.rows), default=0)
        if codes := source.gold.get(content.id):
            item.status, item.gold_origin = Status.GOLD, Origin.IMPORTED
            item.gold, item.gold_version = project.scheme.mask(codes), project.scheme.version
        item.save()
        ItemContent.objects.create(item=item, json=msgspec.json.encode(content).decode())
        if codes:
            version = project.scheme.version
            Gold.objects.create(item=item, labels=item.gold, origin=Origin.IMPORTED, scheme_version=version)
            continue
        slot = {"priority": batch.priority, "paused": batch.paused, "unassisted": item.evaluation}
        Assignment.objects.bulk_create(Assignment(item=item, group=g, **slot) for g in project.groups.all())
