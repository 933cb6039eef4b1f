import gzip
import io
import json
import subprocess
import sys
import tarfile

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.attachments import names_document
from annotation.formats.base import limits, xml
from annotation.formats.sources import read_paths
from tests.support.documents.patents import (
    RULE,
    drawing,
    ep_patent,
    picture,
    read,
    read_one,
    simple,
    tables,
    tgroup,
    us_patent,
    zipped,
)

GOOD = us_patent(simple())
OTHER = us_patent(simple("99"), "09900002")
DRAWN = us_patent(simple(drawing("US09900001-20200107-C00001.TIF")))
IMAGE_ONLY = '<p><tables id="t"><img file="imgb0001.tif"/></tables></p>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def declaring(entities, use):
    return us_patent(simple(use)).replace(b"[ ]", f"[{entities}]".encode())


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.xml": GOOD})


BAD = {
    "empty.xml": (b"", "is empty"),
    "unused.xml": (us_patent("<p>&e;</p>").replace(b"[ ]", b'[<!ENTITY e "x">]'), "entities"),
    "old.xls": (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    "bomb.json.gz": (gzip.compress(b"[" + b" " * 20_000_000), "unpack to"),
    "lines.csv": (b"\n" * 2_000_001, "lines"),
    "cut.xml": (GOOD[:900], "cut off"),
    "article.xml": (b"<article><article-title>A</article-title>", "cut off"),
    "broken.xml": (GOOD.replace(b"</row>", b"", 1), "damaged"),
    "binary.xml": (bytes(range(256)), "not XML"),
    "foreign.xml": (b"<svg/>", "<svg>"),
    "notes.txt": (b"hello", "not a kind of file"),
    "US7000001.pdf": (b"%PDF-1.4", "cut off, damaged, or not a PDF"),
    "laughs.xml": (declaring(f'<!ENTITY e0 "ha">{LAUGHS}', "&e9;"), "entities"),
    "external.xml": (declaring('<!ENTITY e SYSTEM "neighbour.txt">', "&e;"), "entities"),
    "deep.xml": (us_patent("<p>" * 300 + "</p>" * 300 + simple()), "nesting"),
    "cut.zip": (zipped({"a.xml": GOOD})[:200], "cut off"),
    "escape.zip": (zipped({"../a.xml": GOOD}), "leads out"),
    "nested.zip": (nested(limits.ARCHIVE_DEPTH), "inside one another"),
    "cut.tar": (b"x" * 700, "cut off"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_message_and_the_rest_goes_on(name):
    data, cause = BAD[name]
    (document,), (skipped,) = read({name: data, "good.xml": OTHER})
    assert document.name == "US9900002B2"
    assert skipped.failed and str(skipped).startswith(name) and cause in skipped.reason


def test_an_archive_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", limits.MB)
    _, (skipped,) = read({"bomb.zip": zipped({"a.xml": bytes(2 * limits.MB)})})
    assert "may unpack to" in skipped.reason


def test_a_table_past_the_limits_is_reported_and_the_others_are_kept():
    wide = tables(tgroup("9", "x|" * limits.COLUMNS), id="wide")
    (document,), (skipped,) = read({"a.xml": us_patent(wide + simple())})
    assert (len(document.items), skipped.table, skipped.failed) == (1, "wide", True)


def test_the_longest_real_tables_are_within_the_limits():
    long = tables(tgroup("50 50", RULE, "No.|mp", RULE, *(f"{n}|{n}" for n in range(12_320))))
    assert len(read_one(us_patent(long)).items[0].rows) == 12_321


def test_a_cut_off_bulk_file_keeps_its_complete_documents():
    listing = b'<?xml version="1.0"?>\n<sequence-cwu/>\n'
    documents, skipped = read({"week.xml": GOOD + listing + us_patent("", "09900003") + OTHER + GOOD[:700]})
    assert [document.items[0].rows[1][1] for document in documents] == ["12", "99"]
    assert [entry.failed for entry in skipped] == [False, False, True]
    assert str(skipped[2]) == "week.xml, document 5 (US09900001): It is cut off before its end."


def test_a_bulk_file_goes_on_after_a_document_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MB)
    documents, (skipped,) = read({"week.xml": GOOD + us_patent(simple("x" * 2 * limits.MB)) + OTHER})
    assert (len(documents), skipped.reason) == (2, "It is over the limit of 1 MB for one document.")


@given(st.integers(20, 200))
def test_bulk_files_split_wherever_a_block_ends(block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml, "BLOCK", block)
        assert list(xml.split(io.BytesIO(GOOD + OTHER + GOOD))) == [GOOD, OTHER, GOOD]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + GOOD,
        b"\r\n" + GOOD.replace(b"\n", b"\r\n"),
        GOOD.replace(b"\n", b" "),
        GOOD.replace(b"UTF-8", b"UTF-16").decode().encode("utf-16"),
    ],
)
def test_ordinary_variations_read_the_same(data):
    assert read_one(data) == read_one(GOOD)


