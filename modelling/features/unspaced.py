"""Chinese and Japanese, which put no space between words.

The terms in glossary.txt are read as their English, so that cue words, subjects and models that learned from
English tables apply. Other Han characters stand alone, and pairs of neighbours make words of them.
"""

import re
from functools import cache
from importlib.resources import files

from modelling.core.tokenizer import HAS_UNSPACED, UNSPACED, UNSPACED_WORD

GAP = re.compile(rf"(?<=[{UNSPACED}]) +(?=[{UNSPACED}])")  # headers are often set wide: 熔 点
LABEL = re.compile(r"^([\[【(]?)表(?= ?\d)")


@cache
def glossary() -> dict[str, str]:
    lines = files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines()
    entries = (line.split(":") for line in lines if not line.startswith("#"))
    return {term: english for english, terms in entries for term in terms.split()}


@cache
def terms() -> re.Pattern[str]:
    return re.compile("|".join(sorted(glossary(), key=len, reverse=True)))


def spaced(text: str) -> str:
    """Takes NFKC. Text without Han or kana comes back as it is, so earlier models read it as they did."""
    if text.isascii() or not HAS_UNSPACED.search(text):
        return text
    text = LABEL.sub(r"\1Table ", GAP.sub("", text))
    return UNSPACED_WORD.sub(r" \g<0> ", terms().sub(lambda term: f" {glossary()[term[0]]} ", text))
