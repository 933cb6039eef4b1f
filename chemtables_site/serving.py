"""What `run` and `web` share."""

import errno
import os
import socket
from argparse import ArgumentParser

from django.db import connections

from chemtables_site.supervisor import PARENT
from modelling.core.errors import UserError


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")


def free_address(host: str, port: int) -> str:
    """The IP address to bind. Checked here since the server would share a port that is taken."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "it is in use. Choose another with --port" if taken else str(error)
        raise UserError(f"Can't listen on {host} port {port}: {cause}.") from error
    return str(address[0])


def serve(address: str, port: int, processes: int = 1) -> None:
    """Until Ctrl-C or SIGTERM."""
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    connections.close_all()  # this process only watches over the others
    os.environ[PARENT] = str(os.getpid())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on busy cores, more made Agreement five times slower
    Granian(
        "chemtables_site.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=8,
        backpressure=512,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
    ).serve()
