"""A project that release 0.1.0 stored keeps the evaluation set that it has."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.install import Install

STORED = Path(__file__).parent / "0.1.0"


def members(text):
    return [line["evaluation"] for line in map(json.loads, text.splitlines())]


@pytest.mark.parametrize("stored", ["database", "archive"])
def test_it_is_the_same_and_marked_as_fixed(tmp_path, stored):
    install = Install(tmp_path / "home")
    if stored == "database":
        install.leave_as_stored(STORED / "backup.zip")
    else:
        install.command("import", STORED / "archive.zip", "--project", "demo")
    install.command("export", "--project", "demo", "--output", output := tmp_path / "now.jsonl")
    assert members(output.read_text()) == members((STORED / "expected.jsonl").read_text())
    with closing(sqlite3.connect(install.home / "chemtables.sqlite3")) as database:
        assert database.execute("SELECT fixed_evaluation_set FROM annotation_project").fetchall() == [(1,)]
