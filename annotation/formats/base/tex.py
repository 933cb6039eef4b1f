"""LaTeX formulas as MathML."""

import re

from latex2mathml.converter import convert
from lxml import etree

from annotation.formats.base.text import Element, empty

LONGEST = 5000
DOLLAR = re.compile(r"(?<!\\)\$")
# The converter would run a definition, lose the stroke of \not, and take "45% yield" for 45 and a comment.
UNSAFE = re.compile(r"\\(?:def|(?:re)?newcommand|not(?![a-z]))|\d ?%")
DELIMITED = re.compile(
    r"\s*(?:\$\$?|\\[(\[]|\\begin{(?:equation|displaymath|math)\*?})(.*?)(?:\$\$?|\\[)\]]|\\end{\w+\*?})\s*",
    re.DOTALL,
)


def replace_with_mathml(element: Element) -> None:
    """Of an element whose text is LaTeX. What can't be converted stays as written, and makes a doubt."""
    # PubMed Central wraps each formula in a whole document.
    source = (element.text or "").rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    if len(source) < LONGEST and (match := DELIMITED.fullmatch(source)) and not DOLLAR.search(match[1]):
        source = match[1]
    elif len(pieces := DOLLAR.split(source.strip())) > 2:  # text with formulas in it: $^{13}$C NMR
        source = "".join(p if n % 2 or not p else rf"\text{{{p}}}" for n, p in enumerate(pieces))
    empty(element, "math")
    if (converted := _converted(source.strip())) is None:
        etree.SubElement(element, "tex").text = source
    else:
        element.extend(converted)


def _converted(source: str) -> list[Element] | None:
    if len(source) >= LONGEST or UNSAFE.search(source):
        return None
    try:
        math = etree.fromstring(convert(source.replace("<", r"\lt ").replace(">", r"\gt ")))
    except Exception:  # the converter's errors share no narrower base
        return None
    # A command that it doesn't know comes through as it was written.
    return None if any("\\" in (part.text or "") for part in math.iter()) else list(math)
