from annotation.actions.bulk import BulkAction, act
from annotation.actions.reworking import Changed
from annotation.api.routing import endpoint
from annotation.models.projects import Member, Role
from annotation.queries.browsing import ItemFilter, Listed, Matches, browse, count_matches
from annotation.queries.paging import Page


@endpoint("GET", "items/", Role.MEMBER)
def list_items(member: Member, query: ItemFilter) -> Page[Listed]:
    """A page of items in the order of import. Status and gold are null where they are hidden from you."""
    return browse(member, query)


@endpoint("GET", "items/count/", Role.MEMBER)
def count_items(member: Member, query: ItemFilter) -> Matches:
    """How many items match a filter."""
    return count_matches(member, query)


@endpoint("POST", "items/bulk/", Role.MANAGER)
def act_on_items(member: Member, query: ItemFilter, body: BulkAction) -> Changed:
    """Reopen items as a new round, exclude them, move their documents, or give them to trainees."""
    return act(member, query, body)
