"""A harmonizer's pages."""

from typing import get_args

from annotation.common.api.fields import ChoiceField
from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.counting import count_of
from annotation.common.queries.paging import Paging
from annotation.labelling.api.serializers import CaseFilterSerializer
from annotation.labelling.queries.harmonizing import CaseFilter, Pile, decisions, filtered, overturned, pile
from annotation.models.projects import Member, Role
from frontend.routing import Context, Nav, page

TITLES: dict[Pile, str] = {"disagreements": "Disagreements", "spot-checks": "Spot checks", "flags": "Flagged"}


class Choice(CaseFilter):
    pile: Pile = "disagreements"


class ChoiceSerializer(CaseFilterSerializer):
    struct = Choice
    pile = ChoiceField(get_args(Pile), required=False)


@page(
    "harmonize/",
    Role.HARMONIZER,
    "labelling/harmonize.html",
    Nav("Work", 20, "Harmonize"),
    query=ChoiceSerializer,
)
def harmonize(member: Member, query: Choice) -> Context:
    narrowed = bool(query.pair or query.document or query.flag or query.like)
    return {
        "piles": piles(member),
        "narrowed": narrowed,
        "matching": narrowed and filtered(member, query.pile, query).count(),
        "pair": [*query.pair, "", ""][:2],
        "overturned": overturned(member) if query.pile == "spot-checks" else [],
    }


@page("harmonize/decided/", Role.HARMONIZER, "labelling/decided.html", query=PagingSerializer)
def decided(member: Member, query: Paging) -> Context:
    return {"page": decisions(member, query, own_group=False), "piles": piles(member)}


def piles(member: Member) -> list[tuple[Pile, str, int]]:
    return [(name, title, count_of(pile(member, name))) for name, title in TITLES.items()]
