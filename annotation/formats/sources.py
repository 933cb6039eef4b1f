"""The one way in: files, folders and archives become a stream of documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from annotation.formats import limits, registry, xml
from annotation.formats.document import Skipped, SourceDocument
from modelling.errors import UserError


def read_paths(
    paths: Iterable[str | Path],
    progress: Callable[[int, int], None] = lambda done, total: None,
    by_suffix: Mapping[str, str] = registry.BY_SUFFIX,
) -> Iterator[SourceDocument | Skipped]:
    """Bad input never raises: it is yielded as Skipped, and the rest goes on."""
    for path in map(Path, paths):
        try:
            limits.check_size(path.stat().st_size)
            with path.open("rb") as file:
                if reader := registry.file_reader(path.name, by_suffix):
                    yield from reader.read(file, path.name)
                else:
                    for root in map(xml.parse, xml.split(file)):
                        yield from registry.xml_reader(root).read_root(root, path.name)
        except (UserError, OSError) as error:
            yield Skipped(str(path), str(error), failed=True)
