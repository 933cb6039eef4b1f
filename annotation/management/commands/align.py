from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.formats.articles.published import read_published
from annotation.formats.base.document import Skipped
from annotation.formats.base.failures import naming
from annotation.formats.office.manuscript import read_files
from annotation.formats.sources import read_paths
from annotation.management import base
from modelling.alignment.differences import differences
from modelling.alignment.matching import METHODS
from modelling.alignment.paragraphs import align_paragraphs
from modelling.alignment.tables import align_tables
from modelling.core.errors import UserError
from modelling.core.tables import Table


class Command(base.Command):
    help = (
        "Pair a Word manuscript's paragraphs with those of its published XML, or the tables of two patents."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "a", nargs="+", type=Path, metavar="A", help="a patent, or a manuscript's files in order"
        )
        parser.add_argument("b", type=Path, metavar="B", help="another patent, or the JATS or Elsevier XML")
        parser.add_argument("--method", choices=METHODS, default="hungarian", help="default: hungarian")
        parser.add_argument("--json", action="store_true", help="print `pairs`, and what was left unmatched")

    def handle(self, *args: Any, a: list[Path], b: Path, method: str, json: bool, **_: Any) -> None:
        if all(map(is_word, a)) and not is_word(b):
            result = paragraphs(a, b, method)
        elif len(a) > 1:
            raise UserError("Give two documents, or the Word files of one manuscript and then its XML.")
        elif is_word(b) and not is_word(a[0]):
            result = swapped(paragraphs([b], a[0], method))
        else:
            result = tables(a[0], b, method)
        if json:
            self.write_json(result)
            return
        for pair in result["pairs"]:
            about = f"{pair['role']:<12}{pair['a']:.90}" if "role" in pair else f"{pair['a']} = {pair['b']}"
            self.stdout.write(f"{pair['similarity']:.2f}  {about}")
            for change in pair.get("differences", ()):
                cell, texts = (
                    change.a or change.b,
                    (repr(c.text) if c else "nothing" for c in (change.a, change.b)),
                )
                self.stdout.write(f"      {cell.where}: {' → '.join(texts)}")
        self.stdout.write(
            ", ".join(f"{name.replace('_', ' in ')}: {len(found)}" for name, found in result.items())
        )


def is_word(path: Path) -> bool:
    return path.suffix.lower() in (".docx", ".docm", ".doc")


def paragraphs(files: list[Path], xml: Path, method: str) -> dict[str, list[Any]]:
    manuscript = read_files(files)
    texts = [paragraph.text for paragraph in manuscript]
    with naming(xml), xml.open("rb") as file:
        published = read_published(file)
        matches = align_paragraphs(texts, published, method)
    result: dict[str, list[Any]] = {"pairs": [], "doubtful": []}
    for match in matches:
        result["pairs" if match.confident else "doubtful"] += [
            {
                "a": texts[i],
                "b": published[j].text,
                "similarity": match.similarity,
                "role": match.role_of(i, manuscript),
            }
            for i, j in match.links
        ]
    return result | unmatched(texts, [p.text for p in published], [link for m in matches for link in m.links])


def tables(first: Path, second: Path, method: str) -> dict[str, list[Any]]:
    a, b = read_tables(first), read_tables(second)
    found = align_tables(a, b, method)
    pairs = [
        {"a": a[i].id, "b": b[j].id, "similarity": similarity, "differences": differences(a[i], b[j])}
        for i, j, similarity in found
    ]
    return {"pairs": pairs} | unmatched([t.id for t in a], [t.id for t in b], [(i, j) for i, j, _ in found])


def read_tables(path: Path) -> list[Table]:
    documents = []
    for found in read_paths([path]):
        if not isinstance(found, Skipped):
            documents.append(found)
        elif found.failed:
            raise UserError(str(found))
        if len(documents) > 1:
            raise UserError(f"{path}: It holds several documents; give one at a time.")
    return [item for document in documents for item in document.items if isinstance(item, Table)]


def unmatched(a: list[str], b: list[str], links: list[tuple[int, int]]) -> dict[str, list[Any]]:
    left, right = {i for i, _ in links}, {j for _, j in links}
    return {
        "unmatched_a": [name for i, name in enumerate(a) if i not in left],
        "unmatched_b": [name for j, name in enumerate(b) if j not in right],
    }


def swapped(result: dict[str, list[Any]]) -> dict[str, list[Any]]:
    pairs = {name: [p | {"a": p["b"], "b": p["a"]} for p in result[name]] for name in ("pairs", "doubtful")}
    return pairs | {"unmatched_a": result["unmatched_b"], "unmatched_b": result["unmatched_a"]}
