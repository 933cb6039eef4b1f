"""A tokenizer for chemistry, in the manner of OSCAR4: punctuation is split off, chemical names stay whole."""

import re
from functools import lru_cache

LONGEST = 400  # a longer run without a space, such as a sequence, is left whole
PAIRS = {"(": ")", "[": "]", "{": "}"}
LEADING = "=<>→\"'‘’“”"
TRAILING = '.,;:!?™®"‘’“”'
ABBREVIATIONS = {"al.", "aq.", "ca.", "e.g.", "et.", "etc.", "i.e.", "vol.", "wt."}
OXIDATION_STATE = re.compile(r"\((0|I{1,3}|IV|VI{0,3})\)", re.IGNORECASE)
# These part a word when text stands on both sides. Sums split, charges and the signs in (+)- and (+/-) don't.
INFIX = re.compile(r"(?<=.)(?:[<>/]|(?<=\w)\+(?=\w)|(?<=[^\W\d]{2}):|:(?=[^\W\d]{2}))(?=.)")
RATIO = re.compile(r"(?<=[\d.]):(?=[\d.])")
RANGE = re.compile(r"\d+\.\d+(-)\d+\.\d+")
# A hyphen parts an ordinary word from what it qualifies: "HCl-treated", but not "2-chloro".
QUALIFIER = re.compile(r"(?<=\w\w)-(?=(?:[a-z]{3,}(?:ed|ing|ive|ent)|free|like|type|specific)$)")
HAN, HIRAGANA, KATAKANA = "\u3400-\u9fff", "\u3041-\u309f", "\u30a1-\u30fa\u30fc"
UNSPACED = HAN + HIRAGANA + KATAKANA
# Without a dictionary, the units of Chinese and Japanese are a Han character and a run of one kind of kana.
UNSPACED_WORD = re.compile(f"[{HAN}、。，；：（）]|[{HIRAGANA}]+|[{KATAKANA}]+")
HAS_UNSPACED = re.compile(f"[{UNSPACED}]")


def tokenize(text: str) -> list[str]:
    if not text.isascii() and HAS_UNSPACED.search(text):
        text = UNSPACED_WORD.sub(r" \g<0> ", text)
    return [token for word in text.split() for token in ((word,) if len(word) > LONGEST else split(word))]


@lru_cache(maxsize=1 << 16)
def split(word: str) -> tuple[str, ...]:
    tokens, waiting = [], [word]
    while waiting:
        part = waiting.pop()
        if cut := cut_of(part):
            waiting += filter(None, (part[cut[1] :], part[cut[0] : cut[1]], part[: cut[0]]))
        else:
            tokens.append(part)
    return tuple(tokens)


def cut_of(word: str) -> tuple[int, int] | None:
    """Where the first character to be split off starts and ends."""
    if len(word) < 2 or word.lower() in ABBREVIATIONS or OXIDATION_STATE.fullmatch(word):
        return None
    last = len(word) - 1
    partners = brackets(word)
    if word[0] in LEADING or (word[0] in PAIRS and partners.get(0, last) == last):
        return 0, 1
    if word[-1] in TRAILING or (word[-1] in PAIRS.values() and last not in partners.values()):
        return last, last + 1
    if numbers := RANGE.fullmatch(word):
        return numbers.span(1)
    match = INFIX.search(word) or QUALIFIER.search(word) or (None if "-" in word else RATIO.search(word))
    return match.span() if match else None


def brackets(word: str) -> dict[int, int]:
    """For each opening bracket that is closed, where."""
    partners, opened = {}, []
    for place, character in enumerate(word):
        if character in PAIRS:
            opened.append(place)
        elif opened and character in PAIRS.values():
            partners[opened.pop()] = place
    return partners
