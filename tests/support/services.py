"""Real PostgreSQL and Redis servers on loopback, which tests may stop and start.

`python -m tests.support.services COMMAND…` points TEST_DATABASE_URL and TEST_REDIS_URL at them.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.install import free_port, wait_until

# Debian keeps PostgreSQL's server programs off the PATH.
_FOLDERS = os.pathsep.join([*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]])
PG_CTL, REDIS_SERVER = (shutil.which(name, path=_FOLDERS) for name in ("pg_ctl", "redis-server"))

HOW_TO_GET = "PostgreSQL or Redis is missing. Install them (`apt install postgresql redis-server`)."


@contextmanager
def object_store():
    """A local stand-in for S3. Yields the environment that points an install at it."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    address = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    bucket = uuid.uuid4().hex  # moto keeps what it holds for as long as this process lives
    boto3.client("s3", "us-east-1", endpoint_url=address, **keys).create_bucket(Bucket=bucket)
    yield {name.upper(): key for name, key in keys.items()} | {
        "CHEMTABLES_S3_BUCKET": bucket,
        "AWS_ENDPOINT_URL": address,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    server.stop()


class Postgres:
    def __init__(self, *, durable=True, parent=None):
        self.port, self.durable, self.parent = free_port(), durable, parent
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="chemtables-postgres-", dir=self.parent)
        if self.user:
            shutil.chown(self.folder, self.user)
        self._control("init", "-o", "--auth trust --username postgres --encoding UTF8 --no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1 -c fsync={self.durable}"
        self._control("start", "--wait", "--log", f"{self.folder}/log", "-o", options)

    def crash(self):
        self._control("stop", "--mode", "immediate")

    def _control(self, *arguments):
        command = [PG_CTL, "--silent", "--pgdata", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()

    def start(self):
        command = [REDIS_SERVER, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._listening)

    def crash(self):
        self.process.kill()
        self.process.wait()

    def _listening(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


if __name__ == "__main__":
    with Postgres(durable=False) as postgres, Redis() as redis:
        urls = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls).returncode)
