from annotation.common.api.routing import endpoint
from annotation.managing.actions.bulk import BulkAction, act
from annotation.managing.actions.reworking import Changed
from annotation.models.projects import Member, Role
from annotation.reports.queries.browsing import ItemFilter


@endpoint("POST", "items/bulk/", Role.MANAGER)
def act_on_items(member: Member, query: ItemFilter, body: BulkAction) -> Changed:
    """Reopen items as a new round, exclude them, move their documents, or give them to trainees."""
    return act(member, query, body)
