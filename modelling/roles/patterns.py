"""Marks in a paragraph's text that point to a role, beyond those of the thesis."""

import re
from functools import lru_cache
from math import log1p

from textblob.en import lexicon

from modelling.roles.landmarks import CAPTION, NUMBERING, PARTS, named_part, unnumbered

NAME = r"[^\W\d_a-zа-я][^\W\d_A-Z](?:[^\W\d]|['’-])*+"
CAPITAL = r"[A-ZÀ-ÝА-ЯІЄ]"
COUNTRIES = (
    "USA|U\\.S\\.A|United States|UK|United Kingdom|England|Scotland|Ireland|Canada|Australia|New Zealand"
    "|China|Japan"
    "|Korea|Taiwan|Singapore|India|Pakistan|Iran|Israel|Turkey|Egypt|Saudi Arabia|Africa|Nigeria|Kenya"
    "|Ethiopia"
    "|Brazil|Mexico|Argentina|Chile|Colombia|Germany|France|Italy|Spain|Portugal|Netherlands|Belgium"
    "|Switzerland"
    "|Austria|Sweden|Norway|Denmark|Finland|Poland|Czech Republic|Hungary|Romania|Greece|Russia|Ukraine"
    "|Indonesia"
    "|Malaysia|Thailand|Vietnam"
)
OPENINGS = {
    "bracketed number": r"[\[(]\d{1,3}[\])]",
    "section number": r"\d{1,2}(?:\.\d{1,2})+",
    "bullet": r"[•·▪●○■\-–—]\s?",
    "footnote mark": r"[*†‡§¶#¥^]|[a-h]\)?\s",
    "affiliation mark": rf"(?:\d{{1,2}}|[a-h])[.)]?\s?{CAPITAL}",
    "surname and initials": rf"(?:\W?\d{{1,3}}\W{{0,2}}\s?)?(?:[a-z]{{2,3}} )*"
    rf"{NAME}(?: {NAME})?,? {CAPITAL}{{1,3}}\b",
    "initials and surname": rf"(?:\W?\d{{1,3}}\W{{0,2}}\s?)?(?:{CAPITAL}\.[ -]?)+{NAME}",
    "note": r"(?i:notes?|sources?|abbreviations?|legend|key)\s?[.:]|\*+\s?[pP]\s?[<≤]",
    "panel": r"\(?[A-Ha-h](?:[-–,] ?[A-Ha-h])?[).,:]\s",
    "lead-in": r"[^.:]{3,40}:\s+\S",
    "title label": r"(?i:(?:full |manuscript |article )?title)\s?:",
    "author label": r"(?i:authors?(?:\(s\))?\s?:|by\s)",
    "only names": rf"(?!.*(?:Univ|Instit|Depart|School|Lab|Cent|Group|Scien))(?:(?:{NAME}|{CAPITAL}\."
    rf"|van|der?|and|&)[\d*,;–· ]*){{2,}}+$",
    "lower case": r"[a-z]",
    "bracket": r"[\[<(].*[\]>)]$",
}
ANYWHERE = {
    "year in brackets": r"\((?:19|20)\d\d[a-z]?[),]|\((?:n\.d\.|in press)\)",
    "year as a field": r"[.,;] \(?(?:19|20)\d\d[a-z]?\)?\s?(?:[.,;:]|$)",
    "citation in text": r"[a-z.], (?:19|20)\d\d[a-z]?[;)]|\w ?\[\d+[\d,– -]*\]|\(\d{4}\) [a-z]",
    "volume": r"\d\s?\(\d[\d–-]*\)\s?[,:.]|\d[;:] ?\d+\s?[:(,–-]|\b[Vv]ol\. ?\d",
    "pages": r"[,:.] ?[A-Za-z]?\d+ ?[-–−] ?[A-Za-z]?\d+\.?(?:$| http| [dD][oO][iI]| \()|\bpp?\. ?\d",
    "doi": r"\b10\.\d{4,9}/|(?i:\bdoi\b)",
    "link": r"https?://|www\.",
    "et al": r"et al\b",
    "publisher": r"Journal|\bJ\.? [A-Z]|Press\b|Publish|Proc\w*\.? |\bIn:? [A-Z]|\b[Ee]ds?\.|Retrieved"
    r"|Available"
    r"|[Aa]ccessed|\b(?:Rev|Lett|Chem|Sci|Med|Res|Soc|Biol|Phys)\b|Springer|Wiley|Routledge|arXiv|PMID",
    "institution": r"(?i:univers|[ді]нститут|университет|університет)|Institu|Depart|Dept\b|Dipart"
    r"|Facult|School|College"
    r"|Laborat|Cent(?:er|re|ro)\b|Hospital|Division|Academy|\b(?:Inc|Ltd|GmbH|CNRS|Unit)\b",
    "country": rf"\b(?:{COUNTRIES})\b\W{{0,3}}(?:$|E-?mail|\S+@)",
    "postal code": r"\b\d{5,6}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\b(?:Street|Road|Avenue|Box)\b",
    "e-mail": r"\w@\w",
    "correspondence": r"(?i:correspond(?:ing author|ence)|e-?mail|\btel\b|phone|\bfax\b|orcid|contact:)",
    "author note": r"(?i:contributed equally|equal contribution|first authors|(?:present|current) address)",
    "degree": r"\b(?:Ph\.?D|M\.?D|M\.?Sc|MPH|Dr|Prof)\b",
    "front matter": r"(?i:^\W*(?:running|short) (?:head|title)|word count|^(?:received|accepted"
    r"|submitted|published|date"
    r"|version|draft|number of|words|jel|supervisor)\b|©|copyright|preprint|^\w+ (?:article|paper)$"
    r"|title page|^supp\w+ \w+(?: for)?\W*$)",
    "placeholder": r"(?i:\binsert\b|\b(?:about|near|around) here\b|\bhere\W*$)",
    "date": r"^\W*(?:\d{1,4}[-/. ]{1,2}){0,2}(?:(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov"
    r"|Dec)\w* )?[\d, ]{2,9}$",
    "acronyms": r"(?:\b[A-Z]{2}[\w-]*+[^A-Z]{1,12}){3}",
    "glossary": r"[A-Z]{2}\w*[,:=] [a-z][^.;]{3,60}[.;] \w*[A-Z]{2}\w*[,:=] ",
    "formula": r"[=∑∫√≈≤≥→]",
    "page number": r"[^\d\s,–-]\s?[. ]\s?S?\d{1,3}$",
    "marked names": rf"{NAME}[,.]? ?(?:\d{{1,2}}|[*†‡#]|[a-e](?=,))(?:[,*†\d]|$| and| &)",
    "measurement": r"NMR|HRMS|\bm/z|mmol|°C|\bmL\b|\bm\.?p\b",
    "compound": r"yl[)\]-]|\d,\d-\w|-\dH-|\(\d{1,2}[a-z]?\)\W?$",
    "own work": r"\b(?:[Ww]e|[Oo]ur|[Hh]ere(?:in)?,|[Tt]his (?:study|paper|work|article|review))\b",
    "refers to a float": r"[a-z(] ?(?:Fig(?:ure|\.)|Table|Scheme)s? S?\d",
    "legend words": r"\([A-Da-d]\)|(?i:error bars|scale bar|\b(?:dashed|dotted|solid) lines?"
    r"|adapted from|\baxis\b)",
    "copula": r"\b(?:is|are|was|were|has|have|had|be|can|will|may)\b",
    "about the draft": r"(?i:^this (?:is|paper|article|manuscript|document|version|draft)\b|\bplease\b)",
    "question": r"\?$",
    "open end": r"[,;]$",
    "and before the last": rf"(?:\band|&) (?:{CAPITAL}\S* ){{1,3}}\S+$",
}
OPENING_PATTERNS = [re.compile(pattern) for pattern in OPENINGS.values()]
PATTERNS = [re.compile(pattern) for pattern in ANYWHERE.values()]
INITIAL = re.compile(rf"\b{CAPITAL}(?:\.|{CAPITAL}?[,.;])")
FUNCTION_WORDS = frozenset("a an and as at by for from in of on that the this to with".split())  # noqa: SIM905


