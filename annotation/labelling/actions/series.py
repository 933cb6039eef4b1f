"""Keeping the stored series true to a document's tables."""

from collections.abc import Iterable

from annotation.common.actions.updating import update_rows
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.queries.full_text import with_places
from annotation.models.items import Item, decode_content
from modelling.core.series import number_series


def renumber_series(document_ids: Iterable[int]) -> None:
    """For documents whose tables have changed. Call it in a transaction."""
    changed = []
    for document in document_ids:
        items = with_places(Item.objects.filter(document=document)).order_by("place")
        rows = list(items.values_list("id", "series", "content__json"))
        numbers = number_series([decode_content(json) for _, _, json in rows])
        changed += [(new, id_) for (id_, old, _), new in zip(rows, numbers, strict=True) if new != old]
    lock_items([id_ for _, id_ in changed])
    update_rows(Item, ["series"], changed)
