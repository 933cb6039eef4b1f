"""The names and structures that a document gives its numbered examples and compounds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from modelling.records.vocabulary import CODE, COMPOUND, EXAMPLE, NUMBER_WORD, SAMPLE_WORDS

Key = tuple[str, str]  # the kind of subject, such as "reference example", and its number

MORPHEME = re.compile(
    r"(?i)yl|phen|benz|meth|hydrox|chlor|fluor|brom|amin[oe]|amide|azol|pyr[ri]|piper|carb|sul[fp]|oxy|acid"
    r"|cyclo|indol|quin|[基酸胺酮]"
)
PROSE = re.compile(
    r"(?i)\b(?:the|was|were|is|are|of|with|to|in|for|from|by|and|or|using|on|assay|synthesis|preparation"
    r"|test)\b"
    r"|\d ?(?:g|mg|ml|mmol)\b"
)
SUBJECT = re.compile(rf"({SAMPLE_WORDS}|(?i:{NUMBER_WORD})[. ]*)?({CODE})\.?")
NUMBERED = re.compile(rf"[\[<(【]?({SAMPLE_WORDS}) ?({CODE})(?![\w-])[\]>)】]?[\s.:)–—-]*(.*)")
MAKING = re.compile(
    r"(?i)(?:(?:\d+\. )?(?:the )?(?:preparation|synthesis|production|herstellung|préparation)(?: of| von"
    r"| de)?:? )"
)
ALIAS = re.compile(rf"[ ,]*[(\[]({SAMPLE_WORDS})?({CODE})[)\]][.:]?$")
FIRST_STEP = re.compile(r"(?i) ?[\[(]?\bstep (?:1|a)\b.*")
KIND_WORDS = [
    (re.compile(pattern), word)
    for pattern, word in (
        (NUMBER_WORD, ""),
        (EXAMPLE, "example"),
        (COMPOUND, "compound"),
        ("ref|reference", "reference"),
        ("comparative|comparison", "comparative"),
        ("working|practical|inventive", ""),
        ("prep|preparations?", "preparation"),
    )
]
LONGEST_NAME = 400


def is_chemical_name(text: str) -> bool:
    if not 8 < len(text) < LONGEST_NAME or PROSE.search(text):
        return False
    return len(MORPHEME.findall(text)) > 1 and (
        re.search(r"[\d)\]]-|-[\d(\[]", text) is not None or text.count(" ") < 3
    )


@lru_cache(4096)
def subject_key(subject: str, heading: str = "") -> Key | None:
    """The same for "Example 7", "Ex. 7", and 7 under the heading "Example No."."""
    if not (match := SUBJECT.fullmatch(subject)):
        return None
    return _key(match[1] or heading, match[2])


def _key(kind: str, code: str) -> Key:
    return _plain_kind(kind), re.sub(r"[\s()]", "", code)


@lru_cache(256)
def _plain_kind(kind: str) -> str:
    words = []
    for word in re.findall(r"[^\W\d]+", kind.casefold()):
        words.append(next((plain for pattern, plain in KIND_WORDS if pattern.fullmatch(word)), word))
    plain = " ".join(filter(None, words))
    return "compound" if plain == "test compound" else plain


def names_in_text(passages: Iterable[str]) -> Iterator[tuple[Key, str]]:
    """From "Example 7: NAME", from "Example 7" over a name, and from "Preparation of NAME (Compound 12)"."""
    waiting: Key | None = None
    for text in passages:
        key, waiting = waiting, None
        if len(text) > LONGEST_NAME:
            continue
        if numbered := NUMBERED.match(text):
            key, text = _key(numbered[1], numbered[2]), numbered[3]
            if not text:
                waiting = key
                continue
        elif key is None and not text.endswith((")", "]", ").", "):")):
            continue
        text = FIRST_STEP.sub("", text)
        text = text[making.end() :] if (making := MAKING.match(text)) else text
        alias = ALIAS.search(text)
        name = (text[: alias.start()] if alias else text).strip(" .:")
        if is_chemical_name(name):
            if key:
                yield key, name
            if alias and (alias[1] or (key and not alias[2].isalpha())):
                yield _key(alias[1] or "compound", alias[2]), name


class Directory:
    """What the document says of each subject. Where it says two different things, nothing is known."""

    def __init__(self, *sources: Iterable[tuple[Key, str]]) -> None:
        """An earlier source overrules a later one."""
        self.by_code: dict[str, dict[str, str]] = defaultdict(dict)
        for source in reversed(sources):
            said: dict[Key, dict[str, str]] = defaultdict(dict)
            for key, text in source:
                said[key].setdefault("".join(text.split()), text)
            for (kind, code), texts in said.items():
                self.by_code[code][kind] = next(iter(texts.values())) if len(texts) == 1 else ""

    def find(self, key: Key | None) -> str:
        if key is None or not (kinds := self.by_code.get(key[1])):
            return ""
        kind, code = key
        if kind in kinds:
            return kinds[kind]
        # Example 5 need not be Compound 5, but there is only one I-a-5, and a bare "No. 5" may be either.
        plain = {"", "example", "compound"}
        distinctive = re.match(r"[A-Z]+-", code)
        others = {
            text
            for other, text in kinds.items()
            if other in plain and (distinctive or {kind, other} == {"", "compound"} or not kind)
        }
        return others.pop() if kind in plain and len(others) == 1 else ""
