"""Writes gold tables as five stratified folds, in the ChemTables authors' format."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

import msgspec

from annotation.formats.exchange.exported_items import MODEL_ORIGINS, ExportedItem, heading, member
from modelling.core.reduction import single_classes
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize

FOLDS = 5


def write(
    out: IO[bytes], exported: Iterable[ExportedItem], *, split_families: bool = False, one_file: bool = False
) -> None:
    """Classes and folds depend on all the labels, so the tokens wait on disk meanwhile."""
    golds, families, extents = [], [], []
    with TemporaryFile() as spool:
        for entry in exported:
            # A twin could stand on both sides of a split, and the model's own gold scores nothing.
            fit = entry.twin_of is None and entry.gold_origin not in MODEL_ORIGINS
            if fit and entry.gold and isinstance(entry.content, Table):
                golds.append(entry.gold)
                families.append(f"{entry.document} {entry.content.id}" if split_families else entry.family)
                extents.append((spool.tell(), spool.write(msgspec.json.encode(_tokens(entry.content)))))
        classes = single_classes(golds)

        def write_fold(file: IO[bytes], places: Iterable[int]) -> None:
            file.write(b"[")
            for written, place in enumerate(places):
                spool.seek(extents[place][0])
                entry = {"annotations": classes[place], "data": msgspec.Raw(spool.read(extents[place][1]))}
                file.write(b",\n" * bool(written) + msgspec.json.encode(entry))
            file.write(b"]\n")

        if one_file:
            write_fold(out, range(len(classes)))
            return
        folds = assign_folds(classes, families)
        with ZipFile(out, "w") as bundle:
            for fold in range(FOLDS):
                with member(bundle, f"ChemTables_fold_{fold + 1}.json") as file:
                    write_fold(file, (place for place, own in enumerate(folds) if own == fold))


def assign_folds(classes: Sequence[str], families: Sequence[str]) -> list[int]:
    """Each family, largest first, goes to the fold that has least of its classes."""
    members: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for class_name, family in zip(classes, families, strict=True):
        members[family][class_name] += 1
    totals, held = Counter(classes), [Counter[str]() for _ in range(FOLDS)]
    chosen = {}
    for family in sorted(members, key=lambda name: (-members[name].total(), sha256(name.encode()).digest())):
        loads = [
            (sum(has[c] * n / totals[c] for c, n in members[family].items()), has.total()) for has in held
        ]
        chosen[family] = loads.index(min(loads))
        held[chosen[family]] += members[family]
    return [chosen[family] for family in families]


def _tokens(table: Table) -> list[list[list[str]]]:
    margin = [""] * (len(table.rows[0]) - 1 if table.rows else 0)
    rows = [[heading(table), *margin], *table.rows, *([note, *margin] for note in table.notes)]
    return [[tokenize(cell) for cell in row] for row in rows]
