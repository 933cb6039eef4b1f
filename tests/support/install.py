"""A real install in a folder of its own: commands, server and workers as separate processes."""

import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import requests

from tests.support.shared import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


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
        self.log = home.with_suffix(".log")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes[:]:
            self.kill(process)

    def leave_as_stored(self, backup):
        """The home as the release that wrote the backup left it. Returns its database."""
        with zipfile.ZipFile(backup) as stored:
            stored.extractall(self.home)
        return (self.home / "database.sqlite3").rename(self.home / "chemtables.sqlite3")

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
