from annotation.api.routing import endpoint
from annotation.models.projects import Member, Role
from annotation.queries.items import Shown, shown_item


@endpoint("GET", "items/<int:item_id>/content/", Role.MEMBER)
def item_content(member: Member, item_id: int) -> Shown:
    """An item's table or paragraph, without anything that was said of it."""
    return shown_item(member.project, item_id)
