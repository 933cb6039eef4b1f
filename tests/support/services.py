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

# Debian keeps server programs off the PATH.
_POSTGRES = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))
_FOLDERS = os.pathsep.join([*_POSTGRES, "/usr/sbin", os.environ["PATH"]])
SERVERS = [shutil.which(name, path=_FOLDERS) for name in ("pg_ctl", "pgbouncer", "redis-server")]
PG_CTL, PGBOUNCER, REDIS_SERVER = SERVERS

HOW_TO_GET = "A server is missing. Install them with `apt install postgresql pgbouncer redis-server`."


class ObjectStore:
    """A local stand-in for S3. Entering gives the environment that points an install at it."""

    def __init__(self):
        self.port = free_port()

    def __enter__(self):
        import boto3

        self.start()
        address = f"http://127.0.0.1:{self.port}"
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        bucket = uuid.uuid4().hex  # moto keeps what it holds for as long as this process lives
        boto3.client("s3", "us-east-1", endpoint_url=address, **keys).create_bucket(Bucket=bucket)
        return {name.upper(): key for name, key in keys.items()} | {
            "CHEMTABLES_S3_BUCKET": bucket,
            "AWS_ENDPOINT_URL": address,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def __exit__(self, *exception):
        self.crash()

    def start(self):
        from moto.server import ThreadedMotoServer

        self.server = ThreadedMotoServer("127.0.0.1", port=self.port, verbose=False)
        self.server.start()

    def crash(self):
        self.server.stop()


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


@contextmanager
def pooler(postgres, mode):
    """pgbouncer, with its defaults but for the mode. Yields the address to use in place of the server's."""
    port, settings = free_port(), Path(postgres.folder, f"pgbouncer-{mode}.ini")
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=postgres\n"
        f"[pgbouncer]\nlisten_addr=127.0.0.1\nlisten_port={port}\nunix_socket_dir=\n"
        f"auth_type=any\npool_mode={mode}\nserver_round_robin=1\n"
    )
    with subprocess.Popen([PGBOUNCER, "--quiet", settings], user=postgres.user) as process:
        try:
            wait_until(lambda: _listening(port))
            yield f"postgres://postgres@127.0.0.1:{port}/postgres"
        finally:
            process.kill()


class Redis:
    def __init__(self, certificate=None):
        """With a certificate (a PEM file that also holds its key), it speaks only TLS."""
        self.port, self.certificate = free_port(), certificate
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()

    def start(self):
        ports = ["--port", str(self.port)]
        if self.certificate:
            ports = ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            ports += ["--tls-cert-file", self.certificate, "--tls-key-file", self.certificate]
        command = [REDIS_SERVER, *ports, "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: _listening(self.port))

    def crash(self):
        self.process.kill()
        self.process.wait()


def _listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


if __name__ == "__main__":
    with Postgres(durable=False) as postgres, Redis() as redis:
        urls = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls).returncode)
