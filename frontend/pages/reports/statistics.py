from typing import NamedTuple

from annotation.common.queries.jobs import recent_jobs
from annotation.models.projects import Member, Role
from annotation.reports.queries.statistics import COUNT_TOKENS, Bin, Statistics, statistics
from frontend import charts
from frontend.routing import Context, Nav, page

HISTOGRAMS = {
    "rows": ("Rows per table", "Tables, by their number of rows."),
    "columns": ("Columns per table", "Tables, by their number of columns."),
    "cell_tokens": ("Tokens per cell", "Cells that hold text, by their number of tokens."),
    "caption_tokens": ("Tokens per caption", "Tables, by the tokens in their printed label and caption."),
}


class Figure(NamedTuple):
    title: str
    note: str
    sheet: str
    chart: str


@page(
    "statistics/",
    Role.HARMONIZER,
    "reports/statistics.html",
    Nav("Results", 20, "Statistics", inside="agreement"),
    name="statistics",
)
def corpus(member: Member) -> Context:
    found = statistics(member)
    figures = _label_figures(found) if found.gold else []
    for sheet, bins in found.histograms.items():
        if any(each.count for each in bins):
            title, note = HISTOGRAMS[sheet]
            bars = [charts.Bar(_range(each), each.count) for each in bins]
            shares = [each.cumulative or 0 for each in bins]
            figures.append(Figure(title, note, sheet, charts.histogram(title, bars, cumulative=shares)))
    jobs = recent_jobs(member, COUNT_TOKENS, 1)
    return {"statistics": found, "figures": figures, "job": jobs[0] if jobs else None}


def _label_figures(found: Statistics) -> list[Figure]:
    def by_label(title: str, note: str, measure: str, show: charts.Format = charts.number) -> Figure:
        bars = [charts.Bar(code, *getattr(label, measure).spread()) for code, label in found.labels.items()]
        return Figure(title, note, "labels", charts.bars(title, bars, show))

    codes, cells = list(found.labels), {}
    for pair in found.overlaps:
        cells[pair.first, pair.second] = cells[pair.second, pair.first] = charts.Square(pair.items)
    counts = charts.bars(
        "Gold per label", [charts.Bar(code, each.count) for code, each in found.labels.items()]
    )
    overlaps = charts.heat_map("Overlaps", codes, codes, cells)
    figures = [
        Figure(
            "Gold per label", "Over all items, of which the queue brings hard ones first.", "labels", counts
        ),
        Figure("Overlaps", "How often two labels stand together.", "overlaps", overlaps),
    ]
    if not found.too_few:
        note = "The evaluation set is random, so these are the frequencies to quote."
        figures.append(by_label("Share in the evaluation set", note, "evaluation_share", charts.percentage))
        figures.append(by_label("Share in all items", "Of all gold so far.", "share", charts.percentage))
    if found.histograms:
        figures.append(by_label("Table size by label", "Mean of rows times columns.", "size"))
        figures.append(
            by_label("Cell length by label", "Mean tokens in a cell that holds text.", "cell_tokens")
        )
        figures.append(by_label("Caption length by label", "Mean tokens in a caption.", "caption_tokens"))
    return figures


def _range(each: Bin) -> str:
    if each.high is None:
        return f"{each.low}+"
    return str(each.low) if each.low == each.high else f"{each.low}–{each.high}"
