"""What cells and columns look like, whatever they say. Text comes as `anatomy.pieces` gives it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2

ZEROS = str.maketrans("123456789", "0" * 9)
NUMBER = re.compile(r"(?:[<>~-] )?(\d{1,9})(?: \. (\d{1,9}))?(?= |$)")


def magnitude(count: float) -> int:
    return round(log2(count + 1))


def value(number: re.Match[str]) -> float:
    return float(f"{number[1]}.{number[2] or 0}")


@lru_cache(maxsize=1 << 14)
def shape(text: str) -> str:
    """`Mp 120 . 5` is `Aa000.0`."""
    runs = re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", text[:40].translate(ZEROS)))
    return re.sub(r"a( a)+", "aa", runs).replace(" ", "")[:12]


def number_sizes(text: str) -> set[str]:
    return {
        f"{len(number[2] or '')} {round(3 * log2(value(number) + 0.01))}" for number in NUMBER.finditer(text)
    }


def column_traits(texts: Sequence[str], height: int) -> list[str]:
    """The type, range, precision and order of a column's values. The first trait is its type."""
    if not texts:
        return ["empty"]  # as under "Structure", where the drawings are
    numbers = [number for text in texts if (number := NUMBER.match(text))]
    common = Counter(map(shape, texts)).most_common(1)[0][0]
    variety = f"variety {round(3 * len(set(texts)) / len(texts))}"
    if 2 * len(numbers) <= len(texts):
        kind = f"text {magnitude(sum(map(len, texts)) / len(texts))}"
        return [kind, common, f"{kind} {variety}", f"{kind} filled {round(2 * len(texts) / height)}"]
    values = [value(number) for number in numbers]
    decimals = Counter(len(number[2] or "") for number in numbers).most_common(1)[0][0]
    low, middle, high = (round(1.5 * log2(sorted(values)[at] + 0.01)) for at in (0, len(values) // 2, -1))
    directions = sorted({after > before for before, after in pairwise(values) if after != before})
    kind = f"number {decimals} {middle // 3}"
    traits = [kind, common, f"{kind} {variety}", f"{kind} rises {directions}", f"{decimals} median {middle}"]
    traits += [f"range {low // 2} {high // 2}", f"{decimals} spread {min(high - low, 16) // 2}"]
    is_whole = 98 < sum(values) < 102 or 198 < sum(values) < 202  # percentages, perhaps with their total
    return [*traits, "whole"] if is_whole else traits
