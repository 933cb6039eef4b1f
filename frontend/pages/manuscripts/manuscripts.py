from collections import Counter
from math import log1p

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.paging import Paging
from annotation.importing.queries.imports import imports_of
from annotation.manuscripts.api.serializers import MatchFilterSerializer
from annotation.manuscripts.queries.manuscripts import (
    manuscript_page,
    roled_manuscript,
    table_projects,
    word_files,
)
from annotation.manuscripts.queries.matches import BANDS, MatchFilter, RoleMatches, match_page, role_matches
from annotation.models.projects import Member, Project, Role
from frontend.routing import Context, Nav, page
from modelling.alignment.matches import FLOOR
from modelling.core.paragraphs import Paragraph


def has_paragraphs(member: Member) -> bool:
    return member.project.kind == Project.Kind.PARAGRAPH


@page(
    "manuscripts/",
    Role.MEMBER,
    "manuscripts/list.html",
    Nav("Data", 5, "Manuscripts", has_paragraphs),
    query=PagingSerializer,
)
def manuscripts(member: Member, query: Paging) -> Context:
    return {
        "page": manuscript_page(member, query),
        "imports": imports_of(member, Paging(limit=2)).results if member.manages else [],
    }


@page("manuscripts/<int:document>/", Role.MEMBER, "manuscripts/manuscript.html")
def manuscript(member: Member, document: int) -> Context:
    found = roled_manuscript(member, document)
    colours = {label.code: label.id % 10 for label in member.project.scheme.active}
    counts = Counter(line.role for line in found.paragraphs)
    return {
        "manuscript": found,
        "lines": [
            (line, colours.get(line.role, "none"), _typeset(line.paragraph)) for line in found.paragraphs
        ],
        "legend": [(code, colour, counts[code]) for code, colour in colours.items() if counts[code]],
        "unknown": counts[""],
        "sends_tables": member.manages and word_files(member.project, found.name),
        "receivers": table_projects(member),
    }


def _typeset(paragraph: Paragraph) -> SafeString:
    pieces, done = [], 0
    for script in paragraph.scripts:
        text = paragraph.text[script.start : script.end]
        if text.isascii() or script.kind == "sub":  # an exponent is raised already
            pieces.append((paragraph.text[done : script.start], script.kind, text))
            done = script.end
    return format_html("{}{}", format_html_join("", "{0}<{1}>{2}</{1}>", pieces), paragraph.text[done:])


@page(
    "alignments/",
    Role.HARMONIZER,
    "manuscripts/review.html",
    Nav("Work", 45, "Review matches", has_paragraphs),
    query=MatchFilterSerializer,
)
def alignments(member: Member, query: MatchFilter) -> Context:
    roles = role_matches(member)
    return {
        "page": match_page(member, query),
        "roles": [(role, _bars(role)) for role in roles if any(role.bands)],
        "doubtful": sum(role.doubtful for role in roles),
        "floor": FLOOR,
    }


def _bars(role: RoleMatches) -> list[Context]:
    """On a logarithmic scale, or the perfect matches would flatten the few that matter."""
    tallest = log1p(max(role.bands))
    return [
        {
            "least": f"{band / BANDS:.2f}",
            "count": count,
            "x": band * 100 // BANDS,
            "height": round(20 * log1p(count) / tallest),
        }
        for band, count in enumerate(role.bands)
        if count
    ]
