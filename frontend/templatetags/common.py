"""Filters that every template has."""

import math
from collections.abc import Iterable
from typing import Any

import msgspec
from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from annotation.models.items import Origin, Status

register = template.Library()
ORIGINS: dict[str, str] = {
    Origin.AGREED: "every group gave these labels",
    Origin.HARMONIZED: "a harmonizer decided",
    Origin.IMPORTED: "the labels came in a file",
    Origin.ALIGNED: "taken from the published article",
    Origin.CONFIRMED: "one expert and the model gave these labels",
    Origin.ACCEPTED: "the model alone gave these labels",
}


@register.filter
def percent(fraction: float | None, digits: int = 1) -> str:
    """Out of 100, without the sign. An undefined figure is never shown as a number."""
    if not isinstance(fraction, int | float) or math.isnan(fraction):
        return format_html(
            '<span class="undefined" title="{0}" role="img" aria-label="{0}">–</span>', "undefined"
        )
    return f"{100 * fraction:.{digits}f}"


@register.filter
def chips(codes: list[str] | None) -> SafeString:
    return format_html_join(" ", '<span class="chip">{}</span>', ([code] for code in codes or []))


@register.filter
def status_name(status: str) -> str:
    return Status(status).label


@register.filter
def origin_meaning(origin: str) -> str:
    return ORIGINS.get(origin, "")


@register.simple_tag
def origins_explained(items: Iterable[Any]) -> str:
    """One line on the origins of these items' gold."""
    shown = {item.gold_origin for item in items}
    meanings = [(origin.title(), meaning) for origin, meaning in ORIGINS.items() if origin in shown]
    line = format_html_join(" ", "<b>{}</b>: {}.", meanings)
    return format_html('<p class="muted small">{}</p>', line) if meanings else ""


@register.filter
def page_data(value: Any, element_id: str) -> SafeString:
    """Like json_script, for anything that the API can return; `pageData` in dom.js reads it."""
    json = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    return format_html('<script type="application/json" id="{}">{}</script>', element_id, mark_safe(json))
