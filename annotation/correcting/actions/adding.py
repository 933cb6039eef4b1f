"""A table that a person adds to a document."""

from itertools import count

import msgspec
from msgspec.structs import replace

from annotation.formats.base.document import Passage
from annotation.formats.base.report import Report
from annotation.importing.actions.preparing import new_item
from annotation.importing.actions.revising import note_revision
from annotation.importing.actions.storing import Writer
from annotation.labelling.actions.series import renumber_series
from annotation.labelling.actions.twins import text_digest
from annotation.models.documents import Document, DocumentText
from annotation.models.projects import Member
from annotation.models.revisions import Revision
from modelling.core.tables import Table


def add_table(actor: Member, document: Document, table: Table, after: str | None, note: str) -> int:
    """Queues it as an import would, and returns its item's id. Call it in a transaction, after `take_turn`.

    In the running text it follows the table with the id `after`, or with None comes before all tables.
    """
    taken = list(document.items.order_by("id").values_list("source_id", flat=True))
    names = (table.id if number == 1 else f"{table.id}-{number}" for number in count(1))
    table = replace(table, id=next(name for name in names if name not in taken))
    new = new_item(actor.project, table, text_digest(table), None)
    Writer(actor, document.batch.name, Report(), None).extend(document, new)
    item_id = document.items.get(source_id=table.id).id
    note_revision(actor, item_id, Revision.Kind.MADE, note, "")

    text, _ = DocumentText.objects.get_or_create(document=document, defaults={"json": "[]"})
    passages = msgspec.json.decode(text.json, type=list[Passage])
    placed = {passage.item for passage in passages}
    passages += [Passage(item=name) for name in taken if name not in placed]
    items = [passage.item for passage in passages]
    first = next((place for place, name in enumerate(items) if name), len(items))
    passages.insert(first if after is None else items.index(after) + 1, Passage(item=table.id))
    text.json = msgspec.json.encode(passages).decode()
    text.save()
    renumber_series([document.id])
    return item_id
