from msgspec import Struct

from annotation.labelling.queries.cases import Case, cases
from annotation.labelling.queries.items import Shown, shown_item
from annotation.labelling.queries.own_work import HistoryFilter, OwnAnswer, history
from annotation.labelling.queries.visibility import decidable_items
from annotation.models.projects import Member, Role


class ItemDetails(Struct):
    content: Shown
    twin_of: int | None  # an identical, earlier item: what follows is about that one
    own: OwnAnswer | None
    case: Case | None  # null while it is hidden from you
    may_decide: bool


def item_details(member: Member, item_id: int) -> ItemDetails:
    twin_of = member.project.items.values_list("twin_of", flat=True).get(id=item_id)
    original = twin_of or item_id
    return ItemDetails(
        content=shown_item(member.project, item_id),
        twin_of=twin_of,
        own=next(iter(history(member, HistoryFilter(item=original, limit=1)).results), None),
        case=next(iter(cases(member, [original])), None),
        may_decide=member.has(Role.HARMONIZER) and decidable_items(member).filter(id=original).exists(),
    )
