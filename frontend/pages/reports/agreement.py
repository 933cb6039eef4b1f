from datetime import date
from urllib.parse import urlencode

from django.urls import reverse

from annotation.common.api.fields import ChoiceField
from annotation.common.api.serializers import InputSerializer
from annotation.models.projects import Member, Role
from annotation.reports.api.serializers import ConfusionQuerySerializer
from annotation.reports.queries.agreement import Scope, agreement
from annotation.reports.queries.agreement_breakdowns import by_annotator, trend
from annotation.reports.queries.confusions import ConfusionQuery, confused_items
from frontend import charts
from frontend.routing import Context, Nav, page
from modelling.scoring.bootstrap import MIN_CLUSTERS
from modelling.scoring.quality import FEWEST_ITEMS

NOTHING = "(nothing)"


class ScopeChoiceSerializer(InputSerializer):
    scope = ChoiceField(["evaluation", "all"], default="evaluation")


@page(
    "agreement/",
    Role.HARMONIZER,
    "reports/agreement/groups.html",
    Nav("Results", 10, "Agreement"),
    name="agreement",
    query=ScopeChoiceSerializer,
)
def groups(member: Member, query: dict[str, str]) -> Context:
    found = agreement(member)
    quotable = not found.evaluation.too_few and query["scope"] != "all"
    scope = found.evaluation if quotable else found
    codes = list(scope.alpha.labels)
    rows = [(code, [group.labels[code] for group in scope.groups.values()]) for code in codes]
    return {
        "agreement": found,
        "scope": scope,
        "scope_name": "Evaluation set" if quotable else "All items",
        "summary_columns": len(found.between) + 1 + len(found.groups),
        "scopes": [("Evaluation set", "evaluation", found.evaluation), ("All items", "all", found)],
        "gold_rows": rows,
        "matrix": _matrix(scope, codes, quotable, reverse("confused", args=[member.project.slug])),
        "min_items": FEWEST_ITEMS,
        "min_documents": MIN_CLUSTERS,
    }


def _matrix(scope: Scope, codes: list[str], evaluation: bool, url: str) -> str:
    cells = {}
    for pair in scope.confusions:
        query = {"first": pair.first, "second": pair.second or "", "evaluation": str(evaluation).lower()}
        cell = charts.Square(pair.items, f"{url}?{urlencode(query)}")
        cells[pair.first, pair.second or NOTHING] = cells[pair.second or NOTHING, pair.first] = cell
    return charts.heat_map("Confused labels", codes, [*codes, NOTHING], cells)


@page(
    "agreement/annotators/", Role.HARMONIZER, "reports/agreement/annotators.html", name="agreement_annotators"
)
def annotators(member: Member) -> Context:
    return {"people": by_annotator(member)}


@page("agreement/trend/", Role.HARMONIZER, "reports/agreement/trend.html", name="agreement_trend")
def over_time(member: Member) -> Context:
    found = trend(member)
    series: dict[str, list[charts.Point]] = {}
    for start, part in found.periods.items():
        figures = {f"Group {name} against gold": f1 for name, f1 in part.gold_f1.items()}
        for name, f1 in ({"Between groups": part.between_f1} | figures).items():
            series.setdefault(name, []).append(charts.Point(start.toordinal(), f1))
    chart = charts.lines("Macro F1 over time", series, show=charts.percentage, show_x=_day)
    return {"trend": found, "chart": chart, "groups": member.project.groups.all()}


def _day(ordinal: float) -> str:
    return f"{date.fromordinal(max(int(ordinal), 1)):%d %b %y}"


@page(
    "agreement/confused/", Role.HARMONIZER, "reports/agreement/confused.html", query=ConfusionQuerySerializer
)
def confused(member: Member, query: ConfusionQuery) -> Context:
    return {"page": confused_items(member, query)}
