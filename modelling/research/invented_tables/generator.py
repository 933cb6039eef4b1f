"""Invented tables with known labels. The first-day model learns from these alone."""

import math
import random
import re
from collections.abc import Iterator
from textwrap import wrap

from modelling.core.tables import Table
from modelling.roles.lists import read_lists

FIELDS = read_lists("fields.txt", __package__)
RULES = FIELDS | read_lists("words.txt", __package__)
KINDS = read_lists("tables.txt", __package__)
INNERMOST = re.compile(r"\{([^{}]*)\}")
RANGE = re.compile(r"(~?)(\d+(?:\.(\d+))?)-(\d+(?:\.\d+)?)")
WANTED = re.compile(r"(\w+)(?:(\?)|\*(\d+)-(\d+))?")
MOST_RECORDS = 30


def generate(per_label: int, seed: int = 0) -> Iterator[tuple[Table, list[str]]]:
    drafter = Drafter(seed)
    for labels, kinds in KINDS.items():
        for number in range(per_label):
            yield drafter.table(kinds[number % len(kinds)]), labels.split("|")


class Drafter:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.record = 1

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def say(self, pattern: str) -> str:
        while "{" in pattern:
            pattern = INNERMOST.sub(lambda found: self.expand(found[1]), pattern)
        return " ".join(pattern.split())

    def expand(self, inner: str) -> str:
        if "|" in inner or not inner:
            return self.random.choice(inner.split("|"))
        if inner == "#":
            return str(self.record)
        if not (limits := RANGE.fullmatch(inner)):
            return self.say(self.random.choice(RULES[inner]))
        low, high = float(limits[2]), float(limits[4])
        if limits[1]:
            value = math.exp(self.random.uniform(math.log(low), math.log(high)))
        else:
            value = self.random.uniform(low, high)
        return f"{value:.{len(limits[3] or '')}f}"

    def fields(self, wanted: list[str]) -> Iterator[tuple[str, str]]:
        """Each field's heading, and the pattern of its values."""
        for name, optional, least, most in WANTED.findall(" ".join(wanted)):
            count = self.random.randint(int(least or not optional), int(most or 1))
            styles: dict[str, str] = {}
            for _ in range(count):
                heading, _, value = self.random.choice(FIELDS[name]).partition(" :: ")
                if value.startswith("$"):
                    value = styles.setdefault(value, self.random.choice(RULES[value[1:]]))
                yield self.say(heading), value

    def table(self, kind: str) -> Table:
        layout, _, title = kind.partition(" :: ")
        wanted = [word for word in layout.split() if not word.startswith(("twice", "sideways"))]
        fields = list(self.fields(wanted))
        if "twice" in layout.split() or ("twice?" in layout and self.chance(0.3)):
            fields *= self.random.randint(2, 3)
        headings = [heading.upper() for heading, _ in fields] if self.chance(0.06) else [h for h, _ in fields]
        if "sideways" in layout:
            records = self.records(fields, self.random.choice((1, 1, 2, 3, 5)))
            rows = [list(row) for row in zip(headings, *records, strict=True)]
        else:
            height = round(MOST_RECORDS ** self.random.uniform(0.15, 1))
            rows = self.header(headings) + self.records(fields, height)
        table = Table(
            label=self.say("{TABLE {1-40}|TABLE {1-9}|Table {1-20}|Unlabelled table {1-20}|}"), rows=rows
        )
        if self.chance(0.4):
            table.caption = self.say(title)
        elif self.chance(0.3):
            table.before = f"{self.say(title)} {self.say('{are shown|is given|are listed}')} in the table."
        return table

    def records(self, fields: list[tuple[str, str]], count: int) -> list[list[str]]:
        first, rows = self.random.choice((1, 1, self.random.randint(2, 300))), []
        for self.record in range(first, first + count):
            rows.append([self.say(value) for _, value in fields])
        return rows

    def header(self, headings: list[str]) -> list[list[str]]:
        """Some tables have none, and US patents print theirs line by line."""
        if self.chance(0.08):
            return []
        if self.chance(0.6):
            return [headings]
        lines = [wrap(heading, 12, break_long_words=False) for heading in headings]
        depth = max(map(len, lines))
        return [list(row) for row in zip(*([""] * (depth - len(own)) + own for own in lines), strict=True)]
