from annotation.labelling.queries.visibility import sees_everything
from annotation.models.items import Origin, Status
from annotation.models.projects import Member, Role
from annotation.reports.api.serializers import ItemFilterSerializer
from annotation.reports.queries.browsing import ItemFilter, browse, count_matches
from frontend.routing import Context, Nav, page


@page("items/", Role.MEMBER, "reports/items.html", Nav("Data", 0, "{items}"), query=ItemFilterSerializer)
def items(member: Member, query: ItemFilter) -> Context:
    return {
        "page": browse(member, query),
        "matches": count_matches(member, query),
        "filtered": query != ItemFilter(after=query.after, limit=query.limit),
        "blind": not sees_everything(member),
        "batches": list(member.project.batches.order_by("name")),
        "statuses": [
            choice for choice in Status.choices if choice[0] != Status.HELD or member.project.kind == "table"
        ],
        "origins": Origin.choices,
    }
