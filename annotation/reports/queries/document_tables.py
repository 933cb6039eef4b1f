"""One document's tables, series by series."""

from typing import cast

from msgspec import Struct

from annotation.labelling.queries.full_text import FullText
from annotation.models.items import ItemContent, decode_content
from annotation.models.projects import Member
from annotation.reports.queries.browsing import Listed, listed
from modelling.core.series import find_series
from modelling.core.tables import Table


class Series(Struct):
    tables: list[Listed]


def tables_by_series(member: Member, text: FullText) -> list[Series]:
    """In printed order, but that a table follows those which it continues or repeats."""
    printed = [part.item for part in text.parts if part.item]
    contents = dict(ItemContent.objects.filter(item__document=text.id).values_list("item", "json"))
    shown = {table.id: table for table in listed(member, printed)}
    ids = [id_ for id_ in printed if id_ in contents and id_ in shown]  # one may have just been removed
    found = find_series([cast(Table, decode_content(contents[id_])) for id_ in ids])
    return [Series([shown[ids[place]] for place in places]) for places in found]
