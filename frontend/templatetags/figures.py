"""Figures with their intervals."""

from functools import partial

from django import template
from django.utils.html import format_html

from frontend.templatetags.common import percent
from modelling.scoring.agreement import Figures
from modelling.scoring.metrics import Interval

register = template.Library()


@register.filter
def coefficient(value: float | None) -> str:
    """Kappa or alpha, which are not percentages."""
    return percent(None) if value is None else f"{value:.2f}".replace("-", "−")


@register.simple_tag
def estimate(value: float | None, interval: Interval | None, measure: str = "f1") -> str:
    chance_corrected = measure in ("kappa", "alpha")
    ends = ""
    if interval:
        low, high = interval
        show = coefficient if chance_corrected else partial(percent, digits=int(high - low < 0.1))
        ends = f"{show(low)}{' to ' if low < 0 else '–'}{show(high)}"
    shown = coefficient(value) if chance_corrected else percent(value)
    return format_html('{} <span class="range {}">{}</span>', shown, measure, ends)


@register.filter
def figure(figures: Figures, measure: str) -> str:
    return estimate(getattr(figures, measure), figures.intervals[measure], measure)


# A template's `.items` and `.values` would find a group or label of that name in place of the method.
register.filter("pairs", lambda mapping: mapping.items())
register.filter("values", lambda mapping: mapping.values())
