from annotation.api.routing import endpoint
from annotation.models.projects import Member, Role
from annotation.queries.browsing import ItemFilter, Listed, browse
from annotation.queries.paging import Page


@endpoint("GET", "items/", Role.MEMBER)
def list_items(member: Member, query: ItemFilter) -> Page[Listed]:
    """A page of items in the order of import. Status and gold are null where they are hidden from you."""
    return browse(member, query)
