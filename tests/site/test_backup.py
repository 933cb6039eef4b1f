import json
import os
import sqlite3
import zipfile
from contextlib import closing, suppress

from tests.site.deployment import Deployment
from tests.support.caller import Caller
from tests.support.documents.patents import drawing, picture, tables, tgroup, us_patent, zipped
from tests.support.install import Install
from tests.support.services import ObjectStore, Postgres
from tests.support.shared import ROOT


def comparable(value):
    """PostgreSQL keeps a JSON object's keys in an order of its own."""
    with suppress(TypeError, ValueError):
        if isinstance(decoded := json.loads(value), dict | list):
            return json.dumps(decoded, sort_keys=True)
    return value


def contents(backup, folder):
    """Every row that is ChemTables' own, and every stored file."""
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}
        database = archive.extract("database.sqlite3", folder)
    with closing(sqlite3.connect(database)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        own = [name for name in names if name.startswith("annotation_") or name == "auth_user"]
        own.remove("annotation_installation")
        db.row_factory = lambda cursor, row: tuple(map(comparable, row))
        return {name: set(db.execute(f"SELECT * FROM {name}")) for name in own}, files


def test_an_install_in_use_moves_to_postgresql_and_back_with_nothing_lost(tmp_path, servers_installed):
    first, second, third = (tmp_path / f"{name}.zip" for name in ("first", "second", "third"))
    drawn = us_patent(tables(tgroup("100 100", f"1|{drawing('a.tif')}")), number="07000001")
    (tmp_path / "drawn.zip").write_bytes(zipped({"patent.xml": drawn, "a.tif": picture()}))
    with Deployment(tmp_path, hosted=False) as site:
        site.install.command("import", tmp_path / "drawn.zip", "--project", "patents")
        with site.labelling():
            site.install.command("backup", first)
        token = site.annotators[0].http.headers["Authorization"].split()[1]
    rows, files = contents(first, tmp_path / "1")
    assert len(rows["annotation_annotation"]) >= 8
    assert len(files) == 1

    with (
        Postgres(durable=False) as postgres,
        ObjectStore() as store,
        Install(tmp_path / "hosted", DATABASE_URL=postgres.url, **store) as hosted,
    ):
        hosted.command("restore", first)
        hosted.command("backup", second)
        assert "already holds data" in hosted.command("restore", first, check=False).stderr
        hosted.serve("web")
        moved = Caller(hosted, "patents", token)
        assert len({moved.label_one()[0] for _ in range(3)}) == 3
    assert contents(second, tmp_path / "2") == (rows, files)

    with Install.migrated(tmp_path / "back") as back:
        back.command("restore", second)
        back.command("backup", third)
    assert contents(third, tmp_path / "3") == (rows, files)


def test_a_cut_off_backup_is_refused_by_name(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"database.sqlite3": b"x" * 99})[:-30])
    refused = Install.migrated(tmp_path / "home").command("restore", tmp_path / "cut.zip", check=False)
    assert refused.returncode == 1
    assert "cut.zip: it is damaged" in refused.stderr


def test_sqlite_is_copied_before_it_is_migrated(tmp_path):
    install = Install(tmp_path / "home")
    install.home.mkdir()
    install.command("migrate", "annotation", "0001")
    install.command("upgrade")
    [copy] = install.home.glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT name FROM django_migrations WHERE app = 'annotation'").fetchall() == [
            ("0001_initial",)
        ]


def test_what_killed_backups_of_the_first_release_left_is_removed(tmp_path):
    folders = {"old_1234": "database.sqlite3", "mine1234": "notes.txt", "running1": "partial.zip"}
    for name, file in folders.items():
        (tmp_path / f".backup-{name}").mkdir()
        (tmp_path / f".backup-{name}" / file).touch()
        if name != "running1":
            os.utime(tmp_path / f".backup-{name}", (0, 0))
    install = Install.migrated(tmp_path / "home")
    install.command("import", ROOT / "annotation/importing/demo/patents.xml", "--project", "demo")
    install.command("backup", tmp_path / "nightly.zip")
    assert {path.name for path in tmp_path.glob(".backup-*")} == {".backup-mine1234", ".backup-running1"}
