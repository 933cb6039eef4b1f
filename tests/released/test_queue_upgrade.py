"""0.1.0 packed an audit into `rank`, stored a withdrawal as a skip, and left decided tables in the queue."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.install import Install

STORED = Path(__file__).parent / "0.1.0"
# Items 4, 9, 12 and 18 wait for group B. Item 21 does too, and user 2 answered it for group A.
CHANGES = {
    "assignment": {
        46: {"rank": -1e6, "unassisted": True},
        51: {"rank": 2e9 + 1, "unassisted": True},
        54: {"rank": 7.0, "unassisted": True},
    },
    "item": {18: {"status": "gold", "gold": 1, "gold_origin": "harmonized", "gold_version": 1}},
}
ADDED = {
    "acceptance": [
        {
            "id": 1,
            "project_id": 1,
            "state": "auditing",
            "applied": True,
            "error_limit": 0.03,
            "confidence": 0.95,
        }
        | {"plan": [1], "scheme_version": 1, "size": 2, "drawn": 1, "created": "2027-01-02 15:00:00Z"}
    ],
    "candidate": [
        {"id": n + 1, "acceptance_id": 1, "item_id": item, "position": n, "labels": 1}
        for n, item in enumerate([4, 9])
    ],
    "lease": [{"id": 900, "item_id": 24, "annotator_id": 1, "group_id": 2, "shown": False, "skipped": True}],
}
WITHDRAWN_ITEM = 21


def changed_database(install):
    with closing(sqlite3.connect(install.leave_as_stored(STORED / "backup.zip"))) as db, db:
        for table, rows in CHANGES.items():
            for id_, row in rows.items():
                columns = ", ".join(f"{name} = ?" for name in row)
                db.execute(f"UPDATE annotation_{table} SET {columns} WHERE id = ?", [*row.values(), id_])
        for table, rows in ADDED.items():
            for row in rows:
                values = [json.dumps(value) if isinstance(value, list) else value for value in row.values()]
                db.execute(
                    f"INSERT INTO annotation_{table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
                    values,
                )
        db.execute("UPDATE annotation_lease SET skipped = 1 WHERE item_id = ?", [WITHDRAWN_ITEM])


def changed_archive(path):
    with zipfile.ZipFile(STORED / "archive.zip") as old, zipfile.ZipFile(path, "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(files["chemtables-archive.json"])
        for table in CHANGES | ADDED:
            rows = [json.loads(line) for line in files[f"rows/{table}.jsonl"].splitlines()] + ADDED.get(
                table, []
            )
            rows = [row | CHANGES.get(table, {}).get(row["id"], {}) for row in rows]
            if table == "lease":
                rows = [row | {"skipped": True} if row["item_id"] == WITHDRAWN_ITEM else row for row in rows]
            files[f"rows/{table}.jsonl"], manifest["rows"][table] = (
                "\n".join(map(json.dumps, rows)),
                len(rows),
            )
        for name, data in (files | {"chemtables-archive.json": json.dumps(manifest)}).items():
            new.writestr(name, data)
    return path


@pytest.mark.parametrize("stored", ["database", "archive"])
def test_the_queue_comes_through_with_its_terms_apart(tmp_path, stored):
    install = Install(tmp_path / "home")
    if stored == "database":
        changed_database(install)
        install.command(
            "export", "--project", "demo", "--format", "jsonl", "--output", tmp_path / "out.jsonl"
        )
    else:
        install.command("import", changed_archive(tmp_path / "archive.zip"), "--project", "demo")
    with closing(sqlite3.connect(install.home / "chemtables.sqlite3")) as db:
        queue = db.execute(
            "SELECT item_id, lane, place, ranked, rank, unassisted FROM annotation_assignment"
            " WHERE state = 'queued' AND item_id <= 18 ORDER BY item_id"
        )
        assert queue.fetchall() == [(4, 1, 0, 0, 0, 1), (9, 4, 1, 0, 0, 1), (12, 2, 0, 1, 7, 0)]
        passed = db.execute(
            "SELECT item_id, skipped, barred FROM annotation_handout WHERE skipped OR barred != ''"
        )
        assert sorted(passed) == [(WITHDRAWN_ITEM, 0, "withdrawn"), (24, 1, "")]
