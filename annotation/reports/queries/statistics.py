"""What a project's corpus looks like. Twins count once, and labels are those of the gold revealed."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from annotation.common.queries.counting import count_of
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.items import Item
from annotation.models.projects import Member, Project
from annotation.models.statistics import TokenTotals
from annotation.reports.queries.tallies import CLUSTER, counted, flag
from modelling.scoring.agreement import MISSING, marks_of
from modelling.scoring.bootstrap import Estimate, Weights, estimate
from modelling.scoring.metrics import ratio
from modelling.scoring.quality import too_few

COUNT_TOKENS = "count_tokens"
# Where each bin of a histogram starts.
ROW_BINS = (0, 6, 11, 21, 36, 51, 101, 501)
COLUMN_BINS = (0, *range(2, 9), 11, 16)
CELL_BINS = (1, 2, 3, 4, 6, 11, 21, 51)
CAPTION_BINS = (0, 1, 3, 5, 11, 21, 51)


class Bin(Struct):
    low: int
    high: int | None  # included; the last bin has no end
    count: int
    cumulative: float | None  # the share in this bin and those before


class LabelStatistics(Struct):
    count: int
    share: Estimate  # of the gold on which the label could be chosen
    evaluation_share: Estimate
    size: Estimate  # mean of rows times columns
    cell_tokens: Estimate  # mean over the cells that hold text
    caption_tokens: Estimate


class Overlap(Struct):
    first: str
    second: str
    items: int


class Statistics(Struct):
    items: int
    gold: int
    several_labels: int
    evaluation_gold: int
    too_few: bool  # in the evaluation set, to quote its shares
    uncounted: int  # tables that the token figures lack until `POST statistics/tokens/` has run
    labels: dict[str, LabelStatistics]
    overlaps: list[Overlap]
    histograms: dict[str, list[Bin]]  # rows, columns, cell_tokens and caption_tokens, over all tables


def awaiting_count(project: Project) -> QuerySet[Item]:
    """Tables that lack a token count, and twins that have one."""
    due = project.items.filter(Q(twin_of=None, tokens=None) | Q(twin_of__isnull=False, tokens__isnull=False))
    return due if project.kind == Project.Kind.TABLE else due.none()


def statistics(member: Member) -> Statistics:
    project, codes = member.project, [label.code for label in member.project.scheme.active]
    gold = revealed_items(member).filter(twin_of=None, gold__isnull=False)
    keys = [CLUSTER, flag(Q(evaluation=True)), F("gold"), F("gold_version")]
    sums = [Coalesce(f"tokens__{name}", 0) for name in ("cells", "in_cells", "in_caption")]
    found = counted(gold, keys, [F("rows") * F("columns"), flag(Q(tokens__isnull=False)), *sums])
    clusters, evaluation, masks, versions, items, size, captions, cells, in_cells, in_captions = found
    marks, drawn = marks_of(project.scheme, masks, versions), evaluation == 1
    chosen, known = marks == 1, marks != MISSING

    def mean(rows: NDArray, part: NDArray, whole: NDArray) -> Estimate:
        weights = Weights(np.ones(rows.sum()), clusters[rows])
        return estimate(ratio(*(weights @ np.c_[part[rows], whole[rows]]).T))

    labels = {
        code: LabelStatistics(
            count=int(items @ has),
            share=mean(offered, items * has, items),
            evaluation_share=mean(offered & drawn, items * has, items),
            size=mean(has, size, items),
            cell_tokens=mean(has & (cells > 0), in_cells, cells),
            caption_tokens=mean(has & (captions > 0), in_captions, captions),
        )
        for code, has, offered in zip(codes, chosen.T, known.T, strict=True)
    }
    together = (chosen.T * items) @ chosen
    rows, columns, shapes = counted(project.items.filter(twin_of=None), [F("rows"), F("columns")])
    tokens = TokenTotals.objects.filter(project=project).first() or TokenTotals()
    histograms = {
        "rows": _histogram(ROW_BINS, rows, shapes),
        "columns": _histogram(COLUMN_BINS, columns, shapes),
        "cell_tokens": _histogram(CELL_BINS, [*map(int, tokens.cells)], [*tokens.cells.values()]),
        "caption_tokens": _histogram(CAPTION_BINS, [*map(int, tokens.captions)], [*tokens.captions.values()]),
    }
    return Statistics(
        items=int(shapes.sum()),
        gold=int(items.sum()),
        several_labels=int(items @ (chosen.sum(1) > 1)),
        evaluation_gold=int(items @ drawn),
        too_few=too_few(items @ drawn, clusters[drawn]),
        uncounted=count_of(awaiting_count(project)),
        labels=labels,
        overlaps=[
            Overlap(codes[one], codes[other], int(together[one, other]))
            for one, other in combinations(range(len(codes)), 2)
            if together[one, other]
        ],
        histograms=histograms if project.kind == Project.Kind.TABLE else {},
    )


def _histogram(starts: Sequence[int], values: ArrayLike, counts: ArrayLike) -> list[Bin]:
    sizes, _ = np.histogram(values, [*starts, np.inf], weights=counts)
    ends = [*(start - 1 for start in starts[1:]), None]
    return [
        Bin(low, high, int(size), float(so_far / sizes.sum()) if sizes.any() else None)
        for low, high, size, so_far in zip(starts, ends, sizes, sizes.cumsum(), strict=True)
    ]
