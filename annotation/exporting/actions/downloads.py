"""One document or item as a file, for any member. It holds only the labels that they may see."""

import codecs
from functools import partial
from io import BytesIO
from typing import Literal

from django.db.models import QuerySet
from django.utils.text import slugify

from annotation.exporting.actions.exports import stored_image
from annotation.exporting.queries.exports import exported_items
from annotation.formats.exchange import jsonl
from annotation.formats.exchange.exported_items import listed
from annotation.formats.exchange.sheets import write_csv
from annotation.models.items import Item, decode_content
from annotation.models.projects import Member
from modelling.core.tables import Table

DownloadFormat = Literal["xlsx", "csv", "jsonl"]


def document_file(member: Member, document_id: int, format: DownloadFormat) -> tuple[str, BytesIO]:
    document = member.project.documents.get(id=document_id)
    return _name(format, document.name), _written(member, document.items.all(), format)


def item_file(member: Member, item_id: int, format: DownloadFormat) -> tuple[str, BytesIO]:
    """A table's CSV holds its cells."""
    items = member.project.items.filter(id=item_id)
    item = items.select_related("document", "content").get()
    name = _name(format, item.document.name, item.label or item.source_id)
    if format == "csv" and isinstance(table := decode_content(item.content.json), Table):
        out = BytesIO()
        out.write(codecs.BOM_UTF8)
        write_csv(out, table.rows)
        out.seek(0)
        return name, out
    return name, _written(member, items, format)


def _written(member: Member, items: QuerySet[Item], format: DownloadFormat) -> BytesIO:
    project, out, exported = member.project, BytesIO(), exported_items(member, items)
    if format == "xlsx":
        from annotation.formats.exchange.workbook_export import write_one  # openpyxl is slow to import

        write_one(out, exported, [], partial(stored_image, project), project.kind, worklist=False)
    else:
        out.writelines(jsonl.encoded(exported) if format == "jsonl" else listed(project.kind, exported, []))
    out.seek(0)
    return out


def _name(format: DownloadFormat, *parts: str) -> str:
    return f"{slugify(' '.join(parts), allow_unicode=True)[:100] or 'download'}.{format}"
