"""Charts as inline SVG, coloured by css/charts.css. A screen reader gets each chart's figures as its text."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import escape, format_html_join
from django.utils.safestring import SafeString, mark_safe

WIDTH, HEIGHT = 520, 230
LEFT, RIGHT, TOP, BOTTOM = 52, WIDTH - 20, 10, HEIGHT - 40  # the plot of a chart with two axes
LETTER = 7.5  # the width of an average one
COLOURS = 6
Format = Callable[[float], str]


class Bar(NamedTuple):
    label: str
    value: float | None  # None is undefined
    low: float | None = None
    high: float | None = None


class Point(NamedTuple):
    x: float
    y: float | None
    low: float | None = None
    high: float | None = None


class Square(NamedTuple):
    value: int
    url: str = ""


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def percentage(fraction: float) -> str:
    return f"{round(100 * fraction, 1):g}%"


@dataclass
class _Axis:
    """Round ticks that cover the values, and where a value falls between two positions."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> "_Axis":
        low, high = min(values, default=0), max(values, default=1)
        if low == high:
            low, high = (low, 1) if high < 1 else (low - 1, high)
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(n * power for n in (1, 2, 5, 10, 20) if 5.001 * n * power >= high - low)
        if all(isinstance(value, int) for value in values):
            step = max(step, 1)
        steps = range(math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)) + 1)
        return cls([n * step for n in steps], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


def _tag(name: str, kind: str, *children: str, **attributes: object) -> SafeString:
    """Children and attributes are escaped, unless this function made them."""
    written = "".join(
        f' {key.replace("_", "-")}="{round(value, 1) if isinstance(value, int | float) else escape(value)}"'
        for key, value in ({"class": kind} | attributes).items()
        if value != ""
    )
    inside = "".join(child if isinstance(child, SafeString) else escape(child) for child in children)
    return mark_safe(f"<{name}{written}>{inside}</{name}>")


def _chart(title: str, height: float, marks: Sequence[str], figures: Sequence[str]) -> SafeString:
    label = f"{title}. {'; '.join(figures)}"
    return _tag("svg", "chart", *marks, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=label)


def _figure(mark: Bar | Point, show: Format) -> str:
    _, value, low, high = mark
    if value is None:
        return "no data"
    return show(value) + ("" if low is None or high is None else f" ({show(low)}–{show(high)})")


def _extent(marks: Sequence[Bar | Point]) -> list[float]:
    return [value for _, *values in marks for value in values if isinstance(value, int | float)]


def _shortened(label: str, letters: int = 22) -> str:
    return label if len(label) <= letters else label[: letters - 1] + "…"


def _frame(y: _Axis, show: Format, x_title: str) -> list[SafeString]:
    marks = [_tag("text", "middle muted", x_title, x=(LEFT + RIGHT) / 2, y=HEIGHT - 8)]
    for tick in y.ticks:
        marks.append(_tag("line", "rule", x1=LEFT, x2=RIGHT, y1=y(tick), y2=y(tick)))
        marks.append(_tag("text", "end muted", show(tick), x=LEFT - 6, y=y(tick)))
    return marks


def bars(title: str, rows: Sequence[Bar], show: Format = number) -> SafeString:
    """Horizontal bars from zero, each with its figure and, where given, its interval."""
    figures = [_figure(row, show) for row in rows]
    left = 10 + LETTER * max((len(_shortened(row.label)) for row in rows), default=0) * 1.15
    right = WIDTH - 14 - LETTER * max(map(len, figures), default=0)
    x, bottom = _Axis.covering([0, *_extent(rows)], left, right), 24 * len(rows)
    marks = []
    for tick in x.ticks:
        marks.append(_tag("line", "rule", x1=x(tick), x2=x(tick), y1=0, y2=bottom))
        marks.append(_tag("text", "middle muted", show(tick), x=x(tick), y=bottom + 10))
    for index, (label, value, low, high) in enumerate(rows):
        y = 24 * index + 12
        marks.append(_tag("text", "end", _shortened(label), x=left - 8, y=y))
        marks.append(_tag("text", "end", figures[index], x=WIDTH, y=y))
        if value is not None:
            marks.append(
                _tag("rect", "bar", x=x(min(value, 0)), y=y - 7, width=abs(x(value) - x(0)), height=14)
            )
        if low is not None and high is not None:
            marks.append(_tag("path", "interval", d=f"M{x(low):.1f} {y - 4}v8m0-4H{x(high):.1f}m0-4v8"))
    spoken = [f"{row.label}: {figure}" for row, figure in zip(rows, figures, strict=True)]
    return _chart(title, bottom + 20, marks, spoken)


def histogram(
    title: str,
    bins: Sequence[Bar],
    x_title: str = "",
    show: Format = number,
    cumulative: Sequence[float] = (),
) -> SafeString:
    """Upright bars, one for each bin; its label names the bin's range. `cumulative` shares stand below."""
    y = _Axis.covering([0, *_extent(bins)], BOTTOM, TOP)
    width = (RIGHT - LEFT) / max(len(bins), 1)
    every = math.ceil((max((len(each.label) for each in bins), default=0) * 0.85 * LETTER + 4) / width)
    marks, figures = _frame(y, show, x_title), [f"{each.label}: {_figure(each, show)}" for each in bins]
    for index, each in enumerate(bins):
        left, top, tip = LEFT + index * width, y(each.value or 0), _tag("title", "", figures[index])
        marks.append(
            _tag("rect", "bar", tip, x=left + 1, y=top, width=max(width - 2, 1), height=BOTTOM - top)
        )
        if index % every == 0:
            marks.append(_tag("text", "middle muted", each.label, x=left + width / 2, y=BOTTOM + 12))
    for index, share in enumerate(cumulative):
        middle = LEFT + (index + 0.5) * width
        marks.append(_tag("text", "middle", f"{math.floor(round(100 * share, 6))}%", x=middle, y=HEIGHT - 8))
        figures[index] += f", {percentage(share)} up to here"
    if cumulative:
        marks.append(_tag("text", "end muted", "So far", x=LEFT - 6, y=HEIGHT - 8))
    return _chart(title, HEIGHT, marks, figures)


def lines(
    title: str,
    series: Mapping[str, Sequence[Point]],
    x_title: str = "",
    show: Format = number,
    show_x: Format = number,
) -> SafeString:
    """A line for each name, in a band where its points have intervals. Undefined points are left out."""
    points = [point for line in series.values() for point in line]
    x = _Axis.covering([point.x for point in points], LEFT, RIGHT)
    y = _Axis.covering(_extent(points), BOTTOM, TOP)
    marks, figures = _frame(y, show, x_title), []
    marks += [_tag("text", "middle muted", show_x(tick), x=x(tick), y=BOTTOM + 12) for tick in x.ticks]
    for index, (name, line) in enumerate(series.items()):
        drawn = [
            (x(p.x), y(p.y), f"{name}, {show_x(p.x)}: {_figure(p, show)}") for p in line if p.y is not None
        ]
        band = [f"{x(p.x):.1f},{y(p.high):.1f}" for p in line if p.high is not None]
        band += [f"{x(p.x):.1f},{y(p.low):.1f}" for p in reversed(line) if p.low is not None]
        shapes = [
            _tag("polygon", "band", points=" ".join(band)),
            _tag("polyline", "line", points=" ".join(f"{cx:.1f},{cy:.1f}" for cx, cy, _ in drawn)),
            *(_tag("circle", "", _tag("title", "", tip), cx=cx, cy=cy, r=2.5) for cx, cy, tip in drawn),
        ]
        marks.append(_tag("g", f"series-{index % COLOURS}", *shapes))
        figures += [tip for *_, tip in drawn]
    keys = format_html_join(
        "", '<span class="series-{}">{}</span>', ((i % COLOURS, n) for i, n in enumerate(series))
    )
    legend = _tag("p", "legend", keys, aria_hidden="true") if len(series) > 1 else ""
    return _tag("div", "", legend, _chart(title, HEIGHT, marks, figures))


def heat_map(
    title: str, rows: Sequence[str], columns: Sequence[str], cells: dict[tuple[str, str], Square]
) -> SafeString:
    """Counts by (row, column), darker where larger. A cell with a url is a link."""
    left = 10 + LETTER * max((len(_shortened(row)) for row in rows), default=0) * 1.15
    top = 16 + 0.8 * LETTER * max((len(_shortened(column)) for column in columns), default=0)
    width = min((WIDTH - left - 30) / max(len(columns), 1), 64)
    most = max((cell.value for cell in cells.values()), default=0)
    marks = [
        _tag("text", "end", _shortened(row), x=left - 8, y=top + 28 * i + 13) for i, row in enumerate(rows)
    ]
    for j, column in enumerate(columns):
        x = left + j * width
        place = f"translate({x + width / 2 - 4:.1f} {top - 8:.1f}) rotate(-45)"
        marks.append(_tag("text", "", _shortened(column), transform=place))
        for i, row in enumerate(rows):
            count, url = cells.get((row, column), Square(0))
            shade, y = math.ceil(4 * math.sqrt(count / most)) if count else 0, top + 28 * i
            box = _tag("rect", f"heat-{shade}", x=x, y=y, width=width - 2, height=26, rx=3)
            if count:
                label = f"{row} and {column}: {count}"
                inside = (
                    _tag("title", "", label),
                    box,
                    _tag("text", "middle", number(count), x=x + width / 2 - 1, y=y + 13),
                )
                box = _tag("a", "", *inside, href=url) if url else _tag("g", "", *inside, role="img")
            marks.append(box)
    view = f"0 0 {WIDTH} {top + 28 * len(rows):.0f}"
    return _tag("svg", "chart", *marks, viewBox=view, role="group", aria_label=title)
