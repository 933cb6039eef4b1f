"""What hosts put in front of PostgreSQL and Redis."""

import subprocess

import pytest

from tests.site.deployment import bulk_file
from tests.support.caller import Caller
from tests.support.install import Install, wait_until
from tests.support.services import Postgres, Redis, pooler

JIT = "from django.db import connection; print(connection.cursor().execute('SHOW jit').fetchone()[0])"


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_the_main_loop_runs_through_pgbouncer(tmp_path, servers_installed, mode):
    with Postgres(durable=False) as postgres, pooler(postgres, mode) as url:
        url += "?disable_server_side_cursors=true" if mode == "transaction" else ""
        with Install(tmp_path / "home", DATABASE_URL=url) as install:
            (tmp_path / "first.xml").write_bytes(bulk_file(1, 5))
            together = [install.start("upgrade"), install.start("upgrade")]
            assert [process.wait() for process in together] == [0, 0]
            install.command("import", tmp_path / "first.xml", "--project", "patents")
            manager = Caller.joining(install, "patents", "lead", "manager")
            annotator = Caller.joining(install, "patents", "ann", "annotator", "--group", "A")
            install.serve("web")
            install.start("worker", "--queue", "files")
            manager.wait_for(manager.upload({"week.xml": bulk_file(100, 300)}))
            annotator.label_one()
            assert len(manager.call("GET", "export/")[0].text.splitlines()) == 610
            install.command("backup", tmp_path / "backup.zip")
            if mode == "session":
                assert install.command("shell", "--command", JIT).stdout.split()[-1] == "off"


@pytest.mark.parametrize(
    ("name", "trusted", "outcome"),
    [
        ("IP:127.0.0.1", False, "self-signed"),
        ("DNS:other.example.org", True, "mismatch"),
        ("IP:127.0.0.1", True, "ended as done"),
    ],
)
def test_redis_must_show_its_own_trusted_certificate(tmp_path, servers_installed, name, trusted, outcome):
    pem = tmp_path / "redis.pem"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName={name}"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    (tmp_path / "first.xml").write_bytes(bulk_file(1, 1))
    with Redis(pem) as redis:
        url = redis.url + (f"?ssl_ca_certs={pem}" if trusted else "")
        with Install.migrated(tmp_path / "home", REDIS_URL=url, CHEMTABLES_LOG_LEVEL="INFO") as install:
            install.command("import", tmp_path / "first.xml", "--project", "patents")
            install.start("worker", "--queue", "quick")
            wait_until(lambda: outcome in install.log.read_text())
