from annotation.common.api.routing import endpoint
from annotation.common.queries.paging import Page
from annotation.models.projects import Member, Role
from annotation.reports.queries.browsing import ItemFilter, Listed, Matches, browse, count_matches


@endpoint("GET", "items/", Role.MEMBER)
def list_items(member: Member, query: ItemFilter) -> Page[Listed]:
    """A page of items in the order of import. Status and gold are null where they are hidden from you."""
    return browse(member, query)


@endpoint("GET", "items/count/", Role.MEMBER)
def count_items(member: Member, query: ItemFilter) -> Matches:
    """How many items match a filter."""
    return count_matches(member, query)
