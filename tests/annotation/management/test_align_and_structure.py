import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.documents.manuscripts import JATS, OTHER_JATS, PARAGRAPHS, ROLES, TEXTS, word_file
from tests.support.shared import SHARED, needs_shared


def command(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(output := StringIO()))
    return json.loads(output.getvalue())


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parts = {"front.docx": word_file(PARAGRAPHS[:4]), "rest.docx": word_file(PARAGRAPHS[4:])}
    wrong = {"other.xml": OTHER_JATS, "cut.docx": word_file()[:2000], "blank.docx": word_file([])}
    for name, data in ({"m.docx": word_file(), "p.xml": JATS} | parts | wrong).items():
        (tmp_path / name).write_bytes(data)


def test_structure_of_one_file_or_several(files):
    for names in (["m.docx"], ["front.docx", "rest.docx"]):
        found = command("structure", *names)["paragraphs"]
        assert [(p["text"], p["role"]) for p in found] == list(zip(TEXTS, ROLES, strict=True))


def test_structure_with_the_model_of_a_project(files, db):
    call_command("import", "m.docx", "p.xml", "--project", "ms", "--kind", "paragraph", stdout=StringIO())
    assert [p["role"] for p in command("structure", "m.docx", "--project", "ms")["paragraphs"]] == ROLES


def test_align_gives_a_pair_for_each_part_in_either_order(files):
    found = command("align", "m.docx", "p.xml", "--method", "greedy")
    assert [pair["role"] for pair in found["pairs"] if pair["a"] == TEXTS[8]] == ["body", "body"]
    assert ([pair["a"] for pair in found["doubtful"]], found["unmatched_a"]) == ([TEXTS[13]], [TEXTS[3]])
    assert command("align", "p.xml", "m.docx")["pairs"][0]["b"] == TEXTS[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["align", "m.docx", "other.xml"], "other.xml: .*different article"),
        (["align", "cut.docx", "p.xml"], "cut.docx: "),
        (["align", "m.docx", "missing.xml"], "missing.xml: No such file"),
        (["structure", "p.xml"], "p.xml: "),
        (["structure", "blank.docx"], "blank.docx: It holds no paragraphs"),
    ],
)
def test_bad_input_is_named(files, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments)


@needs_shared
@pytest.mark.parametrize(
    ("application", "grant", "tables", "changed"),
    [
        ("US20100166768A1", "US8062640B2", 28, 0),
        ("US20090246192A1", "US8188234B2", 10, 2),
        ("US20090326202A1", "US8563698B2", 23, 1),
    ],
)
def test_an_application_aligns_with_its_grant(application, grant, tables, changed):
    paths = [next((SHARED / "data/documents/uspto").rglob(f"{name[:-2]}*")) for name in (application, grant)]
    pairs = command("align", *paths)["pairs"]
    assert (len(pairs), sum(bool(pair["differences"]) for pair in pairs)) == (tables, changed)
    assert all(pair["a"] == pair["b"] for pair in pairs)
