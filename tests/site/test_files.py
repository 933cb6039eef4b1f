"""Stored files that are lost, a home that can't be written, and commands that are killed."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest

from annotation.management.outputs import replacing
from tests.site.deployment import bulk_file
from tests.support.caller import Caller
from tests.support.documents.patents import drawing, picture, tables, tgroup, us_patent, zipped
from tests.support.install import Install, wait_until
from tests.support.services import ObjectStore

NEVER_THROUGH = """
import pathlib, time
from chemtables_site import cli
pathlib.Path.replace = lambda *paths: time.sleep(90)  # the last step, which puts the file in place
cli.main()
"""


def import_drawing(install, folder):
    drawn = us_patent(tables(tgroup("100 100", f"1|{drawing('a.tif')}")), number="07000001")
    (folder / "drawn.zip").write_bytes(zipped({"patent.xml": drawn, "a.tif": picture()}))
    install.command("import", folder / "drawn.zip", "--project", "patents")


def files_in(backup):
    return [name for name in zipfile.ZipFile(backup).namelist() if name.startswith("files/")]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A home with 201 tables, a drawing, a release and a manager; and the project's archive."""
    folder = tmp_path_factory.mktemp("original")
    install = Install.migrated(folder / "home")
    import_drawing(install, folder)
    (folder / "week.xml").write_bytes(bulk_file(1, 100))
    install.command("import", folder / "week.xml", "--project", "patents")
    install.command("release", "1.0", "--project", "patents")
    install.add_user("lead", "patents", "manager")
    install.command("export", "--project", "patents", "--format", "archive", "--output", folder / "all.zip")
    return folder


@pytest.fixture
def install(original, tmp_path):
    shutil.copytree(original / "home", tmp_path / "home")
    with Install(tmp_path / "home") as install:
        yield install


def test_lost_files_fail_the_backup_the_exports_and_the_health_check(install, tmp_path):
    backup = tmp_path / "nightly.zip"
    install.command("backup", backup)
    good = backup.read_bytes()
    assert len(files_in(backup)) == 2
    manager = Caller.joining(install, "patents", "lead", "manager")
    install.serve("web")
    assert manager.http.get(f"{install.url}/health/all/").json()["missing_files"] == 0
    shutil.rmtree(install.home / "files")

    archive = ["export", "--project", "patents", "--format", "archive", "--output", backup]
    for command in (["backup", backup], archive):
        refused = install.command(*command, check=False)
        assert refused.returncode == 1
        assert "lacks 2 files that the database names: projects/1/images/" in refused.stderr
        assert backup.read_bytes() == good
    wait_until(lambda: manager.http.get(f"{install.url}/health/all/").json()["missing_files"] == 2)
    release = manager.http.get(f"{manager.url}export/", params={"release": "1.0"})
    assert release.status_code == 503 and "'1.0' is lost or damaged" in release.text
    assert "lacks 2 files" in install.command("backup", backup, "--incomplete").stderr
    assert files_in(backup) == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("command", [["backup"], ["export", "--project", "patents", "--output"]], ids=min)
def test_what_a_killed_command_leaves_goes_with_the_next(install, tmp_path, command, ending):
    (out := tmp_path / "out").mkdir()
    plain, install.program = install.program, [sys.executable, "-c", NEVER_THROUGH]
    process = install.start(*command, out / "monday")
    install.program = plain
    wait_until(lambda: list(out.glob(".*/files/*")))
    process.send_signal(ending)
    assert process.wait() != 0
    if ending == signal.SIGKILL:
        install.command(*command, out / "tuesday")
    assert [path.name for path in out.iterdir()] == ["tuesday"] * (ending == signal.SIGKILL)


def test_what_a_killed_export_of_the_first_release_left_is_removed(tmp_path):
    for name in (".all.csv.41.part", ".other.csv.41.part"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with replacing(tmp_path / "all.csv"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"all.csv", ".other.csv.41.part"}


@contextmanager
def read_only(home, view):
    """Yields a place where the home can only be read. Permissions mean nothing to root."""
    view.mkdir()
    if os.geteuid() or subprocess.run(["mount", "--bind", "-o", "ro", home, view]).returncode:
        pytest.skip("a read-only mount needs root")
    try:
        yield Install(view)
    finally:
        subprocess.run(["umount", "--lazy", view], check=True)


@pytest.mark.parametrize("in_use", [False, True])
def test_a_read_only_home_is_exported_and_backed_up(install, tmp_path, in_use):
    if in_use:
        install.serve("web")
    import_file = ["import", tmp_path / "more.xml", "--project", "patents"]
    (tmp_path / "more.xml").write_bytes(bulk_file(9000, 1))
    install.command(*import_file)
    with read_only(install.home, tmp_path / "view") as view:
        exported = view.command("export", "--project", "patents", "--output", "-")
        assert len(exported.stdout.splitlines()) == 203
        view.command("backup", tmp_path / "backup.zip")
        assert len(files_in(tmp_path / "backup.zip")) == 2
        assert "only `export` and `backup`" in view.command(*import_file, check=False).stderr


def test_two_installs_share_a_bucket(tmp_path):
    with ObjectStore() as store:
        first, second = (Install(tmp_path / name, **store) for name in ("first", "second"))
        for install in (first, second):
            import_drawing(install, tmp_path)
        first.command("release", "1.0", "--project", "patents")
        for install, count in ((first, 2), (second, 1)):
            install.command("backup", tmp_path / "backup.zip")
            assert len(files_in(tmp_path / "backup.zip")) == count


def test_two_releases_cannot_take_one_name_at_once(install):
    both = [install.start("release", name, "--project", "patents") for name in ("Final", "final")]
    assert sorted(process.wait() for process in both) == [0, 1]
    assert "There already is a release" in install.log.read_text()
    assert len(list(install.home.glob("files/projects/1/releases/*"))) == 2


@pytest.mark.parametrize("then", ["again", "worker", "another at once"])
def test_a_restore_that_is_killed_or_overtaken_leaves_nothing(original, install, then):
    restore = ["import", original / "all.zip", "--project", "copy"]
    with install.stalling("annotation.importing.actions.archives.restoring.Loader._store_files") as stalled:
        process = install.start(*restore)
        stalled()
        assert install.query("SELECT id FROM annotation_project WHERE slug LIKE 'Staging-%'")
        if then == "another at once":
            other = install.start(*restore)
            stalled(2)
        else:
            install.kill(process)
    if then == "another at once":
        assert sorted([process.wait(), other.wait()]) == [0, 1]
        assert "only into a new, empty project" in install.log.read_text()
    if then == "again":
        install.command(*restore)
    if then == "worker":
        install.query("UPDATE annotation_restoration SET seen = datetime(seen, '-2 minutes')")
        install.start("worker", "--queue", "files")
        wait_until(lambda: not install.query("SELECT id FROM annotation_restoration"))
    restored = then != "worker"
    assert install.query("SELECT slug FROM annotation_project ORDER BY id") == ["patents", "copy"]
    assert install.query("SELECT username FROM auth_user ORDER BY id") == ["lead", "lead+2"][: 1 + restored]
    assert install.query("SELECT count(*) FROM annotation_item") == [201 * (1 + restored)]
    install.command("backup", install.home / "backup.zip")
    assert len(files_in(install.home / "backup.zip")) == 2 * (1 + restored)
