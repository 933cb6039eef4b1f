import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.site.deployment import bulk_file
from tests.support.caller import Caller
from tests.support.install import Install, wait_until
from tests.support.shared import ROOT


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL", "Ctrl-C"])
def test_run_serves_restarts_what_dies_and_ends_everything(tmp_path, ending):
    create = Install if ending == "Ctrl-C" else Install.migrated
    with create(tmp_path / "home") as install:
        run = install.serve()
        wait_until(lambda: install.healthy("/health/all/"))
        assert f"{install.url}/setup/" in install.log.read_text()

        parent = psutil.Process(run.pid)
        if ending == "SIGTERM":
            assert "in use" in install.command("web", "--port", install.port, check=False).stderr
            second = install.command("run", "--port", install.port, check=False)
            assert f"already running on {install.home}, at {install.url}/" in second.stderr
            count = len(parent.children())
            victim = next(child for child in parent.children() if "worker" in child.cmdline())
            victim.kill()
            wait_until(lambda: victim not in parent.children() and len(parent.children()) == count)
            install.query("DELETE FROM annotation_workersign")
            wait_until(lambda: install.healthy("/health/all/"))
        children = parent.children(recursive=True)
        assert {os.getpgid(child.pid) for child in children} == {run.pid}
        if ending == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.send_signal(getattr(signal, ending))
        assert run.wait(60) == (-9 if ending == "SIGKILL" else 0)
        wait_until(lambda: all(map(has_ended, children)), seconds=10)
    assert "Traceback" not in install.log.read_text()


@pytest.mark.parametrize(
    ("start", "also_spared"),
    [
        ("import chemtables_site.wsgi", {"psycopg", "requests"}),
        *(
            (f"django.setup(); __import__('annotation.management.commands.{command}')", {"numpy"})
            for command in ("import", "export")
        ),
    ],
)
def test_the_web_process_and_quick_commands_load_nothing_heavy(tmp_path, start, also_spared):
    script = f"import sys, django; {start}; print(*sys.modules)"
    environment = Install(tmp_path / "home", DJANGO_SETTINGS_MODULE="chemtables_site.settings").environment
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, cwd=ROOT, text=True
    ).split()
    heavy = {"torch", "transformers", "sklearn", "scipy", "matplotlib", "celery", "rdkit"}
    assert not (heavy | also_spared) & set(loaded)


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    install = Install(tmp_path / "home", CHEMTABLES_URL="https://tables.example.org")
    assert "no issues" in install.command("check", "--deploy", "--fail-level", "WARNING").stdout


def test_the_migrations_match_the_models(tmp_path):
    install = Install(tmp_path / "home")
    install.home.mkdir()
    assert "No changes" in install.command("makemigrations", "--check", "--dry-run").stdout


def test_help_lists_our_commands_and_creates_nothing(tmp_path):
    install = Install(tmp_path / "home")
    listed = install.command("--help").stdout
    assert "adduser" in listed and "flush" not in listed
    assert not install.home.exists()


@pytest.mark.parametrize("address", ["https://example.org/tables/", "lab-server:8000", "http://lab:8000/?a"])
def test_an_address_that_cannot_work_is_refused(tmp_path, address):
    refused = Install(tmp_path / "home", CHEMTABLES_URL=address).command("web", check=False)
    assert refused.returncode == 1
    assert refused.stderr.startswith("CHEMTABLES_URL is") and len(refused.stderr.splitlines()) == 1


def test_an_upload_may_hold_more_files_than_a_process_may_open(tmp_path):
    files = {f"{number}.xml": bulk_file(number, 1) + b" " * 2000 for number in range(1, 1501)}
    with Install.migrated(tmp_path / "home") as install:
        (tmp_path / "first.xml").write_bytes(bulk_file(9000, 1))
        install.command("import", tmp_path / "first.xml", "--project", "patents")
        manager = Caller.joining(install, "patents", "lead", "manager")
        install.program = ["prlimit", "--nofile=1024", *install.program]
        install.serve("web")
        install.start("worker", "--queue", "files")
        manager.wait_for(manager.upload(files))
        assert manager.get("export/scope/")["items"] == 3002
