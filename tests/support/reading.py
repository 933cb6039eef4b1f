"""What the tests of the document readers and the writers share."""

from io import BytesIO

from hypothesis import strategies as st
from PIL import Image

from annotation.formats import registry
from annotation.formats.base import xml
from annotation.formats.base.document import SourceDocument
from annotation.formats.exchange.exported_items import Answer, ExportedItem
from modelling.core.tables import Doubt, Table


def results(name, data):
    data = data.encode() if isinstance(data, str) else data
    if reader := registry.file_reader(name):
        return list(reader.read(BytesIO(data), name))
    return list(registry.read_xml(xml.parse(data), name))


def documents(name, data):
    return [result for result in results(name, data) if isinstance(result, SourceDocument)]


def tables(name, data):
    return [table for document in documents(name, data) for table in document.items]


def written(write, *arguments, **options):
    out = BytesIO()
    write(out, *arguments, **options)
    return out.getvalue()


def png():
    return written(Image.new("RGB", (8, 6), "red").save, "PNG")


AWKWARD = ["=1+1", "+5", "-5.2", "-", "@x", "'=x", "007", "1E5", "1-2", "<r>&</r>", "_x0041_", 'a,"b', "😀"]
words = st.text(
    st.characters(categories=["L", "N", "P", "S"], exclude_characters="\ufffc\ufffd"), min_size=1, max_size=6
)
texts = st.sampled_from(AWKWARD) | st.lists(words, min_size=1, max_size=3).map(" ".join)
golds = st.sampled_from([["SPECT"], ["SPECT", "PHYS"], ["RX"], ["PHARM"]])


@st.composite
def any_table(draw, table_id):
    width = draw(st.integers(1, 3))
    rows = draw(st.lists(st.lists(texts, min_size=width, max_size=width), min_size=1, max_size=3))
    return Table(
        id=table_id,
        label=draw(st.sampled_from(["", "TABLE 1", "[Table 2]", "Labels", "history"])),
        caption=draw(texts | st.just("")),
        notes=draw(st.lists(texts, max_size=2)),
        rows=rows,
        header_rows=draw(st.integers(0, len(rows))),
        later_headers=draw(st.lists(st.just(len(rows) - 1), max_size=1)),
        section=draw(texts | st.just("")),
        before=draw(texts | st.just("")),
        mentions=draw(st.lists(texts, max_size=2)),
        read_by=draw(st.sampled_from(["markup", "text", "ocr"])),
        pages=draw(st.lists(st.integers(1, 999), max_size=2)),
        doubtful=draw(
            st.lists(st.builds(Doubt, st.integers(-1, len(rows) - 1), st.just(0), texts), max_size=1)
        ),
    )


@st.composite
def any_exported(draw):
    exported = []
    for document in draw(st.lists(texts, min_size=1, max_size=2, unique=True)):
        for table_id in draw(st.lists(texts, min_size=1, max_size=2, unique=True)):
            gold = draw(st.none() | golds)
            entry = ExportedItem(
                id=len(exported) + 1, document=document, content=draw(any_table(table_id)), gold=gold
            )
            entry.gold_origin, entry.answers = gold and "agreed", {"A": Answer(draw(golds))}
            exported.append(entry)
    return exported
