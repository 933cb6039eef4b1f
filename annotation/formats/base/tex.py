"""LaTeX formulas as MathML."""

import re

from latex2mathml.converter import convert
from lxml import etree

from annotation.formats.base.text import Element, empty

LONGEST = 5000
DELIMITED = re.compile(
    r"\s*(?:\$\$?|\\[(\[]|\\begin{(?:equation|displaymath|math)\*?})(.*?)(?:\$\$?|\\[)\]]|\\end{\w+\*?})\s*",
    re.DOTALL,
)


def replace_with_mathml(element: Element) -> None:
    """Of an element whose text is LaTeX. What can't be converted stays as written, and makes a doubt."""
    # PubMed Central wraps each formula in a whole document.
    source = (element.text or "").rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    if len(source) < LONGEST and (match := DELIMITED.fullmatch(source)):
        source = match[1]
    empty(element, "math")
    if (converted := _converted(source.strip())) is None:
        etree.SubElement(element, "tex").text = source
    else:
        element.extend(converted)


def _converted(source: str) -> list[Element] | None:
    if len(source) >= LONGEST or re.search(r"\\(?:def|(?:re)?newcommand)", source):
        return None
    try:
        math = etree.fromstring(convert(source.replace("<", r"\lt ").replace(">", r"\gt ")))
    except Exception:  # the converter's errors share no narrower base
        return None
    # A command that it doesn't know comes through as it was written.
    return None if any("\\" in (part.text or "") for part in math.iter()) else list(math)
