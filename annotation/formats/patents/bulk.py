"""The USPTO's weekly bulk files: what can be told of their documents without parsing them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import IO

from annotation.formats.base import xml

TABLE_TAGS = {  # by the end of a US patent
    b"</us-patent-grant>": b"<tables",
    b"</us-patent-application>": b"<tables",
    b"</patent-application-publication>": b"<table-cwu",
    b"</PATDOC>": b"<TABLE-US",
}
FILE_ATTRIBUTE = re.compile(rb' file="((?:US|EP)\w+)', re.IGNORECASE)
END_OF_FRONT_PAGE = re.compile(
    rb"</(?:us-bibliographic-data-(?:grant|application)|subdoc-bibliographic-information|SDOBI)>"
)


def documents(file: IO[bytes]) -> Iterator[tuple[bytes, str]]:
    """Those of any XML file, each with the words that name it there. An only one needs none."""
    for number, (data, following) in enumerate(pairwise(chain(xml.split(file), [None])), 1):
        assert data is not None
        named = FILE_ATTRIBUTE.search(data, 0, 1000)
        place = f"document {number}" + (f" ({named[1].decode()})" if named else "")
        yield data, "" if number == 1 and following is None else place


def is_sequence_listing(data: bytes) -> bool:
    return b"<sequence-cwu" in data[:300]


def lacks_tables(data: bytes) -> bool:
    """Most of a weekly bulk file has no tables, and need not be parsed to tell."""
    tag = TABLE_TAGS.get(data[data.rfind(b"<") :].rstrip())
    return tag is not None and tag not in data


def front_page(data: bytes) -> bytes:
    """The patent without its text, which takes the time to parse."""
    end = END_OF_FRONT_PAGE.search(data)
    return data[: end.end()] + data[data.rfind(b"<") :] if end else data
