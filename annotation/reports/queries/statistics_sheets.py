"""The corpus statistics as plain tables."""

from collections.abc import Callable
from functools import partial

from annotation.formats.exchange.sheets import Rows, Value
from annotation.reports.queries.statistics import Statistics


def statistics_sheets(found: Statistics) -> dict[str, Callable[[], Rows]]:
    measures = ["share", "evaluation_share"] + ["size", "cell_tokens", "caption_tokens"] * bool(
        found.histograms
    )

    def labels() -> Rows:
        yield ["label", "count", *(name + end for name in measures for end in ("", "_low", "_high"))]
        for code, label in found.labels.items():
            row: list[Value] = [code, label.count]
            for name in measures:
                row += getattr(label, name).spread()
            yield row

    def overlaps() -> Rows:
        yield ["first", "second", "items"]
        for each in found.overlaps:
            yield [each.first, each.second, each.items]

    def histogram(name: str) -> Rows:
        yield ["from", "to", "count", "cumulative"]
        yield from ([each.low, each.high, each.count, each.cumulative] for each in found.histograms[name])

    return {
        "labels": labels,
        "overlaps": overlaps,
        **{name: partial(histogram, name) for name in found.histograms},
    }
