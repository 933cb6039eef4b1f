"""Matches with published text, for review. A match tells a role, so it is as hidden as gold."""

from collections import defaultdict
from typing import Literal

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Floor
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging
from annotation.labelling.queries.visibility import decidable_items
from annotation.models.alignments import ParagraphMatch
from annotation.models.items import Item, Origin, Status, decode_content
from annotation.models.projects import Member, Project
from modelling.alignment.differences import Marked, marked_words
from modelling.alignment.matches import THRESHOLDS, fit_threshold
from modelling.core.paragraphs import Paragraph
from modelling.core.scheme import Scheme

BANDS = 20
Show = Literal["doubtful", "all", "reviewed"]


class MatchFilter(Paging, kw_only=True):
    show: Show = "doubtful"
    role: str = ""
    least: float = 0


class ShownMatch(Struct):
    item: int
    document: str
    document_id: int
    role: str
    similarity: float
    confident: bool
    right: bool | None
    parts: int
    manuscript: Marked
    published: Marked
    settled: str = ""  # what became of the paragraph by other means than this match


class RoleMatches(Struct):
    role: str
    threshold: float
    fitted: float | None = None  # to the reviewed matches, once some were right and some wrong
    labelled: int = 0
    doubtful: int = 0
    reviewed: int = 0
    bands: list[int] = []  # how many matches lie in each twentieth of the scale


def thresholds(project: Project) -> dict[str, float]:
    return THRESHOLDS | dict(project.thresholds.values_list("role", "value"))


def reviewable(member: Member) -> QuerySet[ParagraphMatch]:
    return ParagraphMatch.objects.filter(project=member.project, item__in=decidable_items(member))


def settlement(scheme: Scheme, item: Item) -> str:
    """In a sentence, what has taken a paragraph out of its match's hands; empty if nothing has."""
    if item.status == Status.DISPUTED:
        return "The groups disagree on this paragraph."
    if item.status == Status.EXCLUDED:
        return "This paragraph has been excluded."
    if item.gold is None or item.gold_origin == Origin.ALIGNED:
        return ""
    return f"This paragraph has the {item.gold_origin} gold “{' '.join(scheme.codes(item.gold))}”."


def _confident(limits: dict[str, float]) -> Q:
    return Q(*(Q(role=role, similarity__gte=value) for role, value in limits.items()), _connector=Q.OR)


def _doubtful(limits: dict[str, float]) -> Q:
    return ~_confident(limits) & Q(right=None, item__status=Status.OPEN)


def match_page(member: Member, query: MatchFilter) -> Page[ShownMatch]:
    """The least similar first. `after` is an item's id."""
    limits = thresholds(member.project)
    shown = {"doubtful": _doubtful(limits), "reviewed": Q(right__isnull=False), "all": Q()}[query.show]
    matches = reviewable(member).filter(shown, similarity__gte=query.least)
    if query.role:
        matches = matches.filter(role=query.role)
    if query.after and (last := reviewable(member).filter(item=query.after).first()):
        matches = matches.filter(
            Q(similarity__gt=last.similarity) | Q(similarity=last.similarity, item__gt=query.after)
        )
    ids = list(matches.order_by("similarity", "item_id").values_list("item", flat=True)[: query.limit + 1])
    rows = ParagraphMatch.objects.filter(item__in=ids[: query.limit]).order_by("similarity", "item_id")
    results = [
        _shown(member.project, match, limits)
        for match in rows.select_related("item__content", "item__document")
    ]
    return Page(results, ids[-2] if len(ids) > query.limit else None)


def _shown(project: Project, match: ParagraphMatch, limits: dict[str, float]) -> ShownMatch:
    paragraph, document = decode_content(match.item.content.json), match.item.document
    assert isinstance(paragraph, Paragraph)
    found = match.role, match.similarity, match.similarity >= limits[match.role], match.right, match.parts
    return ShownMatch(
        match.item_id,
        document.name,
        document.id,
        *found,
        *marked_words(paragraph.text, match.published),
        settlement(project.scheme, match.item),
    )


def role_matches(member: Member) -> list[RoleMatches]:
    limits = thresholds(member.project)
    roles = {role: RoleMatches(role, value, bands=[0] * BANDS) for role, value in limits.items()}
    counts = reviewable(member).values("role", band=Floor(F("similarity") * BANDS + 1e-6))
    for row in counts.annotate(
        total=Count("id"),
        sure=Count("id", filter=Q(item__gold_origin=Origin.ALIGNED)),
        open=Count("id", filter=_doubtful(limits)),
    ):
        role = roles[row["role"]]
        role.bands[min(int(row["band"]), BANDS - 1)] += row["total"]
        role.labelled += row["sure"]
        role.doubtful += row["open"]
    verdicts = defaultdict(list)
    for name, similarity, right in (
        reviewable(member).exclude(right=None).values_list("role", "similarity", "right")
    ):
        verdicts[name].append((similarity, bool(right)))
    for name, reviewed in verdicts.items():
        roles[name].reviewed, roles[name].fitted = len(reviewed), fit_threshold(reviewed)
    return list(roles.values())
