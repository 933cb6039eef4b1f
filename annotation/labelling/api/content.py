from annotation.common.api.routing import endpoint
from annotation.labelling.queries.context import Surroundings, surroundings
from annotation.labelling.queries.full_text import FullText, full_text
from annotation.labelling.queries.guidelines import Guidelines, guidelines
from annotation.labelling.queries.item_details import ItemDetails, item_details
from annotation.labelling.queries.items import Shown, shown_item
from annotation.models.projects import Member, Role


@endpoint("GET", "items/<int:item_id>/", Role.MEMBER)
def one_item(member: Member, item_id: int) -> ItemDetails:
    """An item with your own answer and, unless they are hidden from you, all answers, gold and history."""
    return item_details(member, item_id)


@endpoint("GET", "items/<int:item_id>/content/", Role.MEMBER)
def item_content(member: Member, item_id: int) -> Shown:
    """An item's table or paragraph, without anything that was said of it."""
    return shown_item(member.project, item_id)


@endpoint("GET", "items/<int:item_id>/context/", Role.MEMBER)
def item_context(member: Member, item_id: int) -> Surroundings:
    """An item's neighbours in its document and, for harmonizers and assisted annotators, gold like it."""
    return surroundings(member, item_id)


@endpoint("GET", "documents/<int:document_id>/text/", Role.MEMBER)
def document_text(member: Member, document_id: int) -> FullText:
    """A document's full text, with its items in their places."""
    return full_text(member.project, document_id)


@endpoint("GET", "guidelines/", Role.MEMBER)
def read_guidelines(member: Member) -> Guidelines:
    """The scheme, its changes, and gold examples of each label."""
    return guidelines(member)
