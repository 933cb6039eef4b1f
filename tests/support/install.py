"""A real install in a folder of its own: commands, server and workers as separate processes."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import requests

from tests.support.shared import ROOT

_reserved = []


def free_port():
    """It stays bound, so that no other process is given it. Nothing listens there, so a server can."""
    _reserved.append(holder := socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder))
        install.command("upgrade")
        return install.database.read_bytes()


class Install:
    def __init__(self, home, **environment):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ours = ("DJANGO_", "CHEMTABLES_", "DATABASE_URL", "REDIS_URL")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment |= {"CHEMTABLES_HOME": str(home), "CHEMTABLES_URL": self.url, **environment}
        self.program = [sys.executable, "-m", "chemtables_site"]
        self.folder = ROOT
        self.processes = []
        self.log, self.database = home.with_suffix(".log"), home / "chemtables.sqlite3"

    @classmethod
    def migrated(cls, home, **environment):
        """On SQLite, and spared the seconds of its first start. All these share one prefix in a bucket."""
        install = cls(home, **environment)
        home.mkdir()
        install.database.write_bytes(_empty_database())
        return install

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes[:]:
            self.kill(process)

    def leave_as_stored(self, backup):
        """The home as the release that wrote the backup left it. Returns its database."""
        with zipfile.ZipFile(backup) as stored:
            stored.extractall(self.home)
        return (self.home / "database.sqlite3").rename(self.database)

    def query(self, statement):
        with closing(sqlite3.connect(self.database, timeout=30)) as db, db:
            return [value for (value,) in db.execute(statement)]

    def command(self, *arguments, check=True):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments, **environment):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment | environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    @contextmanager
    def stalling(self, function):
        """What is started in here stands still in that function until the block ends; see `stalling.py`.

        Yields a function that waits until that has happened so many times, and gives the last one's process.
        """
        marks, plain = self.log.with_suffix(".stalled"), self.program
        marks.touch()
        self.program = [sys.executable, "-m", "tests.support.stalling", marks, function]
        try:
            yield lambda times=1: int(wait_until(lambda: marks.read_text().split()[times - 1 :])[0])
        finally:
            self.program = plain
            marks.unlink()

    def serve(self, command="run", *arguments):
        """`run` has workers; `web` has none, and is lighter."""
        process = self.start(command, "--port", self.port, *arguments)
        wait_until(lambda: process.poll() is not None or self.healthy())
        assert process.poll() is None, self.log.read_text()
        return process

    def healthy(self, path="/health/"):
        with suppress(requests.ConnectionError):
            return self.session().get(self.url + path, timeout=30).ok

    def health(self):
        return self.session().get(f"{self.url}/health/", timeout=30).json()

    def kill(self, process):
        """As kill -9 on all that it started."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)

    def add_user(self, name, project, role, *more):
        """Returns the sign-in link or, with --token, the token."""
        return self.command("adduser", name, "--project", project, "--role", role, *more).stdout.split()[-1]

    def signed_in(self, name, project, role):
        """A session that has pressed the button of a sign-in link."""
        session, link = self.session(), self.add_user(name, project, role)
        session.post(link, {"csrfmiddlewaretoken": session.get(link).cookies["chemtables-csrf"]})
        return session

    def sign_in(self, page, name, project, role, *more):
        page.goto(self.add_user(name, project, role, *more))
        page.get_by_role("button", name="Sign in as").click()
        page.wait_for_url("**/password/")

    def session(self, token=None):
        session = requests.Session()
        session.trust_env = False
        if token:
            session.headers["Authorization"] = f"Token {token}"
        return session