def test_images_and_pdf_are_found_in_archives_nested_as_the_uspto_ships_them():
    inner = zipped(
        {"p/p.XML": DRAWN, "p/us09900001-20200107-c00001.tif": picture(), "p/US9900001.pdf": b"%PDF-1"}
    )
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as tar:
        member = tarfile.TarInfo("./week/UTIL/p.ZIP")
        member.size = len(inner)
        tar.addfile(member, io.BytesIO(inner))
    for files in (
        {"week.tar": file.getvalue()},
        {"week.zip": zipped({"UTIL/p.ZIP": inner, "__MACOSX/._p": b""})},
    ):
        (document,), skipped = read(files)
        assert document.files[document.items[0].images[0].digest].startswith(b"\x89PNG")
        assert (document.pdf, skipped) == (b"%PDF-1", [])


def test_an_ep_image_is_never_taken_from_another_patent():
    first, second = ep_patent(IMAGE_ONLY), ep_patent(IMAGE_ONLY, "9900002")
    files = {
        "a.xml": first,
        "b.xml": second,
        "imgb0001.tif": picture(),
        "EP9900002/imgb0001.png": picture(9, "PNG"),
    }
    documents, _ = read(files)
    assert [len(document.files) for document in documents] == [0, 1]
    documents, _ = read({"a/a.xml": first, "a/imgb0001.tif": picture(), "b/b.xml": second})
    assert [len(document.files) for document in documents] == [1, 0]


def test_a_damaged_image_is_reported_and_its_name_stays():
    (document,), (skipped,) = read({"a.xml": DRAWN, "US09900001-20200107-C00001.TIF": picture()[:20]})
    assert (document.items[0].images[0].digest, skipped.failed) == ("", True)


def test_folders_are_read_in_order_with_progress(tmp_path):
    (tmp_path / "b").mkdir()
    for name, data in {"b/2.xml": OTHER, "a.xml": GOOD, ".DS_Store": b"x"}.items():
        (tmp_path / name).write_bytes(data)
    steps = []
    names = [document.name for document in read_paths([tmp_path], lambda *step: steps.append(step))]
    assert names == ["US9900001B2", "US9900002B2"]
    assert steps == sorted(steps) and steps[-1] == (len(GOOD + OTHER),) * 2


def test_extract_prints_what_it_can_and_fails_for_the_rest(tmp_path, capsys):
    (tmp_path / "good.xml").write_bytes(GOOD)
    with pytest.raises(SystemExit, match="1"):
        call_command("extract", tmp_path / "gone.xml", tmp_path / "good.xml")
    out, err = capsys.readouterr()
    expected = {"document": "US9900001B2", "table": "TABLE-US-00001", "label": "TABLE 1", "header_rows": 1}
    assert json.loads(out).items() >= expected.items()
    assert err == f"{tmp_path / 'gone.xml'}: No such file or directory.\n"


@settings(max_examples=200)
@given(
    st.sampled_from(
        [("a.xml", DRAWN), ("a.zip", zipped({"a.xml": ep_patent(IMAGE_ONLY), "imgb0001.tif": picture()}))]
    ),
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3)), max_size=3),
)
def test_damage_never_crashes(sample, edits):
    name, data = sample
    for place, patch in edits:
        at = int(place * len(data))
        data = data[:at] + patch + data[at + 1 :]
    assert any(read({name: data}))


@pytest.mark.parametrize(
    ("folder", "named"),
    [("EP09900001NWB1", True), ("PATENT_9900001", True), ("US9900001", False), ("EP9900001A1", False)],
)
def test_a_folder_names_a_patent_unless_its_office_or_kind_is_another(folder, named):
    assert names_document(f"{folder}/imgb0001.tif", "EP9900001B1") == named


def test_a_reader_is_loaded_only_for_a_file_of_its_kind(tmp_path):
    (tmp_path / "a.xml").write_bytes(GOOD)
    script = (
        "import sys; from annotation.formats.sources import read_paths;"
        "assert list(read_paths(sys.argv[1:]))[0].items; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    ours = {f"annotation.formats.{kind}" for kind in ("pdf", "office", "articles")}
    assert not {*ours, "rdkit", "PIL", "numpy", "openpyxl"} & set(loaded)
