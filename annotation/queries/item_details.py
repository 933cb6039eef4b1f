from msgspec import Struct

from annotation.models.projects import Member, Role
from annotation.queries.cases import Case, cases
from annotation.queries.items import Shown, shown_item
from annotation.queries.own_work import HistoryFilter, OwnAnswer, history
from annotation.queries.visibility import decidable_items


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
