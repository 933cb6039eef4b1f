"""Agreement as plain tables. Figures are fractions, and an undefined one is an empty cell."""

from collections.abc import Callable, Iterator
from functools import cache

from annotation.formats.exchange.sheets import Rows, Value
from annotation.models.projects import Member
from annotation.reports.queries.agreement import FLATTERY, Scope, agreement
from annotation.reports.queries.agreement_breakdowns import by_annotator, trend
from modelling.scoring.agreement import Comparison
from modelling.scoring.bootstrap import Estimate
from modelling.scoring.coefficients import MEASURES

MACRO = "(macro)"
FIGURES = [
    *("label", "items", "both", "only_reference", "only_other"),
    *(name + end for name in MEASURES for end in ("", "_low", "_high")),
]


def agreement_sheets(member: Member) -> dict[str, Callable[[], Rows]]:
    """Each sheet is computed when called."""

    @cache
    def scopes() -> dict[str, Scope]:
        found = agreement(member)
        return {
            "evaluation set" + " (too few to quote)" * found.evaluation.too_few: found.evaluation,
            "all items": found,
        }

    def groups() -> Rows:
        yield ["scope", "reference", "other", *FIGURES]
        for name, scope in scopes().items():
            sides = [("gold", f"group {group}", scores) for group, scores in scope.groups.items()]
            sides += [(f"group {pair.reference}", f"group {pair.other}", pair) for pair in scope.between]
            for reference, other, comparison in sides:
                yield from ([name, reference, other, *row] for row in _figures(comparison))

    def alpha() -> Rows:
        yield ["scope", "label", "alpha", "alpha_low", "alpha_high"]
        for name, scope in scopes().items():
            for label, figure in [*scope.alpha.labels.items(), (MACRO, scope.alpha.macro)]:
                yield [name, label, *figure.spread()]

    def confusions() -> Rows:
        yield ["scope", "first", "second", "items"]
        for name, scope in scopes().items():
            yield from ([name, cell.first, cell.second, cell.items] for cell in scope.confusions)

    def annotators() -> Rows:
        codes = [label.code for label in member.project.scheme.active]
        yield ["annotator", "group", "answers", "shared", "between_f1", "gold_items", "gold_f1", *codes]
        for one in by_annotator(member):
            figures = [one.gold.macro_f1, *(label.f1 for label in one.gold.labels.values())]
            yield [
                one.annotator,
                one.group,
                one.answers,
                one.shared,
                one.between_f1,
                one.gold.items,
                *figures,
            ]

    def over_time() -> Rows:
        found, names = trend(member), member.project.groups.values_list("name", flat=True)
        yield ["by", "from", "items", "between_f1", "alpha", *(f"gold_f1 {name}" for name in names)]
        parts = [(str(found.period), str(start), part) for start, part in found.periods.items()]
        parts += [("version", str(version), part) for version, part in found.versions.items()]
        for by, start, part in parts:
            yield [by, start, part.items, part.between_f1, part.alpha, *part.gold_f1.values()]

    def notes() -> Rows:
        yield ["scope", "items", "awaiting_decision", "note"]
        for name, scope in scopes().items():
            yield [name, scope.items, scope.awaiting_decision, FLATTERY]

    return {sheet.__name__: sheet for sheet in (groups, alpha, confusions, annotators, over_time, notes)}


def _figures(comparison: Comparison) -> Iterator[list[Value]]:
    for label, figures in [*comparison.labels.items(), (MACRO, comparison.macro)]:
        row: list[Value] = [label, comparison.items, figures.both, figures.only_reference, figures.only_other]
        for name in MEASURES:
            row += Estimate(getattr(figures, name), figures.intervals[name]).spread()
        yield row
