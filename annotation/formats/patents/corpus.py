"""Building a corpus: patents of some IPC classes, one of each family, and a random sample of their tables."""

import hashlib
import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile
from typing import NamedTuple

import msgspec

from annotation.formats.base.document import SourceDocument
from annotation.formats.base.report import Unit
from modelling.core.errors import UserError

PRESETS = {"CHEMISTRY": ("C07", "C09B", "A01N", "A61K")}
IPC_CODE = re.compile(r"([A-H](?:\d\d(?:[A-Z])?)?)(?:(?<=[A-Z])\s*(\d{1,4})(/\d{2,6})?)?")
OTHER_CLASS = "In none of the chosen IPC classes."
LATER_MEMBER = "Published after another member of the same family."
NONE_SAMPLED = "None of its tables is in the random sample."
NOT_SAMPLED = "Not in the random sample of tables."

Leave = Callable[[str, str, Unit], None]  # takes the reason and what is left out


class Publication(NamedTuple):
    date: str
    name: str
    filings: list[str]


class Spooled(NamedTuple):
    publication: Publication
    ids: list[str]
    cells: str  # their digest, unless it is a patent, which its number identifies
    size: int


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
            leave(OTHER_CLASS, document.name, "document")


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
    listed: list[Spooled] = []
    with TemporaryFile() as spool:
        for document in documents:
            publication = Publication(document.date, document.name, document.filings)
            cells = (
                "" if document.kind else hashlib.sha256(msgspec.msgpack.encode(document.items)).hexdigest()
            )
            size = spool.write(msgspec.msgpack.encode(document))
            listed.append(Spooled(publication, [item.id for item in document.items], cells, size))
        later = set() if known is None else later_members(known + [entry.publication for entry in listed])
        # Different files of one name become different documents, and so are drawn apart.
        versions = Counter(name for name, _ in {(entry.publication.name, entry.cells) for entry in listed})
        keys = [e.publication.name + e.cells * (versions[e.publication.name] > 1) for e in listed]
        tables = [
            (key, id)
            for key, entry in zip(keys, listed, strict=True)
            if entry.publication.name not in later
            for id in entry.ids
        ]
        drawn = draw(tables, sample, seed) if sample else set(tables)
        spool.seek(0)
        for key, ((_, name, _), ids, _, size) in zip(keys, listed, strict=True):
            data = spool.read(size)
            if name in later:
                leave(LATER_MEMBER, name, "document")
                continue
            chosen = {id for id in ids if (key, id) in drawn}
            for id in ids:
                if id not in chosen:
                    leave(NOT_SAMPLED, f"{name}, {id}", "table")
            if chosen:
                yield msgspec.msgpack.decode(data, type=SourceDocument), chosen
            else:
                leave(NONE_SAMPLED, name, "document")