@lru_cache(maxsize=1024)  # a text is asked for again as its neighbours' neighbour
def marks(text: str) -> list[float]:
    part, alone = named_part(text)
    label = CAPTION.match(text)
    rest = text[label.end() :].lstrip() if label else "?"
    words = re.findall(r"[^\W\d_]{2,}", unnumbered(text))
    capitalised = [word for word in words if word[0].isupper()]
    count, tokens = max(len(words), 1), max(len(text.split()), 1)
    return [
        *(bool(pattern.match(text)) for pattern in OPENING_PATTERNS),
        *(bool(pattern.search(text)) for pattern in PATTERNS),
        *(part == name for name in PARTS),
        alone,
        bool(NUMBERING.match(text)),
        bool(label),
        len(rest) < 2 and bool(label),
        rest[:1] in ".:|–—-" or rest[:1].isupper(),
        bool(label) and rest[:1] in ".:|" and not rest[1:2].isdigit(),
        rest[:1].islower() or rest[:1] in (",", "("),
        text.endswith("."),
        text.endswith(":"),
        text[-1:].isalnum(),
        len(capitalised) / count,
        sum(word.lower() not in lexicon for word in capitalised) / count,  # names, mostly
        sum(word.lower() in FUNCTION_WORDS for word in words) / count,
        min(len(INITIAL.findall(text)) / tokens, 1),
        min(text.count(",") / tokens, 1),
        min(text.count(";") / tokens, 1),
        min(text.count(".") / tokens, 1),
        sum(map(str.isalpha, text)) / max(len(text), 1),
        log1p(len(re.findall(r"[a-zа-я)\]][.?!]\d* [A-ZА-Я]", text))) / 2,
    ]
