"""How much a text reads as people's names, and how much as the terms of a subject."""

import re

from textblob.en import lexicon

from modelling.roles.lists import WORDS, cues

GIVEN = frozenset(WORDS["given name"])
PARTICLES, DEGREES = frozenset(WORDS["name particle"]), frozenset(WORDS["degree"])
FUNCTION_WORDS = frozenset(WORDS["function word"])
ENDINGS = tuple(WORDS["technical ending"])
INSTITUTION = re.compile(cues("word")["institution"])
WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
ACRONYM = re.compile("[b-df-hj-np-tv-xz]{4,}")
DOTTED_DEGREE = re.compile(r"\b(?:Ph\.? ?D|M\.D|[BM]\.Sc)\b\.?|https?://\S+|\S+@\S+")
BETWEEN_PEOPLE = re.compile(r"[,;:&·•|/()\d*∗†‡§¶]| [–—-] |\b(?:and|AND|und|et|[Bb]y)\b")


def is_common(word: str) -> bool:
    return word.lower() in lexicon and word.title() not in GIVEN


def is_person(words: list[str]) -> bool:
    """Two to five capitalised words or initials, with an initial or a word that is no ordinary one."""
    names = [word for word in words if word.lower() not in PARTICLES or len(word) == 1]
    spelt = [word.lower() for word in names if len(word) > 1]
    return (
        2 <= len(names) <= 5
        and all(word[0].isupper() or word[:3] in ("al-", "el-") for word in names)
        and not any(
            INSTITUTION.match(word) or word in FUNCTION_WORDS or ACRONYM.fullmatch(word) for word in spelt
        )
        and (0 < len(spelt) < len(names) or any(not (is_common(w) or w.endswith(ENDINGS)) for w in spelt))
    )


def name_marks(text: str) -> list[float]:
    pieces = [
        [word for word in WORD.findall(piece) if word.lower() not in DEGREES and not _is_mark(word)]
        for piece in BETWEEN_PEOPLE.split(DOTTED_DEGREE.sub("", text))
    ]
    pieces = [piece for piece in pieces if piece]
    people = [piece for piece in pieces if is_person(piece)]
    words = [word for piece in pieces for word in piece if len(word) > 1]
    count, share = max(len(words), 1), sum(map(len, people)) / max(sum(map(len, pieces)), 1)
    return [
        share,
        share > 0.75,
        min(len(people), 4) / 4,
        bool(people) and people[0] is pieces[0],
        any(person[0].partition("-")[0].title() in GIVEN for person in people),
        any(len(word) == 1 for person in people for word in person),
        sum(word.title() in GIVEN for word in words) / count,
        sum(map(is_common, words)) / count,
        sum(word[0].isupper() and not is_common(word) for word in words) / count,
        sum(word.lower().endswith(ENDINGS) for word in words) / count,
        sum(word.lower() in FUNCTION_WORDS for word in words) / count,
    ]


def _is_mark(word: str) -> bool:
    return len(word) == 1 and word.islower()
