"""Named URLs for scripts, which fill in an id only once they know it."""

import re

from django import template
from django.urls import get_script_prefix, reverse
from django.utils.html import json_script
from django.utils.safestring import SafeString

from frontend.routing import PAGES

register = template.Library()
PARAMETER = re.compile(r"<\w+:(\w+)>")


def _pattern(path: str, slug: str) -> str:
    return get_script_prefix() + PARAMETER.sub(r"{\1}", path).replace("{slug}", slug)


@register.simple_tag
def url_pattern(name: str, slug: str = "{slug}") -> str:
    """A page's URL with its parameters in braces, as a form's `data-then` takes it."""
    return _pattern(next(page.path for page in PAGES if page.name == name), slug)


@register.simple_tag
def script_urls(slug: str) -> SafeString:
    """What `pageUrl` in js/common/dom.js reads."""
    patterns = {page.name: _pattern(page.path, slug) for page in PAGES if slug and page.role}
    return json_script(patterns | {"sign_in": reverse("sign_in")}, "page-urls")
