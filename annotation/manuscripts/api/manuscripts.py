from django.http import HttpResponse
from django.utils.http import content_disposition_header
from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.queries.paging import Page, Paging
from annotation.common.values import Id
from annotation.manuscripts.actions.matches import review_match, set_threshold
from annotation.manuscripts.queries.manuscripts import (
    ManuscriptRow,
    RoledManuscript,
    manuscript_page,
    roled_manuscript,
)
from annotation.manuscripts.queries.matches import (
    MatchFilter,
    RoleMatches,
    ShownMatch,
    Similarity,
    match_page,
    role_matches,
)
from annotation.models.projects import Member, Role


class Verdict(Struct):
    item: Id
    right: bool


class NewThreshold(Struct):
    role: str
    value: Similarity


@endpoint("GET", "manuscripts/", Role.MEMBER)
def list_manuscripts(member: Member, query: Paging) -> Page[ManuscriptRow]:
    """The manuscripts of a paragraph project, newest first."""
    return manuscript_page(member, query)


@endpoint("GET", "manuscripts/<int:document>/", Role.MEMBER)
def get_manuscript(member: Member, document: int) -> RoledManuscript:
    """A manuscript's paragraphs, each with its gold or suggested role where you may see that."""
    return roled_manuscript(member, document)


@endpoint("GET", "manuscripts/<int:document>/outline/", Role.MEMBER)
def get_outline(member: Member, document: int) -> HttpResponse:
    """The same as a JATS outline with nested sections."""
    from annotation.formats.articles.outline import outline

    found = roled_manuscript(member, document)
    xml = outline([p.paragraph for p in found.paragraphs], [p.role or "unlabelled" for p in found.paragraphs])
    disposition = content_disposition_header(as_attachment=True, filename=f"{found.name}.xml")
    return HttpResponse(xml, "application/xml", headers={"Content-Disposition": disposition})


@endpoint("GET", "alignments/", Role.HARMONIZER)
def list_matches(member: Member, query: MatchFilter) -> Page[ShownMatch]:
    """Paragraphs beside their published text, least similar first. A text is a list of [piece, differs]."""
    return match_page(member, query)


@endpoint("POST", "alignments/", Role.HARMONIZER)
def review(member: Member, body: Verdict) -> None:
    """Say whether a match is right. If so its role becomes gold; if not, the groups label the paragraph."""
    review_match(member, body.item, right=body.right)


@endpoint("GET", "alignments/thresholds/", Role.HARMONIZER)
def list_thresholds(member: Member) -> list[RoleMatches]:
    """Each role's threshold, the one that fits the reviews, and its matches by similarity."""
    return role_matches(member)


@endpoint("POST", "alignments/thresholds/", Role.MANAGER)
def change_threshold(member: Member, body: NewThreshold) -> None:
    """Set a role's threshold. Unreviewed matches gain or lose their gold accordingly."""
    set_threshold(member, body.role, body.value)
