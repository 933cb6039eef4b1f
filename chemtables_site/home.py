"""The folder that holds an install's data. Nothing is created until something is stored."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from modelling.core.errors import UserError

HOME = Path(os.environ.get("CHEMTABLES_HOME") or "~/.chemtables").expanduser().resolve()
ADDRESS_FILE = HOME / "address"  # where `run` last served, for the links that other commands print


def create_home() -> None:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def generated_secret_key() -> str:
    file = HOME / "secret-key"
    if file.exists() and (key := file.read_text()):  # without the lock, which a read-only home can't give
        return key
    create_home()
    with FileLock(HOME / "secret-key.lock"):
        if not file.exists() or not file.read_text():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


def last_address() -> str:
    return ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"


@contextmanager
def only_run() -> Iterator[None]:
    """Two would each think the address their own, and do their jobs side by side."""
    lock = FileLock(HOME / "run.lock")
    try:
        lock.acquire(timeout=2)  # the children of one that was killed take a moment to end
    except Timeout:
        raise UserError(
            f"ChemTables is already running on {HOME}, at {last_address()}/. "
            "Stop it first, or set another CHEMTABLES_HOME."
        ) from None
    try:
        yield
    finally:
        lock.release()
