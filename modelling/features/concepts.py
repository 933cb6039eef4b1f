"""The subjects that a cell's words point to. They are listed in concepts.txt, and no label is."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

LONGEST_AFFIX = 14


@cache
def lexicon() -> dict[str, list[str]]:
    entries = defaultdict(list)
    for line in files(__package__).joinpath("concepts.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            subject, words = line.split(":")
            for word in words.split():
                entries[word].append(subject)
    return dict(entries)


@lru_cache(maxsize=1 << 15)
def word_subjects(word: str) -> frozenset[str]:
    if len(word) > 8 and not word.strip("acgtu"):
        return frozenset({"sequence"})
    cuts = range(2, min(len(word), LONGEST_AFFIX) + 1)
    entries = [word, *(word[:cut] + "-" for cut in cuts), *("-" + word[-cut:] for cut in cuts)]
    return frozenset(subject for entry in entries for subject in lexicon().get(entry, ()))


@lru_cache(maxsize=1 << 14)
def subjects(text: str) -> frozenset[str]:
    """`text` is in lower case, with digits as 0 and spaces between its pieces."""
    pieces = text.split()
    runs = {*map("".join, pairwise(pieces)), *map("".join, zip(pieces, pieces[1:], pieces[2:], strict=False))}
    units = (lexicon()[run] for run in runs & lexicon().keys() if not run.isalpha())
    return frozenset().union(*map(word_subjects, set(pieces)), *units)
