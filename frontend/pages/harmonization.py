"""A harmonizer's pages."""

from typing import get_args

from annotation.models.projects import Member, Role
from annotation.queries.harmonization import CaseFilter, Pile, decisions, filtered, overturned, pile
from annotation.queries.paging import Paging
from frontend.routing import Context, Nav, page


class Choice(CaseFilter):
    pile: Pile = "disagreements"


@page("harmonize/", Role.HARMONIZER, "workbench/harmonize.html", Nav("Work", 20, "Harmonize"))
def harmonize(member: Member, query: Choice) -> Context:
    counts = {name: pile(member, name).count() for name in get_args(Pile)}
    narrowed = bool(query.pair or query.document or query.flag or query.like)
    return {
        "counts": {name.replace("-", "_"): count for name, count in counts.items()},
        "narrowed": narrowed,
        "matching": filtered(member, query.pile, query).count() if narrowed else counts[query.pile],
        "pair": [*query.pair, "", ""][:2],
        "overturned": overturned(member) if query.pile == "spot-checks" else [],
    }


@page("harmonize/decided/", Role.HARMONIZER, "workbench/decided.html")
def decided(member: Member, query: Paging) -> Context:
    return {"page": decisions(member, query, own_group=False)}
