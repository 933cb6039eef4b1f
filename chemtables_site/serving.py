"""What `run` and `web` share."""

import errno
import socket
from argparse import ArgumentParser

from modelling.errors import UserError


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")


def free_address(host: str, port: int) -> str:
    """The IP address to bind. Checked here since the server would share a port that is taken."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[-1]
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "it is in use. Choose another with --port" if taken else str(error)
        raise UserError(f"Can't listen on {host} port {port}: {cause}.") from error
    return str(address[0])
