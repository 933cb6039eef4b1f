"""Building a corpus: patents of some IPC classes, one of each family, and a random sample of their tables."""

import hashlib
import heapq
import re
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile
from typing import NamedTuple

import msgspec

from annotation.formats.base.document import SourceDocument
from modelling.core.errors import UserError

PRESETS = {"CHEMISTRY": ("C07", "C09B", "A01N", "A61K")}
IPC_CODE = re.compile(r"([A-H](?:\d\d(?:[A-Z])?)?)(?:(?<=[A-Z])\s*(\d{1,4})(/\d{2,6})?)?")
OTHER_CLASS = "In none of the chosen IPC classes."
LATER_MEMBER = "Published after another member of the same family."
NOT_SAMPLED = "Not in the random sample of tables."

Leave = Callable[[str, str], None]  # takes the reason and what is left out


class Publication(NamedTuple):
    date: str
    name: str
    filings: list[str]


class Families:
    """Joins filings that one patent names together, and so on through the patents that share any."""

    def __init__(self, filings: Iterable[Iterable[str]]) -> None:
        self.parents: dict[str, str] = {}
        for keys in filings:
            roots = {self.root(key) for key in keys}
            self.parents.update(dict.fromkeys(roots, min(roots, default="")))

    def root(self, key: str) -> str:
        while (parent := self.parents.get(key, key)) != key:
            self.parents[key] = key = self.parents[parent]
        return key


def ipc_prefixes(text: str) -> tuple[str, ...]:
    """From a list such as "C07, a61k 31" or a preset's name."""
    prefixes: list[str] = []
    for code in filter(None, re.split(r"\s*[,;]\s*|\s+(?=[A-Z])", text.strip().upper())):
        if code in PRESETS:
            prefixes += PRESETS[code]
        elif match := IPC_CODE.fullmatch(code):
            prefixes.append(match[1] + (f" {int(match[2])}{match[3] or '/'}" if match[2] else ""))
        else:
            raise UserError(f"{code!r} is not an IPC class such as C07, A61K or C07D 213, nor 'chemistry'.")
    return tuple(prefixes)


def in_classes(
    documents: Iterable[SourceDocument], prefixes: tuple[str, ...], leave: Leave
) -> Iterator[SourceDocument]:
    for document in documents:
        if any(code.startswith(prefixes) for code in document.ipc):
            yield document
        else:
            leave(OTHER_CLASS, document.name)


def later_members(publications: list[Publication]) -> set[str]:
    families = Families(publication.filings for publication in publications)
    earliest: dict[str, str] = {}
    patents = sorted((p for p in publications if p.filings), key=lambda p: (not p.date, p))
    return {p.name for p in patents if earliest.setdefault(families.root(p.filings[0]), p.name) != p.name}


def draw(tables: Iterable[tuple[str, str]], size: int, seed: int) -> set[tuple[str, str]]:
    """Drawn by hash, so the order of the files is of no account and a larger sample holds a smaller one."""
    return set(
        heapq.nsmallest(size, set(tables), key=lambda t: hashlib.sha256(repr((seed, t)).encode()).digest())
    )


def choose(
    documents: Iterable[SourceDocument],
    known: list[Publication] | None,
    sample: int | None,
    seed: int,
    leave: Leave,
) -> Iterator[tuple[SourceDocument, set[str]]]:
    """Each chosen document with its chosen tables' ids. Later family members go if `known` is given.

    Neither choice can be made before the last document is read, so the documents wait on disk.
    """
    listed: list[tuple[Publication, list[str], int]] = []
    with TemporaryFile() as spool:
        for document in documents:
            publication = Publication(document.date, document.name, document.filings)
            ids = [item.id for item in document.items]
            listed.append((publication, ids, spool.write(msgspec.msgpack.encode(document))))
        later = set() if known is None else later_members(known + [entry[0] for entry in listed])
        tables = [(p.name, id) for p, ids, _ in listed if p.name not in later for id in ids]
        drawn = draw(tables, sample, seed) if sample else set(tables)
        spool.seek(0)
        for (_, name, _), ids, size in listed:
            data = spool.read(size)
            if name in later:
                leave(LATER_MEMBER, name)
                continue
            chosen = {id for id in ids if (name, id) in drawn}
            for id in ids:
                if id not in chosen:
                    leave(NOT_SAMPLED, f"{name}, {id}")
            if chosen:
                yield msgspec.msgpack.decode(data, type=SourceDocument), chosen
